// Written as they would be for a GPU, with no thought for the emulator.
#include "jobs.h"

#define JOB(name) extern "C" __global__ void name(float *out, const float *a, const float *b, int n)

JOB(saxpy) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 2.5f * a[i] + b[i];
}

// n is a multiple of TILE.
JOB(matrix_product) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    out[row * n + column] = sum;
}

// Adds to out[0].
JOB(reduction) {
    __shared__ float sums[BLOCK_THREADS];
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i];
    sums[threadIdx.x] = sum;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(out, sums[0]);
}

JOB(stencil) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1) {
        int i = y * n + x;
        out[i] = 0.5f * a[i] + 0.125f * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
    }
}

// The steps of Collatz's rule, whose number differs widely between neighbours.
JOB(divergent) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int steps = 0;
        for (unsigned value = i + 1; value != 1; steps++)
            value = value % 2 ? 3 * value + 1 : value / 2;
        out[i] = steps;
    }
}
