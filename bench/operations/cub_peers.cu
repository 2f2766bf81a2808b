// CUB's calls for `rows` rows of `length`. With no scratch, each only says how much it needs.
#include <cub/cub.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

struct row_of {
    int length;
    __host__ __device__ int operator()(int index) const {
        return index / length;
    }
};

#define PEER(name, T)                                                                              \
    extern "C" int name(void *scratch, size_t &room, T *out, const T *in, int rows, int length,    \
                        const int *offsets)

#define TOTALS(suffix, T)                                                                          \
    PEER(sum_##suffix, T) {                                                                        \
        return rows == 1 ? cub::DeviceReduce::Sum(scratch, room, in, out, length)                  \
                         : cub::DeviceSegmentedReduce::Sum(scratch, room, in, out, rows, offsets,  \
                                                           offsets + 1);                           \
    }                                                                                              \
    PEER(scan_##suffix, T) {                                                                       \
        auto keys =                                                                                \
            thrust::make_transform_iterator(thrust::counting_iterator<int>(0), row_of{length});    \
        return rows == 1 ? cub::DeviceScan::InclusiveSum(scratch, room, in, out, length)           \
                         : cub::DeviceScan::InclusiveSumByKey(scratch, room, keys, in, out,        \
                                                              rows * length);                      \
    }

#define SORT(suffix, T)                                                                            \
    PEER(sort_##suffix, T) {                                                                       \
        return cub::DeviceSegmentedSort::SortKeys(scratch, room, in, out, rows * length, rows,     \
                                                  offsets, offsets + 1);                           \
    }

TOTALS(f32, float)
TOTALS(f64, double)
SORT(f32, float)
SORT(f64, double)
SORT(i32, int)
