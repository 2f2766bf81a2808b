#include "core/context.h"

#include "base/file.h"
#include "base/fork.h"
#include "base/options.h"
#include "core/program.h"

#include <stdlib.h>

const char *gpuspec_version(void) {
    return PACKAGE_VERSION;
}

static bool open_bundle(gpuspec_context *context, gpuspec_error **err) {
    const gpuspec_context_options *options = &context->settings.options;
    context->bundle_name = options->bundle_data ? "the bundle in memory" : options->bundle;
    if (options->bundle_data)
        gsp_buffer_append(&context->bundle.bytes, options->bundle_data, options->bundle_size);
    else if (options->bundle && !gsp_file_read(options->bundle, &context->bundle.bytes, err))
        return false;
    if (!context->bundle_name || gsp_bundle_read(&context->bundle, err))
        return true;
    gsp_error_prefix(err, "cannot use %s: ", context->bundle_name);
    return false;
}

gpuspec_context *gpuspec_context_new(const gpuspec_context_options *options, gpuspec_error **err) {
    gpuspec_context *context = gsp_failed(err) ? NULL : malloc(sizeof *context);
    if (!context) {
        gsp_error_set_no_memory(err);
        return NULL;
    }
    *context = (gpuspec_context){.toolkit_lock = PTHREAD_MUTEX_INITIALIZER,
                                 .device_lock = PTHREAD_MUTEX_INITIALIZER,
                                 .programs_lock = PTHREAD_MUTEX_INITIALIZER};
    gsp_settings *settings = &context->settings;
    bool resolved = gsp_settings_resolve(settings, options, err);
    context->cache = (gsp_cache){.directory = settings->options.cache_dir,
                                 .absence = settings->cache_absence,
                                 .max_bytes = settings->options.cache_bytes,
                                 .max_files = settings->options.cache_files,
                                 .log = &settings->log};
    gsp_pool_init(&context->pool, settings->options.build_threads);
    gsp_precompiled_init(&context->precompiled);
    gsp_nvrtc_farm_init(&context->farm, settings->worker);
    if (resolved && open_bundle(context, err))
        return context;
    gpuspec_context_free(context);
    return NULL;
}

/* In a forked child the context's threads are gone and its locks may be held, so it is left alone.
 */
void gpuspec_context_free(gpuspec_context *context) {
    if (!context || !gsp_fork_check(NULL))
        return;
    while (context->programs)
        gpuspec_program_free(context->programs);
    gsp_pool_destroy(&context->pool);
    gsp_precompiled_destroy(&context->precompiled);
    gsp_nvrtc_farm_destroy(&context->farm);
    gsp_map_free(&context->shared_programs);
    gsp_device_close(&context->device);
    gsp_toolkit_destroy(&context->toolkit);
    gsp_bundle_destroy(&context->bundle);
    gsp_settings_destroy(&context->settings);
    free(context);
}

void gpuspec_context_interrupt(gpuspec_context *context) {
    if (context)
        context->interruption.requested = true;
}

const gsp_toolkit *gsp_context_toolkit(gpuspec_context *context, gpuspec_error **err) {
    pthread_mutex_lock(&context->toolkit_lock);
    bool found = context->has_toolkit ||
                 gsp_toolkit_find(&context->toolkit, context->settings.options.nvcc, err);
    context->has_toolkit = found;
    pthread_mutex_unlock(&context->toolkit_lock);
    return found ? &context->toolkit : NULL;
}

gsp_device *gsp_context_device(gpuspec_context *context, gpuspec_error **err) {
    if (!gsp_fork_check(err))
        return NULL;
    if (context->has_device)
        return &context->device;
    pthread_mutex_lock(&context->device_lock);
    bool opened =
        context->has_device || gsp_device_open(&context->device, context->settings.device, err);
    context->has_device = opened;
    pthread_mutex_unlock(&context->device_lock);
    return opened ? &context->device : NULL;
}

const gpuspec_device_info *gpuspec_context_device(gpuspec_context *context, gpuspec_error **err) {
    const gsp_device *device = GSP_GIVEN(context, err) ? gsp_context_device(context, err) : NULL;
    return device ? &device->info : NULL;
}

uint64_t gpuspec_context_count(gpuspec_context *context, gpuspec_counter counter) {
    if (!context || (size_t)counter >= GSP_COUNTERS)
        return 0;
    pthread_mutex_lock(&context->programs_lock);
    uint64_t count = context->counters[counter];
    for (gpuspec_program *program = context->programs; counter == GPUSPEC_MEMORY_HITS && program;
         program = program->next) {
        gsp_spin_acquire(&program->kernels_lock);
        count += program->memory_hits;
        gsp_spin_release(&program->kernels_lock);
    }
    pthread_mutex_unlock(&context->programs_lock);
    return count;
}

bool gpuspec_cache_manage(gpuspec_context *context, gpuspec_cache_action action,
                          gpuspec_cache_stats *stats, gpuspec_error **err) {
    gpuspec_cache_stats found = {0};
    /* The first write tries the caller's struct before anything is removed. */
    return GSP_GIVEN(context, err) &&
           (!stats || GSP_OPTIONS_WRITE(gpuspec_cache_stats, stats, &found, err)) &&
           ((size_t)action <= GPUSPEC_CACHE_CLEAR ||
            gsp_fail(err, GPUSPEC_ERROR_USAGE, "%d is not a cache action", (int)action)) &&
           gsp_cache_tend(&context->cache, action, &found, err) &&
           (!stats || GSP_OPTIONS_WRITE(gpuspec_cache_stats, stats, &found, err));
}
