#include "support/library.h"

#define REPORTS(name)                                                                              \
    "extern \"C\" __global__ void " name "(int *out) {\n"                                          \
    "  if (blockIdx.x + blockIdx.y + blockIdx.z) return;\n"                                        \
    "  out[0] = gridDim.x; out[1] = gridDim.y; out[2] = gridDim.z; out[3] = blockDim.x; out[4] = " \
    "blockDim.y; out[5] = blockDim.z;\n"                                                           \
    "  asm(\"mov.u32 %0, %%dynamic_smem_size;\" : \"=r\"(out[6])); }\n"

/* "grid / block / dynamic shared bytes", as the kernel saw them. */
static const char *shape_of(gpuspec_kernel *kernel, const gpuspec_launch_options *options) {
    static char text[128];
    int *out = device_zeros(7 * sizeof *out);
    GPUSPEC_LAUNCH(kernel, options, &err, out);
    const int *seen = fetch(out, 7 * sizeof *out);
    snprintf(text, sizeof text, "%d %d %d / %d %d %d / %d", seen[0], seen[1], seen[2], seen[3],
             seen[4], seen[5], seen[6]);
    return text;
}

TEST(grid_follows_from_size_and_tile) {
    gpuspec_program *program =
        TEMPLATE("$ launch{block = {64, 2}, tile = {100, 10}, shared = 32}\n$ launch{kernel = "
                 "'fixed', block = 32, grid = {3}}\n" REPORTS("tiled") REPORTS("fixed"));
    gpuspec_kernel *tiled = kernel_of(program, "tiled", NULL),
                   *fixed = kernel_of(program, "fixed", NULL);
    ck_assert_str_eq(shape_of(tiled, GPUSPEC_OVER(201, 20, 2)), "3 2 2 / 64 2 1 / 32");
    ck_assert_str_eq(shape_of(tiled, GPUSPEC_LAUNCH_OPTIONS(.size = GPUSPEC_SIZE(33), .block = {16},
                                                            .tile = {16}, .shared_bytes = 8)),
                     "3 1 1 / 16 1 1 / 8");
    ck_assert_str_eq(shape_of(tiled, GPUSPEC_LAUNCH_OPTIONS(.grid = {1, 4})),
                     "1 4 1 / 64 2 1 / 32");
    ck_assert_str_eq(shape_of(fixed, GPUSPEC_OVER(1000000)), "3 1 1 / 32 1 1 / 0");
    ck_assert_str_eq(shape_of(fixed, GPUSPEC_OVER(0)), "0 0 0 / 0 0 0 / 0");
    ck_assert_str_eq(shape_of(tiled, GPUSPEC_OVER(INT64_MAX, 0)), "0 0 0 / 0 0 0 / 0");
    gpuspec_kernel_info info = {.struct_size = sizeof info};
    ck_assert(gpuspec_kernel_describe(tiled, &info, &err));
    ck_assert(info.registers > 0 && info.blocks_per_sm > 0 && info.occupancy > 0 &&
              info.occupancy <= 1);
    ck_assert(info.parameter_count == 1 && info.block[1] == 2 && info.tile[0] == 100 &&
              info.shared_bytes == 32);
}

TEST(another_block_never_drops_a_tile_in_silence) {
    static const char source[] = "$ launch{block = 64, tile = option('tile')}\n" REPORTS("k");
    const gpuspec_launch_options *same = GPUSPEC_LAUNCH_OPTIONS(.size = GPUSPEC_SIZE(100),
                                                                .block = {64}),
                                 *other = GPUSPEC_LAUNCH_OPTIONS(.size = GPUSPEC_SIZE(100),
                                                                 .block = {32});
    gpuspec_kernel *by_row = kernel_of(TEMPLATE(source), "k", "{\"tile\": 1}");
    ck_assert_str_eq(shape_of(kernel_of(TEMPLATE(source), "k", "{\"tile\": 64}"), other),
                     "4 1 1 / 32 1 1 / 0");
    ck_assert_str_eq(shape_of(by_row, same), "100 1 1 / 64 1 1 / 0");
    GPUSPEC_LAUNCH(by_row, other, &err, NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "another block needs a tile");
    kernel_of(PROGRAM(.source = source, .is_template = true, .block = "32"), "k", "{\"tile\": 1}");
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "another block needs a tile");
}

TEST(slips_do_not_fall_back_on_the_default_shape) {
    kernel_of(TEMPLATE("$ launch{kernel = 'fil', block = 64}\n" REPORTS("fill")), NULL, NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_TEMPLATE, "for fil, which is no kernel, and none for fill");
    kernel_of(PROGRAM(.source = REPORTS("k")), NULL, "{\"block_size_x\": 64.0}");
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "block_size_x sets the block");
    gpuspec_kernel *beside_a_template = kernel_of(
        TEMPLATE("$ launch{kernel = 'fill2', block = 64}\n"
                 "$ launch{kernel = 'fill3'} if false then\n__global__ void fill3() {}\n$ end\n"
                 "template <int N> __global__ void fill2() {}\n" REPORTS("fill")),
        "fill", NULL);
    ck_assert_str_eq(shape_of(beside_a_template, GPUSPEC_OVER(1)), "1 1 1 / 256 1 1 / 0");
    GPUSPEC_LAUNCH(beside_a_template, GPUSPEC_OVER(32, 16, 8, 2), &err, NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "one to three extents");
}

TEST(plain_source_takes_its_shape_from_expressions_or_defaults) {
    static const char config[] = "{\"block_size_x\": 32, \"items\": 4}";
    gpuspec_program *bare = PROGRAM(.source = REPORTS("k"));
    ck_assert_str_eq(shape_of(kernel_of(bare, "k", NULL), GPUSPEC_OVER(257)),
                     "2 1 1 / 256 1 1 / 0");
    ck_assert_str_eq(shape_of(kernel_of(bare, "k", NULL), GPUSPEC_OVER(33, 9)),
                     "2 2 1 / 32 8 1 / 0");
    ck_assert_str_eq(shape_of(kernel_of(bare, "k", config), GPUSPEC_OVER(33)),
                     "2 1 1 / 32 1 1 / 0");
    gpuspec_program *shaped =
        PROGRAM(.source = REPORTS("k"), .block = "block_size_x, items / 2",
                .tile = "block_size_x * items", .shared = "math.max(items, 16)");
    ck_assert_str_eq(shape_of(kernel_of(shaped, "k", config), GPUSPEC_OVER(129)),
                     "2 1 1 / 32 2 1 / 16");
    kernel_of(PROGRAM(.source = REPORTS("k"), .block = "threads"), "k", config);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "the config has no threads");
}

static const struct {
    gpuspec_launch_options options;
    gpuspec_status code;
    const char *message;
} refusals[] = {
#define WITH(...)                                                                                  \
    { .struct_size = sizeof(gpuspec_launch_options), __VA_ARGS__ }
    {WITH(.size = GPUSPEC_SIZE(INT64_C(1) << 40)), GPUSPEC_ERROR_LIMIT,
     "needs a grid of 4294967296 x 1 x 1, but the device's limit is 2147483647"},
    {WITH(.grid = {1, 65536}), GPUSPEC_ERROR_LIMIT, "1 x 65536 x 1"},
    {WITH(.grid = {1}, .block = {33, 32}), GPUSPEC_ERROR_LIMIT, "allow 1024 threads"},
    {WITH(.grid = {1}, .shared_bytes = 1 << 20), GPUSPEC_ERROR_LIMIT,
     "0 static and 1048576 dynamic bytes"},
    {WITH(.size = GPUSPEC_SIZE(-1)), GPUSPEC_ERROR_USAGE, "cannot be -1"},
    {WITH(.block = {32}), GPUSPEC_ERROR_USAGE, "needs a size"},
    {WITH(.grid = {1 << 20}, .cooperative = true), GPUSPEC_ERROR_LIMIT, "blocks, not 1048576"},
};

TEST(impossible_launches_are_refused_with_the_numbers) {
    gpuspec_kernel *kernel = kernel_of(PROGRAM(.source = STORES("1")), "k", NULL);
    int *out = device_zeros(sizeof *out);
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        GPUSPEC_LAUNCH(kernel, &refusals[i].options, &err, out);
        ASSERT_ERROR(err, refusals[i].code, refusals[i].message);
    }
    ck_assert_int_eq(*(int *)fetch(out, sizeof *out), 0);
}

TEST(shared_memory_past_48_kib_counts_static_and_dynamic_together) {
    gpuspec_kernel *kernel =
        kernel_of(PROGRAM(.source = "__global__ void k(int *out, int last) {\n"
                                    "  __shared__ volatile int fixed[10000]; extern __shared__ "
                                    "volatile int more[];\n"
                                    "  fixed[last % 10000] = 1; more[last] = 2; *out = fixed[last "
                                    "% 10000] + more[last]; }"),
                  NULL, NULL);
    int *out = device_zeros(sizeof *out);
    size_t room = (size_t)gpuspec_context_device(context(), &err)->shared_per_block - 40000;
    for (size_t size = 16000; size <= room; size += room - 16000) {
        GPUSPEC_LAUNCH(kernel,
                       GPUSPEC_LAUNCH_OPTIONS(.grid = {1}, .block = {1}, .shared_bytes = size),
                       &err, out, size / 4 - 1);
        ck_assert_int_eq(*(int *)fetch(out, sizeof *out), 3);
    }
    GPUSPEC_LAUNCH(kernel, GPUSPEC_LAUNCH_OPTIONS(.grid = {1}, .shared_bytes = room + 1), &err, out,
                   0);
    ASSERT_ERROR(err, GPUSPEC_ERROR_LIMIT, "needs 40000 static and");
}

TEST(cooperative_launch_synchronises_the_grid) {
    gpuspec_kernel *kernel = kernel_of(
        TEMPLATE("#include <cooperative_groups.h>\n$ launch{block = 32, cooperative = true}\n"
                 "__global__ void k(int *out) { atomicAdd(out, 1); "
                 "cooperative_groups::this_grid().sync(); atomicAdd(out + 1, *(volatile int *)out "
                 "== 128); }"),
        NULL, NULL);
    int *out = device_zeros(2 * sizeof *out);
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(128), &err, out);
    ck_assert_int_eq(((int *)fetch(out, 2 * sizeof *out))[1], 128);
}

TEST(cluster_launch_rounds_the_grid_up_or_is_refused) {
    gpuspec_kernel *kernel =
        kernel_of(TEMPLATE("$ launch{block = 32, cluster = 4}\n__global__ void k(int *out) {\n  "
                           "out[0] = gridDim.x;\n"
                           "$ if target.arch >= 90 then\n  asm(\"mov.u32 %0, %%cluster_nctarank;\" "
                           ": \"=r\"(out[1]));\n$ end\n}"),
                  NULL, NULL);
    int *out = device_zeros(2 * sizeof *out), arch = gpuspec_context_device(context(), &err)->arch;
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(5 * 32), &err, out);
    if (arch >= 90)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult) */
        ck_assert_mem_eq(fetch(out, 2 * sizeof *out), ((int[]){8, 4}), 2 * sizeof *out);
    else
        ASSERT_ERROR(err, GPUSPEC_ERROR_UNSUPPORTED, "clusters need sm_90");
}

static const int64_t huge_sizes[] = {(INT64_C(1) << 31) + 1, (INT64_C(1) << 32) + 1};

TEST_EACH(sizes_past_32_bits_reach_their_last_element, huge_sizes) {
    gpuspec_kernel *kernel =
        kernel_of(TEMPLATE("$ launch{block = 1, tile = 1 << 20}\n"
                           "__global__ void k(long long *out, long long n) { atomicAdd((unsigned "
                           "long long *)out, min(n - blockIdx.x * 1048576LL, 1048576LL)); }"),
                  NULL, NULL);
    int64_t *out = device_zeros(sizeof *out);
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(huge_sizes[row]), &err, out, huge_sizes[row]);
    ck_assert_int_eq(*(int64_t *)fetch(out, sizeof *out), huge_sizes[row]);
}
