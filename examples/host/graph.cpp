// A Runtime API program that hands over its own memory and stream, and captures a launch in a CUDA
// graph. It needs a GPU.
//
//     nvcc graph.cpp -lgpuspec
#include <gpuspec.h>

#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace {

constexpr int count = 1000, replays = 3;

const char source[] = R"(
__global__ void add(int *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] += amount;
}
)";

struct add {
    int amount;
};

const gpuspec_field add_fields[] = {GPUSPEC_FIELD(add, amount), GPUSPEC_END};

void check(cudaError_t result) {
    if (result == cudaSuccess)
        return;
    std::fprintf(stderr, "%s\n", cudaGetErrorString(result));
    std::exit(EXIT_FAILURE);
}

void check(const gpuspec_error *err) {
    if (!err)
        return;
    std::fprintf(stderr, "%s\n%s", gpuspec_error_message(err), gpuspec_error_log(err));
    std::exit(EXIT_FAILURE);
}

// Nothing runs yet: the launch only becomes a node of the graph.
cudaGraphExec_t capture(gpuspec_kernel *kernel, cudaStream_t stream, int *values) {
    gpuspec_error *err = nullptr;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER_ON(stream, count), &err, values, count);
    check(err);
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    check(cudaGraphDestroy(graph));
    return runnable;
}

} // namespace

int main() {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    const size_t size = count * sizeof(int);
    void *on_device;
    cudaStream_t stream;
    check(cudaMalloc(&on_device, size));
    check(cudaStreamCreate(&stream));
    check(cudaMemcpyAsync(on_device, values.data(), size, cudaMemcpyHostToDevice, stream));

    // Compile and load before the capture begins.
    const add config = {7};
    gpuspec_error *err = nullptr;
    gpuspec_context *gs = gpuspec_context_new(nullptr, &err);
    gpuspec_program *program =
        gpuspec_program_new(gs, GPUSPEC_PROGRAM(.source = source, .fields = add_fields), &err);
    gpuspec_kernel *kernel = gpuspec_kernel_get(program, "add", &config, &err);
    check(err);

    cudaGraphExec_t graph = capture(kernel, stream, static_cast<int *>(on_device));
    for (int replay = 0; replay < replays; replay++)
        check(cudaGraphLaunch(graph, stream));
    check(cudaMemcpyAsync(values.data(), on_device, size, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));

    int right = 0;
    for (int i = 0; i < count; i++)
        right += values[i] == i + replays * config.amount;
    std::printf("%d of %d values are right after %d replays\n", right, count, replays);

    check(cudaGraphExecDestroy(graph)); // before its kernel goes
    gpuspec_context_free(gs);
    check(cudaStreamDestroy(stream));
    check(cudaFree(on_device));
    return right != count;
}
