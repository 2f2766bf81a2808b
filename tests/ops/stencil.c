#include "support/library.h"
#include "support/reference.h"

#include <math.h>

enum { GUARD = 8 };

static const int windows[][2] = {{3, 3}, {1, 1},   {2, 4},  {5, 5}, {1, 9},
                                 {7, 1}, {11, 11}, {4, 37}, {6, 3}, {17, 17}};
static const int64_t sizes[][2] = {{1, 1}, {2, 3},    {1, 300},   {131, 1},
                                   {5, 7}, {33, 129}, {100, 400}, {97, 397}};

/* Rows of `pitch` floats that start `offset` floats into poisoned device memory. */
static gpuspec_array poisoned_view(const int64_t size[2], int64_t pitch, int64_t offset,
                                   size_t *bytes) {
    *bytes = (size_t)(size[0] * pitch + offset + GUARD) * sizeof(float);
    float *memory = gpuspec_alloc(context(), *bytes, &err);
    gpuspec_fill_async(context(), memory, 0xff, *bytes, NULL, &err);
    return (gpuspec_array){memory + offset, GPUSPEC_F32, 2, {size[0], size[1]}, {pitch, 1}};
}

static void check_against_reference(const gpuspec_stencil_config *config, const int64_t size[2],
                                    bool aligned, uint64_t *seed) {
    int64_t height = size[0], width = size[1], pitch = aligned ? (width + 3) / 4 * 4 : width + 3,
            offset = aligned ? 4 : 1;
    size_t bytes;
    gpuspec_array in = poisoned_view(size, pitch, offset, &bytes),
                  out = poisoned_view(size, pitch, offset, &bytes);
    float *image = random_floats((size_t)(height * width), seed);
    for (int64_t y = 0; y < height; y++)
        gpuspec_copy(context(), (float *)in.data + y * pitch, image + y * width,
                     (size_t)width * sizeof(float), &err);
    gpuspec_stencil(context(), config, &out, &in, NULL, &err);
    const float *result = fetch((float *)out.data - offset, bytes);
    for (int64_t at = -offset; at < height * pitch + GUARD; at++) {
        int64_t y = at / pitch, x = at % pitch;
        bool inside = at >= 0 && y < height && x < width;
        if (inside ? !correlation_matches(config, image, height, width, y, x, result[offset + at])
                   : !isnan(result[offset + at]))
            ck_abort_msg("wrong at (%d, %d) of %dx%d, aligned %d", (int)y, (int)x, (int)height,
                         (int)width, aligned);
    }
    gpuspec_free(context(), (float *)in.data - offset);
    gpuspec_free(context(), (float *)out.data - offset);
    free(image);
}

TEST_EACH(stencil_matches_the_reference_on_every_size, windows) {
    uint64_t seed = (uint64_t)row;
    double weights[17 * 17];
    for (int i = 0; i < windows[row][0] * windows[row][1]; i++)
        weights[i] = i % 5 == 4 ? 0 : random_signed(&seed);
    /* The first window meets every border mode; the others take turns. */
    for (int border = row % 5; border < (row ? row % 5 + 1 : 5); border++)
        for (size_t i = 0; i < 2 * sizeof sizes / sizeof *sizes; i++)
            check_against_reference(GPUSPEC_STENCIL(.weights = weights, .ndim = 2,
                                                    .shape = {windows[row][0], windows[row][1]},
                                                    .border = (gpuspec_border)border, .cval = 1.5),
                                    sizes[i / 2], i % 2, &seed);
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), row ? 1 : 5);
}

static const double vertical[] = {1, 2, 4};
static const gpuspec_stencil_config column = {.struct_size = sizeof column,
                                              .weights = vertical,
                                              .ndim = 2,
                                              .shape = {3, 1},
                                              .border = GPUSPEC_WRAP};

/* Past what grid y can cover, and on a GPU past 2^32 elements. */
static const int64_t large_sizes[][2] = {{2200001, 1}, {65539, 65537}};

TEST_EACH(stencil_reaches_the_last_row_of_a_large_image, large_sizes) {
    int64_t height = large_sizes[row][0], width = large_sizes[row][1], last = height * width - 1;
    if (row)
        need_gpu();
    if (row && gpuspec_context_device(context(), &err)->memory_bytes < (size_t)40 << 30)
        SKIP("needs 40 GiB on the GPU");
    float *in = device_zeros((size_t)(last + 1) * sizeof *in),
          *out = device_zeros((size_t)(last + 1) * sizeof *out);
    gpuspec_copy(context(), in + last, &(float){1}, sizeof(float), &err);
    gpuspec_stencil(context(), &column, &(gpuspec_array){out, GPUSPEC_F32, 2, {height, width}, {0}},
                    &(gpuspec_array){in, GPUSPEC_F32, 2, {height, width}, {0}}, NULL, &err);
    ck_assert(*(float *)fetch(out + width - 1, sizeof(float)) == 1);
    ck_assert(*(float *)fetch(out + last, sizeof(float)) == 2);
    ck_assert(*(float *)fetch(out + last - width, sizeof(float)) == 4);
}

TEST(stencil_refuses_what_it_cannot_do) {
    float *memory = device_zeros(64 * sizeof *memory);
    gpuspec_array left = {memory, GPUSPEC_F32, 2, {4, 4}, {8, 1}}, other = left;
    other.data = memory + 4;
    ck_assert(gpuspec_stencil(context(), &column, &other, &left, NULL, &err));
    other.data = memory + 3;
    gpuspec_stencil(context(), &column, &other, &left, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "cannot work in place");
    other.shape[1] = 3;
    gpuspec_stencil(context(), &column, &other, &left, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT,
                 "axis 1 of the output of stencil must have extent 4, not 3");
    other.strides[1] = 2;
    gpuspec_stencil(context(), &column, &left, &other, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "side by side");
    other = (gpuspec_array){memory + 32, GPUSPEC_F32, 2, {4, 4}, {0}};
    gpuspec_stencil(context(),
                    GPUSPEC_STENCIL(.weights = (double[64]){0}, .ndim = 2, .shape = {1, 64}),
                    &other, &left, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "the limit is 63x63");
    gpuspec_apply(context(), "stensil", NULL, &other, &left, 1, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_NOT_FOUND, "the operations are: stencil");
}
