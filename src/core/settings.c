#include "core/settings.h"

#include "base/file.h"
#include "base/options.h"
#include "device/device.h"

#include <stdlib.h>

/* An empty text counts as none. */
static const char *chosen(const char *option, const char *variable) {
    const char *text = option && *option ? option : secure_getenv(variable);
    return text && *text ? text : NULL;
}

static const char *chosen_path(gsp_arena *arena, const char *option, const char *variable) {
    const char *path = chosen(option, variable);
    return path ? gsp_path_absolute(arena, path) : NULL;
}

/* Returns the word's place in the list, `fallback` if nothing is chosen, or -1. */
static int choose_word(const char *option, const char *variable, const char *const *words,
                       int fallback, gpuspec_error **err) {
    const char *text = chosen(option, variable);
    for (int i = 0; text && words[i]; i++)
        if (gsp_equal(text, words[i]))
            return i;
    if (!text)
        return fallback;
    gsp_buffer list = {0};
    GSP_EACH_TEXT(word, words)
    gsp_buffer_printf(&list, "%s%s", word == words ? "" : word[1] ? ", " : " or ", *word);
    gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "%s (or its option) is \"%s\", but must be %s",
                      variable, text, gsp_buffer_text(&list));
    gsp_buffer_free(&list);
    return -1;
}

static bool choose_device(gsp_settings *settings, gpuspec_error **err) {
    const char *text = chosen(settings->options.device, "GPUSPEC_DEVICE");
    const char *index = text && gsp_starts_with(text, "gpu:") ? text + strlen("gpu:") : "";
    size_t digits = strspn(index, "0123456789");
    if (!text || gsp_equal(text, "gpu"))
        settings->device = GSP_CURRENT_GPU;
    else if (gsp_equal(text, "cpu"))
        settings->device = GSP_EMULATOR;
    else if (digits >= 1 && digits <= 4 && !index[digits])
        settings->device = (int)strtol(index, NULL, 10);
    else
        return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                        "GPUSPEC_DEVICE (or its option) is \"%s\", but must be gpu, gpu:N or cpu",
                        text);
    return true;
}

typedef struct home_dir {
    const char *variable, *shared_variable, *below_home, *absence;
} home_dir;

static const home_dir cache_home = {"GPUSPEC_CACHE_DIR", "XDG_CACHE_HOME", ".cache",
                                    "neither XDG_CACHE_HOME nor HOME is set"},
                      tuning_home = {"GPUSPEC_TUNING_DIR", "XDG_DATA_HOME", ".local/share",
                                     "neither XDG_DATA_HOME nor HOME is set"};

static const char *choose_dir(gsp_arena *arena, const char *option, const home_dir *kind,
                              const char **absence) {
    const char *own = chosen(option, kind->variable), *shared = chosen(NULL, kind->shared_variable),
               *home = chosen(NULL, "HOME");
    if (own)
        return gsp_equal(own, "off") ? NULL : gsp_path_absolute(arena, own);
    if (shared && *shared == '/')
        return gsp_arena_printf(arena, "%s/gpuspec", shared);
    if (home && *home == '/')
        return gsp_arena_printf(arena, "%s/%s/gpuspec", home, kind->below_home);
    *absence = kind->absence;
    return NULL;
}

#define DEFAULT_TO(member, value) ((member) = (member) > 0 ? (member) : (value))

static void fill_limits(gpuspec_context_options *options) {
    DEFAULT_TO(options->compile_seconds, 600);
    DEFAULT_TO(options->template_seconds, 10);
    DEFAULT_TO(options->template_memory, (size_t)512 << 20);
    DEFAULT_TO(options->source_bytes, (size_t)64 << 20);
    DEFAULT_TO(options->cache_bytes, (uint64_t)1 << 30);
    DEFAULT_TO(options->cache_files, 10000);
    DEFAULT_TO(options->idle_kernels, 256);
}

bool gsp_settings_resolve(gsp_settings *settings, const gpuspec_context_options *given,
                          gpuspec_error **err) {
    *settings = (gsp_settings){0};
    gpuspec_context_options *options = &settings->options;
    gsp_arena *arena = &settings->arena;
    if (!GSP_OPTIONS_READ(gpuspec_context_options, options, given, err) ||
        !choose_device(settings, err))
        return false;
    int compiler = choose_word(
        options->compiler, "GPUSPEC_COMPILER",
        (const char *[]){
            [GSP_ANY_COMPILER] = "auto", [GSP_NVCC] = "nvcc", [GSP_NVRTC] = "nvrtc", NULL},
        GSP_ANY_COMPILER, err);
    int loads_ptx = choose_word(options->image, "GPUSPEC_IMAGE",
                                (const char *[]){"cubin", "ptx", NULL}, 0, err);
    int level =
        choose_word(options->log, "GPUSPEC_LOG",
                    (const char *[]){"off", "warn", "info", "debug", NULL}, GPUSPEC_LOG_WARN, err);
    if (compiler < 0 || loads_ptx < 0 || level < 0)
        return false;
    settings->compiler = (gsp_compiler)compiler;
    settings->loads_ptx = loads_ptx;
    settings->log = (gsp_log){(gpuspec_log_level)level, options->log_function, options->log_user};
    options->nvcc = gsp_arena_text(arena, chosen(options->nvcc, "GPUSPEC_NVCC"));
    options->bundle =
        options->bundle_data ? NULL : chosen_path(arena, options->bundle, "GPUSPEC_BUNDLE");
    options->dump_dir = chosen_path(arena, options->dump_dir, "GPUSPEC_DUMP_DIR");
    options->cache_dir =
        choose_dir(arena, options->cache_dir, &cache_home, &settings->cache_absence);
    options->tuning_dir =
        choose_dir(arena, options->tuning_dir, &tuning_home, &settings->tuning_absence);
    settings->worker = chosen_path(arena, NULL, "GPUSPEC_WORKER");
    fill_limits(options);
    return gsp_arena_ok(arena, err);
}

void gsp_settings_destroy(gsp_settings *settings) {
    gsp_arena_free(&settings->arena);
}
