#include "ops/tensor.h"

static shape part_of(shape whole) {
    shape part = {.ndim = random_below(whole.ndim + 1)};
    for (int inner = 1; inner <= part.ndim; inner++)
        part.extent[part.ndim - inner] = random_below(3) ? whole.extent[whole.ndim - inner] : 1;
    return part;
}

static layout often_packed(void) {
    return random_below(2) ? PACKED : (layout)random_below(LAYOUTS);
}

/* Small whole numbers are exact in every type. */
TEST_ROWS(map_broadcasts_over_any_types_and_views, 30) {
    seed_random(row);
    shape extents = random_shape(row < 8 ? 1 : 5, 20000);
    tensor in[] = {
        randomised(random_type(), extents, often_packed(), 10),
        randomised(random_type(), row % 2 ? part_of(extents) : extents, often_packed(), 10),
        randomised(random_type(), (shape){0}, PACKED, 10)};
    tensor out[] = {
        poisoned((gpuspec_type)(GPUSPEC_I8 + random_below(12)), extents, often_packed()),
        poisoned(GPUSPEC_BOOL, extents, row % 4 ? PACKED : often_packed())};
    gpuspec_array inputs[] = {
        in[0].array, in[1].array, {address_at(&in[2], 0), in[2].array.type, .by_value = true}};
    size_t output_count = row % 3 ? 1 : 2;
    gpuspec_map(context(),
                GPUSPEC_MAP(.expr = output_count == 1 ? "twice(a * b) / 2 + c // a comment"
                                                      : "out = a * b + c; out2 = (int)a > (int)b;",
                            .preamble = "__device__ double twice(double x) { return 2 * x; }"),
                (gpuspec_array[]){out[0].array, out[1].array}, output_count, inputs, 3, NULL, &err);
    download(&out[0]);
    download(&out[1]);
    for (int64_t i = 0; i < out->count; i++) {
        real a = value_at(&in[0], i), b = value_at(&in[1], broadcast_index(&in[1], out, i));
        expect_at(&out[0], i, a * b + value_at(&in[2], 0), 0);
        if (output_count == 2)
            expect_at(&out[1], i, a > b, 0);
    }
}

TEST(map_works_in_place_and_a_new_length_compiles_nothing) {
    renew_context(NULL);
    for (int64_t length = 0; length < 3000; length = 3 * length + 1) {
        tensor x = randomised(GPUSPEC_F32, (shape){1, {length == 1 ? 5 : length}}, PACKED, 100),
               before = x;
        before.host = fetch(x.device, x.bytes);
        gpuspec_map(context(), GPUSPEC_MAP(.expr = "a + 1"), &x.array, 1, &x.array, 1, NULL, &err);
        download(&x);
        for (int64_t i = 0; i < x.count; i++)
            expect_at(&x, i, value_at(&before, i) + 1, 0);
    }
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), 1);
}

TEST(map_names_what_is_wrong) {
    tensor x = randomised(GPUSPEC_I32, (shape){1, {8}}, PACKED, 9),
           y = randomised(GPUSPEC_I32, (shape){1, {3}}, PACKED, 9);
    gpuspec_array shifted = x.array, made = {0};
    shifted.data = (int *)shifted.data + 1;
    gpuspec_map(context(), GPUSPEC_MAP(.expr = "a"), &shifted, 1, &x.array, 1, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "without being the same view");
    gpuspec_map(context(), GPUSPEC_MAP(.expr = "a"), &x.array, 1, &y.array, 1, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "extents 8 and 3");
    gpuspec_map(context(), GPUSPEC_MAP(.expr = "a + b"), &x.array, 1, &x.array, 1, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "\"b\" is undefined");
    gpuspec_apply(context(), "map", config_of("{\"expr\": \"a * 0.5\"}"), &made, &x.array, 1, NULL,
                  &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "the code gives fractions: set type");
}
