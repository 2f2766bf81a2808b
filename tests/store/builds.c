/* Background builds, and kernels leaving memory. */
#include "support/library.h"

#include <poll.h>
#include <sys/stat.h>

struct number {
    int N;
};
static const gpuspec_field fields[] = {GPUSPEC_FIELD(struct number, N), GPUSPEC_END};

static gpuspec_build *start(gpuspec_program *program, int number) {
    return gpuspec_build_start(program, GPUSPEC_VARIANT(.config = &(struct number){number}), &err);
}

TEST(builds_run_in_the_background_and_share_equal_work) {
    gpuspec_program *program =
        PROGRAM(.source = "static_assert(N < 9, \"too large\");\n" STORES("N"), .fields = fields,
                .allow_nvrtc = true);
    gpuspec_build *builds[8], *failing = start(program, 9);
    for (int i = 0; i < 8; i++)
        builds[i] = start(program, i / 2);
    while (!gpuspec_build_done(builds[7]))
        poll(NULL, 0, 1);
    for (int i = 0; i < 8; i++)
        ck_assert_int_eq(result_of(gpuspec_build_finish(builds[i], &err)), i / 2);
    ck_assert_ptr_null(gpuspec_build_finish(failing, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "too large");
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), 5);
    ck_assert_uint_gt(count(GPUSPEC_COMPILE_NANOSECONDS), 0);
    gpuspec_build *again = start(program, 3);
    ck_assert(gpuspec_build_done(again));
    ck_assert_ptr_eq(gpuspec_build_finish(again, &err),
                     gpuspec_kernel_get(program, NULL, &(struct number){3}, &err));
}

/* Its first run never ends. */
static gpuspec_program *program_with_stalling_nvcc(void) {
    test_write_file("bin/nvcc", "#!/bin/sh\nif mkdir ../../stalled; then sleep 1000; fi "
                                "2>/dev/null\nexec \"$NVCC\" \"$@\"");
    chmod("bin/nvcc", 0700);
    mkdir("tmp", 0700);
    setenv("TMPDIR", "tmp", 1);
    renew_context(GPUSPEC_CONTEXT(.nvcc = "bin/nvcc", .compiler = "nvcc", .build_threads = 2));
    return PROGRAM(.source = STORES("N"), .fields = fields);
}

static void wait_for_stall(void) {
    while (shell("test -d stalled") != 0)
        poll(NULL, 0, 5);
}

TEST(cancelling_a_build_stops_nvcc_and_spares_its_twin) {
    gpuspec_program *program = program_with_stalling_nvcc();
    gpuspec_build *stalled = start(program, 1);
    wait_for_stall();
    gpuspec_build *twin = start(program, 1), *queued = start(program, 2);
    ck_assert(!gpuspec_build_done(stalled));
    gpuspec_build_cancel(queued);
    gpuspec_build_cancel(stalled);
    ck_assert_int_eq(result_of(gpuspec_build_finish(twin, &err)), 1);
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), 2);
    ck_assert_int_eq(test_count_files("tmp"), 0);
}

TEST(freeing_a_program_ends_its_builds) {
    gpuspec_program *program = program_with_stalling_nvcc();
    for (int i = 0; i < 6; i++)
        start(program, 1);
    wait_for_stall();
    gpuspec_program_free(program);
    ck_assert_uint_eq(count(GPUSPEC_KERNELS_IN_MEMORY), 0);
    ck_assert_int_eq(test_count_files("tmp"), 0);
}

TEST(released_kernels_leave_memory_and_held_ones_stay) {
    renew_context(GPUSPEC_CONTEXT(.idle_kernels = 4, .nvcc = "/nowhere"));
    gpuspec_program *program = PROGRAM(
            .name = "k.ptx.tpl", .fields = fields,
            .source =
                ".version 7.0\n.target sm_75\n.address_size 64\n.entry k(.param .u64 out) {\n"
                ".reg .b64 %p; ld.param.u64 %p, [out]; st.global.u32 [%p], ${option('N')}; ret; }");
    gpuspec_kernel *held = gpuspec_kernel_get(program, NULL, &(struct number){-1}, &err);
    for (int number = 0; number < 40; number++) {
        gpuspec_kernel *kernel =
            gpuspec_kernel_get(program, NULL, &(struct number){number % 20}, &err);
        ck_assert_int_eq(result_of(kernel), number % 20);
        gpuspec_kernel_release(kernel);
        gpuspec_kernel_release(gpuspec_kernel_get(program, NULL, &(struct number){-2}, &err));
        ck_assert_uint_le(count(GPUSPEC_KERNELS_IN_MEMORY), 5);
    }
    ck_assert_uint_eq(count(GPUSPEC_LOADS), 42);
    ck_assert_int_eq(result_of(held), -1);
}
