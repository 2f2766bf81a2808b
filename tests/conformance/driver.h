/* The Driver API, from NVIDIA's library or from the emulator's stand-in for it. */
#ifndef TESTS_CONFORMANCE_DRIVER_H
#define TESTS_CONFORMANCE_DRIVER_H

#include "base/buffer.h"

#include <cuda.h>

/* cuda.h turns these into their versioned names, such as cuMemAlloc_v2. */
#define DRIVER_CALLS(X)                                                                            \
    X(cuCtxSetCurrent)                                                                             \
    X(cuCtxSetLimit)                                                                               \
    X(cuCtxSynchronize)                                                                            \
    X(cuDeviceGet)                                                                                 \
    X(cuDevicePrimaryCtxReset)                                                                     \
    X(cuDevicePrimaryCtxRetain)                                                                    \
    X(cuGetErrorName)                                                                              \
    X(cuInit)                                                                                      \
    X(cuLaunchCooperativeKernel)                                                                   \
    X(cuLaunchKernel)                                                                              \
    X(cuMemAlloc)                                                                                  \
    X(cuMemFree)                                                                                   \
    X(cuMemcpyDtoH)                                                                                \
    X(cuMemcpyHtoD)                                                                                \
    X(cuModuleGetFunction)                                                                         \
    X(cuModuleGetGlobal)                                                                           \
    X(cuModuleLoadDataEx)                                                                          \
    X(cuModuleUnload)

#define DRIVER_FIELD(name) __typeof__(name) *(name);
extern struct driver { DRIVER_CALLS(DRIVER_FIELD) } driver;

/* Whether GPUSPEC_DEVICE is gpu or gpu:N. */
bool driver_gpu_is_chosen(void);

/* These make a context current, and end the process if they cannot. */
void driver_start_emulator(void);
/* The GPU if it is chosen, else the emulator. */
void driver_start(void);
/* Replaces a context that a kernel's fault has spoilt. */
void driver_recover(void);

const char *driver_result_name(CUresult result);
/* If loading fails, appends the driver's log. */
CUresult driver_load(CUmodule *module, const char *ptx, gsp_buffer *log);

/* A call that must succeed. Like the functions below, it ends the process if it does not. */
#define DRIVER(name, ...) driver_require(driver.name(__VA_ARGS__), #name)
void driver_require(CUresult result, const char *what);
/* `path` is below BUILD_DIR. */
CUmodule driver_load_built(const char *path);
CUfunction driver_kernel(CUmodule module, const char *name);
CUdeviceptr driver_upload(const void *bytes, size_t size);

typedef struct launch_shape {
    unsigned grid[3], block[3]; /* zero counts as one */
    unsigned shared_bytes;
    bool cooperative;
} launch_shape;

size_t launch_thread_count(const launch_shape *shape);
/* Launches and waits. */
CUresult driver_run(CUfunction kernel, const launch_shape *shape, void **arguments);

#endif
