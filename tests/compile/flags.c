/* Flags mean what they mean to nvcc. */
#include "compile/both.h"

static gpuspec_kernel *kernel_with(const char *source, const char *const *flags) {
    return kernel_of(PROGRAM(.source = source, .flags = flags), "k", NULL);
}
#define WITH(source, ...) kernel_with(source, (const char *[]){__VA_ARGS__, NULL})

TEST_BOTH(macros_keep_their_order_and_come_before_included_files) {
    test_write_file("pre.h", "constexpr int early = G * 10;");
    ck_assert_int_eq(result_of(WITH("#ifdef GONE\n#error\n#endif\n" STORES("early + A + B + C"),
                                    "-include pre.h", "-DG=2.0", "-DGONE=0.5", "-UGONE", "-DA=0.5",
                                    "-DA=100", "-DB -DC=3000")),
                     3121);
}

TEST_BOTH(system_directories_come_last) {
    test_write_file("system/v.h", "#define V 1");
    test_write_file("user/v.h", "#define V 2");
    ck_assert_int_eq(result_of(WITH("#include <v.h>\n" STORES("V"), "-isystem system", "-Iuser")),
                     2);
}

TEST_BOTH(a_macro_is_never_dropped_in_silence) {
    WITH(STORES("1"), "-DA=1,B=1");
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "is not one macro");
    ck_assert_int_eq(result_of(WITH(STORES("max(LIST)"), "-DLIST=1,2")), 2);
    ck_assert_int_eq(result_of(WITH(STORES("OFF"), "-DDEPTH=2", "-DOFF=(9 -DEPTH)")), 7);
    gpuspec_kernel *kernel = WITH(STORES("B"), "-Xcompiler=-DB=3");
    if (with_nvrtc)
        ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "NVRTC has no host compiler");
    else
        ck_assert_int_eq(result_of(kernel), 3);
}

TEST_BOTH(ndebug_in_the_config_turns_assertions_off) {
    gpuspec_program *program = PROGRAM(
            .source =
                "#include <assert.h>\n__global__ void k(int *out) { *out = 5; assert(++*out); }");
    ck_assert_int_eq(result_of(kernel_of(program, "k", NULL)), 6);
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"NDEBUG\": 1}")), 5);
}
