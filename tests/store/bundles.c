#include "base/file.h"
#include "support/library.h"

struct scale {
    float factor;
    int twice, block;
};
static const gpuspec_field fields[] = {GPUSPEC_FIELD(struct scale, factor),
                                       GPUSPEC_FIELD(struct scale, twice),
                                       GPUSPEC_FIELD(struct scale, block), GPUSPEC_END};

/* sample-1.bundle holds this text, so it must not change. */
static const char source[] =
    "$ allow_nvrtc()\n$ launch{block = tune('block', {64})}\n"
    "template <int N> __global__ void add(int *out) { *out = N; }\n"
    "extern \"C\" __global__ void k(int *out) { *out = ${lit(option('factor'), 'f32')} * "
    "${option('twice', false) and 200 or 100} + blockDim.x; }";

static gpuspec_program *program_of(const char *text) {
    return PROGRAM(.source = text, .name = "scale.cu.tpl", .fields = fields);
}

static gpuspec_program *without_compiler(const gpuspec_context_options *options) {
    setenv("GPUSPEC_NVCC", "/nowhere/nvcc", 1);
    renew_context(options);
    return program_of(source);
}

static void write_bundle(const char *arch) {
    gpuspec_program *program = program_of(source);
    gpuspec_bundle *bundle = gpuspec_bundle_new(&err);
    gpuspec_bundle_add(bundle, program,
                       GPUSPEC_VARIANT(.values = config_of("{\"factor\": 0.1}"), .arch = arch),
                       &err);
    gpuspec_bundle_add(
        bundle, program,
        GPUSPEC_VARIANT(.values = config_of("{\"factor\": 0.1}"), .arch = arch, .kernel = "add<7>"),
        &err);
    gpuspec_bundle_add(
        bundle, program,
        GPUSPEC_VARIANT(.values = config_of("{\"factor\": 2, \"twice\": true, \"block\": 32}"),
                        .arch = arch),
        &err);
    size_t size = 0;
    void *bytes = gpuspec_bundle_bytes(bundle, &size, &err);
    ASSERT_OK(err);
    ck_assert(gsp_file_write("kernels.bundle", bytes, size, &err));
    free(bytes);
    gpuspec_bundle_free(bundle);
}

static void assert_bundle_is_whole(gpuspec_program *program) {
    int *out = device_zeros(sizeof *out);
    gpuspec_kernel *kernel = gpuspec_kernel_get(program, "k", &(struct scale){0.1F, 0, 64}, &err);
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(1), &err, out);
    ck_assert_int_eq(*(int *)fetch(out, sizeof *out), 74);
    GPUSPEC_LAUNCH(gpuspec_kernel_get(program, "k", &(struct scale){2, 1, 32}, &err),
                   GPUSPEC_OVER(1), &err, out);
    ck_assert_int_eq(*(int *)fetch(out, sizeof *out), 432);
    ck_assert_int_eq(result_of(kernel_of(program, "add<7>", "{\"factor\": 0.1}")), 7);
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(1), &err, (float *)out);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "the kernel takes int*");
    ck_assert_uint_eq(count(GPUSPEC_BUNDLE_HITS), 3);
}

TEST_ROWS(bundle_runs_with_no_compiler_for_this_arch_or_an_older_one, 2) {
    write_bundle(row ? "sm_75" : NULL);
    gpuspec_program *program =
        without_compiler(GPUSPEC_CONTEXT(.bundle = "kernels.bundle", .cache_dir = "off"));
    assert_bundle_is_whole(program);
    kernel_of(program, "k", "{\"factor\": 0.1, \"twice\": true}");
    ASSERT_ERROR(err, GPUSPEC_ERROR_TOOLKIT,
                 "kernels.bundle does not have this config of scale.cu.tpl");
    kernel_of(program, "k", "{\"factor\": 2}");
    ASSERT_ERROR(err, GPUSPEC_ERROR_TOOLKIT, "does not have this config");
    kernel_of(program, "add<8>", "{\"factor\": 0.1}");
    ASSERT_ERROR(err, GPUSPEC_ERROR_TOOLKIT, "but not this kernel");
    kernel_of(program_of(STORES("1")), "k", NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_TOOLKIT, "does not have this text");
}

TEST(what_a_bundle_lacks_is_compiled_where_that_is_possible) {
    write_bundle(NULL);
    renew_context(GPUSPEC_CONTEXT(.bundle = "kernels.bundle"));
    ck_assert_int_eq(result_of(kernel_of(program_of(source), "k", "{\"factor\": 3}")), 301);
    ck_assert(count(GPUSPEC_COMPILES) == 1 && count(GPUSPEC_BUNDLE_HITS) == 0);
}

TEST(stored_bundle_of_format_1_opens_from_memory) {
    gsp_buffer bytes = {0};
    gsp_file_read(test_path("SOURCE_DIR", "tests/store/sample-1.bundle"), &bytes, &err);
    gpuspec_program *program =
        without_compiler(GPUSPEC_CONTEXT(.bundle_data = bytes.data, .bundle_size = bytes.size));
    gsp_buffer_free(&bytes);
    assert_bundle_is_whole(program);
}

TEST(damaged_bundle_is_an_error_at_once) {
    gsp_buffer bytes = {0};
    ck_assert(gsp_file_read(test_path("SOURCE_DIR", "tests/store/sample-1.bundle"), &bytes, &err));
    renew_context(GPUSPEC_CONTEXT(.bundle_data = bytes.data, .bundle_size = bytes.size - 1));
    ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, "cut short or damaged");
    bytes.data[0] = 'x';
    renew_context(GPUSPEC_CONTEXT(.bundle_data = bytes.data, .bundle_size = bytes.size));
    ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, "not a gpuspec bundle");
    renew_context(GPUSPEC_CONTEXT(.bundle = "missing.bundle"));
    ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, "missing.bundle: No such file");
    gsp_buffer_free(&bytes);
}

static void use_bundle_of(gpuspec_program *program, const char *json) {
    size_t size = 0;
    gpuspec_bundle *bundle = gpuspec_bundle_new(&err);
    gpuspec_bundle_add(bundle, program, GPUSPEC_VARIANT(.values = config_of(json)), &err);
    void *bytes = gpuspec_bundle_bytes(bundle, &size, &err);
    gpuspec_bundle_free(bundle);
    renew_context(
        GPUSPEC_CONTEXT(.bundle_data = bytes, .bundle_size = size, .nvcc = "/nowhere/nvcc"));
    free(bytes);
    ASSERT_OK(err);
}

static const struct {
    const char *name, *source, *bundled, *asked;
} other_types[] = {
    {"k.cu", STORES("70 / (n * 4) * 4"), "{\"n\": 2}", "{\"n\": 2.0}"},
    {"k.cu", STORES("(n - 3 < 0) * 32"), "{\"n\": 2}", "{\"n\": {\"$number\": \"2U\"}}"},
    {"k.cu", STORES("(n < 0.1f) * 32"), "{\"n\": 0.1}", "{\"n\": {\"$number\": \"0.1f\"}}"},
    {"k.cu.tpl", STORES("${option('n') and 1 or 32}"), "{\"n\": false}", "{\"n\": 0}"},
};

TEST_EACH(an_equal_number_that_gives_other_code_is_not_served, other_types) {
    const gpuspec_program_options *options =
        GPUSPEC_PROGRAM(.source = other_types[row].source, .name = other_types[row].name);
    use_bundle_of(gpuspec_program_new(context(), options, &err), other_types[row].bundled);
    gpuspec_program *program = gpuspec_program_new(context(), options, &err);
    ck_assert_int_eq(result_of(kernel_of(program, "k", other_types[row].bundled)), 32);
    kernel_of(program, "k", other_types[row].asked);
    ASSERT_ERROR(err, GPUSPEC_ERROR_TOOLKIT, "with numbers of other types");
}

TEST(twins_that_read_different_headers_are_not_bundled) {
    static const char *const files[][2] = {{"a/k.cu", "#include \"v.h\"\n" STORES("V")},
                                           {"b/k.cu", "#include \"v.h\"\n" STORES("V")},
                                           {"a/v.h", "#define V 1"},
                                           {"b/v.h", "#define V 2"}};
    for (size_t i = 0; i < 4; i++)
        test_write_file(files[i][0], files[i][1]);
    gpuspec_bundle *bundle = gpuspec_bundle_new(&err);
    for (size_t i = 0; i < 2; i++)
        gpuspec_bundle_add(bundle, PROGRAM(.path = files[i][0]), GPUSPEC_VARIANT(.arch = "sm_80"),
                           &err);
    gpuspec_bundle_bytes(bundle, &(size_t){0}, &err);
    gpuspec_bundle_free(bundle);
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "have the same text but read different files");
}

TEST(a_type_that_no_plain_unit_sees_does_not_count) {
    test_write_file("f.cu", "__device__ int f() { return 1; }");
    const gpuspec_program_options *options =
        GPUSPEC_PROGRAM(.source = "__device__ int f();\n" STORES("f() + ${option('amount')}"),
                        .is_template = true, .link = (const gpuspec_unit[]){{.name = "f.cu"}, {0}});
    use_bundle_of(gpuspec_program_new(context(), options, &err), "{\"amount\": 4}");
    ck_assert_int_eq(result_of(kernel_of(gpuspec_program_new(context(), options, &err), "k",
                                         "{\"amount\": {\"$number\": \"4ULL\"}}")),
                     5);
}
