/* What a program's variants are generated from. It never changes, and threads share it. */
#ifndef GSP_GENERATE_ORIGIN_H
#define GSP_GENERATE_ORIGIN_H

#include "base/arena.h"
#include "base/digest.h"

#include <gpuspec/program.h>

typedef enum gsp_language { GSP_CUDA_C, GSP_PTX } gsp_language;

enum { GSP_LARGEST_SOURCE = 256 << 20 };

typedef struct gsp_limits {
    double seconds;
    size_t memory, output;
} gsp_limits;

/* A unit that is linked with the main one. */
typedef struct gsp_input {
    const char *name;
    struct gsp_origin *origin; /* NULL for compiled code */
    const char *bytes;
    size_t size;
    gsp_digest digest; /* of the bytes, or of a source's clean text */
} gsp_input;

typedef struct gsp_origin {
    /* A deep copy, with `source` and `name` resolved. The directory of `path` leads
     * `include_dirs`, all of which are absolute. */
    gpuspec_program_options options;
    const char *launch; /* the expressions for the launch shape, joined; "" if there are none */
    gsp_language language;
    gsp_limits limits;
    gsp_input *inputs;
    size_t input_count;
    gsp_arena arena;
} gsp_origin;

bool gsp_origin_init(gsp_origin *origin, const gpuspec_program_options *options, gsp_limits limits,
                     gpuspec_error **err);
void gsp_origin_destroy(gsp_origin *origin);

static inline bool gsp_origin_is_plain(const gsp_origin *origin) {
    return !origin->options.generator && !origin->options.is_template;
}

static inline bool gsp_origin_is_template(const gsp_origin *origin) {
    return !origin->options.generator && origin->options.is_template;
}

/* The main unit is number 0. NULL for compiled code. */
static inline const gsp_origin *gsp_origin_unit(const gsp_origin *main, size_t number) {
    return number ? main->inputs[number - 1].origin : main;
}

/* Whether any of the units gets its config as #define lines. */
bool gsp_origin_takes_defines(const gsp_origin *main);

/* inputs.c: reads what `given->link` lists. */
bool gsp_origin_read_inputs(gsp_origin *origin, const gpuspec_program_options *given,
                            gpuspec_error **err);
/* A source, template or Lua file, as clean text. */
const char *gsp_source_file_read(gsp_arena *arena, const char *path, gpuspec_error **err);
gsp_language gsp_language_of(const char *name);

#endif
