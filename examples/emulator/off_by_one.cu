// A bounds test that is off by one. A GPU runs it without complaint, since the stray row lands in
// memory that happens to be mapped. The emulator stops at the first stray write:
//
//     nvcc -cudart shared -lineinfo off_by_one.cu -o off_by_one
//     gpuspec emulate ./off_by_one
#include <cstdio>

extern "C" __global__ void fill(float *image, int rows, int columns) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row > rows || column >= columns) // should be row >= rows
        return;
    image[row * columns + column] = 1;
}

int main() {
    const int rows = 30, columns = 50;
    float *image;
    cudaMalloc(&image, rows * columns * sizeof *image);
    fill<<<dim3(4, 2), dim3(16, 16)>>>(image, rows, columns);
    cudaError_t status = cudaDeviceSynchronize();
    puts(cudaGetErrorName(status));
    return status != cudaSuccess;
}
