// Contention, and threads that wait for one another.
#include "check.cuh"

#include <cuda/atomic>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// The floats take small whole numbers, which add up exactly in any order.
struct tallies {
    unsigned long long wide_sum, wide_largest;
    double real_sum;
    float single_sum;
    unsigned sum, parity, product, wrapped, histogram[16];
    int smallest;
    __half2 half_sums;
    __nv_bfloat16 bfloat_sum;
};

static __device__ unsigned long long widen(unsigned word) {
    return word * 0x10001234ULL;
}

static __device__ void contribute(tallies *all, unsigned word) {
    atomicAdd(&all->wide_sum, widen(word));
    atomicMax(&all->wide_largest, widen(word));
    atomicAdd(&all->real_sum, double(word));
    atomicAdd(&all->single_sum, float(word % 256));
    atomicSub(&all->sum, word);
    atomicXor(&all->parity, word);
    atomicInc(&all->wrapped, 99);
    atomicAdd(&all->histogram[word % 16], 1);
    atomicMin(&all->smallest, int(word));
    atomicAdd(&all->half_sums, __floats2half2_rn(word % 2, word % 16 == 0));
    if (word % 16 == 0)
        atomicAdd(&all->bfloat_sum, __float2bfloat16(1));
    for (unsigned seen = 0, old;
         (old = atomicCAS(&all->product, seen, seen * (word | 1) + (word & ~1U))) != seen;)
        seen = old;
}

static __device__ void check_tallies(const tallies *all, const unsigned *words, unsigned count) {
    unsigned long long sum = 0;
    unsigned largest = 0, parity = 0, product = 1, bytes = 0, odd = 0, histogram[16] = {};
    int smallest = 0;
    for (unsigned i = 0; i < count; i++) {
        sum += words[i];
        largest = max(largest, words[i]);
        smallest = min(smallest, int(words[i]));
        parity ^= words[i];
        product *= words[i] | 1;
        bytes += words[i] % 256;
        odd += words[i] % 2;
        histogram[words[i] % 16]++;
    }
    CHECK_EQUAL(all->wide_sum, sum * widen(1));
    CHECK_EQUAL(all->wide_largest, widen(largest));
    CHECK(all->real_sum == sum);
    CHECK(all->single_sum == bytes);
    CHECK_EQUAL(all->sum, unsigned(-sum));
    CHECK_EQUAL(all->parity, parity);
    CHECK_EQUAL(all->product + 1, product); // it is kept less one, so that it can start at zero
    CHECK_EQUAL(all->wrapped, count % 100);
    CHECK_EQUAL(all->smallest, smallest);
    CHECK(__low2float(all->half_sums) == odd && __high2float(all->half_sums) == histogram[0]);
    CHECK(__bfloat162float(all->bfloat_sum) == histogram[0]);
    for (unsigned bin = 0; bin < 16; bin++)
        CHECK_EQUAL(all->histogram[bin], histogram[bin]);
}

KERNEL(global_contention) {
    tallies *all = reinterpret_cast<tallies *>(work);
    contribute(all, data[rank_in_grid()]);
    if (is_last_block() && threadIdx.x == 0)
        check_tallies(all, data, gridDim.x * blockDim.x);
}

KERNEL(shared_contention) {
    __shared__ tallies all;
    if (threadIdx.x == 0)
        memset(&all, 0, sizeof all);
    __syncthreads();
    contribute(&all, data[rank_in_grid()]);
    __syncthreads();
    if (threadIdx.x == 0)
        check_tallies(&all, data + rank_in_grid(), blockDim.x);
}

static __device__ void add_under_lock(unsigned *lock, volatile unsigned *sum, unsigned word) {
    SPIN_UNTIL(atomicCAS(lock, 0, 1) == 0);
    __threadfence();
    *sum = *sum + word;
    __threadfence();
    atomicExch(lock, 0);
}

// The lane that holds the lock must get to run while its neighbours spin.
KERNEL(lock_within_warps) {
    __shared__ unsigned lock, sum;
    if (threadIdx.x == 0)
        lock = sum = 0;
    __syncthreads();
    add_under_lock(&lock, &sum, data[threadIdx.x]);
    __syncthreads();
    CHECK_EQUAL(sum, sum_of(data, blockDim.x));
}

KERNEL(lock_across_blocks) {
    if (threadIdx.x % 8 == 0)
        add_under_lock(&work[0], &work[1], data[rank_in_grid() / 8]);
    if (is_last_block())
        CHECK_EQUAL(work[1], sum_of(data, gridDim.x * blockDim.x / 8));
}

// The last thread goes first, which is the worst order for a scheduler that favours low ones.
KERNEL(relay_backwards) {
    __shared__ volatile unsigned turn, sum;
    if (threadIdx.x == 0) {
        turn = blockDim.x - 1;
        sum = 0;
    }
    __syncthreads();
    SPIN_UNTIL(turn == threadIdx.x);
    __threadfence_block();
    CHECK_EQUAL(sum, sum_of(data + threadIdx.x + 1, blockDim.x - 1 - threadIdx.x));
    sum = sum + data[threadIdx.x];
    __threadfence_block();
    turn = threadIdx.x - 1;
}

KERNEL(ticket_lock) {
    cuda::atomic_ref<unsigned, cuda::thread_scope_device> next(work[0]), serving(work[1]);
    if (threadIdx.x % 16 == 0) {
        unsigned ticket = next.fetch_add(1, cuda::memory_order_relaxed);
        SPIN_UNTIL((__nanosleep(20), serving.load(cuda::memory_order_acquire) == ticket));
        CHECK_EQUAL(work[2]++, ticket);
        serving.store(ticket + 1, cuda::memory_order_release);
    }
}

// The blocks can only meet if they are all running at once.
KERNEL(first_block_waits_for_last) {
    cuda::atomic_ref<unsigned, cuda::thread_scope_device> arrived(work[0]);
    if (threadIdx.x == 0) {
        work[1 + blockIdx.x] = data[blockIdx.x];
        arrived++;
        SPIN_UNTIL(arrived.load() == gridDim.x);
        CHECK_EQUAL(sum_of(work + 1, gridDim.x), sum_of(data, gridDim.x));
    }
}

// A tile's state has a flag in its upper half and a sum in its lower one.
enum tile_flag : unsigned long long { OWN_SUM = 1ULL << 32, RUNNING_SUM = 2ULL << 32 };

// A warp reads 32 tiles at a time, back to the nearest one that knows all that is before it.
static __device__ unsigned look_back(volatile unsigned long long *states, int tile) {
    for (unsigned sum = 0;; tile -= 32) {
        int watched = tile - 1 - int(lane_id());
        unsigned long long state = RUNNING_SUM;
        SPIN_UNTIL(__all_sync(ALL_LANES, watched < 0 || (state = states[watched]) != 0));
        unsigned complete = __ballot_sync(ALL_LANES, state >= RUNNING_SUM);
        bool counts = complete == 0 || lane_id() < unsigned(__ffs(complete));
        sum += __reduce_add_sync(ALL_LANES, counts ? unsigned(state) : 0);
        if (complete)
            return sum;
    }
}

KERNEL(look_back_scan) {
    __shared__ unsigned before;
    auto states = reinterpret_cast<volatile unsigned long long *>(work);
    const unsigned *words = data + blockIdx.x * blockDim.x;
    if (threadIdx.x < 32) {
        unsigned own = sum_of(words, blockDim.x);
        if (threadIdx.x == 0)
            states[blockIdx.x] = OWN_SUM | own;
        unsigned sum = look_back(states, blockIdx.x);
        if (threadIdx.x == 0) {
            states[blockIdx.x] = RUNNING_SUM | (sum + own);
            before = sum;
        }
    }
    __syncthreads();
    if (threadIdx.x == blockDim.x - 1)
        CHECK_EQUAL(before + sum_of(words, threadIdx.x), sum_of(data, rank_in_grid()));
}
