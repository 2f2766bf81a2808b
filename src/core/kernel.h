#ifndef GSP_CORE_KERNEL_H
#define GSP_CORE_KERNEL_H

#include "core/variant.h"
#include "device/function.h"

struct gpuspec_kernel {
    gpuspec_program *program;
    uint64_t holds;
    gpuspec_kernel *older_idle, *newer_idle;
    gsp_variant *variant;
    gsp_variant *typed_variant; /* NULL, or a second build that only tells the parameters' types */
    gsp_function function;
    gsp_buffer key;
};

/* resolve.c */
/* Finds or builds the code. It loads nothing, so any thread can do it. */
gpuspec_kernel *gsp_kernel_resolve(gsp_order *order, gpuspec_error **err);
/* Loads it in the caller's CUDA context, and builds again if the driver refuses a cached copy.
 * Returns the kernel or its replacement, having freed any other. */
gpuspec_kernel *gsp_kernel_load(gsp_order *order, gpuspec_kernel *kernel, gpuspec_error **err);
void gsp_kernel_free(gpuspec_kernel *kernel);

/* kernel.c: the program's table */
bool gsp_kernel_key(gpuspec_program *program, const gpuspec_variant *variant, gsp_buffer *key,
                    gpuspec_error **err);
/* These two return a hold. The second takes the kernel and key over; NULL passes through. */
gpuspec_kernel *gsp_kernel_find(gpuspec_program *program, const void *key, size_t size);
gpuspec_kernel *gsp_kernel_list(gpuspec_kernel *kernel, gsp_buffer *key, gpuspec_error **err);

#endif
