/* Driver API: modules, libraries, functions and launches. */
#include "emulator/support.h"

#include <pthread.h>

/* Each thread adds `step` to `total`, and to what `out` points at. */
static const char counter[] =
    PTX_HEADING ".visible .global .u32 total = 5;\n"
                ".visible .entry count(.param .u32 step, .param .u64 out) .maxntid 256 {\n"
                "    .shared .b8 tile[20000]; .reg .b32 %r<2>; .reg .b64 %a;\n"
                "    mov.u32 %r1, tile; ld.param.u32 %r0, [step]; ld.param.u64 %a, [out];\n"
                "    red.global.add.u32 [total], %r0; red.global.add.u32 [%a], %r0;\n"
                "}\n";

static CUresult count(CUfunction kernel, unsigned blocks, unsigned threads, unsigned shared) {
    unsigned step = 1;
    CUdeviceptr out = allocate_zeroed(sizeof step);
    CUresult result = cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, shared, NULL,
                                     (void *[]){&step, &out}, NULL);
    ck_assert_uint_eq(read_word(out), result == CUDA_SUCCESS ? blocks * threads : 0);
    return result;
}

TEST(module_loads_from_a_file_and_unloads) {
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr total;
    size_t size;
    start_emulator();
    ASSERT_RESULT(cuModuleLoad(&module, "counter.ptx"), CUDA_ERROR_FILE_NOT_FOUND);
    test_write_file("counter.ptx", counter);
    SUCCEEDS(cuModuleLoad(&module, "counter.ptx"));
    ASSERT_RESULT(cuModuleGetFunction(&kernel, module, "total"), CUDA_ERROR_NOT_FOUND);
    kernel = find_kernel(module, "count");
    SUCCEEDS(count(kernel, 2, 50, 0));
    SUCCEEDS(cuModuleGetGlobal(&total, &size, module, "total"));
    ck_assert(read_word(total) == 105 && size == 4);
    SUCCEEDS(cuModuleUnload(module));
    ASSERT_RESULT(count(kernel, 1, 1, 0), CUDA_ERROR_INVALID_HANDLE);
}

TEST(library_has_its_own_variables_in_each_context) {
    CUlibrary library;
    CUkernel kernel;
    SUCCEEDS(cuInit(0));
    SUCCEEDS(cuLibraryLoadData(&library, counter, NULL, NULL, 0, NULL, NULL, 0));
    SUCCEEDS(cuLibraryGetKernel(&kernel, library, "count"));
    for (unsigned threads = 10; threads <= 20; threads += 10) {
        CUdeviceptr total;
        start_emulator();
        SUCCEEDS(count((CUfunction)kernel, 1, threads, 0));
        SUCCEEDS(cuLibraryGetGlobal(&total, NULL, library, "total"));
        ck_assert_uint_eq(read_word(total), 5 + threads);
    }
    SUCCEEDS(cuLibraryUnload(library));
    ASSERT_RESULT(count((CUfunction)kernel, 1, 1, 0), CUDA_ERROR_INVALID_HANDLE);
}

static CUfunction start_counter(void) {
    start_emulator();
    return find_kernel(load_image(counter), "count");
}

TEST(launch_keeps_to_the_limits) {
    CUfunction kernel = start_counter();
    ASSERT_RESULT(count(kernel, 0, 1, 0), CUDA_ERROR_INVALID_VALUE);
    ASSERT_RESULT(count(kernel, 1U << 31, 1, 0), CUDA_ERROR_INVALID_VALUE);
    ASSERT_RESULT(count(kernel, 1, 257, 0), CUDA_ERROR_INVALID_VALUE);
    SUCCEEDS(count(kernel, 1, 256, (48 << 10) - 20000));
    ASSERT_RESULT(count(kernel, 1, 256, (48 << 10) - 19999), CUDA_ERROR_INVALID_VALUE);
    SUCCEEDS(cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 100000));
    SUCCEEDS(count(kernel, 1, 256, 100000));
    ASSERT_RESULT(
        cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 160000),
        CUDA_ERROR_INVALID_VALUE);
}

TEST(launch_takes_packed_arguments) {
    CUfunction kernel = start_counter();
    struct {
        unsigned step;
        CUdeviceptr out;
    } packed = {7, allocate_zeroed(4)};
    size_t size = sizeof packed;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    SUCCEEDS(cuLaunchKernel(kernel, 2, 3, 4, 5, 2, 3, 0, NULL, NULL, extra));
    ck_assert_uint_eq(read_word(packed.out), 5040);
    size--;
    ASSERT_RESULT(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra),
                  CUDA_ERROR_INVALID_VALUE);
}

TEST(occupancy_is_an_a100s) {
    CUfunction kernel = start_counter();
    int shared, blocks, grid, block;
    SUCCEEDS(cuFuncGetAttribute(&shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel));
    SUCCEEDS(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 128, 0));
    SUCCEEDS(cuOccupancyMaxPotentialBlockSize(&grid, &block, kernel, NULL, 0, 0));
    ck_assert(shared == 20000 && blocks == 7 && block == 256 && grid == 7 * 108);
    ASSERT_RESULT(cuLaunchCooperativeKernel(kernel, 7 * 108 + 1, 1, 1, 256, 1, 1, 0, NULL, NULL),
                  CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

static void *count_in_own_context(void *unused) {
    CUfunction kernel = start_counter();
    for (int i = 0; i < 20; i++)
        SUCCEEDS(count(kernel, 200, 64, 0));
    return unused;
}

TEST(threads_launch_at_once) {
    pthread_t threads[4];
    for (size_t i = 0; i < GSP_COUNT(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, count_in_own_context, NULL), 0);
    for (size_t i = 0; i < GSP_COUNT(threads); i++)
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
}

#define KERNEL(body) PTX_HEADING ".entry k() { .reg .b32 %r<2>; .reg .b64 %a;\n" body "}"

static const struct {
    const char *image, *log;
    CUresult result;
} bad_images[] = {
    {"int main() {}", "nor PTX", CUDA_ERROR_INVALID_IMAGE},
    {".version 8.0\n.target sm_90\n.address_size 64\n", "-arch=compute_80", CUDA_ERROR_INVALID_PTX},
    {KERNEL("wgmma.fence.sync.aligned;"),
     "PTX line 5: wgmma.fence.sync.aligned: sm_80, which the emulator presents, has no such "
     "instruction, in kernel k",
     CUDA_ERROR_INVALID_PTX},
    {KERNEL("add.wrong.u32 %r0, %r0, 1;"), ".wrong", CUDA_ERROR_INVALID_PTX},
    {KERNEL("add.u32 %r0, %r2, 1;"), "%r2", CUDA_ERROR_INVALID_PTX},
    {KERNEL("add.u32 %r0, %r1;"), "expected 3 operands", CUDA_ERROR_INVALID_PTX},
    {KERNEL("bra nowhere;"), "nowhere is no label", CUDA_ERROR_INVALID_PTX},
    {KERNEL("tex.1d.v4.u32.s32 {%r0, %r0, %r0, %r0}, [%a, {%r1}];"), "does not support textures",
     CUDA_ERROR_NOT_SUPPORTED},
};

TEST_EACH(bad_image_is_explained, bad_images) {
    start_emulator();
    ASSERT_CONTAINS(refusal_of(bad_images[row].image, bad_images[row].result), bad_images[row].log);
    SUCCEEDS(cuCtxSynchronize());
}

/* `early` is needed again in the next round, so `late` must not take its place. */
TEST(registers_keep_their_values_through_thousands_of_branches) {
    enum { BRANCHES = 3000, ROUNDS = 3 };
    gsp_buffer text = {0};
    gsp_buffer_printf(&text,
                      PTX_HEADING
                      ".entry k(.param .u64 out) {\n"
                      ".reg .b32 %%r<%d>, sum, early, late, round; .reg .b64 a; .reg .pred p;\n"
                      "ld.param.u64 a, [out]; ld.global.u32 sum, [a]; mov.b32 round, sum;\n"
                      "add.u32 early, sum, 7;\n"
                      "again: setp.lt.u32 p, round, %d;\n",
                      BRANCHES, ROUNDS);
    for (int i = 0; i < BRANCHES; i++)
        gsp_buffer_printf(&text, "@p add.u32 %%r%d, round, %d;\n", i, i);
    gsp_buffer_puts(&text, "add.u32 sum, sum, early;\n");
    for (int i = 0; i < BRANCHES; i++)
        gsp_buffer_printf(&text, "@p add.u32 sum, sum, %%r%d;\n", i);
    gsp_buffer_printf(&text,
                      "add.u32 late, round, 1; setp.lt.u32 p, late, %d; @p mov.b32 round, late;\n"
                      "@p bra again; st.global.u32 [a], sum; }\n",
                      ROUNDS);
    start_emulator();
    CUdeviceptr out = allocate_zeroed(4);
    SUCCEEDS(run_on(find_kernel(load_image(text.data), "k"), 1, 1, out));
    ck_assert_uint_eq(read_word(out), ROUNDS * (7 + BRANCHES * (BRANCHES - 1) / 2) +
                                          BRANCHES * ROUNDS * (ROUNDS - 1) / 2);
    gsp_buffer_free(&text);
}
