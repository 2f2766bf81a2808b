#include "ops/tensor.h"

typedef struct ranked {
    real value; /* first, for compare_reals */
    int index;
} ranked;

static int compare_stably(const void *a, const void *b) {
    int order = compare_reals(a, b);
    return order ? order : ((const ranked *)a)->index - ((const ranked *)b)->index;
}

static const int lengths[] = {16, 100, 1024, 1,    2,    3,    8, 31, 33,
                              64, 257, 1000, 1025, 4096, 3000, 6, 48, 2048};

TEST_ROWS(sort_is_stable_with_nan_last, 2 * sizeof lengths / sizeof *lengths) {
    static ranked expected[4096];
    seed_random(row);
    int length = lengths[row / 2];
    bool has_indices = row % 2, has_values = row % 6 != 5, descending = row > 5 && random_below(2);
    gpuspec_type type = row < 6 ? GPUSPEC_F32 : random_type();
    shape extents = {2, {length > 500 ? 5 : 131, length}};
    tensor in = randomised(type, extents,
                           row < 6 || random_below(2) ? PACKED : (layout)random_below(LAYOUTS),
                           row % 4 == 3 ? 5 : 0);
    tensor out = poisoned(type, extents, row % 7 == 6 ? GAPPED : PACKED),
           indices = poisoned(row % 4 == 1 ? GPUSPEC_I64 : GPUSPEC_I32, extents, PACKED);
    for (int64_t i = 0; is_float(type) && i < in.count / 8; i++)
        set_value(&in, random_below((int)in.count),
                  (real[]){NAN, -NAN, INFINITY, -INFINITY, 0, -0.0}[i % 6]);
    upload(&in);
    gpuspec_sort(context(), GPUSPEC_SORT(.descending = descending), has_values ? &out.array : NULL,
                 has_indices ? &indices.array : NULL, &in.array, NULL, &err);
    download(&out);
    download(&indices);
    for (int64_t first = 0; first < in.count; first += length) {
        for (int i = 0; i < length; i++)
            expected[i] = (ranked){(descending ? -1 : 1) * value_at(&in, first + i), i};
        qsort(expected, (size_t)length, sizeof *expected, compare_stably);
        for (int i = 0; i < length; i++) {
            if (has_values)
                expect_at(&out, first + i, value_at(&in, first + expected[i].index), 0);
            if (has_indices)
                expect_at(&indices, first + i, expected[i].index, 0);
        }
    }
}

TEST(sort_works_in_place_and_names_its_limit) {
    tensor x = randomised(GPUSPEC_I32, (shape){3, {4, 50, 20}}, PACKED, 0),
           too_long = poisoned(GPUSPEC_F32, (shape){1, {4097}}, PACKED);
    gpuspec_sort(context(), GPUSPEC_SORT(), &x.array, NULL, &x.array, NULL, &err);
    download(&x);
    for (int64_t i = 1; i < x.count; i++)
        ck_assert(i % 20 == 0 || value_at(&x, i - 1) < value_at(&x, i));
    gpuspec_sort(context(), GPUSPEC_SORT(), &too_long.array, NULL, &too_long.array, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "the limit is 4096");
}
