#include "apply.h"

#include <thrust/device_vector.h>
#include <thrust/transform.h>

extern __device__ double f(double);

struct call_f {
    __device__ double operator()(double x) const {
        return f(x);
    }
};

std::vector<double> apply_f(const std::vector<double> &values) {
    thrust::device_vector<double> on_device(values.begin(), values.end());
    thrust::transform(on_device.begin(), on_device.end(), on_device.begin(), call_f());
    std::vector<double> results(values.size());
    thrust::copy(on_device.begin(), on_device.end(), results.begin());
    return results;
}
