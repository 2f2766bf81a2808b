#include "support/library.h"

static const struct {
    const char *config, *defines;
} definitions[] = {
    {"{\"N\": -4, \"on\": true, \"w\": 0.5}", "#define N (-4)\n#define on 1\n#define w 0.5\n"},
    {"{\"T\": \"unsigned long\", \"U\": \"ns::pair\"}",
     "#define T unsigned long\n#define U ns::pair\n"},
    {"{\"s\": \"1); evil(\\n#x\"}", "#define s \"1); evil(\\012#x\"\n"},
    {"{\"s\": \"two words\"}", "#define s \"two words\"\n"},
    {"{\"m\": [[1, 2], [3, 4]]}", "#define m_count 2\n#define m {{1, 2}, {3, 4}}\n"},
    {"{\"p\": {\"x\": 1, \"q\": [{\"y\": 2}]}}",
     "#define p_q_count 1\n#define p_q_0_y 2\n#define p_x 1\n"},
    {"{\"loop_unroll_factor_k\": 4}", "constexpr int loop_unroll_factor_k = 4;\n"},
};

TEST_EACH(plain_source_gets_defines, definitions) {
    ck_assert_str_eq(render(PROGRAM(.source = ""), definitions[row].config),
                     definitions[row].defines);
}

struct integers {
    uint32_t multiplier;
    int64_t stride;
    uint8_t small;
};

TEST(integers_keep_their_types_in_a_plain_source) {
    static const gpuspec_field fields[] = {GPUSPEC_FIELD(struct integers, multiplier),
                                           GPUSPEC_FIELD(struct integers, stride),
                                           GPUSPEC_FIELD(struct integers, small), GPUSPEC_END};
    static const char *const texts[][2] = {{"a", "1ULL"},
                                           {"b", "4294967296u"},
                                           {"c", "0x80000000"},
                                           {"d", "2147483648"},
                                           {"e", "-1l"}};
    gpuspec_config *config = gpuspec_config_new(&err);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        gpuspec_config_set_text(config, texts[i][0], texts[i][1], &err);
    char *text =
        gpuspec_program_output(PROGRAM(.source = "", .fields = fields),
                               GPUSPEC_VARIANT(.config = &(struct integers){2654435761U, 100000, 7},
                                               .values = config, .arch = "sm_80"),
                               GPUSPEC_SOURCE, NULL, &err);
    ck_assert_str_eq(text, "#define a 1ULL\n#define b 4294967296ULL\n#define c 2147483648U\n"
                           "#define d 2147483648LL\n#define e (-1LL)\n"
                           "#define multiplier 2654435761U\n#define small 7\n"
                           "#define stride 100000LL\n");
    free(text);
    gpuspec_config_free(config);
}

TEST(plain_source_is_not_a_template) {
    ck_assert_str_eq(render(PROGRAM(.source = "$ x ${y}"), NULL), "$ x ${y}\n");
    ck_assert_str_eq(render(PROGRAM(.source = "${1 + 1}", .is_template = true), NULL), "2\n");
    render(PROGRAM(.source = "", .name = "a.ptx"), "{\"N\": 1}");
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "PTX has no #define");
}

TEST(unroll_factor_of_zero_drops_its_pragma) {
    gpuspec_program *program = PROGRAM(.source = "a\n  #pragma unroll loop_unroll_factor_k\nb");
    ASSERT_CONTAINS(render(program, "{\"loop_unroll_factor_k\": 0}"), "a\n\nb\n");
    ASSERT_CONTAINS(render(program, "{\"loop_unroll_factor_k\": 2}"), "#pragma unroll");
}

struct line {
    float slope;
};
static const gpuspec_field line_fields[] = {GPUSPEC_FIELD(struct line, slope), GPUSPEC_END};

static void write_line(gpuspec_writer *writer, const void *config, void *calls,
                       gpuspec_error **failure) {
    float slope = config ? ((const struct line *)config)->slope : 0;
    ++*(int *)calls;
    if (!config)
        gpuspec_config_get(gpuspec_writer_config(writer), "slope", GPUSPEC_F32, &slope, failure);
    gpuspec_emit(writer, "extern \"C\" __global__ void k(int *out) { *out = %d * ", 10);
    gpuspec_emit_literal(writer, GPUSPEC_F32, &slope);
    gpuspec_emit(writer, "; }");
}

TEST(callback_goes_through_the_same_pipeline) {
    int calls = 0;
    gpuspec_program *program =
        PROGRAM(.generator = write_line, .user = &calls, .fields = line_fields);
    ck_assert_int_eq(result_of(gpuspec_kernel_get(program, "k", &(struct line){2.5F}, &err)), 25);
    ck_assert_int_eq(result_of(gpuspec_kernel_get(program, "k", &(struct line){2.5F}, &err)), 25);
    ck_assert_int_eq(calls, 1);
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"slope\": 2.5}")), 25);
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), 1);
    kernel_of(program, "k", NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "the config has no slope");
    gpuspec_kernel_get_variant(
        program,
        GPUSPEC_VARIANT(.config = &(struct line){2}, .values = config_of("{\"slope\": 9}")), &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "slope has one value in the generator's struct");
}

TEST(a_program_needs_one_readable_source) {
    PROGRAM(.source = "", .path = "a.cu");
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "exactly one of");
    PROGRAM(.path = "missing.cu");
    ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, "cannot read missing.cu: No such file");
    PROGRAM(.path = "/proc/self/exe");
    ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, "is not text");
    PROGRAM(.source = "", .headers = (gpuspec_header[]){{"../escape.h", ""}, {NULL, NULL}});
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "needs a relative name");
}
