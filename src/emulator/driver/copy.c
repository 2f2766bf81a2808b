/* Copying and setting memory. Each call is a case of moving a box of bytes. */
#include "emulator/driver/driver.h"

typedef struct box {
    size_t width, height, depth; /* the width is in bytes */
} box;

typedef struct side {
    CUmemorytype type;
    uint64_t address;
    size_t pitch, slice_pitch;
    uint8_t *written; /* at `address`, if writes are tracked */
} side;

static side flat(CUmemorytype type, uint64_t address) {
    return (side){.type = type, .address = address};
}

static bool find_span(const side *of, box size, size_t *span) {
    size_t rows, slices;
    return (size.height == 1 || of->pitch >= size.width) &&
           !__builtin_mul_overflow(of->pitch, size.height - 1, &rows) &&
           !__builtin_mul_overflow(of->slice_pitch, size.depth - 1, &slices) &&
           !__builtin_add_overflow(rows, slices, span) &&
           !__builtin_add_overflow(*span, size.width, span);
}

static CUresult check_side(side *of, box size) {
    size_t span;
    if (of->type == CU_MEMORYTYPE_ARRAY)
        return gsp_emu_explain(CUDA_ERROR_NOT_SUPPORTED, "CUDA arrays are not supported");
    GSP_REQUIRE_VALUE(of->address && find_span(of, size, &span));
    const gsp_region *region = gsp_regions_nearest(&gsp_emu.regions, of->address);
    if (region && gsp_region_holds(region, of->address, span)) {
        of->written = region->written ? region->written + (of->address - region->start) : NULL;
        return CUDA_SUCCESS;
    }
    bool is_ours = region && gsp_region_is_near(region, of->address);
    if (!is_ours && of->type != CU_MEMORYTYPE_DEVICE)
        return CUDA_SUCCESS;
    gsp_buffer where = {0};
    if (is_ours)
        gsp_region_describe(region, of->address, &where);
    gsp_emu_explain(CUDA_ERROR_INVALID_VALUE, "cannot copy or set %zu bytes at 0x%llx, %s", span,
                    (unsigned long long)of->address,
                    is_ours ? gsp_buffer_text(&where) : "in no allocation");
    gsp_buffer_free(&where);
    return CUDA_ERROR_INVALID_VALUE;
}

static size_t row_offset(const side *of, box size, size_t row) {
    return row / size.height * of->slice_pitch + row % size.height * of->pitch;
}

static CUresult copy(side to, side from, box size, CUstream stream) {
    GSP_ENTER_STREAM(stream);
    if (!size.width || !size.height || !size.depth)
        return CUDA_SUCCESS;
    GSP_TRY(check_side(&to, size));
    GSP_TRY(check_side(&from, size));
    for (size_t row = 0; row < size.height * size.depth; row++) {
        size_t target = row_offset(&to, size, row), source = row_offset(&from, size, row);
        memmove((char *)to.address + target, (const char *)from.address + source, size.width);
        if (to.written && from.written)
            memmove(to.written + target, from.written + source, size.width);
        else if (to.written)
            memset(to.written + target, 1, size.width);
    }
    return CUDA_SUCCESS;
}

/* Defines a call, and its twin that takes a stream. */
#define WITHOUT_PARENTHESES(...) __VA_ARGS__
#define DEFINE_PAIR(blocking, asynchronous, parameters, function, ...)                             \
    CUresult gsp_##blocking(WITHOUT_PARENTHESES parameters) {                                      \
        return function(__VA_ARGS__, NULL);                                                        \
    }                                                                                              \
    CUresult gsp_##asynchronous(WITHOUT_PARENTHESES parameters, CUstream stream) {                 \
        return function(__VA_ARGS__, stream);                                                      \
    }

#define DEFINE_FLAT_COPY(blocking, asynchronous, To, to_type, From, from_type)                     \
    DEFINE_PAIR(blocking, asynchronous, (To to, From from, size_t size), copy,                     \
                flat(CU_MEMORYTYPE_##to_type, (uint64_t)to),                                       \
                flat(CU_MEMORYTYPE_##from_type, (uint64_t)from), (box){size, 1, 1})

DEFINE_FLAT_COPY(cuMemcpy, cuMemcpyAsync, CUdeviceptr, UNIFIED, CUdeviceptr, UNIFIED)
DEFINE_FLAT_COPY(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, CUdeviceptr, DEVICE, const void *, HOST)
DEFINE_FLAT_COPY(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, void *, HOST, CUdeviceptr, DEVICE)
DEFINE_FLAT_COPY(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, CUdeviceptr, DEVICE, CUdeviceptr, DEVICE)
DEFINE_PAIR(cuMemcpyPeer, cuMemcpyPeerAsync,
            (CUdeviceptr to, GSP_UNUSED CUcontext to_context, CUdeviceptr from,
             GSP_UNUSED CUcontext from_context, size_t size),
            gsp_cuMemcpyDtoDAsync_v2, to, from, size)

/* One end of a CUDA_MEMCPY2D or CUDA_MEMCPY3D, whose fields start with `src` or `dst`. */
#define SIDE_OF(request, end, slice_rows, first_slice)                                             \
    (side) {                                                                                       \
        (request)->end##MemoryType,                                                                \
            ((request)->end##MemoryType == CU_MEMORYTYPE_HOST ? (uint64_t)(request)->end##Host     \
                                                              : (request)->end##Device) +          \
                ((first_slice) * (slice_rows) + (request)->end##Y) * (request)->end##Pitch +       \
                (request)->end##XInBytes,                                                          \
            (request)->end##Pitch, (slice_rows) * (request)->end##Pitch, NULL                      \
    }

static CUresult copy_2d(const CUDA_MEMCPY2D *request, CUstream stream) {
    GSP_REQUIRE_VALUE(request);
    return copy(SIDE_OF(request, dst, request->Height, 0),
                SIDE_OF(request, src, request->Height, 0),
                (box){request->WidthInBytes, request->Height, 1}, stream);
}

static CUresult copy_3d(const CUDA_MEMCPY3D *request, CUstream stream) {
    GSP_REQUIRE_VALUE(request &&
                      (request->Depth <= 1 ||
                       GSP_MIN(request->srcHeight, request->dstHeight) >= request->Height));
    return copy(SIDE_OF(request, dst, request->dstHeight, request->dstZ),
                SIDE_OF(request, src, request->srcHeight, request->srcZ),
                (box){request->WidthInBytes, request->Height, request->Depth}, stream);
}

DEFINE_PAIR(cuMemcpy2D_v2, cuMemcpy2DAsync_v2, (const CUDA_MEMCPY2D *request), copy_2d, request)
DEFINE_PAIR(cuMemcpy3D_v2, cuMemcpy3DAsync_v2, (const CUDA_MEMCPY3D *request), copy_3d, request)

CUresult gsp_cuMemcpy2DUnaligned_v2(const CUDA_MEMCPY2D *request) {
    return copy_2d(request, NULL);
}

static void fill_row(char *row, size_t width, const void *element, size_t element_size) {
    if (element_size == 1) {
        memset(row, *(const unsigned char *)element, width);
        return;
    }
    memcpy(row, element, element_size);
    for (size_t done = element_size; done < width; done *= 2)
        memcpy(row + done, row, GSP_MIN(done, width - done));
}

static CUresult fill(CUdeviceptr address, size_t pitch, const void *element, size_t element_size,
                     size_t count, size_t height, CUstream stream) {
    GSP_ENTER_STREAM(stream);
    side to = {CU_MEMORYTYPE_DEVICE, address, .pitch = pitch};
    box size = {count * element_size, height, 1};
    if (!count || !height)
        return CUDA_SUCCESS;
    GSP_REQUIRE_VALUE(count <= SIZE_MAX / element_size &&
                      (address | (height > 1 ? pitch : 0)) % element_size == 0);
    GSP_TRY(check_side(&to, size));
    for (size_t row = 0; row < height; row++) {
        fill_row((char *)address + row * pitch, size.width, element, element_size);
        if (to.written)
            memset(to.written + row * pitch, 1, size.width);
    }
    return CUDA_SUCCESS;
}

#define DEFINE_FILLS(bits, Element)                                                                \
    DEFINE_PAIR(cuMemsetD##bits##_v2, cuMemsetD##bits##Async,                                      \
                (CUdeviceptr address, Element value, size_t count), fill, address, 0, &value,      \
                sizeof value, count, 1)                                                            \
    DEFINE_PAIR(cuMemsetD2D##bits##_v2, cuMemsetD2D##bits##Async,                                  \
                (CUdeviceptr address, size_t pitch, Element value, size_t count, size_t height),   \
                fill, address, pitch, &value, sizeof value, count, height)

DEFINE_FILLS(8, unsigned char)
DEFINE_FILLS(16, unsigned short)
DEFINE_FILLS(32, unsigned)
