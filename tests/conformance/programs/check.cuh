// What self-checking kernels are written with. Their operands come from `data`, so that the
// compiler cannot work out the answers itself.
#pragma once

#include "report.h"

constexpr unsigned ALL_LANES = 0xffffffff;

__device__ report verdict;

__device__ inline unsigned block_size() {
    return blockDim.x * blockDim.y * blockDim.z;
}

__device__ inline unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ inline unsigned rank_in_grid() {
    unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    return block * block_size() + rank_in_block();
}

__device__ inline unsigned lane_id() {
    return rank_in_block() % 32;
}

// The serial reference for reductions and scans.
__device__ inline unsigned sum_of(const unsigned *values, unsigned count) {
    unsigned sum = 0;
    for (unsigned i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

__device__ __noinline__ void check_equal(unsigned long long got, unsigned long long expected,
                                         unsigned line) {
    atomicAdd(&verdict.checks, 1);
    if (got != expected && atomicAdd(&verdict.failures, 1) == 0) {
        verdict.line = line;
        verdict.thread = rank_in_grid();
        verdict.got = got;
        verdict.expected = expected;
    }
}

// For whole numbers only. Floats are compared inside a CHECK.
#define CHECK_EQUAL(got, expected) check_equal(got, expected, __LINE__)
#define CHECK(condition) check_equal(bool(condition), true, __LINE__)

// Gives up in the end, so that a fault cannot hang a GPU.
#define SPIN_UNTIL(condition)                                                                      \
    for (unsigned spins = 0; !(condition); spins++)                                                \
        if (spins == 1 << 27)                                                                      \
    __trap()

#define KERNEL(name)                                                                               \
    static __device__ __forceinline__ void name##_body(const unsigned *, unsigned *);              \
    extern "C" __global__ void name(const unsigned *data, unsigned *work) {                        \
        name##_body(data, work);                                                                   \
        atomicAdd(&verdict.finished_threads, 1);                                                   \
    }                                                                                              \
    static __device__ __forceinline__ void name##_body(const unsigned *data, unsigned *work)

// True in all threads of the block that arrives last, which then sees what the others wrote.
__device__ inline bool is_last_block() {
    static unsigned arrivals;
    __threadfence();
    __syncthreads();
    bool last = threadIdx.x == 0 && atomicAdd(&arrivals, 1) == gridDim.x - 1;
    __threadfence();
    return __syncthreads_or(last);
}
