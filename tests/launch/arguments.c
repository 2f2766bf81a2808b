#include "support/library.h"

#define ONE GPUSPEC_LAUNCH_OPTIONS(.grid = {1}, .block = {1})

static const char typed_source[] =
    "typedef float real; enum mode { A, B }; struct padded { char c; double d; short s; };\n"
    "extern \"C\" __global__ void numbers(real *__restrict__ out, unsigned char small, long long "
    "wide, real x, mode m, bool b) {\n"
    "  out[0] = small; out[1] = wide; out[2] = x; out[3] = m; out[4] = b; }\n"
    "__global__ void structs(double *out, int4 v, padded p) {\n"
    "  out[0] = v.x; out[1] = v.w; out[2] = p.c; out[3] = p.d; out[4] = p.s; }\n"
    "__global__ void pointers(const float4 *, void *, padded *, char *, int (*)[4]) {}\n"
    "__global__ void nothing() {}";

struct padded {
    char c;
    double d;
    short s;
};
struct int4 {
    int x, y, z, w;
};

TEST(numbers_convert_only_when_they_fit) {
    gpuspec_kernel *kernel = kernel_of(PROGRAM(.source = typed_source), "numbers", NULL);
    float *out = device_zeros(5 * sizeof *out);
    int evaluations = 0;
    GPUSPEC_LAUNCH(kernel, ONE, &err, out, 255, (short)-7, 0.5, (size_t)1, ++evaluations);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult) */
    ck_assert_mem_eq(fetch(out, 5 * sizeof *out), ((float[]){255, -7, 0.5F, 1, 1}),
                     5 * sizeof *out);
    ck_assert_int_eq(evaluations, 1);
    GPUSPEC_LAUNCH(kernel, ONE, &err, out, 256, 0, 0.F, 0, 0);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT,
                 "argument 2 of numbers is 256, which does not fit in unsigned char");
    GPUSPEC_LAUNCH(kernel, ONE, &err, out, 0, UINT64_MAX, 0.F, 0, 0);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "argument 3 of numbers is 18446744073709551615");
    GPUSPEC_LAUNCH(kernel, ONE, &err, out, 0, 0, 1, 0, 0);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT,
                 "argument 4 of numbers is of type i32, but the kernel takes float");
    GPUSPEC_LAUNCH(kernel, ONE, &err, out, 0, 0, 1e300, 0, 0);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "does not fit in float");
    GPUSPEC_LAUNCH(kernel, ONE, &err, out, 0, 1.0, 0.F, 0, 0);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "argument 3 of numbers is of type f64");
    GPUSPEC_LAUNCH(kernel, ONE, &err, out, 0, out, 0.F, 0, 0);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT,
                 "is a pointer to f32, but the kernel takes long long");
    GPUSPEC_LAUNCH(kernel, ONE, &err, out);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "takes 6 arguments, but was given 1");
    GPUSPEC_LAUNCH(kernel, ONE, &err, out, 0, 0, 0.F, 0, 0, 0);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "was given 7");
}

TEST(structs_arrive_exactly_and_are_checked_by_size) {
    gpuspec_program *program = PROGRAM(.source = typed_source);
    gpuspec_kernel *kernel = kernel_of(program, "structs", NULL);
    double *out = device_zeros(5 * sizeof *out);
    struct int4 vector = {1, 2, 3, 4};
    const struct padded padded = {5, 6.5, -7};
    GPUSPEC_LAUNCH(kernel, ONE, &err, out, vector, padded);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult) */
    ck_assert_mem_eq(fetch(out, 5 * sizeof *out), ((double[]){1, 4, 5, 6.5, -7}), 5 * sizeof *out);
    GPUSPEC_LAUNCH(kernel, ONE, &err, out, vector, vector);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT,
                 "is a struct of 16 bytes, but the kernel takes padded of 24 bytes");
    ck_assert(GPUSPEC_LAUNCH(kernel_of(program, "nothing", NULL), ONE, &err));
}

TEST(pointers_must_match_and_be_reachable) {
    gpuspec_kernel *kernel = kernel_of(PROGRAM(.source = typed_source), "pointers", NULL);
    void *any = device_zeros(64);
    float *floats = any;
    GPUSPEC_LAUNCH(kernel, ONE, &err, floats, floats + 16, (struct padded *)any, (uint8_t *)any,
                   (int *)any);
    GPUSPEC_LAUNCH(kernel, ONE, &err, any, NULL, (unsigned long long)any, any, any);
    ASSERT_OK(err);
    GPUSPEC_LAUNCH(kernel, ONE, &err, (double *)any, any, any, any, any);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT,
                 "argument 1 of pointers is a pointer to f64, but the kernel takes float4 const*");
    GPUSPEC_LAUNCH(kernel, ONE, &err, any, any, floats, any, any);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "argument 3");
    GPUSPEC_LAUNCH(kernel, ONE, &err, any, 5, any, any, any);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "argument 2");
    GPUSPEC_LAUNCH(kernel, ONE, &err, any, (size_t)4096, any, any, any);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "argument 2 of pointers points to host memory");
}

TEST(host_memory_is_refused_unless_the_device_reaches_it) {
    int host[1] = {0};
    if (GPUSPEC_LAUNCH(kernel_of(PROGRAM(.source = STORES("9")), "k", NULL), ONE, &err, host))
        ck_assert(gpuspec_wait(context(), NULL, &err) && host[0] == 9);
    else
        ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "argument 1 of k points to host memory");
}

TEST(hand_written_ptx_is_checked_by_width_and_kind) {
    gpuspec_kernel *kernel = kernel_of(
        PROGRAM(.name = "k.ptx", .source = ".version 7.0\n.target sm_75\n.address_size 64\n"
                                           ".entry k(.param .u64 p, .param .u32 n, .param .f32 x, "
                                           ".param .b32 bits) { ret; }"),
        NULL, NULL);
    int *any = device_zeros(4);
    GPUSPEC_LAUNCH(kernel, ONE, &err, any, -1, 1.0, 1.0F);
    GPUSPEC_LAUNCH(kernel, ONE, &err, 5, (int64_t)UINT32_MAX, 1.0F, 1);
    ASSERT_OK(err);
    GPUSPEC_LAUNCH(kernel, ONE, &err, any, INT64_C(1) << 32, 1.0F, 1);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "does not fit in .u32");
    GPUSPEC_LAUNCH(kernel, ONE, &err, any, 1.0F, 1.0F, 1);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "argument 2");
    GPUSPEC_LAUNCH(kernel, ONE, &err, any, 1, 1, 1);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "argument 3");
}

TEST(streams_and_events_order_and_time_work) {
    gpuspec_stream stream = gpuspec_stream_new(context(), &err);
    int *out = gpuspec_upload(context(), &(int){1}, sizeof *out, &err), result = 0;
    gpuspec_kernel *kernel = kernel_of(PROGRAM(.source = STORES("*out + 1")), NULL, NULL);
    gpuspec_event start = gpuspec_event_record(context(), stream, &err);
    for (int i = 0; i < 3; i++)
        GPUSPEC_LAUNCH(kernel, GPUSPEC_LAUNCH_OPTIONS(.grid = {1}, .block = {1}, .stream = stream),
                       &err, out);
    gpuspec_event end = gpuspec_event_record(context(), stream, &err);
    gpuspec_copy_async(context(), &result, out, sizeof result, stream, &err);
    gpuspec_wait(context(), stream, &err);
    ck_assert(gpuspec_event_milliseconds(context(), start, end, &err) > 0);
    ck_assert_int_eq(result, 4);
    gpuspec_event_free(context(), start);
    gpuspec_event_free(context(), end);
    gpuspec_stream_free(context(), stream);
    gpuspec_alloc(context(), (size_t)1 << 60, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_MEMORY, "cannot allocate 1152921504606846976 bytes");
}

TEST(emulator_fault_names_the_template_line) {
    renew_context(GPUSPEC_CONTEXT(.device = "cpu"));
    gpuspec_kernel *kernel =
        kernel_of(TEMPLATE("$ local far = 100\n__global__ void k(int *out) {\n$ for i = 0, 1 do\n  "
                           "out[${i * far}] = 1;\n$ end\n}"),
                  NULL, NULL);
    GPUSPEC_LAUNCH(kernel, ONE, &err, (int *)device_zeros(4));
    gpuspec_wait(context(), NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_DEVICE, "t.cu.tpl:4");
}
