__device__ double f(double x) {
    return x * x + 1;
}
