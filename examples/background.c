/* Keeps working with a generic kernel until the one for its exponent is built, then switches. */
#include <gpuspec.h>
#include <stdio.h>

enum { EXPONENT = 13, COUNT = 1000 };

/* An exponent in the config is unrolled by squaring; with none it stays an argument. */
static const char source[] = "$ local fixed = option('exponent', nil)\n"
                             "__global__ void power(unsigned *y, int n, int exponent) {\n"
                             "  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, x = i, p = 1;\n"
                             "$ if not fixed then\n"
                             "  while (exponent--) p *= x;\n"
                             "$ else while fixed > 0 do\n"
                             "  ${fixed % 2 == 1 and 'p *= x;' or ''} x *= x;\n"
                             "$ fixed = fixed // 2 end end\n"
                             "  if (i < n) y[i] = p;\n"
                             "}\n";

struct power {
    int exponent;
};
static const gpuspec_field fields[] = {GPUSPEC_FIELD(struct power, exponent), GPUSPEC_END};

static unsigned step(gpuspec_context *gs, gpuspec_kernel *kernel, unsigned *y,
                     gpuspec_error **err) {
    unsigned power_of_3 = 0;
    if (GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(COUNT), err, y, COUNT, EXPONENT))
        gpuspec_copy(gs, &power_of_3, y + 3, sizeof power_of_3, err);
    return power_of_3;
}

int main(void) {
    gpuspec_error *err = NULL;
    gpuspec_context *gs = gpuspec_context_new(NULL, &err);
    gpuspec_program *program = gpuspec_program_new(
        gs, GPUSPEC_PROGRAM(.source = source, .is_template = true, .fields = fields), &err);
    gpuspec_kernel *generic = gpuspec_kernel_get(program, "power", NULL, &err);
    unsigned *y = gpuspec_alloc(gs, COUNT * sizeof *y, &err), before, steps = 0;

    gpuspec_build *build =
        gpuspec_build_start(program, GPUSPEC_VARIANT(.config = &(struct power){EXPONENT}), &err);
    do {
        before = step(gs, generic, y, &err);
        steps++;
    } while (!err && !gpuspec_build_done(build));
    unsigned after = step(gs, gpuspec_build_finish(build, &err), y, &err);

    int failed = err != NULL;
    if (failed)
        fprintf(stderr, "%s\n", gpuspec_error_message(err));
    else
        printf("3^%d is %u in %u generic steps, then %u specialised\n", EXPONENT, before, steps,
               after);
    gpuspec_free(gs, y);
    gpuspec_context_free(gs);
    gpuspec_error_clear(&err);
    return failed;
}
