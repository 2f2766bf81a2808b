#include "device/device.h"

#include "base/fork.h"

#include <stdio.h>

enum { MOST_ORPHANS = 4096 };

typedef struct orphan {
    CUmodule module;
    unsigned long long context_id;
} orphan;

/* 0 for one that the driver does not know. */
static int attribute(const gsp_device *device, CUdevice_attribute which) {
    int value = 0;
    return device->driver.DeviceGetAttribute(&value, which, device->handle) == CUDA_SUCCESS ? value
                                                                                            : 0;
}

static void describe(gsp_device *device) {
    gpuspec_device_info *info = &device->info;
    device->driver.DeviceGetName(info->name, sizeof info->name, device->handle);
    device->driver.DeviceTotalMem(&info->memory_bytes, device->handle);
    info->index = device->handle;
    info->arch = 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                 attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    info->driver_version = device->driver.version;
    info->sm_count = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    info->shared_per_block =
        attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    info->emulated = device->driver.emulator_fault;
    for (unsigned axis = 0; axis < 3; axis++) {
        device->max_grid[axis] = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis);
        device->max_block[axis] = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis);
    }
    device->threads_per_sm = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    device->reaches_host_memory = attribute(device, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS);
    device->has_clusters = attribute(device, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH);
    device->target = (gsp_target){
        .arch = info->arch, .sm_count = info->sm_count, .shared_per_block = info->shared_per_block};
    snprintf(device->target.name, sizeof device->target.name, "sm_%d", info->arch);
}

/* Asked first, since compute-sanitizer reports each call that fails for want of a context. */
static CUcontext current_context(const gsp_driver *driver) {
    CUcontext context = NULL;
    driver->CtxGetCurrent(&context);
    return context;
}

bool gsp_device_open(gsp_device *device, int choice, gpuspec_error **err) {
    *device = (gsp_device){.follows_caller = choice < 0, .lock = PTHREAD_MUTEX_INITIALIZER};
    const gsp_driver *driver = &device->driver;
    int count = 0, index = GSP_MAX(choice, 0);
    if (!gsp_driver_open(&device->driver, choice == GSP_EMULATOR, err) ||
        !gsp_driver_ok(driver, driver->DeviceGetCount(&count), "count the GPUs", err))
        return false;
    if (index >= count)
        return gsp_fail(
            err, GPUSPEC_ERROR_NO_DEVICE,
            "there is no gpu:%d, since the driver finds %d; GPUSPEC_DEVICE chooses another, or cpu",
            index, count);
    if ((choice >= 0 || !current_context(driver) ||
         driver->CtxGetDevice(&device->handle) != CUDA_SUCCESS) &&
        !gsp_driver_ok(driver, driver->DeviceGet(&device->handle, index), "open the GPU", err))
        return false;
    describe(device);
    return true;
}

void gsp_device_close(gsp_device *device) {
    for (size_t i = 0; i < GSP_MOST_POOLS; i++)
        if (device->pools[i])
            device->driver.MemPoolDestroy(device->pools[i]);
    gsp_buffer_free(&device->orphans);
}

static bool enter_current(gsp_scope *scope) {
    const gsp_device *device = scope->device;
    CUcontext context = current_context(&device->driver);
    CUdevice current;
    return context && device->driver.CtxGetId(context, &scope->context_id) == CUDA_SUCCESS &&
           (device->follows_caller ||
            (device->driver.CtxGetDevice(&current) == CUDA_SUCCESS && current == device->handle));
}

/* Fails before the first retain, and after a reset. */
static CUresult enter_primary(gsp_scope *scope) {
    gsp_device *device = scope->device;
    CUcontext primary = device->primary;
    CUresult result =
        primary ? device->driver.CtxGetId(primary, &scope->context_id) : CUDA_ERROR_INVALID_CONTEXT;
    if (result == CUDA_SUCCESS)
        result = device->driver.CtxPushCurrent(primary);
    scope->pushed = result == CUDA_SUCCESS;
    return result;
}

bool gsp_device_enter(gsp_device *device, gsp_scope *scope, gpuspec_error **err) {
    *scope = (gsp_scope){.device = device};
    if (!gsp_fork_check(err))
        return false;
    if (enter_current(scope) || enter_primary(scope) == CUDA_SUCCESS)
        return true;
    CUcontext primary;
    if (!gsp_driver_ok(&device->driver,
                       device->driver.DevicePrimaryCtxRetain(&primary, device->handle),
                       "start a CUDA context", err))
        return false;
    device->primary = primary;
    return gsp_driver_ok(&device->driver, enter_primary(scope), "enter the CUDA context", err);
}

/* Another thread's graph capture must not take this for an error of its own. */
static void unload_here(const gsp_driver *driver, CUmodule module) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    driver->ThreadExchangeStreamCaptureMode(&mode);
    driver->ModuleUnload(module);
    driver->ThreadExchangeStreamCaptureMode(&mode);
}

/* The handle of any other context may be dangling by now. */
void gsp_device_unload(gsp_device *device, CUmodule module, unsigned long long context_id) {
    gsp_scope scope = {.device = device};
    if (!gsp_fork_check(NULL))
        return;
    if ((enter_current(&scope) && scope.context_id == context_id) ||
        (enter_primary(&scope) == CUDA_SUCCESS && scope.context_id == context_id)) {
        unload_here(&device->driver, module);
    } else {
        pthread_mutex_lock(&device->lock);
        if (GSP_BUFFER_COUNT(&device->orphans, orphan) >=
            MOST_ORPHANS) /* their contexts are gone */
            gsp_buffer_truncate(&device->orphans, 0);
        gsp_buffer_append(&device->orphans, &(orphan){module, context_id}, sizeof(orphan));
        pthread_mutex_unlock(&device->lock);
    }
    gsp_device_leave(&scope);
}

void gsp_device_unload_orphans(const gsp_scope *scope) {
    gsp_device *device = scope->device;
    pthread_mutex_lock(&device->lock);
    orphan *orphans = (orphan *)device->orphans.data;
    size_t kept = 0;
    for (size_t i = 0; i < GSP_BUFFER_COUNT(&device->orphans, orphan); i++)
        if (orphans[i].context_id == scope->context_id)
            unload_here(&device->driver, orphans[i].module);
        else
            orphans[kept++] = orphans[i];
    gsp_buffer_truncate(&device->orphans, kept * sizeof(orphan));
    pthread_mutex_unlock(&device->lock);
}
