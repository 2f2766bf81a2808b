#include "support/reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

double random_signed(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 40) * 0x1p-23 - 1;
}

float *random_floats(size_t count, uint64_t *seed) {
    float *values = malloc(count * sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = (float)random_signed(seed);
    return values;
}

/* Folds an index back step by step, unlike the kernels. -1 is the constant. */
static int64_t fold(int64_t i, int64_t n, gpuspec_border border) {
    while (i < 0 || i >= n) {
        switch (border) {
        case GPUSPEC_CONSTANT: return -1;
        case GPUSPEC_NEAREST: return i < 0 ? 0 : n - 1;
        case GPUSPEC_WRAP: i += i < 0 ? n : -n; break;
        case GPUSPEC_REFLECT: i = i < 0 ? -i - 1 : 2 * n - 1 - i; break;
        case GPUSPEC_MIRROR: i = n == 1 ? 0 : i < 0 ? -i : 2 * n - 2 - i; break;
        }
    }
    return i;
}

bool correlation_matches(const gpuspec_stencil_config *config, const float *image, int64_t height,
                         int64_t width, int64_t y, int64_t x, float result) {
    int rows = config->shape[0], columns = config->shape[1];
    double sum = 0, magnitude = 0;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            int64_t from_y = fold(y + row - rows / 2, height, config->border),
                    from_x = fold(x + column - columns / 2, width, config->border);
            double term =
                config->weights[row * columns + column] *
                (from_y < 0 || from_x < 0 ? config->cval : image[from_y * width + from_x]);
            sum += term;
            magnitude += fabs(term);
        }
    return fabs(result - sum) <= 8 * FLT_EPSILON * magnitude;
}
