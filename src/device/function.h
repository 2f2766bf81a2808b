/* A kernel on the device: one entry of a module, with its launch shape. */
#ifndef GSP_DEVICE_FUNCTION_H
#define GSP_DEVICE_FUNCTION_H

#include "config/shape.h"
#include "device/module.h"

#include <gpuspec/launch.h>

typedef struct gsp_plain_geometry {
    bool usable;
    unsigned block[3];
    int64_t tile[3];
} gsp_plain_geometry;

/* The function in one CUDA context. Launches read these without a lock. */
typedef struct gsp_binding {
    struct gsp_binding *next;
    unsigned long long context_id;
    CUfunction handle;
    int max_threads, static_shared;
    _Atomic uint64_t ready_version; /* of the variables' values with which it may run */
    gsp_plain_geometry plain[3];    /* by the number of extents in a size */
} gsp_binding;

typedef struct gsp_function {
    gsp_device *device;
    gsp_module *module;
    const gsp_entry *entry;
    const gsp_parameter *parameters;
    gsp_shape shape;
    _Atomic(gsp_binding *) bindings;
} gsp_function;

void gsp_function_destroy(gsp_function *function);

/* Loads the module if need be. With `to_run`, every __constant__ that it reads must have a value.
 */
const gsp_binding *gsp_function_bind(gsp_function *function, const gsp_scope *scope, bool to_run,
                                     gpuspec_error **err);

/* Binds in the caller's CUDA context. */
CUfunction gsp_function_handle(gsp_function *function, gpuspec_error **err);

/* launch.c */
bool gsp_function_launch(gsp_function *function, const gpuspec_launch_options *options,
                         const gpuspec_arg *args, size_t count, gpuspec_error **err);
bool gsp_function_describe(gsp_function *function, gpuspec_kernel_info *info, gpuspec_error **err);

#endif
