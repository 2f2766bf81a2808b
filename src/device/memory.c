/* What the library itself needs to know and do about device memory. */
#include "device/device.h"

#include <stdatomic.h>

#define KEPT_BYTES (UINT64_C(64) << 20)

static bool is_mapped(const gsp_driver *driver, CUdeviceptr address) {
    unsigned memory_type;
    return driver->PointerGetAttribute(&memory_type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) ==
           CUDA_SUCCESS;
}

bool gsp_device_knows_address(const gsp_device *device, CUdeviceptr address) {
    return !address || is_mapped(&device->driver, address) ||
           is_mapped(&device->driver, address - 1);
}

/* The default pool gives its memory back at every wait, and its settings are the caller's. */
static CUmemoryPool own_pool(gsp_device *device) {
    const gsp_driver *driver = &device->driver;
    CUdevice gpu;
    if (driver->CtxGetDevice(&gpu) != CUDA_SUCCESS || gpu >= GSP_MOST_POOLS)
        return NULL;
    CUmemoryPool pool = device->pools[gpu], earlier = NULL;
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = gpu}};
    if (pool || driver->MemPoolCreate(&pool, &properties) != CUDA_SUCCESS)
        return device->pools[gpu];
    driver->MemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){KEPT_BYTES});
    if (!atomic_compare_exchange_strong(&device->pools[gpu], &earlier, pool))
        driver->MemPoolDestroy(pool);
    return device->pools[gpu];
}

/* A graph has memory of its own. */
CUresult gsp_device_alloc_async(const gsp_scope *scope, CUdeviceptr *address, size_t size,
                                CUstream stream) {
    const gsp_driver *driver = &scope->device->driver;
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    driver->StreamIsCapturing(stream, &status);
    CUmemoryPool pool = driver->MemPoolCreate && status == CU_STREAM_CAPTURE_STATUS_NONE
                            ? own_pool(scope->device)
                            : NULL;
    return pool ? driver->MemAllocFromPoolAsync(address, size, pool, stream)
                : driver->MemAllocAsync(address, size, stream);
}
