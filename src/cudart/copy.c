/* Copying and setting memory. Each copy is a case of the 3D one. */
#include "cudart/runtime.h"

static CUresult copy_3d(const struct cudaMemcpy3DParms *request, cudaStream_t stream) {
    static const struct {
        CUmemorytype from, to;
    } directions[] = {
        [cudaMemcpyHostToHost] = {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST},
        [cudaMemcpyHostToDevice] = {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE},
        [cudaMemcpyDeviceToHost] = {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST},
        [cudaMemcpyDeviceToDevice] = {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE},
        [cudaMemcpyDefault] = {CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED},
    };
    if (!request || request->srcArray || request->dstArray)
        return CUDA_ERROR_INVALID_VALUE;
    if ((unsigned)request->kind >= GSP_COUNT(directions))
        return GSP_RUNTIME_ERROR(InvalidMemcpyDirection);
    if (request->extent.height > 1 &&
        request->extent.width > GSP_MIN(request->srcPtr.pitch, request->dstPtr.pitch))
        return GSP_RUNTIME_ERROR(InvalidPitchValue);
#define END(end, type)                                                                             \
    .end##MemoryType = (type), .end##Host = request->end##Ptr.ptr,                                 \
    .end##Device = (CUdeviceptr)request->end##Ptr.ptr, .end##Pitch = request->end##Ptr.pitch,      \
    .end##Height = request->end##Ptr.ysize, .end##XInBytes = request->end##Pos.x,                  \
    .end##Y = request->end##Pos.y, .end##Z = request->end##Pos.z
    CUDA_MEMCPY3D same = {END(src, directions[request->kind].from),
                          END(dst, directions[request->kind].to),
                          .WidthInBytes = request->extent.width, .Height = request->extent.height,
                          .Depth = request->extent.depth};
    return cuMemcpy3DAsync(&same, stream);
}

static CUresult copy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                        size_t width, size_t height, enum cudaMemcpyKind kind,
                        cudaStream_t stream) {
    struct cudaMemcpy3DParms request = {
        .srcPtr = {(void *)(uintptr_t)from, from_pitch, width, height},
        .dstPtr = {to, to_pitch, width, height},
        .extent = {width, height, 1},
        .kind = kind};
    return copy_3d(&request, stream);
}

static CUresult copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                     cudaStream_t stream) {
    return copy_2d(to, size, from, size, size, 1, kind, stream);
}

/* `natural` is the direction for host memory at the other end. */
static CUresult copy_symbol(const void *symbol, const void *other, size_t size, size_t offset,
                            enum cudaMemcpyKind kind, enum cudaMemcpyKind natural,
                            cudaStream_t stream) {
    CUdeviceptr start;
    size_t room;
    GSP_TRY(gsp_runtime_find_variable(symbol, &start, &room));
    if (offset > room || size > room - offset)
        return CUDA_ERROR_INVALID_VALUE;
    if (kind != natural && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return GSP_RUNTIME_ERROR(InvalidMemcpyDirection);
    void *part = (char *)start + offset;
    return natural == cudaMemcpyHostToDevice
               ? copy(part, other, size, kind, stream)
               : copy((void *)(uintptr_t)other, part, size, kind, stream);
}

static CUresult fill_2d(void *to, size_t pitch, int value, size_t width, size_t height,
                        cudaStream_t stream) {
    return cuMemsetD2D8Async((CUdeviceptr)to, pitch, (unsigned char)value, width, height, stream);
}

static CUresult fill_3d(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                        cudaStream_t stream) {
    for (size_t slice = 0; slice < extent.depth; slice++)
        GSP_TRY(fill_2d((char *)to.ptr + slice * to.ysize * to.pitch, to.pitch, value, extent.width,
                        extent.height, stream));
    return CUDA_SUCCESS;
}

/* Defines a call and its twin that takes a stream. The emulator finishes either before it returns.
 */
#define WITHOUT_PARENTHESES(...) __VA_ARGS__
#define DEFINE_PAIR(name, parameters, function, ...)                                               \
    GSP_RUNTIME_CALL(name, parameters, function(__VA_ARGS__, NULL))                                \
    GSP_RUNTIME_CALL(name##Async, (WITHOUT_PARENTHESES parameters, cudaStream_t stream),           \
                     function(__VA_ARGS__, stream))

/* clang-format off */
DEFINE_PAIR(cudaMemcpy, (void *to, const void *from, size_t size, enum cudaMemcpyKind kind),
    copy, to, from, size, kind)
DEFINE_PAIR(cudaMemcpyPeer,
    (void *to, GSP_UNUSED int to_device, const void *from, GSP_UNUSED int from_device, size_t size),
    copy, to, from, size, cudaMemcpyDeviceToDevice)
DEFINE_PAIR(cudaMemcpy2D,
    (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
     enum cudaMemcpyKind kind),
    copy_2d, to, to_pitch, from, from_pitch, width, height, kind)
DEFINE_PAIR(cudaMemcpy3D, (const struct cudaMemcpy3DParms *request), copy_3d, request)
DEFINE_PAIR(cudaMemcpyToSymbol,
    (const void *symbol, const void *from, size_t size, size_t offset, enum cudaMemcpyKind kind),
    copy_symbol, symbol, from, size, offset, kind, cudaMemcpyHostToDevice)
DEFINE_PAIR(cudaMemcpyFromSymbol,
    (void *to, const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind),
    copy_symbol, symbol, to, size, offset, kind, cudaMemcpyDeviceToHost)

DEFINE_PAIR(cudaMemset, (void *to, int value, size_t size), fill_2d, to, size, value, size, 1)
DEFINE_PAIR(cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
    fill_2d, to, pitch, value, width, height)
DEFINE_PAIR(cudaMemset3D, (struct cudaPitchedPtr to, int value, struct cudaExtent extent),
    fill_3d, to, value, extent)
/* clang-format on */
