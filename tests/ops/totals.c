/* reduce and scan. */
#include "ops/tensor.h"

/* An array as outer x length x inner, where length is the axis that is combined. */
typedef struct lines {
    int64_t length, inner;
    shape rest;
} lines;

static lines lines_of(shape extents, int axis) {
    lines it = {1, 1, {0}};
    for (int i = 0; i < extents.ndim; i++) {
        bool is_combined = axis == GPUSPEC_ALL_AXES || i == (axis + extents.ndim) % extents.ndim;
        it.length *= is_combined ? extents.extent[i] : 1;
        it.inner = is_combined ? 1 : it.inner * extents.extent[i];
        if (!is_combined)
            it.rest.extent[it.rest.ndim++] = extents.extent[i];
    }
    return it;
}

static int64_t index_in(const lines *it, int64_t line, int64_t step) {
    return (line / it->inner * it->length + step) * it->inner + line % it->inner;
}

static const struct {
    shape extents;
    int axis;
} cases[] = {{{1, {300007}}, 0},
             {{2, {40000, 8}}, 0},
             {{2, {1001, 100}}, -1},
             {{2, {3000, 16}}, 1},
             {{2, {3, 70001}}, 1},
             {{2, {9001, 3}}, 0},
             {{2, {500, 301}}, GPUSPEC_ALL_AXES},
             {{3, {2, 2000, 36}}, 1}};
enum { CASES = sizeof cases / sizeof *cases };

/* Each listed case comes three times, and random ones follow. */
static shape choose_case(int row, int *axis) {
    seed_random(row);
    shape extents = row < 3 * CASES ? cases[row / 3].extents : random_shape(4, 30000);
    *axis = row < 3 * CASES ? cases[row / 3].axis
            : row % 4       ? random_below(extents.ndim) - row % 2 * extents.ndim
                            : GPUSPEC_ALL_AXES;
    return extents;
}

static bool beats(const char *op, real value, real best) {
    return !isnan(best) && (isnan(value) || (strstr(op, "min") ? value < best : value > best));
}

TEST_ROWS(reduce_matches_the_reference, 3 * CASES + 20) {
    static const char *const extremes[] = {"min", "max", "argmin", "argmax"};
    int axis;
    shape extents = choose_case(row, &axis);
    lines line = lines_of(extents, axis);
    const char *op = row % 3 ? RANDOM_OF(extremes) : "sum";
    gpuspec_type type = row < 3 * CASES && row % 3 < 2 ? GPUSPEC_F32 : random_type();
    tensor in = randomised(type, extents,
                           row < 3 * CASES && row % 3 < 2 ? PACKED : (layout)random_below(LAYOUTS),
                           row % 3 == 2 || (!is_float(type) && row % 3 == 0) ? 100 : 0);
    for (int i = 0; is_float(type) && row % 6 == 1 && i < 3; i++)
        set_value(&in, random_below((int)in.count), NAN);
    upload(&in);
    tensor out = poisoned(*op == 'a' || (*op == 's' && !is_float(type)) ? GPUSPEC_I64 : type,
                          line.rest, (layout)random_below(LAYOUTS));
    gpuspec_reduce(context(), GPUSPEC_REDUCE(.op = op, .axis = axis), &out.array, &in.array, 1,
                   NULL, &err);
    download(&out);
    for (int64_t i = 0; i < out.count; i++) {
        real sum = 0, size = 0, best = value_at(&in, index_in(&line, i, 0)), place = 0;
        for (int64_t step = 0; step < line.length; step++) {
            real value = value_at(&in, index_in(&line, i, step));
            sum += value;
            size += fabsl(value);
            place = beats(op, value, best) ? (real)step : place;
            best = beats(op, value, best) ? value : best;
        }
        expect_at(&out, i,
                  *op == 's'   ? sum
                  : *op == 'a' ? place
                               : best,
                  *op == 's' && is_float(type)
                      ? fabsl(sum) * epsilon_of(type) +
                            size * epsilon_of(type == GPUSPEC_F64 ? type : GPUSPEC_F32)
                      : 0);
    }
}

TEST(reduce_fuses_a_map_and_takes_a_users_operator) {
    tensor in[] = {randomised(GPUSPEC_I16, (shape){2, {70, 999}}, PACKED, 300),
                   randomised(GPUSPEC_U8, (shape){1, {999}}, UNALIGNED, 0)},
           out = poisoned(GPUSPEC_U32, (shape){1, {70}}, PACKED);
    gpuspec_reduce(
        context(),
        GPUSPEC_REDUCE(.op = "mix(a, b)", .identity = "0", .expr = "a * b", .axis = 1,
                       .preamble =
                           "__device__ unsigned mix(unsigned a, unsigned b) { return a ^ b; }"),
        &out.array, (gpuspec_array[]){in[0].array, in[1].array}, 2, NULL, &err);
    download(&out);
    for (int64_t i = 0; i < out.count; i++) {
        unsigned mixed = 0;
        for (int64_t j = 0; j < 999; j++)
            mixed ^= (unsigned)(value_at(&in[0], i * 999 + j) * value_at(&in[1], j));
        expect_at(&out, i, mixed, 0);
    }
    gpuspec_reduce(context(), GPUSPEC_REDUCE(.op = "mean", .axis = 1), &out.array, &in->array, 1,
                   NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "op is \"mean\": name one of sum, prod");
    gpuspec_reduce(context(), GPUSPEC_REDUCE(.axis = 2), &out.array, &in->array, 1, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "no axis 2");
}

TEST(reduce_of_nothing_follows_numpy) {
    tensor in = poisoned(GPUSPEC_F32, (shape){2, {3, 0}}, PACKED),
           out = poisoned(GPUSPEC_F32, (shape){1, {3}}, PACKED),
           none = poisoned(GPUSPEC_F32, (shape){1, {0}}, PACKED);
    for (int product = 0; product < 2; product++) {
        gpuspec_reduce(context(), GPUSPEC_REDUCE(.op = product ? "prod" : NULL, .axis = 1),
                       &out.array, &in.array, 1, NULL, &err);
        download(&out);
        expect_at(&out, 2, product, 0);
    }
    ck_assert(gpuspec_reduce(context(), GPUSPEC_REDUCE(.op = "min"), &none.array, &in.array, 1,
                             NULL, &err));
    gpuspec_reduce(context(), GPUSPEC_REDUCE(.op = "min", .axis = 1), &out.array, &in.array, 1,
                   NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "no min of no values");
}

TEST(reduce_gives_the_same_bits_every_time) {
    tensor in = randomised(GPUSPEC_F32, (shape){1, {500000}}, PACKED, 0),
           out = poisoned(GPUSPEC_F32, (shape){0}, PACKED);
    real first = NAN;
    for (int turn = 0; turn < 10; turn++) {
        gpuspec_reduce(context(), GPUSPEC_REDUCE(), &out.array, &in.array, 1, NULL, &err);
        download(&out);
        first = turn ? first : value_at(&out, 0);
        ck_assert(value_at(&out, 0) == first);
    }
}

/* x -> high x + low, modulo 2^32: composing these does not commute. */
#define COMPOSE "(a >> 32) * (b >> 32) << 32 | (u32)((b >> 32) * a + b)"
static uint64_t compose(uint64_t a, uint64_t b) {
    return (a >> 32) * (b >> 32) << 32 | (uint32_t)((b >> 32) * a + b);
}

TEST_ROWS(scan_matches_the_reference, 3 * CASES + 16) {
    int axis;
    shape extents = choose_case(row, &axis);
    lines line = lines_of(extents, axis);
    const char *op = (const char *[]){"sum", COMPOSE, "max"}[row % 3];
    bool exclusive = random_below(2), is_plain = row < 3 * CASES && row % 3 < 2;
    gpuspec_type type = row % 3 == 1 ? GPUSPEC_U64 : is_plain ? GPUSPEC_F32 : random_type();
    tensor in = randomised(type, extents, is_plain ? PACKED : (layout)random_below(LAYOUTS),
                           row % 3 ? 0 : 4);
    for (int64_t i = 0; row % 3 == 1 && i < in.count; i++)
        address_at(&in, i)[4] |= 1; /* an even factor would soon forget all before it */
    upload(&in);
    gpuspec_type total = row % 3          ? type
                         : is_float(type) ? (type == GPUSPEC_F64 ? type : GPUSPEC_F32)
                                          : GPUSPEC_I64;
    tensor out = poisoned(total, axis == GPUSPEC_ALL_AXES ? (shape){1, {in.count}} : extents,
                          row % 5 ? PACKED : (layout)random_below(LAYOUTS));
    gpuspec_scan(context(),
                 GPUSPEC_SCAN(.op = op, .axis = axis, .exclusive = exclusive,
                              .identity = row % 3 == 1 ? "1ULL << 32" : NULL),
                 &out.array, &in.array, NULL, &err);
    download(&out);
    for (int64_t i = 0; i < in.count / line.length; i++) {
        real running = row % 3 == 1 ? 0x1p32L : row % 3 ? -INFINITY : 0;
        for (int64_t step = 0; step < line.length; step++) {
            real value = value_at(&in, index_in(&line, i, step)),
                 with = row % 3 == 1 ? (real)compose((uint64_t)running, (uint64_t)value)
                        : row % 3    ? fmaxl(running, value)
                                     : running + value;
            if (!(exclusive && isinf(running) && !is_float(type)))
                expect_at(&out, index_in(&line, i, step), exclusive ? running : with, 0);
            running = with;
        }
    }
}

TEST(scan_works_in_place_and_on_nothing) {
    tensor x = randomised(GPUSPEC_I32, (shape){1, {20000}}, PACKED, 1),
           none = poisoned(GPUSPEC_I32, (shape){2, {0, 4}}, PACKED);
    gpuspec_map(context(), GPUSPEC_MAP(.expr = "1"), &x.array, 1, NULL, 0, NULL, &err);
    gpuspec_scan(context(), GPUSPEC_SCAN(.exclusive = true), &x.array, &x.array, NULL, &err);
    gpuspec_scan(context(), GPUSPEC_SCAN(), &none.array, &none.array, NULL, &err);
    download(&x);
    for (int64_t i = 0; i < x.count; i++)
        expect_at(&x, i, (real)i, 0);
}
