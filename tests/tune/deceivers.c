/* Candidates that pass for right at first sight. WAY 0 is right, and slower. */
#include "tune/support.h"

#define SLOWLY "for (int i = 0; i < 20000; i++) (void)*(volatile float *)y;"

static gpuspec_tuning *tune_ways(const char *source) {
    static float host[64];
    const gpuspec_buffer buffers[] = {
        {.data = host, .type = GPUSPEC_F32, .count = 64, .role = GPUSPEC_OUTPUT}, {0}};
    gpuspec_tuning *tuning = gpuspec_tune(
        PROGRAM(.source = source, .allow_nvrtc = true),
        GPUSPEC_TUNE(.launch = GPUSPEC_LAUNCH_OPTIONS(.grid = {1}, .block = {1}),
                     GPUSPEC_ARGS((void *)host), .buffers = buffers, .candidate_seconds = 2,
                     .choices = (const char *[]){"WAY=0,1", NULL}),
        &err);
    ASSERT_OK(err);
    return tuning;
}

#define KERNEL(body)                                                                               \
    "__device__ int runs;\n__global__ void k(float *y) { if (!WAY) " SLOWLY body "}"

static const struct {
    const char *source;
    gpuspec_verdict verdict;
} deceivers[] = {
    /* Most answers are a mask's, beside which any error is small. */
    {KERNEL("for (int i = 0; i < 64; i++) y[i] = i < 40 ? -1e9f : WAY ? 0 : i;"), GPUSPEC_WRONG},
    {KERNEL("for (int i = 0; i < 64; i++) if (i < 40 || !WAY) y[i] = i < 40 ? -1e9f : 0;"),
     GPUSPEC_WRONG},
    {KERNEL("if (!WAY || !runs++) y[0] = 1;"), GPUSPEC_WRONG},
    /* The search runs it 9 times, and the finals more often. */
    {KERNEL("y[0] = 1; if (WAY && ++runs > 12) __trap();"), GPUSPEC_FAULTED},
    {KERNEL("y[0] = 1; if (WAY && ++runs > 12) while (*(volatile int *)&runs) {}"),
     GPUSPEC_TIMED_OUT},
};

TEST_EACH(the_deceiver_is_blamed_and_the_default_wins, deceivers) {
    if (deceivers[row].verdict == GPUSPEC_TIMED_OUT &&
        !gpuspec_context_device(context(), &err)->emulated)
        SKIP("an endless kernel is for the emulator only");
    gpuspec_tuning *tuning = tune_ways(deceivers[row].source);
    ck_assert_str_eq(values_of(tuning->best), "{\"WAY\":0}");
    ck_assert_int_eq(trial_with(tuning, "\"WAY\":1")->verdict, deceivers[row].verdict);
    gpuspec_tuning_free(tuning);
}
