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

/* Code for an architecture, with no device at hand, takes the result of any GPU of that kind. A
 * winner is right only in the launch shape that it was checked in. An option that the order lacks
 * may not matter, which the result's content then shows. */
bool gsp_result_suits(const gsp_result *result, const gsp_order *order) {
    bool same_kernel = order->kernel ? gsp_equal(order->kernel, result->kernel) ||
                                           gsp_equal(order->kernel, result->kernel_as_asked)
                                     : result->only_kernel || order->purpose == GSP_FOR_CUBIN;
    return same_kernel && gsp_equal(result->arch, gsp_result_arch(order)) &&
           (!order->for_device ||
            gsp_equal(result->device, order->program->context->device.info.name)) &&
           (order->purpose > GSP_FOR_TRIAL ||
            gsp_equal(result->launch, order->program->origin.launch)) &&
           gsp_config_matches(&(gsp_value){0}, &result->implied, &order->given, gsp_value_matches);
}

const gsp_result *gsp_nearest_result(const gsp_order *order, const gsp_result *after) {
    const gsp_result *nearest = NULL;
    double least = INFINITY,
           passed = after ? gsp_size_distance(&after->size, &order->size) : -INFINITY;
    for (size_t i = 0; i < order->results.count; i++) {
        const gsp_result *result = &order->results.items[i];
        double distance = gsp_size_distance(&result->size, &order->size);
        if (distance < least &&
            (distance > passed || (distance == passed && after && result > after)) &&
            gsp_result_suits(result, order)) {
            least = distance;
            nearest = result;
        }
    }
    return nearest;
}

static bool is_same_size(const gpuspec_size *a, const gpuspec_size *b) {
    return a->ndim == b->ndim &&
           memcmp(a->extent, b->extent, (size_t)a->ndim * sizeof *a->extent) == 0;
}

static bool was_tuned(gpuspec_program *program, const gpuspec_size *size) {
    const gsp_buffer *bundled = &program->context->bundle.tuned_sizes;
    gsp_results results;
    bool found = false;
    gsp_program_results(program, &results, NULL);
    for (size_t i = 0; !found && i < results.count; i++)
        found = is_same_size(&results.items[i].size, size);
    for (size_t i = 0; !found && i < GSP_BUFFER_COUNT(bundled, gpuspec_size); i++)
        found = is_same_size((const gpuspec_size *)bundled->data + i, size);
    return found;
}

gpuspec_size gsp_size_for_lookup(gpuspec_program *program, const gpuspec_size *size) {
    gpuspec_size rounded = {.ndim = GSP_MAX(GSP_MIN(size->ndim, 3), 0)};
    int most_dropped = size->ndim && was_tuned(program, size) ? 0 : 64 - SIZE_BITS;
    for (int axis = 0; axis < rounded.ndim; axis++) {
        int64_t extent = GSP_MAX(size->extent[axis], 1);
        int dropped = GSP_MAX(most_dropped - __builtin_clzll((uint64_t)extent), 0);
        rounded.extent[axis] = extent >> dropped << dropped;
    }
    return rounded;
}
