/* A bundle holds precompiled variants, for machines that have a driver and no compiler.
 * A context reads the one that its options name. Making one needs no GPU. */
#ifndef GPUSPEC_BUNDLE_H
#define GPUSPEC_BUNDLE_H

#include <gpuspec/program.h>

/* One that is being made. One thread at a time may use it, and its programs must outlive it. */
typedef struct gpuspec_bundle gpuspec_bundle;

GPUSPEC_API gpuspec_bundle *gpuspec_bundle_new(gpuspec_error **err);
GPUSPEC_API void gpuspec_bundle_free(gpuspec_bundle *bundle);

/* Starts to build the variant, with all its kernels, in the background. With no size, it is built
 * once for each size that has a tuning result. */
GPUSPEC_API bool gpuspec_bundle_add(gpuspec_bundle *bundle, gpuspec_program *program,
                                    const gpuspec_variant *variant, gpuspec_error **err);
/* Waits for every variant and returns the bundle's bytes. Release them with free(). */
GPUSPEC_API void *gpuspec_bundle_bytes(gpuspec_bundle *bundle, size_t *size, gpuspec_error **err);

#endif
