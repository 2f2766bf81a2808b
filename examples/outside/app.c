/* The program of the three projects beside it, which differ in how they find libgpuspec. */
#include <gpuspec.h>
#include <stdio.h>

int main(void) {
    const char *source = "__global__ void square(int *out, int x) { *out = x * x; }";
    gpuspec_error *err = NULL;
    gpuspec_context *gs = gpuspec_context_new(NULL, &err);
    gpuspec_program *program =
        gpuspec_program_new(gs, GPUSPEC_PROGRAM(.source = source, .block = "1"), &err);
    int result = 0, *out = gpuspec_alloc(gs, sizeof result, &err);
    gpuspec_kernel *kernel = gpuspec_kernel_get(program, "square", NULL, &err);
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(1), &err, out, 12);
    bool done = gpuspec_copy(gs, &result, out, sizeof result, &err);

    if (done)
        printf("12 squared is %d\n", result);
    else
        fprintf(stderr, "%s\n", gpuspec_error_message(err));
    gpuspec_free(gs, out);
    gpuspec_context_free(gs);
    gpuspec_error_clear(&err);
    return !done;
}
