// CUB's block and warp algorithms, against serial loops.
#include "check.cuh"

#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

enum { THREADS = 128, ITEMS = 4, TILE = THREADS * ITEMS };

// A block's words, of which each thread holds a run.
struct tile {
    const unsigned *words;
    unsigned first, items[ITEMS];

    __device__ explicit tile(const unsigned *data)
        : words(data + blockIdx.x * TILE), first(threadIdx.x * ITEMS) {
        for (int i = 0; i < ITEMS; i++)
            items[i] = words[first + i];
    }
};

// The barrier lets an algorithm use its storage again.
template <class Algorithm> static __device__ Algorithm algorithm() {
    __shared__ typename Algorithm::TempStorage storage;
    __syncthreads();
    return Algorithm(storage);
}

template <cub::BlockReduceAlgorithm METHOD> static __device__ void check_reduce(tile own) {
    using reduce = cub::BlockReduce<unsigned, THREADS, METHOD>;
    unsigned all = algorithm<reduce>().Sum(own.items);
    unsigned some = algorithm<reduce>().Sum(own.words[threadIdx.x], 77);
    if (threadIdx.x == 0) {
        CHECK_EQUAL(all, sum_of(own.words, TILE));
        CHECK_EQUAL(some, sum_of(own.words, 77));
    }
}

KERNEL(block_reduce) {
    check_reduce<cub::BLOCK_REDUCE_WARP_REDUCTIONS>(tile(data));
    check_reduce<cub::BLOCK_REDUCE_RAKING>(tile(data));
}

template <cub::BlockScanAlgorithm METHOD> static __device__ void check_scan(tile own) {
    unsigned total;
    algorithm<cub::BlockScan<unsigned, THREADS, METHOD>>().ExclusiveSum(own.items, own.items,
                                                                        total);
    CHECK_EQUAL(total, sum_of(own.words, TILE));
    for (int i = 0; i < ITEMS; i++)
        CHECK_EQUAL(own.items[i], sum_of(own.words, own.first + i));
}

KERNEL(block_scan) {
    check_scan<cub::BLOCK_SCAN_WARP_SCANS>(tile(data));
    check_scan<cub::BLOCK_SCAN_RAKING_MEMOIZE>(tile(data));
}

// Sorts positions by the low byte of their words. Ties keep their order.
template <class Sort> static __device__ void check_stable_sort(tile own, Sort sort) {
    unsigned positions[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        positions[i] = own.first + i;
    sort(own.items, positions);
    for (int i = 0; i < ITEMS; i++) {
        unsigned rank = 0;
        for (unsigned other = 0; other < TILE; other++)
            rank +=
                own.words[other] % 256 * TILE + other < own.items[i] % 256 * TILE + positions[i];
        CHECK_EQUAL(rank, own.first + i);
        CHECK_EQUAL(own.items[i], own.words[positions[i]]);
    }
}

KERNEL(block_radix_sort) {
    check_stable_sort(tile(data), [](auto &keys, auto &values) {
        algorithm<cub::BlockRadixSort<unsigned, THREADS, ITEMS, unsigned>>().Sort(keys, values, 0,
                                                                                  8);
    });
}

KERNEL(block_merge_sort) {
    check_stable_sort(tile(data), [](auto &keys, auto &values) {
        algorithm<cub::BlockMergeSort<unsigned, THREADS, ITEMS, unsigned>>().StableSort(
            keys, values, [](unsigned a, unsigned b) { return a % 256 < b % 256; });
    });
}

KERNEL(block_load_and_store) {
    tile own(data);
    unsigned loaded[ITEMS], *copy = work + blockIdx.x * TILE, valid = TILE - 13;
    algorithm<cub::BlockLoad<unsigned, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>>().Load(
        own.words, loaded, valid, 7);
    CHECK_EQUAL(loaded[1], own.first + 1 < valid ? own.items[1] : 7);
    algorithm<cub::BlockStore<unsigned, THREADS, ITEMS, cub::BLOCK_STORE_TRANSPOSE>>().Store(
        copy, loaded);
    __syncthreads();
    for (unsigned i = own.first; i < own.first + ITEMS; i++)
        CHECK_EQUAL(copy[i], i < valid ? own.words[i] : 7);
}

KERNEL(block_histogram) {
    enum { BINS = 32 };
    __shared__ unsigned counts[BINS];
    tile own(data);
    unsigned char samples[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        samples[i] = own.items[i] % BINS;
    algorithm<cub::BlockHistogram<unsigned char, THREADS, ITEMS, BINS>>().Histogram(samples,
                                                                                    counts);
    __syncthreads();
    unsigned expected = 0;
    for (int i = 0; i < TILE; i++)
        expected += own.words[i] % BINS == threadIdx.x % BINS;
    CHECK_EQUAL(counts[threadIdx.x % BINS], expected);
}

template <int WIDTH, class T> static __device__ void check_warp_algorithms(const unsigned *data) {
    using scan = cub::WarpScan<T, WIDTH>;
    using reduce = cub::WarpReduce<T, WIDTH>;
    __shared__ typename scan::TempStorage scan_storage[THREADS / WIDTH];
    __shared__ typename reduce::TempStorage reduce_storage[THREADS / WIDTH];
    unsigned team = threadIdx.x / WIDTH, rank = threadIdx.x % WIDTH;
    const unsigned *words = data + team * WIDTH;
    T running, expected = 0, segment = words[rank] % 1000;
    scan(scan_storage[team]).InclusiveSum(segment, running);
    T got = reduce(reduce_storage[team]).HeadSegmentedSum(segment, words[rank] % 4 == 0);
    for (unsigned i = 0; i <= rank; i++)
        expected += words[i] % 1000;
    CHECK(running == expected);
    for (unsigned i = rank + 1; i < WIDTH && words[i] % 4 != 0; i++)
        segment += words[i] % 1000;
    if (words[rank] % 4 == 0)
        CHECK(got == segment);
}

KERNEL(warp_algorithms) {
    check_warp_algorithms<32, float>(data);
    check_warp_algorithms<16, double>(data);
    check_warp_algorithms<8, unsigned long long>(data);
}
