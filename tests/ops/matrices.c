/* gemm, solve and constmul. */
#include "ops/tensor.h"

static real entry(const tensor *it, int64_t matrix, int64_t row, int64_t column, bool transposed) {
    const int64_t *extent = it->array.shape + it->array.ndim - 2;
    return value_at(it, (matrix * extent[0] * extent[1] +
                         (transposed ? column * extent[1] + row : row * extent[1] + column)) %
                            it->count);
}

static const int products[][3] = {{4, 4, 4},  {8, 8, 8},    {13, 13, 13}, {23, 23, 23},
                                  {1, 1, 1},  {64, 64, 64}, {63, 61, 59}, {1, 1, 64},
                                  {64, 1, 1}, {6, 6, 6}};

/* After the listed sizes come random ones. */
TEST_ROWS(gemm_matches_the_reference, 24) {
    seed_random(row);
    int m = row < 10 ? products[row][0] : 1 + random_below(20),
        n = row < 10 ? products[row][1] : 1 + random_below(36),
        k = row < 10 ? products[row][2] : 1 + random_below(20);
    gpuspec_type type = row % 3 == 2 ? GPUSPEC_F64 : GPUSPEC_F32;
    const gpuspec_gemm_config *config =
        GPUSPEC_GEMM(.alpha = row < 4 ? 1 : -1.5, .beta = row % 2 ? 0.25 : 0,
                     .transa = row > 3 && random_below(2), .transb = row > 3 && random_below(2));
    layout how[3] = {PACKED};
    for (int i = 0; row >= 14 && i < 3; i++)
        how[i] = (layout)random_below(LAYOUTS);
    for (int turn = 0; turn < 3; turn++) {
        int64_t batch = (int64_t[]){1, m * n * k > 4000 ? 5 : 211, 0}[turn];
        bool shares_b = row % 7 == 6;
        tensor a =
            randomised(type, config->transa ? (shape){3, {batch, k, m}} : (shape){3, {batch, m, k}},
                       how[0], 0);
        tensor b = randomised(type,
                              config->transb ? (shape){3, {shares_b ? 1 : batch, n, k}}
                                             : (shape){3, {shares_b ? 1 : batch, k, n}},
                              how[1], 0);
        tensor c = config->beta == 0 ? poisoned(type, (shape){3, {batch, m, n}}, how[2])
                                     : randomised(type, (shape){3, {batch, m, n}}, how[2], 0),
               before = c;
        before.host = fetch(c.device, c.bytes);
        gpuspec_gemm(context(), config, &c.array, &a.array, &b.array, NULL, &err);
        download(&c);
        for (int64_t i = 0; i < c.count; i++) {
            real sum = config->beta == 0 ? 0 : config->beta * value_at(&before, i),
                 size = fabsl(sum);
            for (int j = 0; j < k; j++) {
                real term = config->alpha * entry(&a, i / n / m, i / n % m, j, config->transa) *
                            entry(&b, i / n / m, j, i % n, config->transb);
                sum += term;
                size += fabsl(term);
            }
            expect_at(&c, i, sum, 4 * epsilon_of(type) * size);
        }
    }
}

static const int systems[][2] = {{1, 1}, {2, 3},  {3, 1},  {4, 1},  {5, 2},  {6, 1},  {8, 1},
                                 {8, 8}, {11, 4}, {16, 1}, {17, 2}, {24, 1}, {32, 1}, {32, 64}};

/* Partial pivoting promises a small residual, whatever the condition. */
static void check_residual(const tensor *a, const tensor *b, const tensor *x, int64_t system, int n,
                           int sides) {
    for (int side = 0; side < sides; side++) {
        real largest = 0;
        for (int j = 0; j < n; j++)
            largest += fabsl(value_at(x, (system * n + j) * sides + side));
        for (int i = 0; i < n; i++) {
            real sum = 0;
            for (int j = 0; j < n; j++)
                sum += entry(a, system, i, j, false) * value_at(x, (system * n + j) * sides + side);
            ck_assert(isfinite(sum));
            expect_at(b, (system * n + i) * sides + side, sum,
                      8 * epsilon_of(a->array.type) * (largest + 1));
        }
    }
}

TEST_EACH(solve_has_a_small_residual_and_marks_singular_systems, systems) {
    enum { BATCH = 139, ZERO_COLUMN = 5, REPEATED_ROW = 77, ZERO_DIAGONAL = 138 };
    seed_random(row);
    int n = systems[row][0], sides = systems[row][1];
    gpuspec_type type = row % 3 == 1 ? GPUSPEC_F64 : GPUSPEC_F32;
    shape extents = {sides == 1 ? 2 : 3, {BATCH, n, sides}};
    tensor a = randomised(type, (shape){3, {BATCH, n, n}},
                          row % 4 == 2 ? (layout)random_below(LAYOUTS) : PACKED, 0),
           b = randomised(type, extents, row == 8 ? FORTRAN : PACKED, 0);
    tensor x = poisoned(type, extents, row == 4 ? GAPPED : PACKED),
           status = poisoned(GPUSPEC_I32, (shape){1, {BATCH}}, PACKED);
    for (int i = 0; i < n; i++) {
        set_value(&a, (ZERO_COLUMN * n + i) * n + n / 2, 0);
        set_value(&a, (REPEATED_ROW * n + n - 1) * n + i,
                  n > 1 ? entry(&a, REPEATED_ROW, 0, i, false) : 0);
        set_value(&a, (ZERO_DIAGONAL * n + i) * n + i, n == 1);
    }
    upload(&a);
    gpuspec_solve(context(), GPUSPEC_SOLVE(.status = status.array.data), &x.array, &a.array,
                  &b.array, NULL, &err);
    download(&x);
    download(&status);
    for (int system = 0; system < BATCH; system++) {
        int column = system == ZERO_COLUMN ? n / 2 + 1 : system == REPEATED_ROW ? n : 0;
        expect_at(&status, system, column, 0);
        if (column)
            expect_at(&x, (int64_t)system * n * sides, NAN, 0);
        else
            check_residual(&a, &b, &x, system, n, sides);
    }
    gpuspec_array result = {0};
    gpuspec_apply(context(), "solve", NULL, &result, (gpuspec_array[]){a.array, b.array}, 2, NULL,
                  &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "system 5 (from 0) is singular");
}

static const int constants[][3] = {{64, 96, 10}, {1, 1, 100},   {7, 3, 100},
                                   {130, 50, 5}, {1000, 9, 20}, {5, 5, 0}};

TEST_EACH(constmul_matches_the_reference_with_only_the_driver, constants) {
    static double matrix[9000];
    int m = constants[row][0], k = constants[row][1];
    gpuspec_type type = row % 2 ? GPUSPEC_F32 : GPUSPEC_F64;
    seed_random(row);
    renew_context(GPUSPEC_CONTEXT(.nvcc = "/nowhere/nvcc"));
    for (int i = 0; i < m * k; i++)
        matrix[i] = random_below(100) < constants[row][2] ? random_signed() : 0;
    for (int64_t width = 1; width < 400; width += 330) {
        tensor in = randomised(type, (shape){2, {k, width}}, (layout)random_below(3), 0),
               out = poisoned(type, (shape){2, {m, width}}, (layout)random_below(3));
        gpuspec_constmul(context(), GPUSPEC_CONSTMUL(.matrix = matrix, .shape = {m, k}), &out.array,
                         &in.array, NULL, &err);
        download(&out);
        for (int64_t i = 0; i < out.count; i++) {
            real sum = 0, size = 0;
            for (int j = 0; j < k; j++) {
                sum += matrix[i / width * k + j] * entry(&in, 0, j, i % width, false);
                size += fabs(matrix[i / width * k + j]);
            }
            expect_at(&out, i, sum, 4 * epsilon_of(type) * size);
        }
    }
    renew_context(NULL);
}

TEST(matrices_past_2_to_the_31_elements) {
    need_gibibytes(30);
    int64_t batch = (INT64_C(1) << 29) + 3, last = 4 * (batch - 1);
    float *data = device_zeros((size_t)batch * 16), *result = device_zeros((size_t)batch * 16);
    gpuspec_array in = {data, GPUSPEC_F32, 3, .shape = {batch, 2, 2}}, out = in;
    out.data = result;
    gpuspec_copy(context(), data + last, (float[]){0, 2, 4, 0}, 16, &err);
    gpuspec_gemm(context(), GPUSPEC_GEMM(.alpha = 1), &out, &in, &in, NULL, &err);
    ck_assert_mem_eq(fetch(result + last, 16), ((float[]){8, 0, 0, 8}), 16);
    gpuspec_solve(context(), GPUSPEC_SOLVE(), &out, &in, &out, NULL, &err);
    ck_assert_mem_eq(fetch(result + last, 16), ((float[]){0, 2, 4, 0}), 16);
    in = out = (gpuspec_array){data, GPUSPEC_F32, 2, .shape = {1, 4 * batch}};
    out.data = result;
    gpuspec_constmul(context(), GPUSPEC_CONSTMUL(.matrix = &(double){3}, .shape = {1, 1}), &out,
                     &in, NULL, &err);
    ck_assert_mem_eq(fetch(result + last, 16), ((float[]){0, 6, 12, 0}), 16);
}

TEST(matrices_outside_the_limits_are_refused) {
    tensor large = poisoned(GPUSPEC_F32, (shape){2, {65, 65}}, PACKED),
           out = poisoned(GPUSPEC_F32, (shape){2, {65, 65}}, PACKED),
           narrow = poisoned(GPUSPEC_F32, (shape){2, {3, 65}}, PACKED);
    gpuspec_gemm(context(), GPUSPEC_GEMM(), &out.array, &large.array, &large.array, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "the limits are 1 and 64");
    gpuspec_gemm(context(), GPUSPEC_GEMM(), &out.array, &large.array, &narrow.array, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "cannot multiply 65x65 by 3x65");
    gpuspec_solve(context(), GPUSPEC_SOLVE(), &out.array, &large.array, &out.array, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "32x32");
    gpuspec_solve(context(), GPUSPEC_SOLVE(), &out.array, &narrow.array, &large.array, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "square");
    gpuspec_constmul(context(), GPUSPEC_CONSTMUL(.matrix = (double[6]){0}, .shape = {3, 2}),
                     &narrow.array, &large.array, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG,
                 "has 2 columns, so the input needs as many rows, not 65");
    gpuspec_apply(context(), "gemm", config_of("{\"beta\": 1}"), &out.array,
                  (gpuspec_array[]){large.array, large.array}, 2, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "takes c as a third input");
}
