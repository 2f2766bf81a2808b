/* Tuning results: a directory for each source, and in it a JSON file for each device, kernel, set
 * of options, size and launch shape. docs/tuning.md describes them. Every later release must read
 * what this writes. */
#ifndef GSP_STORE_RESULTS_H
#define GSP_STORE_RESULTS_H

#include "base/digest.h"
#include "base/log.h"
#include "config/value.h"

#include <gpuspec/program.h>
#include <jansson.h>

enum { GSP_RESULT_FORMAT = 1 };

typedef struct gsp_timed_values {
    gsp_value values;
    double milliseconds, spread; /* negative if it failed */
} gsp_timed_values;

typedef struct gsp_result {
    const char *program, *device, *arch; /* "cpu" is the emulator's arch */
    const char *kernel, *kernel_as_asked;
    bool only_kernel;
    const char *launch; /* as in gsp_origin */
    gsp_value options;  /* the config without the tunables */
    gsp_value implied;  /* with them, and with the template's defaults */
    gpuspec_size size;
    gsp_timed_values best, baseline;
    const char *content; /* a digest of the best config's text, with all that it reads */
    const char *search;  /* a digest of the space, the arguments and the rules */
    bool finished, complete;
    double budget_seconds;
    int64_t budget_tries;
} gsp_result;

typedef struct gsp_results {
    const gsp_result *items;
    size_t count;
} gsp_results;

/* The path of a result's files, without their ending. */
const char *gsp_result_stem(gsp_arena *arena, const char *directory, const gsp_result *result);
bool gsp_result_write(const char *stem, const gsp_result *result, gpuspec_error **err);
/* False with no error if there is no such file. */
bool gsp_result_read(gsp_arena *arena, const char *stem, gsp_result *result, gpuspec_error **err);
/* A file that cannot be read is passed over with a warning. Lack of memory fails the arena. */
gsp_results gsp_results_read_all(gsp_arena *arena, const char *directory, const gsp_log *log);

/* Lower is nearer. Without a wanted size, the largest is nearest. */
double gsp_size_distance(const gpuspec_size *stored, const gpuspec_size *wanted);
json_t *gsp_size_to_json(const gpuspec_size *size);
/* NULL is no size. */
bool gsp_size_from_json(const json_t *json, gpuspec_size *size);

#endif
