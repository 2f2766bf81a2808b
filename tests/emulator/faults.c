/* The reports of the bugs in faults.cu. */
#include "emulator/support.h"

#include <stdlib.h>

enum { BLOCKS = 2, THREADS = 64, WORDS = 100, UNWRITTEN_WORD = 90 };

typedef struct bug {
    const char *kernel;
    CUresult result;
    const char *what, *who;
    const char *check; /* that finds it, if it is not always found */
} bug;

#define THREAD(block, thread) "block (" #block ",0,0), thread (" #thread ",0,0)"

static const bug bugs[] = {
    {"writes_past_the_end", CUDA_ERROR_ILLEGAL_ADDRESS,
     "0 bytes past the end of a 400-byte allocation", THREAD(1, 36), NULL},
    {"reads_before_the_start", CUDA_ERROR_ILLEGAL_ADDRESS, "4 bytes before a 400-byte allocation",
     THREAD(0, 0), NULL},
    {"vector_straddles_the_end", CUDA_ERROR_ILLEGAL_ADDRESS, "out-of-bounds write of 16 bytes",
     THREAD(0, 24), NULL},
    {"overruns_shared", CUDA_ERROR_ILLEGAL_ADDRESS, "::tile (252 bytes)", THREAD(0, 63), NULL},
    {"overruns_dynamic_shared", CUDA_ERROR_ILLEGAL_ADDRESS, "dynamic shared memory (0 bytes)",
     THREAD(0, 0), NULL},
    {"overruns_constant", CUDA_ERROR_ILLEGAL_ADDRESS, "past the end of table (32 bytes)",
     THREAD(0, 8), NULL},
    {"overruns_stack", CUDA_ERROR_ILLEGAL_ADDRESS, "the thread's stack", THREAD(0, 9), NULL},
    {"follows_null", CUDA_ERROR_ILLEGAL_ADDRESS, "a null pointer", THREAD(1, 6), NULL},
    {"misaligns", CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned write of 8 bytes", THREAD(1, 3), NULL},
    {"misaligns_atomic", CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned update", THREAD(0, 5), NULL},
    {"uses_freed_block", CUDA_ERROR_ILLEGAL_ADDRESS, "use-after-free read", THREAD(0, 3), NULL},
    {"waits_at_two_barriers", CUDA_ERROR_LAUNCH_FAILED,
     "deadlock: every warp of the block waits; barrier 1 has 1 of its 2 warps", THREAD(0, 0), NULL},
    {"splits_a_warp", CUDA_ERROR_LAUNCH_FAILED, "deadlock: lanes", "block (0,0,0)", NULL},
    {"recurses_forever", CUDA_ERROR_ILLEGAL_ADDRESS, "stack overflow", THREAD(0, 0), NULL},
    {"calls_bad_pointer", CUDA_ERROR_INVALID_PC, "no device function", THREAD(0, 1), NULL},
    {"asserts", CUDA_ERROR_ASSERT, "Assertion `RANK != 65` failed", THREAD(1, 1), NULL},
    {"races_between_warps", CUDA_ERROR_LAUNCH_FAILED,
     "which thread (0,0,0) read with no barrier between", THREAD(0, 32), "races"},
    {"races_within_a_warp", CUDA_ERROR_LAUNCH_FAILED,
     "which thread (1,0,0) wrote with no barrier between", THREAD(0, 0), "races"},
    {"reads_unwritten_global", CUDA_ERROR_LAUNCH_FAILED, "uninitialised read", THREAD(1, 26),
     "unwritten"},
    {"reads_unwritten_shared", CUDA_ERROR_LAUNCH_FAILED, "uninitialised read", THREAD(0, 63),
     "unwritten"},
};

static CUmodule load_kernels(const char *checks) {
    setenv("GPUSPEC_CHECK", checks ? checks : "", true);
    start_emulator();
    return load_image(read_file(test_path("BUILD_DIR", "tests/emulator/faults.lines.ptx"), NULL));
}

static CUdeviceptr allocate_data(void) {
    CUdeviceptr data;
    SUCCEEDS(cuMemAlloc(&data, WORDS * sizeof(int)));
    SUCCEEDS(cuMemsetD32(data, 0, UNWRITTEN_WORD));
    return data;
}

static CUresult run(const char *kernel, const char *checks) {
    CUfunction function = find_kernel(load_kernels(checks), kernel);
    return run_on(function, BLOCKS, THREADS, allocate_data());
}

static void assert_names_kernel_and_line(const char *report, const char *kernel) {
    const char *source = read_file(test_path("SOURCE_DIR", "tests/emulator/faults.cu"), NULL);
    const char *mark = strstr(source, gsp_arena_printf(&test_memory, "// %s\n", kernel));
    unsigned line = 1;
    ck_assert_ptr_nonnull(mark);
    for (const char *at = source; at < mark; at++)
        line += *at == '\n';
    ASSERT_CONTAINS(report, gsp_arena_printf(&test_memory, "in kernel %s,", kernel));
    ASSERT_CONTAINS(report, gsp_arena_printf(&test_memory, "faults.cu:%u", line));
}

TEST_EACH(fault_names_kernel_thread_and_line, bugs) {
    const bug *wanted = &bugs[row];
    if (wanted->check)
        SUCCEEDS(run(wanted->kernel, NULL));
    ck_assert_str_eq(result_name(run(wanted->kernel, wanted->check)), result_name(wanted->result));
    const char *report = gpuspecEmulatorFault();
    ASSERT_CONTAINS(report, wanted->what);
    ASSERT_CONTAINS(report, wanted->who);
    assert_names_kernel_and_line(report, wanted->kernel);
}

TEST(fault_after_the_host_frees) {
    CUfunction kernel = find_kernel(load_kernels(NULL), "reads_unwritten_global");
    CUdeviceptr data = allocate_data();
    SUCCEEDS(run_on(kernel, BLOCKS, THREADS, data));
    SUCCEEDS(cuMemFree(data));
    allocate_data();
    ASSERT_RESULT(run_on(kernel, BLOCKS, THREADS, data), CUDA_ERROR_ILLEGAL_ADDRESS);
    ASSERT_CONTAINS(gpuspecEmulatorFault(), "use-after-free read");
    ASSERT_CONTAINS(gpuspecEmulatorFault(), "a freed 400-byte allocation");
}

TEST(fault_spoils_only_its_context) {
    CUdeviceptr address;
    ASSERT_RESULT(run("follows_null", NULL), CUDA_ERROR_ILLEGAL_ADDRESS);
    ASSERT_RESULT(cuMemAlloc(&address, 4), CUDA_ERROR_ILLEGAL_ADDRESS);
    SUCCEEDS(run("synchronises_properly", NULL));
    ck_assert_ptr_null(gpuspecEmulatorFault());
}

TEST(endless_kernel_meets_the_timeout) {
    ASSERT_RESULT(run("never_ends", "timeout=0.05"), CUDA_ERROR_LAUNCH_TIMEOUT);
    assert_names_kernel_and_line(gpuspecEmulatorFault(), "never_ends");
}

TEST(checks_pass_a_sound_kernel) {
    CUfunction kernel = find_kernel(load_kernels("races, unwritten"), "synchronises_properly");
    CUdeviceptr data = allocate_data();
    SUCCEEDS(run_on(kernel, BLOCKS, THREADS, data));
    ck_assert_uint_eq(read_word(data), 4032);
}

TEST(unknown_check_is_refused) {
    setenv("GPUSPEC_CHECK", "rces", true);
    ASSERT_RESULT(cuInit(0), CUDA_ERROR_INVALID_VALUE);
    ASSERT_CONTAINS(gpuspecEmulatorFault(), "races, unwritten");
}

TEST(textures_are_refused_kernel_by_kernel) {
    ASSERT_RESULT(run("samples_a_texture", NULL), CUDA_ERROR_NOT_SUPPORTED);
    ASSERT_CONTAINS(gpuspecEmulatorFault(), "does not support textures");
    ASSERT_CONTAINS(gpuspecEmulatorFault(), "in kernel samples_a_texture");
    SUCCEEDS(cuCtxSynchronize());
}

TEST(device_side_launch_is_refused) {
    test_write_file("nested.cu", "__global__ void child() {}\n"
                                 "extern \"C\" __global__ void parent() { child<<<1, 1>>>(); }\n");
    run_shell("$NVCC -arch=compute_80 -rdc=true -ptx nested.cu");
    start_emulator();
    ASSERT_RESULT(run_on(find_kernel(load_image(read_file("nested.ptx", NULL)), "parent"), 1, 1, 0),
                  CUDA_ERROR_NOT_SUPPORTED);
    ASSERT_CONTAINS(gpuspecEmulatorFault(), "does not support device-side launch");
}
