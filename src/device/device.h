/* One GPU, or the emulator, and the CUDA context that a call runs in. */
#ifndef GSP_DEVICE_DEVICE_H
#define GSP_DEVICE_DEVICE_H

#include "base/buffer.h"
#include "config/target.h"
#include "device/driver.h"

#include <gpuspec/context.h>
#include <pthread.h>

enum { GSP_CURRENT_GPU = -1, GSP_EMULATOR = -2, GSP_MOST_POOLS = 32 };

typedef struct gsp_device {
    gsp_driver driver;
    CUdevice handle;
    bool follows_caller; /* into a current context on any GPU */
    gpuspec_device_info info;
    gsp_target target;
    int max_grid[3], max_block[3], threads_per_sm;
    bool reaches_host_memory, has_clusters;
    _Atomic(CUcontext) primary; /* retained at first need and for good, as the Runtime does */
    _Atomic(CUmemoryPool) pools[GSP_MOST_POOLS]; /* by GPU, each made at first need */
    pthread_mutex_t lock;
    gsp_buffer orphans; /* modules to unload when their context is next current */
} gsp_device;

/* `choice` is a GPU's index or one of the two constants. */
bool gsp_device_open(gsp_device *device, int choice, gpuspec_error **err);
void gsp_device_close(gsp_device *device);

/* Between these two calls a CUDA context is current. */
typedef struct gsp_scope {
    gsp_device *device;
    unsigned long long context_id; /* never used twice, as an address can be */
    bool pushed;
} gsp_scope;

bool gsp_device_enter(gsp_device *device, gsp_scope *scope, gpuspec_error **err);

static inline void gsp_device_leave(const gsp_scope *scope) {
    if (scope->pushed)
        scope->device->driver.CtxPopCurrent(&(CUcontext){NULL});
}

/* Stream-ordered memory on the scope's GPU. */
CUresult gsp_device_alloc_async(const gsp_scope *scope, CUdeviceptr *address, size_t size,
                                CUstream stream);
/* NULL and the end of an allocation count too. Call it within a scope. */
bool gsp_device_knows_address(const gsp_device *device, CUdeviceptr address);

/* Unloads now if the module's context can be entered safely, else later or with its context. */
void gsp_device_unload(gsp_device *device, CUmodule module, unsigned long long context_id);
void gsp_device_unload_orphans(const gsp_scope *scope);

#endif
