#include "device/driver.h"

#include "base/buffer.h"
#include "base/fork.h"
#include "emulator/lookup.h"

#include <dlfcn.h>

#define WITHOUT_GPU "; GPUSPEC_DEVICE=cpu runs kernels on the CPU instead"

static const struct call {
    const char *symbol;
    size_t offset;
} calls[] =
    {
#define CALL(name, suffix, ...) {"cu" #name suffix, offsetof(gsp_driver, name)},
        GSP_DRIVER_CALLS(CALL)},
  pool_calls[] = {GSP_POOL_CALLS(CALL)};

/* A NULL library is the built-in emulator. */
static bool bind_call(gsp_driver *driver, void *library, const struct call *call) {
    void *address = library ? dlsym(library, call->symbol) : gsp_emulator_lookup(call->symbol);
    memcpy((char *)driver + call->offset, &address, sizeof address);
    return address;
}

static bool start(const gsp_driver *driver, gpuspec_error **err) {
    gsp_fork_watch();
    CUresult result = driver->Init(0);
    if (result == CUDA_ERROR_STUB_LIBRARY)
        return gsp_fail(err, GPUSPEC_ERROR_NO_DEVICE,
                        "the libcuda.so.1 that was found is the toolkit's stub, not a driver: take "
                        "its stubs directory out of LD_LIBRARY_PATH" WITHOUT_GPU);
    if (result == CUDA_ERROR_NO_DEVICE)
        return gsp_fail(err, GPUSPEC_ERROR_NO_DEVICE,
                        "the driver finds no GPU (CUDA_VISIBLE_DEVICES may hide it)" WITHOUT_GPU);
    if (result == CUDA_ERROR_NOT_INITIALIZED)
        return gsp_fail(err, GPUSPEC_ERROR_FORKED,
                        "the driver will not start, as in a process that was forked after its "
                        "parent used CUDA: fork first, or exec a new program");
    const char *reason = NULL;
    if (result != CUDA_SUCCESS && driver->GetErrorString)
        driver->GetErrorString(result, &reason);
    return result == CUDA_SUCCESS ||
           gsp_fail(err, GPUSPEC_ERROR_NO_DEVICE, "the driver does not start: %s (%d)" WITHOUT_GPU,
                    reason ? reason : "unknown error", (int)result);
}

bool gsp_driver_open(gsp_driver *driver, bool emulator, gpuspec_error **err) {
    *driver = (gsp_driver){0};
    if (!gsp_fork_check(err))
        return false;
    void *library = emulator ? NULL : dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!emulator && !library)
        return gsp_fail(err, GPUSPEC_ERROR_NO_DEVICE, "there is no NVIDIA driver (%s)" WITHOUT_GPU,
                        dlerror());
    const char *missing = NULL;
    for (size_t i = 0; i < GSP_COUNT(calls); i++)
        if (!bind_call(driver, library, &calls[i]))
            missing = calls[i].symbol;
    bind_call(driver, library,
              &(struct call){"gpuspecEmulatorFault", offsetof(gsp_driver, emulator_fault)});
    for (size_t i = 0; !driver->emulator_fault && i < GSP_COUNT(pool_calls); i++)
        if (!bind_call(driver, library, &pool_calls[i]))
            missing = pool_calls[i].symbol;
    if (driver->DriverGetVersion)
        driver->DriverGetVersion(&driver->version);
    if (driver->Init && !start(driver, err))
        return false;
    return !missing ||
           gsp_fail(
               err, GPUSPEC_ERROR_NO_DEVICE,
               "the driver, for CUDA %d.%d, lacks %s: install one for CUDA 12 or later" WITHOUT_GPU,
               driver->version / 1000, driver->version % 1000 / 10, missing);
}

static gpuspec_status status_of(CUresult result) {
    switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY: return GPUSPEC_ERROR_MEMORY;
    case CUDA_ERROR_NOT_SUPPORTED: return GPUSPEC_ERROR_UNSUPPORTED;
    case CUDA_ERROR_INVALID_PTX: return GPUSPEC_ERROR_COMPILE;
    default: return GPUSPEC_ERROR_DEVICE;
    }
}

void gsp_driver_report(const gsp_driver *driver, CUresult result, gpuspec_error **err,
                       const char *format, ...) {
    const char *name = NULL, *reason = driver->emulator_fault ? driver->emulator_fault() : NULL;
    gsp_buffer subject = {0};
    GSP_BUFFER_FORMAT_REST(&subject, format);
    driver->GetErrorName(result, &name);
    if (!reason)
        driver->GetErrorString(result, &reason);
    gpuspec_error_set(err, status_of(result), "%s: %s (%s)", gsp_buffer_text(&subject),
                      reason ? reason : "unknown error", name ? name : "no name");
    gsp_buffer_free(&subject);
}
