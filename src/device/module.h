/* Compiled code, and its loads: one in each CUDA context that has used it. */
#ifndef GSP_DEVICE_MODULE_H
#define GSP_DEVICE_MODULE_H

#include "compile/compile.h"
#include "compile/interface.h"
#include "device/device.h"
#include "device/variables.h"

typedef struct gsp_load {
    struct gsp_load *next;
    unsigned long long context_id;
    CUmodule handle;
    uint64_t version; /* of the variables' values that it has; 0 before its first use */
    bool provided[];  /* for each variable: it was set, or its address was given out */
} gsp_load;

/* Set `values` and `lock`, fill `code` and `interface`, and leave the rest zero. */
typedef struct gsp_module {
    gsp_code code;
    gsp_interface interface;
    gsp_variable_values *values;
    _Atomic uint64_t *load_counter;
    pthread_mutex_t lock; /* for the members below and all that is in a load */
    gsp_device *device;
    gsp_load *loads;
} gsp_module;

void gsp_module_destroy(gsp_module *module);

/* The caller holds the lock for these three. */
/* Loads into the scope's context if need be, and brings the variables up to date. */
gsp_load *gsp_module_load(gsp_module *module, const gsp_scope *scope, gpuspec_error **err);
bool gsp_module_is_loaded(const gsp_module *module, const gsp_scope *scope);
void *gsp_module_variable(gsp_module *module, const gsp_scope *scope, const char *name,
                          size_t *size, gpuspec_error **err);

/* Whether a value of that size may be set. */
bool gsp_variable_check_size(const gsp_variable *variable, size_t size, gpuspec_error **err);

#endif
