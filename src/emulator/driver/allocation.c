/* Allocating memory, and what can be asked of an address. */
#include "emulator/driver/driver.h"

enum { PITCH_ALIGNMENT = 512 };

static CUresult allocate(CUdeviceptr *address, size_t size, gsp_region_kind kind, unsigned flags) {
    GSP_ENTER(HEALTH);
    GSP_REQUIRE_VALUE(address && size);
    gsp_region wanted = {.size = size, .kind = kind, .flags = flags, .owner = call.context};
    /* What the host can write, it writes unseen. */
    bool track_writes = call.context->checks.unwritten && kind == GSP_REGION_DEVICE;
    const gsp_region *region = gsp_regions_allocate(&gsp_emu.regions, wanted, track_writes);
    GSP_REQUIRE(region, CUDA_ERROR_OUT_OF_MEMORY);
    return GSP_ANSWER(address, region->start);
}

CUresult gsp_cuMemAlloc_v2(CUdeviceptr *address, size_t size) {
    return allocate(address, size, GSP_REGION_DEVICE, 0);
}

CUresult gsp_cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream stream) {
    GSP_ENTER_STREAM(stream);
    return size ? gsp_cuMemAlloc_v2(address, size) : GSP_ANSWER(address, 0);
}

CUresult gsp_cuMemAllocPitch_v2(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                                unsigned element_size) {
    size_t size;
    GSP_REQUIRE_VALUE(element_size == 4 || element_size == 8 || element_size == 16);
    GSP_TRY(GSP_ANSWER(pitch, gsp_round_up(width, PITCH_ALIGNMENT)));
    GSP_REQUIRE(!__builtin_mul_overflow(*pitch, height, &size), CUDA_ERROR_OUT_OF_MEMORY);
    return gsp_cuMemAlloc_v2(address, size);
}

CUresult gsp_cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned flags) {
    GSP_REQUIRE_VALUE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
    return allocate(address, size, GSP_REGION_MANAGED, 0);
}

CUresult gsp_cuMemHostAlloc(void **pointer, size_t size, unsigned flags) {
    CUdeviceptr address = 0;
    GSP_REQUIRE_VALUE(pointer && flags < 2 * CU_MEMHOSTALLOC_WRITECOMBINED);
    if (size)
        GSP_TRY(allocate(&address, size, GSP_REGION_HOST, flags));
    return GSP_ANSWER(pointer, (void *)address);
}

CUresult gsp_cuMemAllocHost_v2(void **pointer, size_t size) {
    return gsp_cuMemHostAlloc(pointer, size, 0);
}

static gsp_region *find(CUdeviceptr address) {
    return gsp_regions_find(&gsp_emu.regions, address, 1);
}

/* `kinds` has a bit for each that the call frees. */
static CUresult release(CUdeviceptr address, unsigned kinds, CUresult failure) {
    GSP_ENTER(INIT);
    gsp_region *region = find(address);
    if (!address)
        return CUDA_SUCCESS;
    if (!region || region->start != address || region->variable || !(kinds >> region->kind & 1))
        return gsp_emu_explain(failure, "0x%llx is freed already, or is not for this call to free",
                               address);
    CUresult fault = ((const struct CUctx_st *)region->owner)->fault;
    gsp_regions_release(&gsp_emu.regions, region);
    return fault;
}

CUresult gsp_cuMemFree_v2(CUdeviceptr address) {
    return release(address, 1 << GSP_REGION_DEVICE | 1 << GSP_REGION_MANAGED,
                   CUDA_ERROR_INVALID_VALUE);
}

CUresult gsp_cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
    GSP_ENTER_STREAM(stream);
    return gsp_cuMemFree_v2(address);
}

CUresult gsp_cuMemFreeHost(void *pointer) {
    return release((uintptr_t)pointer, 1 << GSP_REGION_HOST, CUDA_ERROR_INVALID_VALUE);
}

CUresult gsp_cuMemHostRegister_v2(void *pointer, size_t size, unsigned flags) {
    GSP_ENTER(HEALTH);
    gsp_region wanted = {(uintptr_t)pointer, size, GSP_REGION_REGISTERED, flags,
                         .owner = call.context};
    GSP_REQUIRE_VALUE(pointer && size && size <= UINTPTR_MAX - wanted.start);
    /* If any region overlaps the range, so does the one nearest to its middle. */
    const gsp_region *near = gsp_regions_nearest(&gsp_emu.regions, wanted.start + size / 2);
    if (near && near->start < wanted.start + size && wanted.start < near->start + near->size)
        return near->kind == GSP_REGION_REGISTERED ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
                                                   : CUDA_ERROR_INVALID_VALUE;
    return gsp_regions_insert(&gsp_emu.regions, wanted) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult gsp_cuMemHostUnregister(void *pointer) {
    GSP_REQUIRE_VALUE(pointer);
    return release((uintptr_t)pointer, 1 << GSP_REGION_REGISTERED,
                   CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

static bool is_host(const gsp_region *region) {
    return region && (region->kind == GSP_REGION_HOST || region->kind == GSP_REGION_REGISTERED);
}

CUresult gsp_cuMemHostGetDevicePointer_v2(CUdeviceptr *address, void *pointer, unsigned flags) {
    GSP_ENTER(CONTEXT);
    GSP_REQUIRE_VALUE(flags == 0 && is_host(find((uintptr_t)pointer)));
    return GSP_ANSWER(address, (uintptr_t)pointer);
}

CUresult gsp_cuMemHostGetFlags(unsigned *flags, void *pointer) {
    GSP_ENTER(CONTEXT);
    const gsp_region *region = find((uintptr_t)pointer);
    GSP_REQUIRE_VALUE(is_host(region));
    return GSP_ANSWER(flags, region->flags | CU_MEMHOSTALLOC_DEVICEMAP);
}

CUresult gsp_cuMemGetInfo_v2(size_t *available, size_t *total) {
    GSP_ENTER(HEALTH);
    if (available)
        *available = gsp_emu_total_memory() - gsp_emu.regions.live_bytes;
    if (total)
        *total = gsp_emu_total_memory();
    return CUDA_SUCCESS;
}

CUresult gsp_cuMemGetAddressRange_v2(CUdeviceptr *start, size_t *size, CUdeviceptr address) {
    GSP_ENTER(CONTEXT);
    const gsp_region *region = find(address);
    GSP_REQUIRE(region, CUDA_ERROR_NOT_FOUND);
    if (start)
        *start = region->start;
    if (size)
        *size = region->size;
    return CUDA_SUCCESS;
}

static CUcontext context_of(const gsp_region *region) {
    const gsp_object *owner = region->owner;
    return (CUcontext)(owner && owner->owner ? owner->owner : owner);
}

/* Memory that the device cannot reach is described by an empty region. */
static CUresult describe(void *data, CUpointer_attribute attribute, CUdeviceptr address,
                         const gsp_region *region) {
    bool is_known = region->size != 0, is_managed = region->kind == GSP_REGION_MANAGED;
    unsigned type = is_host(region) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return GSP_ANSWER((CUcontext *)data, context_of(region));
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: return GSP_ANSWER((unsigned *)data, is_known ? type : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return GSP_ANSWER((CUdeviceptr *)data, is_known ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return GSP_ANSWER((void **)data,
                          !is_known || is_managed || is_host(region) ? (void *)address : NULL);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
        return GSP_ANSWER((unsigned long long *)data, region->serial);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return GSP_ANSWER((unsigned *)data, is_managed);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return GSP_ANSWER((int *)data, is_known ? 0 : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        return GSP_ANSWER((CUdeviceptr *)data, region->start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return GSP_ANSWER((size_t *)data, region->size);
    case CU_POINTER_ATTRIBUTE_MAPPED: return GSP_ANSWER((unsigned *)data, is_known);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS: return GSP_ANSWER((unsigned *)data, 0);
    default:
        return gsp_emu_explain(CUDA_ERROR_NOT_SUPPORTED, "pointer attribute %d is not supported",
                               (int)attribute);
    }
}

CUresult gsp_cuPointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr address) {
    GSP_ENTER(INIT);
    const gsp_region *region = find(address);
    GSP_REQUIRE_VALUE(region);
    GSP_TRY(describe(data, attribute, address, region));
    GSP_REQUIRE_VALUE(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || *(void **)data);
    return CUDA_SUCCESS;
}

CUresult gsp_cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **data,
                                    CUdeviceptr address) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_VALUE(attributes && data);
    const gsp_region *region = find(address), unknown = {0};
    for (unsigned i = 0; i < count; i++)
        GSP_TRY(describe(data[i], attributes[i], address, region ? region : &unknown));
    return CUDA_SUCCESS;
}

/* Managed memory never moves, so advice about it is only checked. */
static CUresult check_advice(CUdeviceptr address, size_t size, CUstream stream) {
    GSP_ENTER_STREAM(stream);
    const gsp_region *region = gsp_regions_find(&gsp_emu.regions, address, size);
    GSP_REQUIRE_VALUE(region && region->kind == GSP_REGION_MANAGED);
    return CUDA_SUCCESS;
}

CUresult gsp_cuMemAdvise(CUdeviceptr address, size_t size, GSP_UNUSED CUmem_advise advice,
                         GSP_UNUSED CUdevice device) {
    return check_advice(address, size, NULL);
}

CUresult gsp_cuMemPrefetchAsync(CUdeviceptr address, size_t size, GSP_UNUSED CUdevice device,
                                CUstream stream) {
    return check_advice(address, size, stream);
}

CUresult gsp_cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t size,
                                    GSP_UNUSED unsigned flags) {
    return check_advice(address, size, stream);
}

#if CUDA_VERSION >= 12020
CUresult gsp_cuMemAdvise_v2(CUdeviceptr address, size_t size, CUmem_advise advice,
                            CUmemLocation place) {
    return gsp_cuMemAdvise(address, size, advice, place.id);
}

CUresult gsp_cuMemPrefetchAsync_v2(CUdeviceptr address, size_t size, CUmemLocation place,
                                   GSP_UNUSED unsigned flags, CUstream stream) {
    return gsp_cuMemPrefetchAsync(address, size, place.id, stream);
}
#endif
