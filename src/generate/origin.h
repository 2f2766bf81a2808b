/* What a program's variants are generated from. It never changes, and threads share it. */
#ifndef GSP_GENERATE_ORIGIN_H
#define GSP_GENERATE_ORIGIN_H

#include "base/arena.h"

#include <gpuspec/program.h>

typedef enum gsp_language { GSP_CUDA_C, GSP_PTX } gsp_language;

typedef struct gsp_limits {
    double seconds;
    size_t memory, output;
} gsp_limits;

typedef struct gsp_origin {
    /* A deep copy, with `source` and `name` resolved. The directory of `path` leads
     * `include_dirs`, all of which are absolute. */
    gpuspec_program_options options;
    gsp_language language;
    gsp_limits limits;
    gsp_arena arena;
} gsp_origin;

bool gsp_origin_init(gsp_origin *origin, const gpuspec_program_options *options, gsp_limits limits,
                     gpuspec_error **err);
void gsp_origin_destroy(gsp_origin *origin);

#endif
