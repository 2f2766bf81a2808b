#include "emulator/support.h"

#include "base/file.h"

#include <stdlib.h>

gsp_arena test_memory;

const char *result_name(CUresult result) {
    const char *name;
    return cuGetErrorName(result, &name) == CUDA_SUCCESS ? name : "an unknown result";
}

void error_log_open(error_log *log) {
    *log = (error_log){.names = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES},
                       .values = {log->text, (void *)sizeof log->text}};
}

CUcontext start_emulator(void) {
    CUcontext context;
    SUCCEEDS(cuInit(0));
#if CUDA_VERSION >= 13000
    SUCCEEDS(cuCtxCreate(&context, NULL, 0, 0));
#else
    SUCCEEDS(cuCtxCreate(&context, 0, 0));
#endif
    return context;
}

static CUresult load(CUmodule *module, const void *image, error_log *log) {
    error_log_open(log);
    return cuModuleLoadDataEx(module, image, GSP_COUNT(log->names), log->names, log->values);
}

CUmodule load_image(const void *image) {
    CUmodule module;
    error_log log;
    ck_assert_msg(load(&module, image, &log) == CUDA_SUCCESS, "%s", log.text);
    return module;
}

const char *refusal_of(const void *image, CUresult expected) {
    CUmodule module;
    error_log log;
    ck_assert_str_eq(result_name(load(&module, image, &log)), result_name(expected));
    return gsp_arena_text(&test_memory, log.text);
}

CUfunction find_kernel(CUmodule module, const char *name) {
    CUfunction kernel;
    ck_assert_msg(cuModuleGetFunction(&kernel, module, name) == CUDA_SUCCESS, "no %s", name);
    return kernel;
}

CUdeviceptr allocate_zeroed(size_t size) {
    CUdeviceptr address;
    SUCCEEDS(cuMemAlloc(&address, size));
    SUCCEEDS(cuMemsetD8(address, 0, size));
    return address;
}

uint32_t read_word(CUdeviceptr address) {
    uint32_t word;
    SUCCEEDS(cuMemcpyDtoH(&word, address, sizeof word));
    return word;
}

CUresult run_on(CUfunction kernel, unsigned blocks, unsigned threads, CUdeviceptr data) {
    CUresult result =
        cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0, NULL, (void *[]){&data}, NULL);
    return result == CUDA_SUCCESS ? cuCtxSynchronize() : result;
}

const char *read_file(const char *path, size_t *size) {
    gsp_buffer contents = {0};
    gpuspec_error *err = NULL;
    gsp_file_read(path, &contents, &err);
    ASSERT_OK(err);
    if (size)
        *size = contents.size;
    return gsp_arena_take(&test_memory, &contents);
}

void run_shell(const char *command) {
    ck_assert_msg(system(command) == 0, "failed: %s", command);
}
