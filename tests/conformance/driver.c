#include "conformance/driver.h"

#include "base/file.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define QUOTED(name) #name
#define RESOLVE(name) resolve(library, QUOTED(name), &driver.name);

enum { LOG_SIZE = 4096 };

struct driver driver;
static CUdevice device;
static gsp_arena paths;

_Noreturn static void give_up(const char *what, const char *why) {
    fprintf(stderr, "%s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

static const char *built_path(const char *relative) {
    const char *root = getenv("BUILD_DIR");
    if (!root)
        give_up("BUILD_DIR is not set", "run this program through make");
    return gsp_arena_printf(&paths, "%s/%s", root, relative);
}

static void resolve(void *library, const char *name, void *field) {
    void *address = dlsym(library, name);
    if (!address)
        give_up(name, "missing from the driver");
    memcpy(field, &address, sizeof address);
}

static void enter_context(void) {
    CUcontext context;
    DRIVER(cuDevicePrimaryCtxRetain, &context, device);
    DRIVER(cuCtxSetCurrent, context);
}

static void start(const char *path, int ordinal) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        give_up("cannot open the driver", dlerror());
    DRIVER_CALLS(RESOLVE)
    DRIVER(cuInit, 0);
    DRIVER(cuDeviceGet, &device, ordinal);
    enter_context();
}

void driver_start_emulator(void) {
    start(built_path("src/emulator/.libs/libcuda.so.1"), 0);
}

static const char *chosen_device(void) {
    const char *choice = getenv("GPUSPEC_DEVICE");
    return choice ? choice : "cpu";
}

bool driver_gpu_is_chosen(void) {
    return gsp_starts_with(chosen_device(), "gpu");
}

void driver_start(void) {
    if (!driver_gpu_is_chosen()) {
        driver_start_emulator();
        return;
    }
    const char *colon = strchr(chosen_device(), ':');
    start("libcuda.so.1", colon ? (int)strtol(colon + 1, NULL, 10) : 0);
}

void driver_recover(void) {
    DRIVER(cuDevicePrimaryCtxReset, device);
    enter_context();
}

const char *driver_result_name(CUresult result) {
    const char *name;
    return driver.cuGetErrorName(result, &name) == CUDA_SUCCESS ? name : "an unknown error";
}

void driver_require(CUresult result, const char *what) {
    if (result != CUDA_SUCCESS)
        give_up(what, driver_result_name(result));
}

CUresult driver_load(CUmodule *module, const char *ptx, gsp_buffer *log) {
    char text[LOG_SIZE] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {text, (void *)(sizeof text - 1)};
    CUresult result = driver.cuModuleLoadDataEx(module, ptx, GSP_COUNT(options), options, values);
    if (result != CUDA_SUCCESS)
        gsp_buffer_puts(log, text);
    return result;
}

CUmodule driver_load_built(const char *path) {
    gsp_buffer ptx = {0}, log = {0};
    gpuspec_error *err = NULL;
    if (!gsp_file_read(built_path(path), &ptx, &err))
        give_up(path, gpuspec_error_message(err));
    CUmodule module;
    CUresult result = driver_load(&module, gsp_buffer_text(&ptx), &log);
    if (log.size)
        fprintf(stderr, "%s\n", log.data);
    driver_require(result, path);
    gsp_buffer_free(&ptx);
    gsp_buffer_free(&log);
    return module;
}

CUfunction driver_kernel(CUmodule module, const char *name) {
    CUfunction kernel;
    driver_require(driver.cuModuleGetFunction(&kernel, module, name), name);
    return kernel;
}

CUdeviceptr driver_upload(const void *bytes, size_t size) {
    CUdeviceptr copy;
    DRIVER(cuMemAlloc, &copy, size);
    DRIVER(cuMemcpyHtoD, copy, bytes, size);
    return copy;
}

static launch_shape with_defaults(launch_shape shape) {
    for (int axis = 0; axis < 3; axis++) {
        shape.grid[axis] = GSP_MAX(shape.grid[axis], 1);
        shape.block[axis] = GSP_MAX(shape.block[axis], 1);
    }
    return shape;
}

size_t launch_thread_count(const launch_shape *shape) {
    launch_shape full = with_defaults(*shape);
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= (size_t)full.grid[axis] * full.block[axis];
    return count;
}

CUresult driver_run(CUfunction kernel, const launch_shape *shape, void **arguments) {
    launch_shape full = with_defaults(*shape);
    const unsigned *grid = full.grid, *block = full.block;
    CUresult result =
        full.cooperative
            ? driver.cuLaunchCooperativeKernel(kernel, grid[0], grid[1], grid[2], block[0],
                                               block[1], block[2], full.shared_bytes, NULL,
                                               arguments)
            : driver.cuLaunchKernel(kernel, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                    full.shared_bytes, NULL, arguments, NULL);
    return result == CUDA_SUCCESS ? driver.cuCtxSynchronize() : result;
}
