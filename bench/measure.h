/* What the benchmarks share. A failure ends the program. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <gpuspec/ops.h>
#include <stdio.h>
#include <stdlib.h>

extern gpuspec_error *err;
void stop_on_error(void);

/* With no GPU it says so and ends the program, since the emulator's times mean nothing here. */
gpuspec_context *open_gpu(const char *benchmark, const gpuspec_context_options *options);

double seconds_now(void);
/* Sorts the samples. */
double median(double *samples, size_t count);
/* The median over 7 warm batches of calls queued back to back, for one call. */
double device_milliseconds(gpuspec_context *context, void (*queue)(void *), void *user);
const char *verdict(bool met);

#endif
