// Host code that nvcc never sees: <random>, <complex>, Eigen and Boost around a 2D kernel.
//
//     g++ julia.cpp -I/usr/include/eigen3 -lgpuspec
#include <gpuspec.h>

#include <Eigen/Dense>
#include <boost/format.hpp>
#include <boost/math/constants/constants.hpp>

#include <complex>
#include <iostream>
#include <memory>
#include <random>

namespace {

// Takes each point through z = z * z + c a few times. The config's values arrive as macros.
const char source[] = R"(
__global__ void iterate(double2 *points, int rows, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || column >= columns) return;
  double2 z = points[column * rows + row];
#pragma unroll
  for (int step = 0; step < steps; step++)
    z = {z.x * z.x - z.y * z.y + c_real, 2 * z.x * z.y + c_imag};
  points[column * rows + row] = z;
}
)";

struct julia {
    int steps;
    double c_real, c_imag;
};

const gpuspec_field julia_fields[] = {GPUSPEC_FIELD(julia, steps), GPUSPEC_FIELD(julia, c_real),
                                      GPUSPEC_FIELD(julia, c_imag), GPUSPEC_END};

// Eigen stores columns one after another, so x runs down a column.
void iterate_on_device(const julia &config, Eigen::ArrayXXcd &points, gpuspec_error **err) {
    std::unique_ptr<gpuspec_context, decltype(&gpuspec_context_free)> gs(
        gpuspec_context_new(nullptr, err), gpuspec_context_free);
    gpuspec_program *program = gpuspec_program_new(
        gs.get(), GPUSPEC_PROGRAM(.source = source, .fields = julia_fields, .block = "16, 8"), err);
    gpuspec_kernel *kernel = gpuspec_kernel_get(program, "iterate", &config, err);
    size_t size = points.size() * sizeof *points.data();
    auto *on_device =
        static_cast<std::complex<double> *>(gpuspec_upload(gs.get(), points.data(), size, err));
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(points.rows(), points.cols()), err, on_device,
                   points.rows(), points.cols());
    gpuspec_copy(gs.get(), points.data(), on_device, size, err);
    gpuspec_free(gs.get(), on_device);
}

} // namespace

int main() {
    std::mt19937 engine(1);
    std::uniform_real_distribution<double> coordinate(-0.5, 0.5);
    Eigen::ArrayXXcd points(101, 37); // no multiple of the block
    for (Eigen::Index i = 0; i < points.size(); i++)
        points(i) = {coordinate(engine), coordinate(engine)};

    std::complex<double> c = std::polar(0.25, boost::math::double_constants::third_pi);
    julia config = {5, c.real(), c.imag()};
    Eigen::ArrayXXcd expected = points;
    for (int step = 0; step < config.steps; step++)
        expected = expected.square() + c;

    gpuspec_error *err = nullptr;
    iterate_on_device(config, points, &err);
    if (err) {
        std::cerr << gpuspec_error_message(err) << '\n' << gpuspec_error_log(err);
        gpuspec_error_clear(&err);
        return 1;
    }
    Eigen::Index matching = ((points - expected).abs() < 1e-12).count();
    std::cout << boost::format("%d of %d x %d points match Eigen's\n") % matching % points.rows() %
                     points.cols();
    return matching != points.size();
}
