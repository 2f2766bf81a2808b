// A device library: compiled once, by gpuspec or by `nvcc -dc`, and called from any kernel.
__device__ double f(double x) {
    return (x * x - 2) * x + 1;
}
