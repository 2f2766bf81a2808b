#include "tune/support.h"

float *x, *y;
bool gives_answers;

static const char body[] =
    "$ allow_nvrtc()\n$ launch{block = flaw == 'threads' and 2048 or 64, shared = flaw == 'shared' "
    "and 1 << 20 or 0}\n"
    "extern \"C\" __global__ void k(float *y, float *x, int n) {\n"
    "  int i = blockIdx.x * 64 + threadIdx.x;\n  if (i >= n) return;\n  float v = x[i];\n"
    "  for (int spin = 0; spin < ${(waste or 0) * 2000}; spin++) v = ((volatile float *)x)[i];\n"
    "  ${({syntax = 'oops', half = 'if (i % 2) return;', nan = 'if (i == 7) v = nanf(\"\");', "
    "rough = 'v *= 1.01f;', close = 'v *= 1.000001f;',"
    " input = 'x[i] = 0;', beyond = 'if (!i) y[n] = 1;', fault = 'y[1LL << 40] = 1;', endless = "
    "'while "
    "(*(volatile float *)x != -7) {}'})[flaw] or ''}\n"
    "  y[i] = 2 * v + 1;\n}\n";

gpuspec_program *doubler(const char *head) {
    static char source[4096];
    snprintf(source, sizeof source, "$ flaw, waste = nil, nil %s\n%s", head, body);
    return TEMPLATE(source);
}

gpuspec_tuning *tune_doubler(gpuspec_program *program, const gpuspec_tune_options *given) {
    float in[COUNT], out[COUNT];
    for (int i = 0; i < COUNT; i++)
        out[i] = 2 * (in[i] = (float)i) + 1;
    x = gpuspec_upload(context(), in, sizeof in, &err);
    y = gpuspec_upload(context(), out, sizeof out, &err);
    const gpuspec_buffer buffers[] = {{.data = x, .type = GPUSPEC_F32, .count = COUNT},
                                      {.data = y,
                                       .type = GPUSPEC_F32,
                                       .count = COUNT,
                                       .role = GPUSPEC_OUTPUT,
                                       .answer = gives_answers ? out : NULL},
                                      {0}};
    gpuspec_tune_options options = *given,
                         defaults = {GPUSPEC_ARGS(y, x, COUNT), .launch = GPUSPEC_OVER(COUNT)};
    options.launch = given->launch ? given->launch : defaults.launch;
    options.args = defaults.args;
    options.arg_count = defaults.arg_count;
    options.buffers = buffers;
    return gpuspec_tune(program, &options, &err);
}

const char *values_of(const gpuspec_trial *trial) {
    static char text[256];
    ASSERT_OK(err);
    char *json = gpuspec_config_to_json(trial->values, &err);
    snprintf(text, sizeof text, "%s", json);
    free(json);
    return text;
}

const gpuspec_trial *trial_with(const gpuspec_tuning *tuning, const char *values) {
    ASSERT_OK(err);
    for (size_t i = 0; i < tuning->trial_count; i++)
        if (strstr(values_of(tuning->trials[i]), values))
            return tuning->trials[i];
    ck_abort_msg("no trial has %s", values);
}

size_t count_verdicts(const gpuspec_tuning *tuning, gpuspec_verdict verdict) {
    size_t total = 0;
    ASSERT_OK(err);
    for (size_t i = 0; i < tuning->trial_count; i++)
        total += tuning->trials[i]->verdict == verdict;
    return total;
}
