/* The two ways to run a query on the device. Both kernels take (mask, table.on_device, groups), are
 * launched over the groups, and set bit i % 8 of mask[i / 8] if row i matches. */
#ifndef FILTER_ENGINE_H
#define FILTER_ENGINE_H

#include "query.h"

struct engine {
    gpuspec_kernel *kernel;
    size_t shared_bytes;
};

/* A program whose config is a struct query. */
gpuspec_program *compiler_new(gpuspec_context *gs, gpuspec_error **err);

/* The one kernel in interpreter.cu, loaded with this query. */
struct engine interpreter_new(gpuspec_context *gs, const struct query *query, gpuspec_error **err);

#endif
