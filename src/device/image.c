#include "device/image.h"

#include "compile/link.h"

enum { JIT_LOG_SIZE = 8192, LOG_OPTIONS = 2 };

typedef struct jit_log {
    char text[JIT_LOG_SIZE];
    CUjit_option options[LOG_OPTIONS];
    void *values[LOG_OPTIONS];
} jit_log;

static void start_log(jit_log *log) {
    *log = (jit_log){.options = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES},
                     .values = {log->text, (void *)(sizeof log->text - 1)}};
}

static bool report_versions(const gsp_driver *driver, const gsp_code *code, CUresult result,
                            gpuspec_error **err) {
    int toolkit = gsp_code_toolkit_version(code);
    bool same_major = toolkit / 1000 == driver->version / 1000;
    if (toolkit <= driver->version || (same_major && result != CUDA_ERROR_UNSUPPORTED_PTX_VERSION))
        return false;
    gpuspec_error_set(err, GPUSPEC_ERROR_TOOLKIT,
                      "the driver, for CUDA %d.%d, cannot load code from CUDA %d.%d: update the "
                      "driver, or set GPUSPEC_NVCC to an older toolkit's nvcc%s",
                      driver->version / 1000, driver->version % 1000 / 10, toolkit / 1000,
                      toolkit % 1000 / 10,
                      same_major ? ", or let it load a cubin (GPUSPEC_IMAGE=cubin)" : "");
    return true;
}

/* Only the longer call gives a log. It also serves a driver that is too old for the cubin. */
static bool load_ptx_or_report(const gsp_driver *driver, const gsp_code *code, CUresult result,
                               CUmodule *handle, gpuspec_error **err) {
    jit_log log;
    start_log(&log);
    if (driver->ModuleLoadDataEx(handle, code->ptx.data, LOG_OPTIONS, log.options, log.values) ==
        CUDA_SUCCESS)
        return true;
    gsp_driver_report(driver, result, err, "cannot load the code%s%.*s", *log.text ? ": " : "",
                      (int)strcspn(log.text, "\n"), log.text);
    gsp_error_attach_log(err, log.text);
    return false;
}

/* `units` is as link.h describes. */
static bool link_and_load(const gsp_driver *driver, const char *units, CUmodule *handle,
                          gpuspec_error **err) {
    jit_log log;
    CUlinkState state = NULL;
    void *image;
    start_log(&log);
    CUresult result = driver->LinkCreate(LOG_OPTIONS, log.options, log.values, &state);
    for (const char *name = units, *text; result == CUDA_SUCCESS && *name;
         name = gsp_next_text(text)) {
        text = gsp_next_text(name);
        result = driver->LinkAddData(state, CU_JIT_INPUT_PTX, (void *)text, strlen(text) + 1, name,
                                     0, NULL, NULL);
    }
    if (result == CUDA_SUCCESS &&
        (result = driver->LinkComplete(state, &image, &(size_t){0})) == CUDA_SUCCESS)
        result = driver->ModuleLoadData(handle, image);
    if (result != CUDA_SUCCESS && *log.text)
        gsp_report_link_failure(units, log.text, err);
    bool loaded = gsp_driver_ok(driver, result, "link the units", err);
    if (state)
        driver->LinkDestroy(state);
    return loaded;
}

bool gsp_assemble_image(const gsp_driver *driver, gsp_code *code) {
    CUlinkState state;
    void *image;
    size_t size;
    if (driver->LinkCreate(0, NULL, NULL, &state) != CUDA_SUCCESS)
        return false;
    bool assembled = driver->LinkAddData(state, CU_JIT_INPUT_PTX, code->ptx.data,
                                         code->ptx.size + 1, "", 0, NULL, NULL) == CUDA_SUCCESS &&
                     driver->LinkComplete(state, &image, &size) == CUDA_SUCCESS;
    if (assembled)
        gsp_buffer_append(&code->cubin, image, size);
    driver->LinkDestroy(state);
    return assembled && !code->cubin.failed;
}

bool gsp_load_image(const gsp_driver *driver, const gsp_code *code, CUmodule *handle,
                    gpuspec_error **err) {
    CUresult result = code->cubin.size ? driver->ModuleLoadData(handle, code->cubin.data)
                                       : CUDA_ERROR_NO_BINARY_FOR_GPU;
    /* The caller's context may be on a newer GPU than the cubin is for. */
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU && strlen(code->ptx.data) < code->ptx.size)
        return link_and_load(driver, gsp_next_text(code->ptx.data), handle, err);
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU)
        result = driver->ModuleLoadData(handle, code->ptx.data);
    return result == CUDA_SUCCESS || (!report_versions(driver, code, result, err) &&
                                      load_ptx_or_report(driver, code, result, handle, err));
}
