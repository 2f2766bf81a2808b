#include "core/stored.h"

#include <math.h>

enum { SIZE_BITS = 5 };

/* A generator has no text before it has a config, so its name must do. */
const char *gsp_results_directory(const gpuspec_program *program, gsp_arena *arena) {
    const gsp_origin *origin = &program->origin;
    const char *root = program->context->settings.options.tuning_dir;
    return root ? gsp_arena_printf(arena, "%s/%s", root,
                                   gsp_bundle_source_digest(origin, origin->options.generator
                                                                        ? origin->options.name
                                                                        : origin->options.source)
                                       .text)
                : NULL;
}

static bool read_results(gpuspec_program *program) {
    gsp_arena *arena = &program->results_arena;
    const char *directory = gsp_results_directory(program, arena);
    if (directory)
        program->results = gsp_results_read_all(arena, directory, &program->context->settings.log);
    bool read = !arena->failed;
    arena->failed = false; /* the next call tries again */
    program->has_results = !read || program->results.count > 0;
    program->has_read_results = read;
    return read;
}

bool gsp_program_results(gpuspec_program *program, gsp_results *results, gpuspec_error **err) {
    pthread_mutex_lock(&program->results_lock);
    bool read = program->has_read_results || read_results(program);
    if (results)
        *results = program->results;
    pthread_mutex_unlock(&program->results_lock);
    return read || gsp_fail_memory(err);
}

void gsp_program_forget_results(gpuspec_program *program) {
    pthread_mutex_lock(&program->results_lock);
    program->has_read_results = false;
    program->tunings++;
    pthread_mutex_unlock(&program->results_lock);
}

const char *gsp_result_arch(const gsp_order *order) {
    return gsp_order_is_emulated(order) ? "cpu" : order->target.name;
}

/* Code for an architecture, with no device at hand, takes the result of any GPU of that kind. */
bool gsp_result_suits(const gsp_result *result, const gsp_order *order) {
    bool same_kernel = order->kernel ? gsp_equal(order->kernel, result->kernel) ||
                                           gsp_equal(order->kernel, result->kernel_as_asked)
                                     : result->only_kernel || order->purpose == GSP_FOR_CUBIN;
    return same_kernel && gsp_equal(result->arch, gsp_result_arch(order)) &&
           (!order->for_device ||
            gsp_equal(result->device, order->program->context->device.info.name)) &&
           gsp_config_matches(&result->options, &result->implied, &order->given);
}

const gsp_result *gsp_nearest_result(gsp_results results, const gsp_order *order) {
    const gsp_result *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < results.count; i++) {
        double distance = gsp_size_distance(&results.items[i].size, &order->size);
        if (distance < least && gsp_result_suits(&results.items[i], order)) {
            least = distance;
            nearest = &results.items[i];
        }
    }
    return nearest;
}

gpuspec_size gsp_size_rounded(const gpuspec_size *size) {
    gpuspec_size rounded = {.ndim = GSP_MAX(GSP_MIN(size->ndim, 3), 0)};
    for (int axis = 0; axis < rounded.ndim; axis++) {
        int64_t extent = GSP_MAX(size->extent[axis], 1);
        int dropped = GSP_MAX(64 - __builtin_clzll((uint64_t)extent) - SIZE_BITS, 0);
        rounded.extent[axis] = extent >> dropped << dropped;
    }
    return rounded;
}
