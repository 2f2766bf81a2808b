// A kernel for each function and type. Every value has a 64-bit slot.
#include "maths_functions.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

static __device__ __half2 pair(__half low, __half high) {
    return {low, high};
}

static __device__ __nv_bfloat162 pair(__nv_bfloat16 low, __nv_bfloat16 high) {
    return {low, high};
}

template <class T> static __device__ T &own_slot(unsigned long long *slots) {
    return *reinterpret_cast<T *>(slots + blockIdx.x * blockDim.x + threadIdx.x);
}

#define MATHS_KERNEL(name, T, expression)                                                          \
    extern "C" __global__ void name(unsigned long long *results, unsigned long long *xs,           \
                                    unsigned long long *ys) {                                      \
        [[maybe_unused]] T x = own_slot<T>(xs), y = own_slot<T>(ys);                               \
        own_slot<T>(results) = expression;                                                         \
    }

#define REAL_KERNELS(name, expression, ...)                                                        \
    MATHS_KERNEL(f32_##name, float, expression) MATHS_KERNEL(f64_##name, double, expression)
#define NARROW_KERNELS(name, expression, ...)                                                      \
    MATHS_KERNEL(f16_##name, __half, expression)                                                   \
    MATHS_KERNEL(bf16_##name, __nv_bfloat16, expression)

REAL_FUNCTIONS(REAL_KERNELS)
NARROW_FUNCTIONS(NARROW_KERNELS)
