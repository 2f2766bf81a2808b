#include "base/file.h"
#include "conformance/programs/messages.h"
#include "conformance/programs/program.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static const launch_shape two_blocks = {.grid = {2}, .block = {64}};

/* Runs a kernel and appends what it sends to the stream. */
static const program_run *run_captured(CUmodule module, const char *kernel, launch_shape shape,
                                       FILE *stream, gsp_buffer *output) {
    int saved = dup(fileno(stream)), file = open("output", O_WRONLY | O_CREAT, 0600);
    ck_assert(saved >= 0 && file >= 0);
    fflush(stream);
    dup2(file, fileno(stream));
    const program_run *run = program_try(module, kernel, shape);
    fflush(stream);
    dup2(saved, fileno(stream));
    close(saved);
    close(file);
    ck_assert(gsp_file_read("output", output, NULL));
    return run;
}

#define EXPECT(...) gsp_buffer_printf(&expected, __VA_ARGS__)

PROGRAM_TEST(services, print_formats) {
    gsp_buffer output = {0}, expected = {0};
    const program_run *run =
        run_captured(module, "print_formats", (launch_shape){0}, stdout, &output);
    ck_assert_int_eq(run->result, CUDA_SUCCESS);
    MESSAGES(EXPECT, run->data[0]);
    ck_assert_str_eq(gsp_buffer_text(&output), gsp_buffer_text(&expected));
    gsp_buffer_free(&output);
    gsp_buffer_free(&expected);
}

/* The lines may come in any order, but each is whole. */
PROGRAM_TEST(services, print_divergent) {
    gsp_buffer output = {0}, expected = {0};
    const program_run *run = run_captured(module, "print_divergent", two_blocks, stdout, &output);
    ck_assert_int_eq(run->result, CUDA_SUCCESS);
    for (size_t i = 0; i < launch_thread_count(&two_blocks); i++) {
        size_t start = expected.size;
        if (run->data[i] % 3 == 0) {
            EXPECT("<%zu %u>\n", i, run->data[i]);
            ASSERT_CONTAINS(output.data, expected.data + start);
        }
    }
    ck_assert_uint_eq(output.size, expected.size);
    program_assert_checked(module);
    gsp_buffer_free(&output);
    gsp_buffer_free(&expected);
}

PROGRAM_TEST(services, assertion_fails) {
    gsp_buffer output = {0};
    const program_run *run = run_captured(module, "assertion_fails", two_blocks, stderr, &output);
    ck_assert_int_eq(run->result, CUDA_ERROR_ASSERT);
    ASSERT_CONTAINS(output.data, "rank_in_grid() != 70");
    ASSERT_CONTAINS(output.data, "services.cu");
    ck_assert_int_eq(driver.cuCtxSynchronize(), CUDA_ERROR_ASSERT);
    gsp_buffer_free(&output);
}

PROGRAM_TEST(services, one_thread_traps) {
    ck_assert_int_eq(program_try(module, "one_thread_traps", two_blocks)->result,
                     CUDA_ERROR_LAUNCH_FAILED);
}

/* Every self-checking kernel rests on this. */
PROGRAM_TEST(services, failed_check_is_reported) {
    const program_run *run = program_try(module, "check_fails", two_blocks);
    ck_assert_uint_eq(run->verdict.checks, launch_thread_count(&two_blocks));
    ck_assert_uint_eq(run->verdict.failures, 1);
    ck_assert_uint_eq(run->verdict.thread, 70);
    ck_assert_uint_eq(run->verdict.got, run->data[70]);
}
