// The Runtime API, in what is the same on every GPU.
#include "expect.h"

#include <cooperative_groups.h>
#include <cstring>
#include <thread>

__device__ int counter = 5;
__constant__ int table[4];
__managed__ int shared_with_host = 7;

static __global__ void add(int *total, int step) {
    atomicAdd(total, step);
}

template <int INDEX> __global__ void use_variables() {
    counter += table[INDEX];
    shared_with_host *= 2;
}

__global__ void __launch_bounds__(128) reverse(int *values, int far) {
    extern __shared__ int dynamic[];
    __shared__ int fixed[128];
    dynamic[far + threadIdx.x] = fixed[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = dynamic[far + 127 - threadIdx.x] + fixed[127 - threadIdx.x];
}

__global__ void count_then_read(int *values) {
    atomicAdd(values, 1);
    cooperative_groups::this_grid().sync();
    values[1 + blockIdx.x] = values[0];
}

__global__ void greet() {
    printf("hello from block %d\n", blockIdx.x);
}

__global__ void stop() {
    __trap();
}

static int fetch(const int *on_device) {
    int value = -1;
    cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

static int *new_zeros(int count) {
    int *values;
    cudaMalloc(&values, count * sizeof *values);
    cudaMemset(values, 0, count * sizeof *values);
    return values;
}

static cudaMemoryType type_of(const void *pointer) {
    cudaPointerAttributes attributes;
    SUCCEEDS(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
}

static void device() {
    cudaDeviceProp properties;
    int count = 0, current = -1, multiprocessors = 0, version = 0;
    size_t heap = 0;
    EXPECT(cudaGetDeviceCount(&count) == cudaSuccess && count >= 1);
    EXPECT(cudaSetDevice(0) == cudaSuccess && cudaGetDevice(&current) == cudaSuccess && !current);
    SUCCEEDS(cudaGetDeviceProperties(&properties, 0));
    EXPECT(properties.major >= 8 && properties.warpSize == 32 && *properties.name);
    EXPECT(properties.maxThreadsDim[2] == 64 && properties.sharedMemPerBlock == 48 << 10);
    SUCCEEDS(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    EXPECT(multiprocessors == properties.multiProcessorCount && properties.totalGlobalMem);
    EXPECT(cudaRuntimeGetVersion(&version) == cudaSuccess && version == CUDART_VERSION);
    SUCCEEDS(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    EXPECT(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize) == cudaSuccess && heap == 16 << 20);
    report("device");
}

static void memory() {
    int *plain = new_zeros(1), *managed, *pinned, *pooled, *nothing = plain, unregistered = 0;
    SUCCEEDS(cudaMallocManaged(&managed, sizeof(int)));
    SUCCEEDS(cudaMallocHost(&pinned, sizeof(int)));
    SUCCEEDS(cudaMallocAsync(&pooled, sizeof(int), 0));
    EXPECT(cudaMalloc(&nothing, 0) == cudaSuccess && !nothing);
    *managed = 10, *pinned = 20;
    add<<<1, 3>>>(managed, 1);
    add<<<1, 4>>>(pinned, 1);
    SUCCEEDS(cudaMemcpyAsync(pooled, pinned, sizeof(int), cudaMemcpyDefault));
    SUCCEEDS(cudaMemcpy(plain, pooled, sizeof(int), cudaMemcpyDeviceToDevice));
    EXPECT(fetch(plain) == 24 && *managed == 13);
    EXPECT(type_of(plain) == cudaMemoryTypeDevice && type_of(managed) == cudaMemoryTypeManaged);
    EXPECT(type_of(pinned) == cudaMemoryTypeHost &&
           type_of(&unregistered) == cudaMemoryTypeUnregistered);
    SUCCEEDS(cudaFree(managed));
    SUCCEEDS(cudaFreeHost(pinned));
    SUCCEEDS(cudaFreeAsync(pooled, 0));
    report("memory");
}

static void boxes() {
    char flat[] = "abcdefghijkl", rows[] = "------------";
    cudaPitchedPtr box;
    SUCCEEDS(cudaMalloc3D(&box, make_cudaExtent(3, 2, 2)));
    SUCCEEDS(cudaMemset3D(box, '.', make_cudaExtent(3, 2, 2)));
    cudaMemcpy3DParms request = {};
    request.srcPtr = make_cudaPitchedPtr(flat, 3, 3, 2);
    request.srcPos = make_cudaPos(0, 1, 0);
    request.dstPtr = box;
    request.dstPos = make_cudaPos(1, 0, 0);
    request.extent = make_cudaExtent(2, 1, 2);
    request.kind = cudaMemcpyHostToDevice;
    SUCCEEDS(cudaMemcpy3D(&request));
    SUCCEEDS(cudaMemset2D(box.ptr, box.pitch, '*', 1, 2));
    SUCCEEDS(cudaMemcpy2D(rows, 3, box.ptr, box.pitch, 3, 4, cudaMemcpyDeviceToHost));
    EXPECT(std::strcmp(rows, "*de*...jk...") == 0);
    report("boxes");
}

static void symbols() {
    int hundred = 100, value = 0, *address;
    size_t size = 0;
    EXPECT(shared_with_host++ == 7);
    SUCCEEDS(cudaMemcpyToSymbol(table, &hundred, sizeof(int), 2 * sizeof(int)));
    use_variables<2><<<1, 1>>>();
    EXPECT(cudaMemcpyFromSymbol(&value, counter, sizeof value) == cudaSuccess && value == 105);
    SUCCEEDS(cudaDeviceSynchronize());
    EXPECT(shared_with_host == 16);
    EXPECT(cudaGetSymbolAddress((void **)&address, counter) == cudaSuccess &&
           fetch(address) == 105);
    EXPECT(cudaGetSymbolSize(&size, table) == cudaSuccess && size == sizeof table);
    EXPECT(cudaMemcpyToSymbol(table, &hundred, sizeof(int), sizeof table) == cudaErrorInvalidValue);
    EXPECT(cudaGetSymbolSize(&size, hundred) == cudaErrorInvalidSymbol);
    cudaGetLastError();
    report("symbols");
}

static void streams() {
    cudaStream_t first, second;
    cudaEvent_t start, end;
    int *total = new_zeros(1), calls = 0;
    float milliseconds = -1;
    SUCCEEDS(cudaDeviceSynchronize());
    SUCCEEDS(cudaStreamCreate(&first));
    SUCCEEDS(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    EXPECT(cudaEventCreate(&start) == cudaSuccess && cudaEventCreate(&end) == cudaSuccess);
    SUCCEEDS(cudaEventRecord(start, first));
    add<<<2, 10, 0, first>>>(total, 1);
    SUCCEEDS(cudaEventRecord(end, first));
    SUCCEEDS(cudaStreamWaitEvent(second, end));
    add<<<1, 1, 0, second>>>(total, 100);
    SUCCEEDS(cudaLaunchHostFunc(
        second, [](void *count) { ++*static_cast<int *>(count); }, &calls));
    SUCCEEDS(cudaStreamSynchronize(second));
    EXPECT(fetch(total) == 120 && calls == 1);
    EXPECT(cudaEventElapsedTime(&milliseconds, start, end) == cudaSuccess && milliseconds >= 0);
    EXPECT(cudaStreamDestroy(first) == cudaSuccess && cudaEventDestroy(end) == cudaSuccess);
    report("streams");
}

static int launch_and_give_one(int *total) {
    add<<<1, 2>>>(total, 1000);
    return 1;
}

static void launches() {
    int *values = new_zeros(128), blocks = 0, grid = 0, block = 0;
    cudaFuncAttributes attributes;
    add<<<dim3(1, 2, 3), dim3(2, 2, 2)>>>(values, launch_and_give_one(values));
    cudaDeviceSynchronize();
    std::thread([=] {
        add<<<1, 1>>>(values, 2);
        cudaDeviceSynchronize();
    }).join();
    EXPECT(fetch(values) == 2050);
    SUCCEEDS(cudaFuncGetAttributes(&attributes, reverse));
    EXPECT(attributes.maxThreadsPerBlock == 128 && attributes.sharedSizeBytes == 512);
    SUCCEEDS(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    cudaLaunchConfig_t config = {1, 128, 65536};
    SUCCEEDS(cudaLaunchKernelEx(&config, reverse, values, 16000));
    EXPECT(fetch(values + 127) == 4100);
    SUCCEEDS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 512, 0));
    SUCCEEDS(cudaOccupancyMaxPotentialBlockSize(&grid, &block, reverse));
    EXPECT(blocks >= 3 && blocks <= 4 && block <= 128 && grid > 0);
    void *arguments[] = {&values};
    SUCCEEDS(cudaLaunchCooperativeKernel((void *)count_then_read, 8, 32, arguments));
    EXPECT(fetch(values + 1) == 256 && fetch(values + 8) == 256);
    greet<<<1, 1>>>();
    SUCCEEDS(cudaDeviceSynchronize());
    report("launches");
}

static void errors() {
    void *huge;
    SUCCEEDS(cudaGetLastError());
    EXPECT(cudaMalloc(&huge, size_t(1) << 60) == cudaErrorMemoryAllocation);
    SUCCEEDS(cudaDeviceSynchronize());
    std::thread([] { SUCCEEDS(cudaPeekAtLastError()); }).join();
    EXPECT(cudaPeekAtLastError() == cudaErrorMemoryAllocation);
    EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation && cudaGetLastError() == cudaSuccess);
    EXPECT(cudaSetDevice(1000) == cudaErrorInvalidDevice && cudaGetLastError() != cudaSuccess);
    greet<<<1, 2000>>>();
    EXPECT(cudaGetLastError() != cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
    EXPECT(std::strcmp(cudaGetErrorName(cudaErrorInvalidSymbol), "cudaErrorInvalidSymbol") == 0);
    EXPECT(std::strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory") == 0);
    report("errors");
}

static void reset_and_fault() {
    int value = 0;
    SUCCEEDS(cudaDeviceReset());
    EXPECT(cudaMemcpyFromSymbol(&value, counter, sizeof value) == cudaSuccess && value == 5);
    shared_with_host = 21;
    use_variables<0><<<1, 1>>>();
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && shared_with_host == 42);
    stop<<<1, 1>>>();
    cudaError_t fault = cudaDeviceSynchronize();
    EXPECT(fault != cudaSuccess && cudaGetLastError() == fault && cudaDeviceSynchronize() == fault);
    report("reset and fault");
}

int main() {
    device();
    memory();
    boxes();
    symbols();
    streams();
    launches();
    errors();
    reset_and_fault();
}
