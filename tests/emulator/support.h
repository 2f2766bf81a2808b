/* These tests link the stand-in libcuda, so they run on the emulator whatever GPUSPEC_DEVICE says.
 */
#ifndef TESTS_EMULATOR_SUPPORT_H
#define TESTS_EMULATOR_SUPPORT_H

#include "base/arena.h"
#include "support/harness.h"

#include <cuda.h>

#define PTX_HEADING ".version 8.0\n.target sm_80\n.address_size 64\n"

#define ASSERT_RESULT(call, expected) ck_assert_str_eq(result_name(call), #expected)
#define SUCCEEDS(call) ck_assert_msg((call) == CUDA_SUCCESS, "%s failed", #call)
const char *result_name(CUresult result);

const char *gpuspecEmulatorFault(void);

/* Lives until the test ends. */
extern gsp_arena test_memory;

/* Options that send errors to `text`. */
typedef struct error_log {
    char text[4096];
    CUjit_option names[2];
    void *values[2];
} error_log;

void error_log_open(error_log *log);

/* Makes a new context current. */
CUcontext start_emulator(void);
CUmodule load_image(const void *image);
/* The log of a load that must fail in that way. */
const char *refusal_of(const void *image, CUresult expected);
CUfunction find_kernel(CUmodule module, const char *name);
CUdeviceptr allocate_zeroed(size_t size);
uint32_t read_word(CUdeviceptr address);
/* Runs a kernel whose one parameter is a pointer, and waits. */
CUresult run_on(CUfunction kernel, unsigned blocks, unsigned threads, CUdeviceptr data);

const char *read_file(const char *path, size_t *size);
/* The command must succeed. It can use $NVCC and $SOURCE_DIR. */
void run_shell(const char *command);

#endif
