/* Calls `double f(double)` from a static device library, made by either of
 *
 *     gpuspec compile cubic.cu -o libcubic.a
 *     nvcc -dc cubic.cu && ar rcs libcubic.a cubic.o
 *
 * usage: tabulate LIBRARY */
#include <gpuspec.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 5 };

static const char source[] = "extern __device__ double f(double);\n"
                             "__global__ void tabulate(double *y, int n) {\n"
                             "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "  if (i < n) y[i] = f(i);\n"
                             "}\n";

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: tabulate LIBRARY\n", stderr);
        return 2;
    }
    const gpuspec_unit units[] = {{.name = argv[1]}, {0}};
    double table[COUNT];
    gpuspec_error *err = NULL;
    gpuspec_context *gs = gpuspec_context_new(NULL, &err);
    gpuspec_program *program =
        gpuspec_program_new(gs, GPUSPEC_PROGRAM(.source = source, .link = units), &err);
    double *y = gpuspec_alloc(gs, sizeof table, &err);
    GPUSPEC_LAUNCH(gpuspec_kernel_get(program, "tabulate", NULL, &err), GPUSPEC_OVER(COUNT), &err,
                   y, COUNT);
    bool done = gpuspec_copy(gs, table, y, sizeof table, &err);
    for (int i = 0; done && i < COUNT; i++)
        printf("f(%d) = %g\n", i, table[i]);
    if (!done)
        fprintf(stderr, "%s\n", gpuspec_error_message(err));
    gpuspec_error_clear(&err);
    gpuspec_free(gs, y);
    gpuspec_context_free(gs);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
