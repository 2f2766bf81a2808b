#include "support/library.h"

static const char source[] =
    "__constant__ int unset[2];\nnamespace ns { __constant__ int zero[2] = {0}, one = 1; "
    "__device__ int counter; }\n"
    "__device__ __noinline__ int read_unset() { return unset[0] + unset[1]; }\n"
    "extern \"C\" __global__ void reads(int *out) { *out = read_unset() + N; }\n"
    "extern \"C\" __global__ void counts(int *out) { *out = ns::counter += ns::one + "
    "ns::zero[threadIdx.x]; }";

TEST(constant_with_no_value_stops_only_the_kernels_that_read_it) {
    gpuspec_program *program = PROGRAM(.source = source);
    gpuspec_kernel *reads = kernel_of(program, "reads", "{\"N\": 0}");
    ck_assert_int_eq(result_of(kernel_of(program, "counts", "{\"N\": 0}")), 1);
    GPUSPEC_LAUNCH(reads, GPUSPEC_OVER(1), &err, (int *)device_zeros(4));
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "reads the __constant__ unset, which has no value");
    size_t size = 0;
    void *address = gpuspec_kernel_variable(reads, "unset", &size, &err);
    ck_assert_uint_eq(size, 8);
    gpuspec_copy(context(), address, (int[]){2, 3}, size, &err);
    ck_assert_int_eq(result_of(reads), 5);
    gpuspec_kernel_variable(reads, "count", NULL, &err);
    ASSERT_CONTAINS(gpuspec_error_message(err), "ns::counter");
}

TEST(a_set_variable_reaches_variants_old_and_new) {
    gpuspec_program *program = PROGRAM(.source = source);
    gpuspec_kernel *early = kernel_of(program, "reads", "{\"N\": 100}"),
                   *counts = kernel_of(program, "counts", "{\"N\": 100}");
    gpuspec_program_set_variable(program, "ns::counter", &(int){40}, sizeof(int), &err);
    ck_assert_int_eq(result_of(counts), 41);
    gpuspec_program_set_variable(program, "unset", (int[]){1, 2}, 2 * sizeof(int), &err);
    ck_assert_int_eq(result_of(early), 103);
    ck_assert_int_eq(result_of(counts), 42);
    gpuspec_program_set_variable(program, "unset", &(int){10}, sizeof(int), &err);
    ck_assert_int_eq(result_of(early), 112);
    ck_assert_int_eq(result_of(kernel_of(program, "reads", "{\"N\": 200}")), 212);
    gpuspec_program_set_variable(program, "unset", (int[]){0, 0, 0}, 3 * sizeof(int), &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "holds 8 bytes, but was given 12");
    ck_assert_int_eq(result_of(early), 112);
    gpuspec_program_set_variable(program, "unsett", &(int){0}, sizeof(int), &err);
    gpuspec_program_free(program);
    ck_assert_str_eq(logged, "unsett was set, but no variant of source.cu had such a variable\n");
}

TEST(setting_the_start_of_a_variable_leaves_the_rest) {
    gpuspec_program *program =
        PROGRAM(.source = "namespace ns { __device__ int s[N]; }\n" STORES("ns::s[1] += ns::s[0]"));
    gpuspec_program_set_variable(program, "s", (int[]){10, 0, 0}, 3 * sizeof(int), &err);
    gpuspec_kernel *kernel = kernel_of(program, "k", "{\"N\": 3}");
    ck_assert_int_eq(result_of(kernel), 10);
    gpuspec_program_set_variable(program, "s", &(int){1}, sizeof(int), &err);
    ck_assert_int_eq(result_of(kernel), 11);
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"N\": 2}")), 1);
}

TEST(a_variable_tells_its_type_where_the_source_is_plain_about_it) {
    gpuspec_kernel *kernel = kernel_of(
        PROGRAM(.source = "#include <stdint.h>\ntypedef float real;\n"
                          "__device__ __constant__ double a[2] = {1}, b[2] = {1};\n"
                          "__device__ uint16_t c;\n__device__ real d;\n__device__ float *e;\n"
                          "#if 0\n__device__ int f;\n#else\n__device__ float f;\n#endif\n"
                          "__device__ int get() { return c + d + !e + f; }\n" STORES(
                              "a[*out] + b[*out] + get()")),
        "k", NULL);
    const gpuspec_type types[] = {GPUSPEC_F64,  GPUSPEC_VOID, GPUSPEC_U16,
                                  GPUSPEC_VOID, GPUSPEC_VOID, GPUSPEC_VOID};
    for (int i = 0; i < 6; i++)
        ck_assert_int_eq(gpuspec_kernel_variable_type(kernel, (char[]){(char)('a' + i), 0}, &err),
                         types[i]);
    ASSERT_OK(err);
}
