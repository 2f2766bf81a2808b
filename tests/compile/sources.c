/* What both compilers must do alike. */
#include "compile/both.h"

#include <math.h>

TEST_BOTH(compile_error_points_at_the_template_line) {
    ptx_of(TEMPLATE(
               "$ for i = 1, 3 do\n/* a comment\n$ local hidden\n */ __device__ int v${i};\n$ end\n"
               "#define LIST \\\n$ for i = 1, 2 do\n  ${i}, \\\n$ end\n  0\n#if 0\n$ local "
               "skipped\nnot code\n#endif\n"
               "__device__ int list[] = {LIST, oops};"),
           NULL);
    ASSERT_CONTAINS(gpuspec_error_log(err), "oops");
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE,
                 "t.cu.tpl:15: error: identifier \"oops\" is undefined");
    ptx_of(PROGRAM(.source = "\nint broken = ;", .name = "plain.cu"), "{\"A\": 1, \"B\": 2}");
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "plain.cu:2: error");
}

TEST_BOTH(kernels_are_found_by_plain_and_cpp_names) {
    gpuspec_program *program = PROGRAM(
            .source =
                "namespace ns { template <class T, int N> __global__ void k(T *out) { *out = N; }\n"
                "__global__ void inner(int *out) { *out = 1; } }\n"
                "static __global__ void hidden(int *out) { *out = 2; }\n"
                "__global__ void twin(int *out) { *out = 3; }\n__global__ void twin(float *out) "
                "{}\n"
                "extern \"C\" __global__ void __launch_bounds__(64) plain(int *out) { *out = 5; }\n"
                "#ifdef ABSENT\nextern \"C\" __global__ void absent(int *out) {}\n#endif");
    ck_assert_int_eq(result_of(kernel_of(program, "ns::inner", NULL)), 1);
    ck_assert_int_eq(result_of(kernel_of(program, "inner", NULL)), 1);
    ck_assert_int_eq(result_of(kernel_of(program, "hidden", NULL)), 2);
    ck_assert_int_eq(result_of(kernel_of(program, "twin(int *)", NULL)), 3);
    ck_assert_int_eq(result_of(kernel_of(program, "plain", NULL)), 5);
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), 1);
    ck_assert_int_eq(result_of(kernel_of(program, "ns::k<int, 2 + 2>", NULL)), 4);
    kernel_of(program, "twin", NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_NOT_FOUND, "more than one kernel is named twin");
    kernel_of(program, "absent", NULL);
    ASSERT_CONTAINS(gpuspec_error_message(err), "ns::inner(int*)");
    ASSERT_ERROR(err, GPUSPEC_ERROR_NOT_FOUND, "no kernel is named absent");
    kernel_of(program, NULL, NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_NOT_FOUND, "name one of the kernels");
    kernel_of(program, "ns::kk<int, 1>", NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_NOT_FOUND, "it declares: k, inner, hidden");
    kernel_of(program, "k<1>; int x = y<2>", NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "is not a kernel's name");
}

TEST_BOTH(listed_instantiations_share_variables) {
    gpuspec_program *program =
        PROGRAM(.source = "__device__ int total;\ntemplate <int N> __global__ void add(int *out) { "
                          "*out = total += N; }",
                .kernels = (const char *[]){"add<1>", "add<10>", NULL});
    ck_assert_int_eq(result_of(kernel_of(program, "add<1>", NULL)), 1);
    ck_assert_int_eq(result_of(kernel_of(program, "add<10>", NULL)), 11);
}

TEST_BOTH(types_are_known_even_where_a_macro_made_the_name) {
    gpuspec_program *program = PROGRAM(
            .source =
                "#define KERNEL(n) extern \"C\" __global__ void k##n(float *out) {}\nKERNEL(1)\n"
                "namespace ns { extern \"C\" __global__ void k2(float *out) {} }");
    int *out = device_zeros(sizeof *out);
    GPUSPEC_LAUNCH(kernel_of(program, "k1", NULL), GPUSPEC_OVER(1), &err, out);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "the kernel takes float*");
    GPUSPEC_LAUNCH(kernel_of(program, "ns::k2", NULL), GPUSPEC_OVER(1), &err, out);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "the kernel takes float*");
}

TEST_BOTH(source_may_not_override_the_config) {
    ck_assert_int_eq(
        result_of(
            kernel_of(PROGRAM(.source = "#ifndef N\n#define N 1\n#endif\n" STORES("N") "#undef N"),
                      "k", "{\"N\": 7, \"list\": [1.5, -2], \"s\": \"a, b\"}")),
        7);
    ptx_of(PROGRAM(.source = "#undef N\n#define N 1\n" STORES("N")), "{\"N\": 7}");
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "the source overrides N");
}

TEST_BOTH(standard_and_toolkit_headers_need_no_flags) {
    gpuspec_program *program = PROGRAM(
            .source =
                "#include <stdint.h>\n#include <stddef.h>\n#include <limits.h>\n#include "
                "<float.h>\n#include <math.h>\n#include <cstdint>\n"
                "#include <cuda_fp16.h>\n#include <cub/warp/warp_reduce.cuh>\n#include "
                "<cuda/std/array>\n#include <stdio.h>\n"
                "struct pair { int32_t a; std::uint64_t b; };\n" STORES(
                    "offsetof(pair, b) + (INT_MAX == INT32_MAX) + (FLT_MAX < INFINITY) + (int)M_PI "
                    "+ __half2int_rn(__float2half(T)) + cuda::std::array<int, 2>().size()"));
    /* T is also a name that those headers use. */
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"T\": 100}")), 8 + 1 + 1 + 3 + 100 + 2);
}

#define AWKWARD "a b'c\"d,e$(touch PWNED)`touch PWNED`\xc3\xa9"

TEST_BOTH(awkward_paths_work_and_reach_no_shell) {
    test_write_file(
        AWKWARD "/main " AWKWARD ".cu",
        "// caf\xe9\n#include \"near.h\"\n#include <far.h>\n#include \"sub/memory.h\"\n" STORES(
            "NEAR + FAR + MEMORY + SUM"));
    test_write_file(AWKWARD "/near.h", "#define NEAR 1");
    test_write_file(AWKWARD "/math.h", "#error this is not the system's");
    test_write_file("include " AWKWARD "/far.h", "\xef\xbb\xbf#define FAR 20\r\n");
    ck_assert_int_eq(shell("mkdir 'tmp $(touch PWNED) `touch PWNED` \"'"), 0);
    setenv("TMPDIR", "tmp $(touch PWNED) `touch PWNED` \"", 1);
    renew_context(GPUSPEC_CONTEXT(.cache_dir = "cache " AWKWARD));
    gpuspec_program *program =
        PROGRAM(.path = AWKWARD "/main " AWKWARD ".cu",
                .headers = (gpuspec_header[]){{"sub/memory.h", "#define MEMORY 300"}, {NULL, NULL}},
                .flags = (const char *[]){"-Iinclude " AWKWARD, "-D",
                                          "SUM=(2000 + sizeof \"$(touch PWNED)\")", NULL});
    ck_assert_int_eq(result_of(kernel_of(program, "k", NULL)), 2336);
    for (const char *c = ptx_of(program, NULL); *c; c++)
        if (*c & 0x80)
            ck_abort_msg("PTX is not ASCII");
    ck_assert_int_eq(test_count_files(getenv("TMPDIR")), 0);
    ck_assert_int_eq(shell("test -z \"$(find . -name PWNED)\""), 0);
    ptx_of(PROGRAM(.source = "", .flags = (const char *[]){"-O3;touch PWNED", NULL}), NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "would hand to a shell");
}

TEST_BOTH(fast_math_only_when_asked_for) {
    gpuspec_program *program =
        TEMPLATE("$ if option('fast') then flags{'--use_fast_math', '-O3', '-Xptxas -v'} "
                 "end\n__global__ void k(float *x) { *x = 1 / *x; }");
    ck_assert_ptr_null(strstr(ptx_of(program, "{\"fast\": false}"), "approx"));
    ASSERT_CONTAINS(ptx_of(program, "{\"fast\": true}"), "approx");
}

struct extremes {
    float f[7];
    double d[4];
    int64_t lowest;
    uint64_t highest;
};

TEST_BOTH(values_arrive_bit_for_bit) {
    static const gpuspec_field fields[] = {GPUSPEC_FIXED_ARRAY(struct extremes, f),
                                           GPUSPEC_FIXED_ARRAY(struct extremes, d),
                                           GPUSPEC_FIELD(struct extremes, lowest),
                                           GPUSPEC_FIELD(struct extremes, highest), GPUSPEC_END};
    static const char *const sources[] = {
        "extern \"C\" __global__ void k(float *F, double *D, long long *L, unsigned long long *H) "
        "{\n"
        "$ for i, v in ipairs(option('f')) do\nF[${i - 1}] = ${lit(v, 'f32')};\n$ end\n"
        "$ for i, v in ipairs(option('d')) do\nD[${i - 1}] = ${lit(v, 'f64')};\n$ end\n"
        "*L = ${lit(option('lowest'), 'i64')}; *H = ${option('highest')}ULL; }",
        "extern \"C\" __global__ void k(float *F, double *D, long long *L, unsigned long long *H) "
        "{\n"
        "const float fs[] = f; const double ds[] = d;\n"
        "for (int i = 0; i < f_count; i++) F[i] = fs[i];\nfor (int i = 0; i < d_count; i++) D[i] = "
        "ds[i];\n"
        "*L = lowest; *H = highest; }"};
    static struct extremes given = {{0x1p-149F, -0.0F, -INFINITY, NAN, 0.1F, 7.038531e-26F},
                                    {0x1p-1074, -0.0, -NAN, 0x1.fffffffffffffp1023},
                                    INT64_MIN,
                                    UINT64_MAX};
    memcpy(&given.f[6], &(uint32_t){0xffc01234}, sizeof(float));
    for (int plain = 0; plain < 2; plain++) {
        struct extremes *out = device_zeros(sizeof *out);
        gpuspec_kernel *kernel = gpuspec_kernel_get(
            PROGRAM(.source = sources[plain], .is_template = !plain, .fields = fields), "k", &given,
            &err);
        GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(1), &err, out->f, out->d, &out->lowest, &out->highest);
        ck_assert_mem_eq(fetch(out, sizeof *out), &given, sizeof given);
    }
}

TEST_BOTH(line_information_leads_to_a_file_with_the_generated_text) {
    const char *ptx =
        ptx_of(PROGRAM(.source = STORES("${6 * 7}"), .is_template = true, .line_info = true), NULL);
    ASSERT_CONTAINS(ptx, ".loc");
    test_write_file("out.ptx", ptx);
    ck_assert_int_eq(shell("grep -q 'out = 42' \"$(grep -o '/[^\"]*/cache/[^\"]*' out.ptx)\""), 0);
}

TEST_BOTH(unknown_architecture_names_the_toolkit_and_its_range) {
    gpuspec_program_output(PROGRAM(.source = ""), GPUSPEC_VARIANT(.arch = "sm_990"), GPUSPEC_CUBIN,
                           NULL, &err);
    ASSERT_CONTAINS(gpuspec_error_message(err), "CUDA 1");
    ASSERT_ERROR(err, GPUSPEC_ERROR_TOOLKIT, "but not for sm_990: install a newer toolkit");
}
