/* A struct that is written once, in host code. */
#include "support/library.h"

struct range {
    char open;
    double low, high;
};
struct params {
    char tag[3];
    enum { SLOW = 1, FAST = 7 } mode;
    long long unlisted;
    short count;
    float taps[5], matrix[2][3];
    struct range ranges[2];
    gpuspec_f16 half;
    const int *input;
    bool last;
};

static const gpuspec_enumerator modes[] = {{"slow", SLOW}, {"fast", FAST}, {NULL, 0}};
static const gpuspec_field range_fields[] = {GPUSPEC_FIELD(struct range, high),
                                             GPUSPEC_FIELD(struct range, open), GPUSPEC_END};
static const gpuspec_field fields[] = {
    GPUSPEC_FIELD(struct params, last),
    GPUSPEC_FIELD(struct params, tag),
    GPUSPEC_ENUM(struct params, mode, modes),
    GPUSPEC_ARRAY(struct params, taps, count),
    GPUSPEC_MATRIX(struct params, matrix),
    GPUSPEC_NESTED_ARRAY(struct params, ranges, count, range_fields),
    GPUSPEC_FIELD(struct params, half),
    GPUSPEC_DEVICE_POINTER(struct params, input),
    GPUSPEC_END};

TEST_ROWS(emitted_struct_arrives_member_by_member, 2) {
    char *text = GPUSPEC_STRUCT_SOURCE(struct params, "params", fields, &err);
    gpuspec_program *program = PROGRAM(
            .headers = (const gpuspec_header[]){{"params.h", text}, {NULL, NULL}},
            .allow_nvrtc = row,
            .source =
                "#include \"params.h\"\n__global__ void k(params p, double *out) {\n"
                "  double all[] = {1. * p.tag[1], 1. * (p.mode == params::mode_fast), 1. * "
                "p.count, p.taps[4], p.matrix[1][2],\n"
                "                  p.ranges[1].high, (float)p.half, 1. * *p.input, 1. * p.last};\n"
                "  for (double value : all) *out++ = value;\n}\n");
    struct params params = {"ab",
                            FAST,
                            -1,
                            2,
                            {[4] = 4},
                            {[1] = {[2] = 5}},
                            {[1] = {.high = 6}},
                            {0x4700},
                            gpuspec_upload(context(), &(int){8}, sizeof(int), &err),
                            true};
    const double expected[] = {'b', 1, 2, 4, 5, 6, 7, 8, 1};
    double *out = device_zeros(sizeof expected);
    GPUSPEC_LAUNCH(kernel_of(program, "k", NULL), GPUSPEC_LAUNCH_OPTIONS(.grid = {1}, .block = {1}),
                   &err, params, out);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult) */
    ck_assert_mem_eq(fetch(out, sizeof expected), expected, sizeof expected);
    free(text);
}

TEST_ROWS(layout_that_the_device_would_not_share_fails_to_compile, 2) {
    struct __attribute__((packed)) packed {
        char first;
        int second;
    };
    const gpuspec_field table[] = {
        {.name = "second",
         .data = {offsetof(struct packed, second), sizeof(int), GPUSPEC_I32, "second"}},
        GPUSPEC_END};
    char *text = GPUSPEC_STRUCT_SOURCE(struct packed, "packed", table, &err);
    gpuspec_program_output(PROGRAM(.source = text, .allow_nvrtc = row), NULL, GPUSPEC_PTX, NULL,
                           &err);
    ASSERT_CONTAINS(gpuspec_error_log(err), "packed.second lies elsewhere on the host");
    gpuspec_error_clear(&err);
    free(text);
}

TEST(device_pointer_is_no_part_of_a_config) {
    gpuspec_config *config = gpuspec_config_new(&err);
    gpuspec_config_add_struct(config, fields,
                              &(struct params){.mode = SLOW, .input = (const int *)16}, &err);
    ASSERT_OK(err);
    ck_assert_uint_eq(gpuspec_config_count(config, "input"), 0);
    ck_assert_uint_eq(gpuspec_config_count(config, "mode"), 1);
    gpuspec_config_free(config);
}
