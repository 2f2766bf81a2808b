/* Compiled units: those that nvcc makes, and those that we make for nvcc. */
#include "base/file.h"
#include "support/library.h"

#define CALLER "extern __device__ int f(int);\n" STORES("f(6)")
#define TIMES(factor) "__device__ int f(int x) { return x * " factor "; }\n"

static gpuspec_program *caller_of(const char *path, bool lto) {
    return PROGRAM(.source = CALLER, .name = "main.cu", .allow_nvrtc = true, .lto = lto,
                   .link = (const gpuspec_unit[]){{.name = path}, {0}});
}

static void save(gpuspec_program *program, gpuspec_format format, const char *path) {
    size_t size;
    char *bytes =
        gpuspec_program_output(program, GPUSPEC_VARIANT(.arch = "sm_80"), format, &size, &err);
    ASSERT_OK(err);
    ck_assert(gsp_file_write(path, bytes, size, &err));
    free(bytes);
}

static const struct {
    const char *command, *path;
} by_nvcc[] = {
    {"$NVCC -dc f.cu", "f.o"},
    {"$NVCC -rdc=true -fatbin f.cu", "f.fatbin"},
    /* Nothing wants the second member, so its undefined symbol does no harm. */
    {"echo '__device__ int h(); __device__ int g() { return h(); }' >g.cu && $NVCC -dc f.cu g.cu "
     "&& ar rcs 'lib f.a' g.o f.o",
     "lib f.a"},
};

TEST_EACH(kernel_calls_what_nvcc_compiled, by_nvcc) {
    test_write_file("f.cu", TIMES("7"));
    ck_assert_int_eq(shell(by_nvcc[row].command), 0);
    ck_assert_int_eq(result_of(kernel_of(caller_of(by_nvcc[row].path, false), "k", NULL)), 42);
    ck_assert_int_eq(result_of(kernel_of(caller_of(by_nvcc[row].path, true), "k", NULL)), 42);
}

TEST(changed_library_is_linked_again) {
    for (int factor = 1; factor <= 2; factor++) {
        save(PROGRAM(.source = factor == 1 ? TIMES("1") : TIMES("2")), GPUSPEC_OBJECT, "f.o");
        renew_context(NULL);
        ck_assert_int_eq(result_of(kernel_of(caller_of("f.o", false), "k", NULL)), 6L * factor);
        ck_assert_uint_eq(count(GPUSPEC_COMPILES), factor == 1);
    }
}

TEST(machine_code_links_for_a_gpu_but_not_for_the_emulator) {
    const gpuspec_device_info *device = gpuspec_context_device(context(), &err);
    char command[100];
    snprintf(command, sizeof command, "$NVCC -rdc=true -cubin -arch=sm_%d f.cu", device->arch);
    test_write_file("f.cu", TIMES("7"));
    ck_assert_int_eq(shell(command), 0);
    gpuspec_kernel *kernel = gpuspec_kernel_get(caller_of("f.cubin", false), "k", NULL, &err);
    if (device->emulated)
        ASSERT_ERROR(err, GPUSPEC_ERROR_UNSUPPORTED, "-gencode");
    else
        ck_assert_int_eq(result_of(kernel), 42);
}

TEST_ROWS(toolkit_linkers_name_symbols_of_machine_code, 2) {
    test_write_file("f.cu", "__device__ int g(double);\n" TIMES("g(x)"));
    ck_assert_int_eq(shell("$NVCC -rdc=true -cubin -arch=sm_80 f.cu"), 0);
    gpuspec_program_output(caller_of("f.cubin", row), GPUSPEC_VARIANT(.arch = "sm_80"),
                           GPUSPEC_CUBIN, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "'g(double)' in 'f.cubin'");
    gpuspec_program *twice =
        PROGRAM(.source = CALLER TIMES("2") "__device__ int g(double) { return 1; }",
                .allow_nvrtc = true, .lto = row,
                .link = (const gpuspec_unit[]){{.name = "f.cubin"}, {0}});
    gpuspec_program_output(twice, GPUSPEC_VARIANT(.arch = "sm_80"), GPUSPEC_CUBIN, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "'f(int)'");
}

TEST(damaged_library_is_named) {
    test_write_file("libf.a", "!<arch>\nno more than this");
    gpuspec_kernel_get(caller_of("libf.a", false), "k", NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, "libf.a");
}

TEST(our_archive_links_with_us_and_with_nvcc) {
    static const char ptx_seven[] =
        ".version 7.0\n.target sm_75\n.address_size 64\n"
        ".visible .func (.param .b32 y) _Z5sevenv() { st.param.b32 [y], 7; ret; }\n";
    const gpuspec_unit units[] = {
        {.name = "seven.ptx", .data = ptx_seven},
        {.name = "one.cu",
         .data = "static __device__ int n = 1; __device__ int one() { return n; }"},
        {0}};
    gpuspec_program *library =
        PROGRAM(.source = "static __device__ int n = 0; __device__ int seven(), one();\n" TIMES(
                    "seven() * one() + n"),
                .link = units);
    save(library, GPUSPEC_ARCHIVE, "libf.a");
    ck_assert_int_eq(result_of(kernel_of(caller_of("libf.a", false), "k", NULL)), 42);
    ck_assert_int_eq(result_of(kernel_of(caller_of("libf.a", true), "k", NULL)), 42);
    free(gpuspec_program_output(caller_of("libf.a", true), GPUSPEC_VARIANT(.arch = "sm_90"),
                                GPUSPEC_CUBIN, NULL, &err));
    ASSERT_OK(err);
    test_write_file("main.cu", CALLER "int main() { return 0; }\n");
    ck_assert_int_eq(
        shell("$NVCC -arch=sm_80 -rdc=true main.cu -L. -lf -L$(dirname $NVCC)/../lib -o main"), 0);
    gpuspec_program_output(library, NULL, GPUSPEC_OBJECT, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "an archive (.a) can hold all 3");
}

TEST(call_into_our_library_is_inlined_by_lto) {
    size_t size;
    save(PROGRAM(.source = TIMES("7")), GPUSPEC_ARCHIVE, "libf.a");
    for (int lto = 0; lto < 2; lto++) {
        char *cubin = gpuspec_program_output(
            caller_of("libf.a", lto), GPUSPEC_VARIANT(.arch = "sm_90"), GPUSPEC_CUBIN, &size, &err);
        ASSERT_OK(err);
        ck_assert_int_eq(!memmem(cubin, size, ".text._Z1fi", strlen(".text._Z1fi")), lto);
        free(cubin);
    }
}

TEST(archives_offer_any_name_but_only_once) {
    save(PROGRAM(.source = TIMES("7")), GPUSPEC_ARCHIVE, "liba.a");
    save(PROGRAM(.source = TIMES("8")), GPUSPEC_ARCHIVE, "libb.a");
    kernel_of(PROGRAM(.source = CALLER,
                      .link = (const gpuspec_unit[]){{.name = "liba.a"}, {.name = "libb.a"}, {0}}),
              "k", NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "f(int) is defined twice");
    save(PROGRAM(.source = "extern \"C\" __device__ int cuda_five() { return 5; }"),
         GPUSPEC_ARCHIVE, "libc.a");
    gpuspec_program *program =
        PROGRAM(.source = "extern \"C\" __device__ int cuda_five();\n" STORES("cuda_five()"),
                .link = (const gpuspec_unit[]){{.name = "libc.a"}, {0}});
    ck_assert_int_eq(result_of(kernel_of(program, "k", NULL)), 5);
}

static void save_optimised(const char *flag, const char *own_flags, const char *path) {
    char unit[200];
    size_t size;
    snprintf(unit, sizeof unit, "$ flags{%s}\n__device__ float f(float x) { return x * x + 1; }",
             own_flags);
    test_write_file("f.cu.tpl", unit);
    char *cubin = gpuspec_program_output(
        PROGRAM(.source = "__device__ float f(float); __global__ void k(float *x) { *x = f(*x); }",
                .flags = (const char *[]){flag, NULL}, .lto = true,
                .link = (const gpuspec_unit[]){{.name = "f.cu.tpl"}, {0}}),
        GPUSPEC_VARIANT(.arch = "sm_90"), GPUSPEC_CUBIN, &size, &err);
    ASSERT_OK(err);
    ck_assert(gsp_file_write(path, cubin, size, &err));
    free(cubin);
}

TEST(lto_keeps_the_flags_for_floating_point) {
    save_optimised(NULL, "", "usual");
    save_optimised("--fmad=true", "", "fused");
    save_optimised("--fmad false", "", "apart");
    ck_assert_int_eq(shell("cmp -s usual fused && ! cmp -s usual apart"), 0);
    ck_assert_str_eq(logged, "");
    save_optimised(NULL, "'--use_fast_math'", "mixed");
    ASSERT_CONTAINS(logged, "its units have different flags for floating point");
}
