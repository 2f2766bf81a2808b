/* Programs of several units: sources of each kind, and what is compiled when. */
#include "base/file.h"
#include "support/library.h"

#define CALLER "extern __device__ int f(int);\n" STORES("f(6)")
#define TIMES(factor) "__device__ int f(int x) { return x * " factor "; }\n"
#define UNITS(...) ((const gpuspec_unit[]){__VA_ARGS__, {0}})
#define TEXT(name_, text)                                                                          \
    { .name = (name_), .data = (text) }

static const char ptx_times_7[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n"
    ".visible .func (.param .b32 y) _Z1fi(.param .b32 x) {\n"
    ".reg .b32 %r; ld.param.b32 %r, [x]; mul.lo.s32 %r, %r, 7; st.param.b32 [y], %r; ret;\n}\n";

static const struct {
    const char *name, *text;
    bool nvrtc, lto;
} sources[] = {
    {"f.cu", TIMES("7"), false, false},  {"f.cu.tpl", TIMES("${3 + 4}"), true, false},
    {"f.ptx", ptx_times_7, true, false}, {"f.cu", TIMES("7"), false, true},
    {"f.cu", TIMES("7"), true, true},    {"f.ptx", ptx_times_7, true, true},
};

TEST_EACH(kernel_calls_into_another_source, sources) {
    test_write_file(sources[row].name, sources[row].text);
    gpuspec_program *program = PROGRAM(.source = CALLER, .link = UNITS({.name = sources[row].name}),
                                       .allow_nvrtc = sources[row].nvrtc, .lto = sources[row].lto);
    ck_assert_int_eq(result_of(kernel_of(program, "k", NULL)), 42);
    size_t size;
    char *cubin = gpuspec_program_output(program, GPUSPEC_VARIANT(.arch = "sm_80"), GPUSPEC_CUBIN,
                                         &size, &err);
    ASSERT_OK(err);
    /* Only optimising across units makes the function vanish. */
    bool inlined = sources[row].lto && !strstr(sources[row].name, "ptx");
    ck_assert_int_eq(!memmem(cubin, size, ".text._Z1fi", strlen(".text._Z1fi")), inlined);
    free(cubin);
}

TEST(units_share_variables_and_each_may_have_kernels) {
    gpuspec_program *program = PROGRAM(
            .source = "extern __constant__ int scale; extern __device__ int total; static "
                      "__device__ int own = 1;\n" STORES("total * scale + own"),
            .link = UNITS(TEXT(
                "data.cu",
                "__constant__ int scale; __device__ int total = 4; static __device__ int own = 2;\n"
                "extern \"C\" __global__ void add(int n) { total += n + own; }\n")));
    gpuspec_program_set_variable(program, "scale", &(int){10}, sizeof(int), &err);
    GPUSPEC_LAUNCH(kernel_of(program, "add", NULL),
                   GPUSPEC_LAUNCH_OPTIONS(.grid = {1}, .block = {1}), &err, 3);
    ck_assert_int_eq(result_of(kernel_of(program, "k", NULL)), 91);
    GPUSPEC_LAUNCH(kernel_of(program, "add", NULL), GPUSPEC_OVER(1), &err, 1.5);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "argument 1");
}

TEST_ROWS(static_variables_of_one_name_cannot_be_told_apart, 2) {
    gpuspec_program *program =
        PROGRAM(.source = "extern __device__ int f(int); static __device__ int own = 1;\n" STORES(
                    "f(own++)"),
                .allow_nvrtc = row,
                .link = UNITS(TEXT("f.cu", "static __device__ int own = 2;\n" TIMES("own++"))));
    gpuspec_kernel_variable(kernel_of(program, "k", NULL), "own", NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_NOT_FOUND, "several units have a static variable own");
}

TEST(constant_read_in_another_unit_needs_a_value) {
    gpuspec_program *program =
        PROGRAM(.source = CALLER, .allow_nvrtc = true,
                .link =
                    UNITS(TEXT("f.cu", "__constant__ int scale; __constant__ int zero = 0;\n" TIMES(
                                           "scale + zero"))));
    GPUSPEC_LAUNCH(kernel_of(program, "k", NULL), GPUSPEC_OVER(1), &err, (int *)device_zeros(4));
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "__constant__ scale");
    gpuspec_program_set_variable(program, "scale", &(int){2}, sizeof(int), &err);
    ck_assert_int_eq(result_of(kernel_of(program, "k", NULL)), 12);
}

TEST(static_kernel_and_variable_keep_their_names) {
    gpuspec_program *program =
        PROGRAM(.source = "extern __device__ int f(int); static __device__ int x;\n"
                          "static __global__ void hidden(int *out) { *out = f(x); }\n",
                .link = UNITS(TEXT("f.cu", TIMES("7"))));
    gpuspec_program_set_variable(program, "x", &(int){3}, sizeof(int), &err);
    ck_assert_int_eq(result_of(kernel_of(program, "hidden", NULL)), 21);
}

static gpuspec_program *three_units(void) {
    return PROGRAM(.name = "main.cu.tpl", .allow_nvrtc = true,
                   .source =
                       "extern __device__ int f(int), g(int);\n" STORES("g(f(${option('a')}))"),
                   .link =
                       UNITS(TEXT("f.cu", TIMES("FACTOR")),
                             TEXT("g.cu.tpl",
                                  "__device__ int g(int x) { return x + ${option('b', 1)}; }")));
}

TEST(new_config_compiles_only_the_units_that_it_changes) {
    static const struct {
        const char *config;
        int result;
        uint64_t compiles;
    } steps[] = {{"{\"a\": 2, \"FACTOR\": 10}", 21, 3},
                 {"{\"a\": 3, \"FACTOR\": 10}", 31, 4},
                 {"{\"a\": 3, \"FACTOR\": 20}", 61, 5},
                 {"{\"a\": 2, \"FACTOR\": 20, \"b\": 5}", 45, 6}};
    gpuspec_program *program = three_units();
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        ck_assert_int_eq(result_of(kernel_of(program, "k", steps[i].config)), steps[i].result);
        ck_assert_uint_eq(count(GPUSPEC_COMPILES), steps[i].compiles);
        ck_assert_uint_eq(count(GPUSPEC_LINKS), i + 1);
    }
    renew_context(NULL);
    program = three_units();
    ck_assert_int_eq(result_of(kernel_of(program, "k", steps[0].config)), 21);
    ck_assert_uint_eq(count(GPUSPEC_LINKS), 0);
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"a\": 3, \"FACTOR\": 10, \"b\": 5}")),
                     35);
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), 0);
    ck_assert_uint_eq(count(GPUSPEC_LINKS), 1);
}

TEST(name_that_no_unit_reads_is_refused) {
    gpuspec_kernel_get_variant(
        three_units(),
        GPUSPEC_VARIANT(.values = config_of("{\"a\": 1, \"FACTOR\": 1, \"FACTRO\": 2}")), &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "no option FACTRO; did you mean FACTOR?");
}

TEST(plain_unit_gets_a_name_that_only_a_flag_reads) {
    test_write_file("f.cu", TIMES("FACTOR"));
    gpuspec_program *program = PROGRAM(.source = CALLER, .link = UNITS({.name = "f.cu"}),
                                       .flags = (const char *[]){"-DFACTOR=gain", NULL});
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"gain\": 3}")), 18);
}

TEST(plain_unit_gets_a_name_that_only_its_header_reads) {
    test_write_file("lib/factor.h", "constexpr int factor = FACTOR;\n");
    test_write_file("lib/f.cu", "#include \"factor.h\"\n" TIMES("factor"));
    ck_assert_int_eq(
        result_of(kernel_of(PROGRAM(.source = CALLER, .link = UNITS({.name = "lib/f.cu"})), "k",
                            "{\"FACTOR\": 3}")),
        18);
    test_write_file("lib/factor.h", "constexpr int factor = FACTOR + 1;\n");
    renew_context(NULL);
    ck_assert_int_eq(
        result_of(kernel_of(PROGRAM(.source = CALLER, .link = UNITS({.name = "lib/f.cu"})), "k",
                            "{\"FACTOR\": 3}")),
        24);
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), 1);
}

TEST_ROWS(undefined_and_double_symbols_name_their_units, 2) {
    gpuspec_program *program =
        PROGRAM(.source = CALLER, .name = "main.cu", .allow_nvrtc = true, .lto = row,
                .link = UNITS(TEXT("other.cu", "__device__ int f(float) { return 1; }")));
    gpuspec_kernel_get(program, "k", NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "f(int) is undefined, and wanted by main.cu");
    program = PROGRAM(.source = CALLER, .allow_nvrtc = true, .lto = row,
                      .link = UNITS(TEXT("one.cu", TIMES("1")), TEXT("two.cu", TIMES("2"))));
    gpuspec_program_output(program, GPUSPEC_VARIANT(.arch = "sm_80"), GPUSPEC_CUBIN, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "f(int) is defined twice: in one.cu and in two.cu");
}

TEST(error_in_a_unit_names_its_line) {
    gpuspec_kernel_get(PROGRAM(.source = CALLER, .allow_nvrtc = true,
                               .link = UNITS(TEXT("f.cu", "\n" TIMES("nothing")))),
                       "k", NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "f.cu:2: error");
    PROGRAM(.source = CALLER, .link = UNITS({.name = "libmissing.a"}));
    ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, "libmissing.a");
}

/* On a newer GPU than sm_75, the driver links the bundle's PTX. */
TEST(bundle_of_a_linked_program_runs_with_no_compiler) {
    gpuspec_bundle *bundle = gpuspec_bundle_new(&err);
    const char *config = "{\"a\": 2, \"FACTOR\": 10}";
    size_t size = 0;
    gpuspec_bundle_add(bundle, three_units(),
                       GPUSPEC_VARIANT(.values = config_of(config), .arch = "sm_75"), &err);
    void *bytes = gpuspec_bundle_bytes(bundle, &size, &err);
    gpuspec_bundle_free(bundle);
    ASSERT_OK(err);
    renew_context(
        GPUSPEC_CONTEXT(.bundle_data = bytes, .bundle_size = size, .nvcc = "/nowhere/nvcc"));
    ck_assert_int_eq(result_of(kernel_of(three_units(), "k", config)), 21);
    free(bytes);
}

static const char parent_and_child[] =
    "__global__ void child(int *out) { *out = 42; }\n"
    "extern \"C\" __global__ void k(int *out) { child<<<1, 1>>>(out); }\n";

TEST(device_runtime_is_linked_when_a_kernel_launches) {
    size_t size;
    char *cubin =
        gpuspec_program_output(PROGRAM(.source = parent_and_child),
                               GPUSPEC_VARIANT(.arch = "sm_90"), GPUSPEC_CUBIN, &size, &err);
    ASSERT_OK(err);
    ck_assert(memmem(cubin, size, ".text.__cudaCDP2LaunchDevice",
                     strlen(".text.__cudaCDP2LaunchDevice")));
    free(cubin);
}

TEST(kernel_launches_a_kernel) {
    need_gpu();
    ck_assert_int_eq(result_of(kernel_of(PROGRAM(.source = parent_and_child), "k", NULL)), 42);
}
