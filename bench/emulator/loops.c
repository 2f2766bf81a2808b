/* The jobs as one would write them for a CPU. */
#include "jobs.h"

void saxpy_loop(float *out, const float *a, const float *b, int n) {
    for (int i = 0; i < n; i++)
        out[i] = 2.5F * a[i] + b[i];
}

void matrix_product_loop(float *out, const float *a, const float *b, int n) {
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n; column++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[row * n + k] * b[k * n + column];
            out[row * n + column] = sum;
        }
    }
}

void reduction_loop(float *out, const float *a, const float *b, int n) {
    (void)b;
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    *out += sum;
}

void stencil_loop(float *out, const float *a, const float *b, int n) {
    (void)b;
    for (int y = 1; y < n - 1; y++) {
        for (int x = 1; x < n - 1; x++) {
            int i = y * n + x;
            out[i] = 0.5F * a[i] + 0.125F * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
        }
    }
}

void divergent_loop(float *out, const float *a, const float *b, int n) {
    (void)a, (void)b;
    for (int i = 0; i < n; i++) {
        int steps = 0;
        for (unsigned value = (unsigned)i + 1; value != 1; steps++)
            value = value % 2 ? 3 * value + 1 : value / 2;
        out[i] = (float)steps;
    }
}
