// cp.async and mbarrier, through the interfaces that CUDA puts on them.
#include "check.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>

// Shared barriers and pipelines are set up by their own functions, not by constructors.
#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
using block_barrier = cuda::barrier<cuda::thread_scope_block>;

constexpr unsigned THREADS = 128, STAGES = 3, TILES = 10, TILE_BYTES = THREADS * sizeof(unsigned);

static __device__ const unsigned *tile_source(const unsigned *data, unsigned tile) {
    return data + (blockIdx.x * TILES + tile) * THREADS;
}

// Reads a word that another warp has copied.
static __device__ void check_tile(const unsigned *copy, const unsigned *data, unsigned tile) {
    unsigned other = THREADS - 1 - threadIdx.x;
    CHECK_EQUAL(copy[other], tile_source(data, tile)[other]);
}

KERNEL(copy_groups) {
    __shared__ unsigned tiles[TILES][THREADS];
    for (unsigned tile = 0; tile < TILES + 2; tile++) {
        if (tile < TILES)
            __pipeline_memcpy_async(&tiles[tile][threadIdx.x],
                                    tile_source(data, tile) + threadIdx.x, sizeof(unsigned));
        __pipeline_commit();
        __pipeline_wait_prior(2);
        __syncthreads();
        if (tile >= 2)
            check_tile(tiles[tile - 2], data, tile - 2);
    }
}

KERNEL(zero_fill) {
    __shared__ uint4 quads[THREADS];
    const unsigned *source = data + 4 * threadIdx.x;
    quads[threadIdx.x] = {1, 1, 1, 1};
    __pipeline_memcpy_async(&quads[threadIdx.x], source, sizeof(uint4), 6);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    uint4 got = quads[threadIdx.x];
    CHECK(got.x == source[0] && got.y == source[1] && got.z == (source[2] & 0xffff) && got.w == 0);
}

KERNEL(block_pipeline) {
    __shared__ alignas(16) unsigned stages[STAGES][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES> state;
    auto block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (unsigned tile = 0, fetched = 0; tile < TILES; tile++) {
        for (; fetched < TILES && fetched < tile + STAGES; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, stages[fetched % STAGES], tile_source(data, fetched),
                               cuda::aligned_size_t<16>(TILE_BYTES), pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        check_tile(stages[tile % STAGES], data, tile);
        pipeline.consumer_release();
    }
}

KERNEL(group_copy) {
    __shared__ unsigned copy[THREADS];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, copy, tile_source(data, 0), sizeof copy);
    cg::wait(block);
    check_tile(copy, data, 0);
}

static __device__ block_barrier &barrier_for_all() {
    __shared__ block_barrier barrier;
    if (threadIdx.x == 0)
        init(&barrier, THREADS);
    __syncthreads();
    return barrier;
}

KERNEL(copy_with_barrier) {
    __shared__ unsigned copy[THREADS];
    block_barrier &barrier = barrier_for_all();
    for (unsigned tile = 0; tile < TILES; tile++) {
        cuda::memcpy_async(&copy[threadIdx.x], tile_source(data, tile) + threadIdx.x,
                           cuda::aligned_size_t<4>(sizeof(unsigned)), barrier);
        barrier.arrive_and_wait();
        check_tile(copy, data, tile);
        barrier.wait(barrier.arrive());
    }
}

// In each phase, another sixteen threads leave for good.
KERNEL(barrier_dropouts) {
    __shared__ unsigned sums[THREADS / 16];
    if (threadIdx.x < THREADS / 16)
        sums[threadIdx.x] = 0;
    block_barrier &barrier = barrier_for_all();
    for (unsigned phase = 0;; phase++) {
        unsigned present = THREADS - 16 * phase;
        atomicAdd(&sums[phase], data[threadIdx.x]);
        if (threadIdx.x >= present - 16) {
            barrier.arrive_and_drop();
            return;
        }
        barrier.arrive_and_wait();
        CHECK_EQUAL(sums[phase], sum_of(data, present));
    }
}

// CUDA's own function for this needs sm_90, but the instruction does not.
static __device__ bool phase_has_ended(__mbarrier_t *barrier, unsigned parity) {
    unsigned ended;
    asm volatile(
        "{ .reg .pred p; mbarrier.test_wait.parity.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
        : "=r"(ended)
        : "l"(barrier), "r"(parity)
        : "memory");
    return ended;
}

KERNEL(barrier_primitives) {
    __shared__ __mbarrier_t barrier;
    __shared__ unsigned posted[TILES][THREADS];
    if (threadIdx.x == 0)
        __mbarrier_init(&barrier, THREADS);
    __syncthreads();
    for (unsigned tile = 0; tile < TILES; tile++) {
        posted[tile][threadIdx.x] = tile_source(data, tile)[threadIdx.x];
        __mbarrier_token_t token = __mbarrier_arrive(&barrier);
        if (threadIdx.x % 2)
            SPIN_UNTIL(__mbarrier_test_wait(&barrier, token));
        if (threadIdx.x % 2 == 0)
            SPIN_UNTIL(phase_has_ended(&barrier, tile % 2));
        check_tile(posted[tile], data, tile);
    }
    __syncthreads();
    if (threadIdx.x == 0)
        __mbarrier_inval(&barrier);
}
