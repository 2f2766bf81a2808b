#include "ops/tensor.h"

static const struct {
    gpuspec_type type;
    shape extents;
    int axes[6];
} cases[] = {
    {GPUSPEC_F32, {2, {256, 192}}, {1, 0}},
    {GPUSPEC_F32, {2, {131, 203}}, {1, 0}},
    {GPUSPEC_U8, {4, {3, 48, 64, 3}}, {0, 3, 1, 2}},
    {GPUSPEC_U8, {4, {3, 3, 48, 64}}, {0, 2, 3, 1}},
    {GPUSPEC_F32, {6, {24, 2, 5, 3, 19, 21}}, {5, 3, 1, 4, 2, 0}},
    {GPUSPEC_F64, {3, {9, 11, 300}}, {1, 0, 2}},
    {GPUSPEC_U8, {2, {256, 512}}, {1, 0}},
    {GPUSPEC_F16, {1, {70001}}, {0}},
    {GPUSPEC_I16, {0, {0}}, {0}},
    {GPUSPEC_U8, {3, {70001, 2, 2}}, {0, 2, 1}},
    {GPUSPEC_F32, {2, {0, 5}}, {1, 0}},
};
enum { CASES = sizeof cases / sizeof *cases };

static int64_t source_of(const gpuspec_array *in, const int *axes, int64_t index) {
    int64_t at[GPUSPEC_MOST_AXES] = {0}, source = 0;
    for (int axis = in->ndim - 1; axis >= 0; index /= in->shape[axes[axis--]])
        at[axes[axis]] = index % in->shape[axes[axis]];
    for (int axis = 0; axis < in->ndim; axis++)
        source = source * in->shape[axis] + at[axis];
    return source;
}

TEST_ROWS(permute_moves_every_element, CASES + 40) {
    seed_random(row);
    shape extents = row < CASES ? cases[row].extents : random_shape(GPUSPEC_MOST_AXES, 60000),
          permuted = extents;
    gpuspec_permute_config config = {.struct_size = sizeof config};
    for (int i = 0; i < extents.ndim; i++) {
        int other = row < CASES ? i : random_below(i + 1);
        config.axes[i] = config.axes[other];
        config.axes[other] = row < CASES ? cases[row].axes[i] : i;
    }
    for (int i = 0; i < extents.ndim; i++)
        permuted.extent[i] = extents.extent[config.axes[i]];
    gpuspec_type type = row < CASES ? cases[row].type : random_type();
    bool is_view = row >= CASES && row % 2;
    tensor in = randomised(type, extents, is_view ? (layout)random_below(LAYOUTS) : PACKED, 0),
           out = poisoned(type, permuted, is_view ? (layout)random_below(LAYOUTS) : PACKED);
    gpuspec_permute(context(), &config, &out.array, &in.array, NULL, &err);
    download(&out);
    for (int64_t i = 0; i < out.count; i++)
        expect_at(&out, i, value_at(&in, source_of(&in.array, config.axes, i)), 0);
}

TEST(permute_takes_elements_of_any_size_up_to_16_bytes) {
    for (int64_t size = 1; size <= 16; size += size < 4 ? 2 : size < 12 ? 7 : 4) {
        tensor in = randomised(GPUSPEC_U8, (shape){3, {37, 50, size}}, PACKED, 0),
               out = poisoned(GPUSPEC_U8, (shape){3, {50, 37, size}}, PACKED);
        gpuspec_permute(context(), GPUSPEC_PERMUTE(.axes = {-1, 0}, .element_size = (size_t)size),
                        &(gpuspec_array){out.array.data, GPUSPEC_STRUCT, 2, .shape = {50, 37}},
                        &(gpuspec_array){in.array.data, GPUSPEC_STRUCT, 2, .shape = {37, 50}}, NULL,
                        &err);
        download(&out);
        for (int64_t i = 0; i < out.count; i++)
            expect_at(&out, i, value_at(&in, source_of(&in.array, (int[]){1, 0, 2}, i)), 0);
    }
    tensor square = poisoned(GPUSPEC_U8, (shape){2, {2, 2}}, PACKED);
    gpuspec_permute(context(), GPUSPEC_PERMUTE(.axes = {1, 1}), &square.array, &square.array, NULL,
                    &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "axis 1 twice");
    gpuspec_permute(context(), GPUSPEC_PERMUTE(.axes = {1, 0}), &square.array, &square.array, NULL,
                    &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "cannot work in place");
}
