#include "check.cuh"

static __device__ const unsigned *block_words(const unsigned *data) {
    return data + blockIdx.x * blockDim.x;
}

static __device__ void barrier_wait(unsigned barrier, unsigned threads) {
    asm volatile("bar.sync %0, %1;" : : "r"(barrier), "r"(threads) : "memory");
}

static __device__ void barrier_arrive(unsigned barrier, unsigned threads) {
    asm volatile("bar.arrive %0, %1;" : : "r"(barrier), "r"(threads) : "memory");
}

KERNEL(block_scan) {
    extern __shared__ unsigned sums[];
    const unsigned *words = block_words(data);
    sums[threadIdx.x] = words[threadIdx.x];
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        unsigned before = threadIdx.x >= step ? sums[threadIdx.x - step] : 0;
        __syncthreads();
        sums[threadIdx.x] += before;
    }
    CHECK_EQUAL(sums[threadIdx.x], sum_of(words, threadIdx.x + 1));
}

KERNEL(counting) {
    const unsigned *words = block_words(data);
    for (unsigned shift = 0; shift < 32; shift += 4) {
        unsigned count = 0;
        for (unsigned i = 0; i < blockDim.x; i++)
            count += words[i] >> shift > 1U << 20;
        bool own = words[threadIdx.x] >> shift > 1U << 20;
        CHECK_EQUAL(__syncthreads_count(own), count);
        CHECK_EQUAL(__syncthreads_and(own) != 0, count == blockDim.x);
        CHECK_EQUAL(__syncthreads_or(own) != 0, count > 0);
    }
}

// One warp fills a slot and two others read it, while the rest of the block is long gone.
KERNEL(producer_and_consumers) {
    enum { FULL = 1, EMPTY, THREADS = 96, ROUNDS = 20 };
    __shared__ unsigned slot[32];
    if (threadIdx.x >= THREADS)
        return;
    for (unsigned round = 0; round < ROUNDS; round++) {
        if (threadIdx.x < 32) {
            slot[lane_id()] = data[round * 32 + lane_id()];
            barrier_arrive(FULL, THREADS);
            barrier_wait(EMPTY, THREADS);
        } else {
            barrier_wait(FULL, THREADS);
            unsigned value = slot[31 - lane_id()];
            barrier_arrive(EMPTY, THREADS);
            CHECK_EQUAL(value, data[round * 32 + 31 - lane_id()]);
            __syncwarp();
        }
    }
}

// Each pair of warps has a barrier of its own, and uses it a different number of times.
KERNEL(independent_pairs) {
    __shared__ unsigned posted[256];
    unsigned pair = threadIdx.x / 64, partner = threadIdx.x ^ 32;
    for (unsigned round = 0; round <= 3 * pair; round++) {
        posted[threadIdx.x] = data[threadIdx.x + round];
        barrier_wait(15 - pair, 64);
        unsigned value = posted[partner];
        barrier_wait(15 - pair, 64);
        CHECK_EQUAL(value, data[partner + round]);
        __syncwarp();
    }
}

KERNEL(warps_that_exit) {
    __shared__ unsigned posted[64];
    if (threadIdx.x >= 64)
        return;
    posted[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    CHECK_EQUAL(posted[63 - threadIdx.x], data[63 - threadIdx.x]);
}

// Unlike bar.sync, barrier.sync lets the lanes of a warp arrive at different instructions.
KERNEL(unaligned_arrival) {
    __shared__ unsigned posted[128];
    unsigned own = data[threadIdx.x], other = 127 - threadIdx.x;
    if (own % 2) {
        posted[threadIdx.x] = own;
        __barrier_sync(0);
        CHECK_EQUAL(posted[other], data[other]);
    } else {
        atomicExch(&posted[threadIdx.x], own);
        __barrier_sync(0);
        CHECK_EQUAL(posted[other ^ 1], data[other ^ 1]);
    }
}

static __device__ __noinline__ unsigned fold(unsigned *values, unsigned count) {
    __syncthreads();
    if (count == 1)
        return values[0];
    if (threadIdx.x < count / 2)
        values[threadIdx.x] += values[threadIdx.x + count / 2];
    return fold(values, count / 2) + 1;
}

KERNEL(barrier_in_recursion) {
    __shared__ unsigned values[128];
    values[threadIdx.x] = block_words(data)[threadIdx.x];
    CHECK_EQUAL(fold(values, blockDim.x), sum_of(block_words(data), 128) + 7);
}
