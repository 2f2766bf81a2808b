#include "base/process.h"
#include "compile/toolkit.h"

/* After those, whose parameters would shadow its `err`. */
#include "support/library.h"

#include <locale.h>
#include <pthread.h>

gpuspec_error *err;
char logged[1 << 16];

static gpuspec_context *current;
static gsp_arena kept;

static void note(void *user, gpuspec_log_level level, const char *message) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    (void)user, (void)level;
    pthread_mutex_lock(&lock);
    snprintf(logged + strlen(logged), sizeof logged - strlen(logged), "%s\n", message);
    pthread_mutex_unlock(&lock);
}

gpuspec_context *renew_context(const gpuspec_context_options *given) {
    gpuspec_context_options options =
        given ? *given : (gpuspec_context_options){.struct_size = sizeof options};
    options.log_function = note;
    if (!options.cache_dir)
        options.cache_dir = "cache";
    if (!options.tuning_dir)
        options.tuning_dir = "tuning";
    gpuspec_context_free(current);
    logged[0] = '\0';
    current = gpuspec_context_new(&options, &err);
    return current;
}

gpuspec_context *context(void) {
    return current ? current : renew_context(NULL);
}

uint64_t count(gpuspec_counter counter) {
    return gpuspec_context_count(context(), counter);
}

const gpuspec_config *config_of(const char *json) {
    gpuspec_config *config = gpuspec_config_new(&err);
    gsp_arena_copy(&kept, &config, sizeof(gpuspec_config *));
    gpuspec_config_add_json(config, json ? json : "{}", &err);
    return config;
}

static const char *output_of(gpuspec_program *program, const char *json, gpuspec_format format) {
    char *text = gpuspec_program_output(
        program, GPUSPEC_VARIANT(.values = config_of(json), .arch = "sm_80"), format, NULL, &err);
    const char *copy = gsp_arena_text(&kept, text ? text : gpuspec_error_message(err));
    free(text);
    return copy;
}

const char *render(gpuspec_program *program, const char *json) {
    return output_of(program, json, GPUSPEC_SOURCE);
}

const char *ptx_of(gpuspec_program *program, const char *json) {
    return output_of(program, json, GPUSPEC_PTX);
}

gpuspec_kernel *kernel_of(gpuspec_program *program, const char *name, const char *json) {
    return gpuspec_kernel_get_variant(
        program, GPUSPEC_VARIANT(.kernel = name, .values = config_of(json)), &err);
}

void *device_zeros(size_t size) {
    void *memory = gpuspec_alloc(context(), size, &err);
    gpuspec_fill_async(context(), memory, 0, size, NULL, &err);
    gpuspec_wait(context(), NULL, &err);
    ASSERT_OK(err);
    return memory;
}

void *fetch(const void *device, size_t size) {
    void *copy = gsp_arena_alloc(&kept, size, 1);
    gpuspec_copy(context(), copy, device, size, &err);
    ASSERT_OK(err);
    return copy;
}

int result_of(gpuspec_kernel *kernel) {
    int *out = device_zeros(sizeof *out);
    GPUSPEC_LAUNCH(kernel, GPUSPEC_LAUNCH_OPTIONS(.grid = {1}, .block = {1}), &err, out);
    int result = *(int *)fetch(out, sizeof *out);
    gpuspec_free(context(), out);
    return result;
}

void need_gpu(void) {
    const gpuspec_device_info *device = gpuspec_context_device(context(), &err);
    ASSERT_OK(err);
    if (device->emulated)
        SKIP("needs a GPU");
}

void need_nvrtc(void) {
    gsp_toolkit toolkit;
    ck_assert(gsp_toolkit_find(&toolkit, NULL, NULL));
    if (!toolkit.nvrtc || toolkit.nvrtc_is_old)
        SKIP("the toolkit has no NVRTC 12.6 or later");
    gsp_toolkit_destroy(&toolkit);
}

int shell(const char *command) {
    gsp_buffer output = {0};
    int status = -1;
    gsp_process_run(&(gsp_process){.argv = (const char *[]){"/bin/sh", "-c", command, NULL},
                                   .timeout_seconds = 300},
                    &output, &status, NULL);
    gsp_buffer_free(&output);
    return status;
}

void use_german_locale(void) {
    shell("mkdir locales && localedef -i de_DE -f ISO-8859-1 locales/de_DE");
    setenv("LOCPATH", "locales", 1);
    if (!setlocale(LC_ALL, "de_DE"))
        SKIP("localedef cannot make a German locale");
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}
