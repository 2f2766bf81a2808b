// Thrust and CUB's device-wide calls, against the standard library.
#include "expect.h"

#include <algorithm>
#include <cub/cub.cuh>
#include <numeric>
#include <random>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <vector>

constexpr int COUNT = 100000, LIMIT = 1 << 14, BINS = 64;

using on_host = std::vector<int>;
using on_device = thrust::device_vector<int>;

static on_host fetch(const on_device &values, size_t count = COUNT) {
    on_host copy(count);
    thrust::copy_n(values.begin(), count, copy.begin());
    return copy;
}

struct larger_first {
    __host__ __device__ bool operator()(int a, int b) const {
        return a > b;
    }
};

struct is_odd {
    __host__ __device__ bool operator()(int a) const {
        return a % 2;
    }
};

struct answers {
    on_host values = on_host(COUNT), sorted, sums = on_host(COUNT), odd, bins = on_host(BINS);

    answers() {
        std::mt19937 random(1);
        std::generate(values.begin(), values.end(), [&] { return random() % LIMIT; });
        sorted = values;
        std::sort(sorted.begin(), sorted.end());
        std::partial_sum(values.begin(), values.end(), sums.begin());
        std::copy_if(values.begin(), values.end(), std::back_inserter(odd), is_odd());
        for (int value : values)
            bins[value / (LIMIT / BINS)]++;
    }
};

static void check_thrust(const answers &host) {
    on_device values(host.values), results(COUNT);
    EXPECT(thrust::reduce(values.begin(), values.end()) == host.sums.back());
    thrust::inclusive_scan(values.begin(), values.end(), results.begin());
    EXPECT(fetch(results) == host.sums);
    results = values;
    thrust::sort(results.begin(), results.end());
    EXPECT(fetch(results) == host.sorted);
    // A comparison of one's own makes it a merge sort.
    thrust::sort(values.begin(), values.end(), larger_first());
    EXPECT(fetch(values) == on_host(host.sorted.rbegin(), host.sorted.rend()));
    report("thrust");
}

// Each call is made once to size its workspace, and once to work.
#define RUN_CUB(function, ...)                                                                     \
    {                                                                                              \
        size_t size = 0;                                                                           \
        cub::function(nullptr, size, __VA_ARGS__);                                                 \
        thrust::device_vector<char> workspace(size);                                               \
        SUCCEEDS(cub::function(workspace.data().get(), size, __VA_ARGS__));                        \
    }

static void check_cub(const answers &host) {
    on_device values(host.values), results(COUNT), count(1);
    int *in = values.data().get(), *out = results.data().get();
    RUN_CUB(DeviceReduce::Max, in, out, COUNT);
    EXPECT(results[0] == host.sorted.back());
    RUN_CUB(DeviceScan::InclusiveSum, in, out, COUNT);
    EXPECT(fetch(results) == host.sums);
    RUN_CUB(DeviceRadixSort::SortKeys, in, out, COUNT);
    EXPECT(fetch(results) == host.sorted);
    RUN_CUB(DeviceSelect::If, in, out, count.data().get(), COUNT, is_odd());
    EXPECT(fetch(results, count[0]) == host.odd);
    RUN_CUB(DeviceHistogram::HistogramEven, in, out, BINS + 1, 0, LIMIT, COUNT);
    EXPECT(fetch(results, BINS) == host.bins);
    report("cub");
}

int main() {
    answers host;
    check_thrust(host);
    check_cub(host);
}
