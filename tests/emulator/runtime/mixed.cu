// libgpuspec launches on the Runtime API's memory and stream, between the program's own kernels.
#include <cstdio>
#include <gpuspec.h>

__global__ void count_up(int *values) {
    values[threadIdx.x] += threadIdx.x;
}

int main() {
    const char *source = "extern \"C\" __global__ void triple(int *v) { v[threadIdx.x] *= 3; }";
    int *values, host[4];
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMalloc(&values, sizeof host);
    cudaMemsetAsync(values, 0, sizeof host, stream);

    gpuspec_error *err = nullptr;
    gpuspec_program_options options = {sizeof options};
    options.source = source;
    options.block = "4";
    gpuspec_context *context = gpuspec_context_new(nullptr, &err);
    gpuspec_program *program = gpuspec_program_new(context, &options, &err);
    gpuspec_kernel *triple = gpuspec_kernel_get(program, "triple", nullptr, &err);

    count_up<<<1, 4, 0, stream>>>(values);
    GPUSPEC_LAUNCH(triple, GPUSPEC_OVER_ON(stream, 4), &err, values);
    count_up<<<1, 4, 0, stream>>>(values);
    cudaMemcpyAsync(host, values, sizeof host, cudaMemcpyDeviceToHost, stream);
    cudaError_t status = cudaStreamSynchronize(stream);
    std::printf("%d %d %d %d %s%s\n", host[0], host[1], host[2], host[3], cudaGetErrorName(status),
                gpuspec_error_message(err));
    gpuspec_context_free(context);
}
