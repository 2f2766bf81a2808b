/* The one table that all driver calls go through, filled from libcuda or from the emulator. */
#ifndef GSP_DEVICE_DRIVER_H
#define GSP_DEVICE_DRIVER_H

#include "base/error.h"

#include <cuda.h>

/* Each is bound by a versioned name that CUDA 12.0 and 13 both export, and declared here, since
 * cuda.h moves the plain names to new versions. X(member, version suffix, parameters) */
#define GSP_DRIVER_CALLS(X)                                                                        \
    X(Init, "", unsigned)                                                                          \
    X(DriverGetVersion, "", int *)                                                                 \
    X(GetErrorName, "", CUresult, const char **)                                                   \
    X(GetErrorString, "", CUresult, const char **)                                                 \
    X(DeviceGetCount, "", int *)                                                                   \
    X(DeviceGet, "", CUdevice *, int)                                                              \
    X(DeviceGetName, "", char *, int, CUdevice)                                                    \
    X(DeviceGetAttribute, "", int *, CUdevice_attribute, CUdevice)                                 \
    X(DeviceTotalMem, "_v2", size_t *, CUdevice)                                                   \
    X(DevicePrimaryCtxRetain, "", CUcontext *, CUdevice)                                           \
    X(CtxGetCurrent, "", CUcontext *)                                                              \
    X(CtxGetDevice, "", CUdevice *)                                                                \
    X(CtxGetId, "", CUcontext, unsigned long long *)                                               \
    X(CtxPushCurrent, "_v2", CUcontext)                                                            \
    X(CtxPopCurrent, "_v2", CUcontext *)                                                           \
    X(CtxSynchronize, "", void)                                                                    \
    X(ThreadExchangeStreamCaptureMode, "", CUstreamCaptureMode *)                                  \
    X(ModuleLoadData, "", CUmodule *, const void *)                                                \
    X(ModuleLoadDataEx, "", CUmodule *, const void *, unsigned, CUjit_option *, void **)           \
    X(LinkCreate, "_v2", unsigned, CUjit_option *, void **, CUlinkState *)                         \
    X(LinkAddData, "_v2", CUlinkState, CUjitInputType, void *, size_t, const char *, unsigned,     \
      CUjit_option *, void **)                                                                     \
    X(LinkComplete, "", CUlinkState, void **, size_t *)                                            \
    X(LinkDestroy, "", CUlinkState)                                                                \
    X(ModuleUnload, "", CUmodule)                                                                  \
    X(ModuleGetFunction, "", CUfunction *, CUmodule, const char *)                                 \
    X(ModuleGetGlobal, "_v2", CUdeviceptr *, size_t *, CUmodule, const char *)                     \
    X(FuncGetAttribute, "", int *, CUfunction_attribute, CUfunction)                               \
    X(FuncSetAttribute, "", CUfunction, CUfunction_attribute, int)                                 \
    X(OccupancyMaxActiveBlocksPerMultiprocessor, "", int *, CUfunction, int, size_t)               \
    X(LaunchKernel, "", CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,    \
      unsigned, CUstream, void **, void **)                                                        \
    X(LaunchKernelEx, "", const CUlaunchConfig *, CUfunction, void **, void **)                    \
    X(PointerGetAttribute, "", void *, CUpointer_attribute, CUdeviceptr)                           \
    X(MemAlloc, "_v2", CUdeviceptr *, size_t)                                                      \
    X(MemFree, "_v2", CUdeviceptr)                                                                 \
    X(MemAllocAsync, "", CUdeviceptr *, size_t, CUstream)                                          \
    X(MemFreeAsync, "", CUdeviceptr, CUstream)                                                     \
    X(MemcpyAsync, "", CUdeviceptr, CUdeviceptr, size_t, CUstream)                                 \
    X(MemsetD8Async, "", CUdeviceptr, unsigned char, size_t, CUstream)                             \
    X(StreamCreate, "", CUstream *, unsigned)                                                      \
    X(StreamDestroy, "_v2", CUstream)                                                              \
    X(StreamIsCapturing, "", CUstream, CUstreamCaptureStatus *)                                    \
    X(StreamSynchronize, "", CUstream)                                                             \
    X(EventCreate, "", CUevent *, unsigned)                                                        \
    X(EventDestroy, "_v2", CUevent)                                                                \
    X(EventRecord, "", CUevent, CUstream)                                                          \
    X(EventSynchronize, "", CUevent)                                                               \
    X(EventElapsedTime, "", float *, CUevent, CUevent)

/* The emulator has no need of these. */
#define GSP_POOL_CALLS(X)                                                                          \
    X(MemPoolCreate, "", CUmemoryPool *, const CUmemPoolProps *)                                   \
    X(MemPoolDestroy, "", CUmemoryPool)                                                            \
    X(MemPoolSetAttribute, "", CUmemoryPool, CUmemPool_attribute, void *)                          \
    X(MemAllocFromPoolAsync, "", CUdeviceptr *, size_t, CUmemoryPool, CUstream)

typedef struct gsp_driver {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member */
#define GSP_DRIVER_MEMBER(name, suffix, ...) CUresult (*name)(__VA_ARGS__);
    GSP_DRIVER_CALLS(GSP_DRIVER_MEMBER)
    GSP_POOL_CALLS(GSP_DRIVER_MEMBER)
    const char *(*emulator_fault)(void); /* NULL on a real driver */
    int version;
} gsp_driver;

/* Loads and starts the driver, which then stays for the life of the process. */
bool gsp_driver_open(gsp_driver *driver, bool emulator, gpuspec_error **err);

/* Sets an error from a failed call, after the words of `format`. */
void gsp_driver_report(const gsp_driver *driver, CUresult result, gpuspec_error **err,
                       const char *format, ...) GSP_PRINTF(4, 5);

/* `doing` follows the word "cannot". */
static inline bool gsp_driver_ok(const gsp_driver *driver, CUresult result, const char *doing,
                                 gpuspec_error **err) {
    if (result != CUDA_SUCCESS)
        gsp_driver_report(driver, result, err, "cannot %s", doing);
    return result == CUDA_SUCCESS;
}

#endif
