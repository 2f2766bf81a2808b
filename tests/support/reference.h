/* Plain C answers, in double precision, that tests and benchmarks check kernels against. */
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include <gpuspec/ops.h>

/* In [-1, 1), and exact as a float. */
double random_signed(uint64_t *seed);
/* Release them with free(). */
float *random_floats(size_t count, uint64_t *seed);

/* Whether `result` is the correlation at (y, x), to within float's rounding. NaN never is. */
bool correlation_matches(const gpuspec_stencil_config *config, const float *image, int64_t height,
                         int64_t width, int64_t y, int64_t x, float result);

#endif
