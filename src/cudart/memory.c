/* Allocating memory, and what can be asked of an address. */
#include "cudart/runtime.h"

#define ADDRESS(pointer) ((CUdeviceptr)(pointer))
#define RESULT(pointer) ((CUdeviceptr *)(pointer))

/* Unlike the driver, the runtime gives NULL for no bytes. */
static CUresult give_null(void **pointer) {
    if (!pointer)
        return CUDA_ERROR_INVALID_VALUE;
    *pointer = NULL;
    return CUDA_SUCCESS;
}

static CUresult allocate_pitched(void **pointer, size_t *pitch, size_t width, size_t height) {
    if (width && height)
        return cuMemAllocPitch(RESULT(pointer), pitch, width, height, sizeof(float));
    if (pitch)
        *pitch = 0;
    return give_null(pointer);
}

static CUresult allocate_3d(struct cudaPitchedPtr *result, struct cudaExtent extent) {
    size_t rows;
    if (!result || __builtin_mul_overflow(extent.height, extent.depth, &rows))
        return CUDA_ERROR_INVALID_VALUE;
    *result = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return allocate_pitched(&result->ptr, &result->pitch, extent.width, rows);
}

static CUresult describe(struct cudaPointerAttributes *description, const void *pointer) {
    CUpointer_attribute wanted[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER};
    unsigned is_managed;
    if (!description)
        return CUDA_ERROR_INVALID_VALUE;
    memset(description, 0, sizeof *description);
    void *answers[] = {&description->type, &is_managed, &description->device,
                       &description->devicePointer, &description->hostPointer};
    GSP_TRY(cuPointerGetAttributes(GSP_COUNT(wanted), wanted, answers, ADDRESS(pointer)));
    if (is_managed)
        description->type = cudaMemoryTypeManaged;
    return CUDA_SUCCESS;
}

/* clang-format off */
GSP_RUNTIME_CALL(cudaMalloc, (void **pointer, size_t size),
    size ? cuMemAlloc(RESULT(pointer), size) : give_null(pointer))
GSP_RUNTIME_CALL(cudaMallocManaged, (void **pointer, size_t size, unsigned flags),
    size ? cuMemAllocManaged(RESULT(pointer), size, flags) : give_null(pointer))
GSP_RUNTIME_CALL(cudaMallocAsync, (void **pointer, size_t size, cudaStream_t stream),
    cuMemAllocAsync(RESULT(pointer), size, stream))
GSP_RUNTIME_CALL(cudaMallocPitch, (void **pointer, size_t *pitch, size_t width, size_t height),
    allocate_pitched(pointer, pitch, width, height))
GSP_RUNTIME_CALL(cudaMalloc3D, (struct cudaPitchedPtr *result, struct cudaExtent extent),
    allocate_3d(result, extent))
GSP_RUNTIME_CALL(cudaFree, (void *pointer), cuMemFree(ADDRESS(pointer)))
GSP_RUNTIME_CALL(cudaFreeAsync, (void *pointer, cudaStream_t stream),
    cuMemFreeAsync(ADDRESS(pointer), stream))

GSP_RUNTIME_CALL(cudaMallocHost, (void **pointer, size_t size), cuMemAllocHost(pointer, size))
GSP_RUNTIME_CALL(cudaHostAlloc, (void **pointer, size_t size, unsigned flags),
    cuMemHostAlloc(pointer, size, flags))
GSP_RUNTIME_CALL(cudaFreeHost, (void *pointer), cuMemFreeHost(pointer))
GSP_RUNTIME_CALL(cudaHostRegister, (void *pointer, size_t size, unsigned flags),
    cuMemHostRegister(pointer, size, flags))
GSP_RUNTIME_CALL(cudaHostUnregister, (void *pointer), cuMemHostUnregister(pointer))
GSP_RUNTIME_CALL(cudaHostGetDevicePointer, (void **on_device, void *pointer, unsigned flags),
    cuMemHostGetDevicePointer(RESULT(on_device), pointer, flags))
GSP_RUNTIME_CALL(cudaHostGetFlags, (unsigned *flags, void *pointer),
    cuMemHostGetFlags(flags, pointer))

GSP_RUNTIME_CALL(cudaMemGetInfo, (size_t *available, size_t *total), cuMemGetInfo(available, total))
GSP_RUNTIME_CALL(cudaPointerGetAttributes,
    (struct cudaPointerAttributes *description, const void *pointer),
    describe(description, pointer))
GSP_RUNTIME_CALL(cudaGetSymbolAddress, (void **pointer, const void *symbol),
    gsp_runtime_find_variable(symbol, RESULT(pointer), NULL))
GSP_RUNTIME_CALL(cudaGetSymbolSize, (size_t *size, const void *symbol),
    gsp_runtime_find_variable(symbol, NULL, size))

GSP_RUNTIME_CALL(cudaStreamAttachMemAsync,
    (cudaStream_t stream, void *pointer, size_t size, unsigned flags),
    cuStreamAttachMemAsync(stream, ADDRESS(pointer), size, flags))
#if CUDART_VERSION >= 13000
#define LOCATION(place) ((CUmemLocation){(CUmemLocationType)(place).type, (place).id})
GSP_RUNTIME_CALL(cudaMemAdvise,
    (const void *pointer, size_t size, enum cudaMemoryAdvise advice, struct cudaMemLocation place),
    cuMemAdvise(ADDRESS(pointer), size, (CUmem_advise)advice, LOCATION(place)))
GSP_RUNTIME_CALL(cudaMemPrefetchAsync,
    (const void *pointer, size_t size, struct cudaMemLocation place, unsigned flags,
     cudaStream_t stream),
    cuMemPrefetchAsync(ADDRESS(pointer), size, LOCATION(place), flags, stream))
#else
GSP_RUNTIME_CALL(cudaMemAdvise,
    (const void *pointer, size_t size, enum cudaMemoryAdvise advice, int device),
    cuMemAdvise(ADDRESS(pointer), size, (CUmem_advise)advice, device))
GSP_RUNTIME_CALL(cudaMemPrefetchAsync,
    (const void *pointer, size_t size, int device, cudaStream_t stream),
    cuMemPrefetchAsync(ADDRESS(pointer), size, device, stream))
#endif
/* clang-format on */

/* Programs call this for constants, even some that never use a texture. */
struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind) {
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}
