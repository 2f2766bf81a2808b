/* The jobs that the emulator is timed on. Each is a kernel in kernels.cu and a loop in loops.c,
 * with the same parameters: the output, two inputs and a size. */
#ifndef BENCH_EMULATOR_JOBS_H
#define BENCH_EMULATOR_JOBS_H

enum { BLOCK_THREADS = 256, TILE = 16 };

typedef void job_loop(float *out, const float *a, const float *b, int n);

job_loop saxpy_loop, matrix_product_loop, reduction_loop, stencil_loop, divergent_loop;

#endif
