/* The report of `gpuspec info`. */
#include "core/context.h"

#include "base/options.h"
#include "compile/backend.h"

#include <inttypes.h>

#define ROW "%-10s"
#define VERSION_FORMAT "CUDA %d.%d"
#define VERSION_PARTS(version) (version) / 1000, (version) % 1000 / 10

static void add_problem(gsp_buffer *text, const char *label, gpuspec_error **problem) {
    gsp_buffer_printf(text, ROW "none: %s\n", label, gpuspec_error_message(*problem));
    gpuspec_error_clear(problem);
}

static void add_device_row(gsp_buffer *text, const gpuspec_device_info *info, int choice,
                           bool in_use) {
    if (choice == GSP_EMULATOR)
        gsp_buffer_printf(text, ROW, "cpu");
    else
        gsp_buffer_printf(text, "gpu:%-6d", choice);
    gsp_buffer_printf(text, "%s, sm_%d, %d multiprocessors, %.1f GiB%s\n", info->name, info->arch,
                      info->sm_count, (double)info->memory_bytes / (1 << 30),
                      in_use ? " (in use)" : "");
}

/* Returns the driver's version, or 0. */
static int add_devices(gsp_buffer *text, gpuspec_context *context) {
    gpuspec_error *problem = NULL;
    const gsp_device *used = gsp_context_device(context, &problem);
    bool emulating = context->settings.device == GSP_EMULATOR;
    int driver_version = 0;
    gsp_device gpu;
    for (int index = 0; gsp_device_open(&gpu, index, NULL); index++) {
        driver_version = gpu.info.driver_version;
        if (index == 0)
            gsp_buffer_printf(text, ROW "for " VERSION_FORMAT "\n", "driver",
                              VERSION_PARTS(driver_version));
        add_device_row(text, &gpu.info, index, used && !emulating && used->handle == gpu.handle);
    }
    if (!used)
        add_problem(text, "device", &problem);
    else if (emulating)
        add_device_row(text, &used->info, GSP_EMULATOR, true);
    return driver_version;
}

static void add_compiler(gsp_buffer *text, const char *label, const char *path,
                         const gsp_backend *backend, const gsp_toolkit *toolkit,
                         int driver_version) {
    gpuspec_error *problem = NULL;
    int version;
    if (!backend->version(toolkit, &version, &problem)) {
        add_problem(text, label, &problem);
        return;
    }
    gsp_buffer_printf(text, ROW "%s, " VERSION_FORMAT "\n", label, path, VERSION_PARTS(version));
    if (driver_version && version > driver_version)
        gsp_buffer_printf(text, ROW "newer than the driver, which %s\n", "",
                          version / 1000 > driver_version / 1000
                              ? "cannot load its code: update the driver"
                              : "takes its cubins but not its PTX");
}

static void add_stores(gsp_buffer *text, gpuspec_context *context) {
    gpuspec_error *problem = NULL;
    gpuspec_cache_stats stats;
    if (gsp_cache_tend(&context->cache, GPUSPEC_CACHE_STATS, &stats, &problem))
        gsp_buffer_printf(text, ROW "%s, %" PRIu64 " files, %.1f MiB\n", "cache", stats.directory,
                          stats.files, (double)stats.bytes / (1 << 20));
    else
        add_problem(text, "cache", &problem);
    const char *obstacle = gsp_cache_obstacle(&context->cache);
    if (obstacle)
        gsp_buffer_printf(text, ROW "%s\n", "", obstacle);
    const gsp_settings *settings = &context->settings;
    gsp_buffer_printf(text, ROW "%s%s\n", "tuning", settings->options.tuning_dir ? "" : "none: ",
                      settings->options.tuning_dir ? settings->options.tuning_dir
                      : settings->tuning_absence   ? settings->tuning_absence
                                                   : "it is turned off");
    if (context->bundle_name)
        gsp_buffer_printf(text, ROW "%s, %zu variants\n", "bundle", context->bundle_name,
                          context->bundle.count);
    if (context->settings.options.dump_dir)
        gsp_buffer_printf(text, ROW "%s\n", "dump", context->settings.options.dump_dir);
    gsp_buffer_printf(text, ROW "%s\n", "templates", TEMPLATE_DIR);
}

char *gpuspec_context_describe(gpuspec_context *context, gpuspec_error **err) {
    const gsp_toolkit *toolkit = GSP_GIVEN(context, err) ? gsp_context_toolkit(context, err) : NULL;
    if (!toolkit)
        return NULL;
    gsp_buffer text = {0};
    gsp_buffer_printf(&text, ROW "%s\n", "gpuspec", gpuspec_version());
    int driver_version = add_devices(&text, context);
    add_compiler(&text, "nvcc", toolkit->nvcc, &gsp_nvcc_backend, toolkit, driver_version);
    add_compiler(&text, "nvrtc", toolkit->nvrtc, &gsp_nvrtc_backend, toolkit, driver_version);
    add_stores(&text, context);
    if (!gsp_buffer_ok(&text, err))
        gsp_buffer_free(&text);
    return text.data;
}
