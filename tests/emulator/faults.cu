// Kernels with bugs. Each runs as 2 blocks of 64 threads, on 100 words. A comment with the
// kernel's name marks the line that its report must name.
#include <cassert>
#include <cstdlib>

#define KERNEL(name) extern "C" __global__ void name(int *data)
#define RANK (blockIdx.x * blockDim.x + threadIdx.x)

__constant__ int table[8];

KERNEL(writes_past_the_end) {
    if (RANK <= 100)
        data[RANK] = 1; // writes_past_the_end
}

KERNEL(reads_before_the_start) {
    if (RANK < 100)
        data[RANK] = __ldg(data + RANK - 1); // reads_before_the_start
}

KERNEL(vector_straddles_the_end) {
    if (RANK < 25)
        reinterpret_cast<int4 *>(data + 4)[RANK] = int4{}; // vector_straddles_the_end
}

KERNEL(overruns_shared) {
    __shared__ int tile[63], neighbour[64];
    neighbour[threadIdx.x] = 0;
    tile[threadIdx.x] = 1; // overruns_shared
    __syncthreads();
    *data = tile[data[1]] + neighbour[data[1]];
}

KERNEL(overruns_dynamic_shared) {
    extern __shared__ int dynamic[];
    *data = dynamic[threadIdx.x]; // overruns_dynamic_shared
}

KERNEL(overruns_constant) {
    *data = table[threadIdx.x]; // overruns_constant
}

KERNEL(overruns_stack) {
    int own[4] = {1, 2, 3, 4};
    *data = own[threadIdx.x == 9 ? 1000 : data[1]]; // overruns_stack
}

KERNEL(follows_null) {
    if (RANK == 70)
        **reinterpret_cast<int **>(data) = 1; // follows_null
}

KERNEL(misaligns) {
    if (RANK == 67)
        *reinterpret_cast<double *>(data + 1) = 1; // misaligns
}

KERNEL(misaligns_atomic) {
    char *bytes = reinterpret_cast<char *>(data);
    if (RANK == 5)
        atomicAdd(reinterpret_cast<int *>(bytes + 2), 1); // misaligns_atomic
}

KERNEL(uses_freed_block) {
    if (RANK != 3)
        return;
    volatile int *block = static_cast<int *>(malloc(16));
    free(const_cast<int *>(block));
    *data = block[1]; // uses_freed_block
}

KERNEL(waits_at_two_barriers) {
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1, 64;"); // waits_at_two_barriers
    else
        asm volatile("bar.sync 2, 64;");
}

KERNEL(splits_a_warp) {
    if (threadIdx.x % 2)
        __syncthreads(); // splits_a_warp
    else
        *data = __shfl_sync(~0U, data[1], 0);
}

__device__ __noinline__ int descend(const int *data) {
    return *data ? 0 : descend(data) * descend(data) + 1; // recurses_forever
}

KERNEL(recurses_forever) {
    data[1] = descend(data);
}

KERNEL(calls_bad_pointer) {
    if (RANK == 1)
        reinterpret_cast<void (*)()>(data)(); // calls_bad_pointer
}

KERNEL(asserts) {
    assert(RANK != 65); // asserts
}

KERNEL(never_ends) {
    while (RANK == 2 && !*static_cast<volatile int *>(data)) // never_ends
        continue;
}

// Those below pass unless their check is asked for.

KERNEL(races_between_warps) {
    __shared__ int tile[64];
    tile[threadIdx.x] = RANK + 1;
    data[threadIdx.x] = tile[(threadIdx.x + 32) % 64]; // races_between_warps
}

KERNEL(races_within_a_warp) {
    __shared__ int tile[64];
    tile[threadIdx.x] = RANK + 1;
    data[threadIdx.x] = tile[threadIdx.x ^ 1]; // races_within_a_warp
}

KERNEL(reads_unwritten_global) {
    if (RANK < 100)
        data[RANK] += 1; // reads_unwritten_global
}

KERNEL(reads_unwritten_shared) {
    __shared__ int tile[64];
    if (threadIdx.x < 63)
        tile[threadIdx.x] = 1;
    __syncthreads();
    data[threadIdx.x] = tile[threadIdx.x]; // reads_unwritten_shared
}

// These have no bug.

KERNEL(synchronises_properly) {
    __shared__ int tile[64], total;
    tile[threadIdx.x] = threadIdx.x;
    total = 0;
    __syncwarp();
    int partner = tile[threadIdx.x ^ 1];
    __syncthreads();
    atomicAdd(&total, partner + tile[63 - threadIdx.x]);
    __syncthreads();
    *data = total;
}

KERNEL(samples_a_texture) {
    *data = tex1Dfetch<int>(*reinterpret_cast<cudaTextureObject_t *>(data), 0);
}
