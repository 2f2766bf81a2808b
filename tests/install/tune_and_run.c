/* What an installation must do however it is linked: tune in the helper, then run the winner. */
#include <gpuspec/tune.h>

#include <stdio.h>

enum { COUNT = 100 };

static const char source[] = "$ launch{block = tune('block', {64, 32})}\n"
                             "__global__ void number(int *x, int n) {\n"
                             "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "  if (i < n) x[i] = i;\n"
                             "}\n";

int main(void) {
    int numbers[COUNT] = {0};
    gpuspec_error *err = NULL;
    gpuspec_context *gs = gpuspec_context_new(GPUSPEC_CONTEXT(.tuning_dir = "off"), &err);
    gpuspec_program *program =
        gpuspec_program_new(gs, GPUSPEC_PROGRAM(.source = source, .is_template = true), &err);
    int *x = gpuspec_upload(gs, numbers, sizeof numbers, &err);
    const gpuspec_buffer buffers[] = {
        {.data = x, .type = GPUSPEC_I32, .count = COUNT, .role = GPUSPEC_OUTPUT}, {0}};
    gpuspec_tuning *tuning = gpuspec_tune(
        program,
        GPUSPEC_TUNE(.launch = GPUSPEC_OVER(COUNT), GPUSPEC_ARGS(x, COUNT), .buffers = buffers),
        &err);
    gpuspec_kernel *winner = gpuspec_kernel_get_variant(
        program, GPUSPEC_VARIANT(.values = tuning ? tuning->best->values : NULL), &err);
    GPUSPEC_LAUNCH(winner, GPUSPEC_OVER(COUNT), &err, x, COUNT);
    if (!gpuspec_copy(gs, numbers, x, sizeof numbers, &err) || !tuning) {
        fprintf(stderr, "%s\n", gpuspec_error_message(err));
        return 1;
    }
    printf("%zu trials, last number %d\n", tuning->trial_count, numbers[COUNT - 1]);
    gpuspec_tuning_free(tuning);
    gpuspec_free(gs, x);
    gpuspec_context_free(gs);
}
