#include "faults/scenarios.h"

#include "base/file.h"
#include "support/library.h"

#include <gpuspec/tune.h>
#include <sys/stat.h>

#define TEMPLATE_HEAD                                                                              \
    "$ local factor, step = option('factor'), import('steps').second(option('steps'))\n"           \
    "$ launch{block = {tune('block', {32, 64})}}\n"

static const char cuda_template[] =
    TEMPLATE_HEAD "#include \"one.h\"\n"
                  "__device__ int offset;\n"
                  "__global__ void k(int *out, int n) {\n"
                  "  out[0] = n * ${lit(factor, 'i32')} + ${step} * ONE + offset;\n"
                  "}\n";

/* Only the tuner's choice of block sets out[1]. */
static const char ptx_template[] =
    TEMPLATE_HEAD ".version 7.0\n.target sm_75\n.address_size 64\n"
                  ".global .u32 offset;\n"
                  ".visible .entry k(.param .u64 out, .param .u32 n) {\n"
                  "  .reg .u64 %p;\n  .reg .u32 %n, %o;\n"
                  "  ld.param.u64 %p, [out];\n  ld.param.u32 %n, [n];\n"
                  "  ld.global.u32 %o, [offset];\n"
                  "  mad.lo.u32 %n, %n, ${factor}, %o;\n  add.u32 %n, %n, ${step};\n"
                  "  st.u32 [%p], %n;\n  st.u32 [%p + 4], ${tune('block', {32, 64}) // 64};\n}\n";

/* A real run takes most of a second, so only the first is real. */
static const char replaying_nvcc[] =
    "#!/bin/sh\n"
    "if cmp -s gpuspec-kernel.cu \"$0.cu\"; then exec cp \"$0.ptx\" gpuspec-kernel.ptx; fi\n"
    "\"$NVCC\" \"$@\" || exit\n"
    "[ -e \"$0.cu\" ] || { cp gpuspec-kernel.ptx \"$0.ptx\" && cp gpuspec-kernel.cu \"$0.cu\"; }\n";

typedef struct config {
    int factor, step_count, steps[2];
} config;

static const gpuspec_field fields[] = {GPUSPEC_FIELD(config, factor),
                                       GPUSPEC_ARRAY(config, steps, step_count), GPUSPEC_END};
static const config chosen = {5, 2, {1, 4}};
static const int n = 7, offset = 3;

static int launch_and_read(session *user, gpuspec_error **error) {
    int result[2] = {0};
    gpuspec_kernel *kernel = gpuspec_kernel_get(user->program, "k", &chosen, error);
    gpuspec_program_set_variable(user->program, "offset", &offset, sizeof offset, error);
    int *out = gpuspec_upload(user->context, result, sizeof result, error);
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(1), error, out, n);
    gpuspec_copy(user->context, result, out, sizeof result, error);
    gpuspec_free(user->context, out);
    gpuspec_kernel_release(kernel);
    user->is_tuned = result[1];
    return result[0];
}

static void *make_bundle(session *user, size_t *size, gpuspec_error **error) {
    gpuspec_bundle *bundle = gpuspec_bundle_new(error);
    gpuspec_bundle_add(bundle, user->program, GPUSPEC_VARIANT(.config = &chosen), error);
    void *bytes = gpuspec_bundle_bytes(bundle, size, error);
    gpuspec_bundle_free(bundle);
    return bytes;
}

static int bundle_and_run(session *user, gpuspec_error **error) {
    size_t size = 0;
    void *bytes = make_bundle(user, &size, error);
    bool written = bytes && gsp_file_write("kernels.bundle", bytes, size, error);
    free(bytes);
    session customer = {0};
    static const scenario with_no_compiler = {
        .answer = launch_and_read,
        .path = "k.cu.tpl",
        .options = {.bundle = "kernels.bundle", .nvcc = "/nowhere/nvcc"}};
    int answer = written ? scenario_try(&with_no_compiler, &customer, error) : 0;
    gpuspec_context_free(customer.context);
    return answer;
}

static int multiply(session *user, gpuspec_error **error) {
    static const double matrix[] = {2, 10};
    float values[] = {1, 4, 0};
    float *data = gpuspec_upload(user->context, values, sizeof values, error);
    if (data)
        gpuspec_constmul(user->context, GPUSPEC_CONSTMUL(.matrix = matrix, .shape = {1, 2}),
                         &(gpuspec_array){data + 2, GPUSPEC_F32, 2, .shape = {1, 1}},
                         &(gpuspec_array){data, GPUSPEC_F32, 2, .shape = {2, 1}}, NULL, error);
    gpuspec_copy(user->context, values, data, sizeof values, error);
    gpuspec_free(user->context, data);
    return (int)values[2];
}

static void try_once(const scenario *self) {
    session user = {0};
    scenario_try(self, &user, &err);
    gpuspec_context_free(user.context);
    ASSERT_OK(err);
}

static int tune(session *user, gpuspec_error **error) {
    static const int answer[] = {RIGHT_ANSWER, 1};
    config tuned = chosen;
    gpuspec_program_set_variable(user->program, "offset", &offset, sizeof offset, error);
    int *out = gpuspec_upload(user->context, (int[2]){0}, sizeof answer, error);
    const gpuspec_buffer buffers[] = {{out, GPUSPEC_I32, 2, GPUSPEC_OUTPUT, .answer = answer}, {0}};
    gpuspec_tuning_free(
        gpuspec_tune(user->program,
                     GPUSPEC_TUNE(.kernel = "k", .config = &tuned, .launch = GPUSPEC_OVER(1),
                                  GPUSPEC_ARGS(out, n), .buffers = buffers),
                     error));
    gpuspec_free(user->context, out);
    return launch_and_read(user, error);
}

static void tune_once(const scenario *self) {
    scenario tuning = *self;
    tuning.answer = tune;
    try_once(&tuning);
}

const scenario scenarios[] = {
    {"nvcc", try_once, launch_and_read, "k.cu.tpl", {.nvcc = "bin/nvcc"}, .road = GPUSPEC_COMPILES},
    {"NVRTC", NULL, launch_and_read, "k.cu.tpl", {.compiler = "nvrtc"}, .road = GPUSPEC_COMPILES},
    {"disk",
     try_once,
     launch_and_read,
     "k.cu.tpl",
     {.compiler = "nvrtc"},
     .road = GPUSPEC_DISK_HITS,
     .keeps_cache = true},
    {"bundle",
     try_once,
     bundle_and_run,
     "k.cu.tpl",
     {.compiler = "nvrtc"},
     .road = GPUSPEC_DISK_HITS,
     .keeps_cache = true},
    {"stored result", tune_once, launch_and_read, "k.ptx.tpl", .road = GPUSPEC_LOADS,
     .has_tuning = true},
    {"recalled search", tune_once, tune, "k.ptx.tpl", .road = GPUSPEC_LOADS, .has_tuning = true},
    {"operation", NULL, multiply, .road = GPUSPEC_LOADS},
};

void scenario_write_files(const scenario *self) {
    test_write_file("k.cu.tpl", cuda_template);
    test_write_file("k.ptx.tpl", ptx_template);
    test_write_file("one.h", "#define ONE 1\n");
    test_write_file("steps.lua", "return {second = function(list) return list[2] end}\n");
    test_write_file("bin/nvcc", replaying_nvcc);
    ck_assert_int_eq(chmod("bin/nvcc", 0700), 0);
    if (!self->options.compiler)
        return;
    /* NVRTC's first compile is slow, and children inherit what it sets up. */
    need_nvrtc();
    renew_context(GPUSPEC_CONTEXT(.compiler = "nvrtc", .cache_dir = "off"));
    ptx_of(PROGRAM(.source = STORES("1")), NULL);
    ASSERT_OK(err);
}

static void note_warning(void *user, gpuspec_log_level level, const char *message) {
    (void)level, (void)message;
    ((session *)user)->has_warned = true;
}

int scenario_try(const scenario *self, session *user, gpuspec_error **error) {
    gpuspec_context_options options = self->options;
    options.struct_size = sizeof options;
    options.device = "cpu";
    options.cache_dir = "cache";
    options.tuning_dir = "tuning";
    options.log = "warn";
    options.log_function = note_warning;
    options.log_user = user;
    if (!user->context)
        user->context = gpuspec_context_new(&options, error);
    if (self->path && !user->program)
        user->program = gpuspec_program_new(
            user->context, GPUSPEC_PROGRAM(.path = self->path, .fields = fields), error);
    return self->answer(user, error);
}
