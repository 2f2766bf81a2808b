/* stencil and rank. */
#include "core/context.h"
#include "ops/tensor.h"

/* Folds an index back step by step, unlike the kernels. -1 is the constant. */
static int64_t fold(int64_t i, int64_t n, gpuspec_border border) {
    while (i < 0 || i >= n) {
        switch (border) {
        case GPUSPEC_CONSTANT: return -1;
        case GPUSPEC_NEAREST: return i < 0 ? 0 : n - 1;
        case GPUSPEC_WRAP: i += i < 0 ? n : -n; break;
        case GPUSPEC_REFLECT: i = i < 0 ? -i - 1 : 2 * n - 1 - i; break;
        case GPUSPEC_MIRROR: i = n == 1 ? 0 : i < 0 ? -i : 2 * n - 2 - i; break;
        }
    }
    return i;
}

enum { CVAL = 3, MOST_TAPS = 63 * 63, MOST_CHECKS = 300000 };

static real neighbour(const tensor *in, int64_t index, const int *window, int tap,
                      gpuspec_border border) {
    int64_t source = 0, step = 1;
    for (int axis = in->array.ndim - 1; axis >= 0; axis--) {
        int64_t extent = in->array.shape[axis],
                at = fold(index % extent + tap % window[axis] - window[axis] / 2, extent, border);
        if (at < 0)
            return CVAL;
        source += at * step;
        step *= extent;
        index /= extent;
        tap /= window[axis];
    }
    return value_at(in, source);
}

/* Large windows are checked at fewer places. */
static int64_t next_index(int64_t index, int64_t count, int taps) {
    return index + 1 + random_below((int)(2 * count * taps / MOST_CHECKS) + 1);
}

static const shape shapes[][6] = {
    {{1, {1}}, {1, {2}}, {1, {37}}, {1, {4096}}, {1, {9001}}, {1, {0}}},
    {{2, {1, 1}}, {2, {2, 3}}, {2, {131, 1}}, {2, {1, 300}}, {2, {37, 131}}, {2, {72, 388}}},
    {{3, {1, 1, 1}},
     {3, {3, 2, 5}},
     {3, {70, 3, 7}},
     {3, {5, 19, 131}},
     {3, {4, 33, 256}},
     {3, {2, 0, 2}}},
};

typedef enum pattern { DENSE, SPARSE, STAR, SEPARABLE, WHOLE, BINOMIAL, BOX } pattern;

static const struct {
    gpuspec_type type;
    pattern pattern;
    int ndim, window[3];
} stencils[] = {
    {GPUSPEC_F32, DENSE, 2, {3, 3}},
    {GPUSPEC_F32, DENSE, 2, {1, 1}},
    {GPUSPEC_F32, SPARSE, 2, {2, 4}},
    {GPUSPEC_F32, DENSE, 2, {11, 11}},
    {GPUSPEC_F32, DENSE, 2, {7, 1}},
    {GPUSPEC_F32, SEPARABLE, 2, {17, 17}},
    {GPUSPEC_F32, SPARSE, 2, {13, 37}},
    {GPUSPEC_F32, DENSE, 2, {63, 63}},
    {GPUSPEC_F64, SEPARABLE, 2, {63, 40}},
    {GPUSPEC_F64, DENSE, 2, {5, 4}},
    {GPUSPEC_F16, DENSE, 2, {5, 5}},
    {GPUSPEC_U8, BOX, 2, {3, 3}},
    {GPUSPEC_U8, WHOLE, 2, {3, 5}},
    {GPUSPEC_U16, BINOMIAL, 2, {7, 7}},
    {GPUSPEC_U8, BINOMIAL, 2, {6, 6}},
    {GPUSPEC_F32, DENSE, 1, {5}},
    {GPUSPEC_F32, DENSE, 1, {1024}},
    {GPUSPEC_F64, SPARSE, 1, {301}},
    {GPUSPEC_U16, BOX, 1, {8}},
    {GPUSPEC_F16, DENSE, 1, {1}},
    {GPUSPEC_F32, STAR, 3, {3, 3, 3}},
    {GPUSPEC_F32, STAR, 3, {9, 9, 9}},
    {GPUSPEC_F64, DENSE, 3, {2, 3, 4}},
    {GPUSPEC_F32, SEPARABLE, 3, {7, 7, 7}},
    {GPUSPEC_U8, BOX, 3, {3, 3, 3}},
    {GPUSPEC_F32, SPARSE, 3, {9, 8, 7}},
    {GPUSPEC_F16, DENSE, 3, {1, 3, 3}},
};

static double weight_at(int row, int tap, double factors[3][1024], int taps) {
    double product = 1;
    int off_centre = 0;
    for (int axis = stencils[row].ndim - 1; axis >= 0; axis--) {
        int extent = stencils[row].window[axis], at = tap % extent;
        product *= stencils[row].pattern == BINOMIAL
                       ? round(tgamma(extent) / tgamma(at + 1) / tgamma(extent - at))
                       : factors[axis][at];
        off_centre += at != extent / 2;
        tap /= extent;
    }
    switch (stencils[row].pattern) {
    case SPARSE: return random_below(4) ? random_signed() : 0;
    case STAR: return off_centre > 1 ? 0 : random_signed();
    case WHOLE: return random_below(7) - 3;
    case BOX: return 1.0 / taps;
    case DENSE: return random_signed();
    default: return product;
    }
}

static void check_correlation(const gpuspec_stencil_config *config, int taps, const tensor *in,
                              const tensor *out) {
    gpuspec_type type = in->array.type;
    for (int64_t i = 0; i < out->count; i = next_index(i, out->count, taps)) {
        real sum = 0, size = 0, range = ldexpl(1, 8 * (int)gpuspec_type_size(type));
        for (int tap = 0; tap < taps; tap++) {
            real term =
                config->weights[tap] == 0
                    ? 0
                    : config->weights[tap] * neighbour(in, i, config->shape, tap, config->border);
            sum += term;
            size += fabsl(term);
        }
        /* scipy cuts the fraction off, and wraps. */
        real whole = truncl(fabsl(sum - roundl(sum)) < 1e-9L ? roundl(sum) : sum);
        if (is_float(type))
            expect_at(out, i, sum,
                      isfinite(size)
                          ? size * (type == GPUSPEC_F16 ? epsilon_of(type) : 8 * epsilon_of(type)) +
                                (type == GPUSPEC_F16 ? 0x1p-24 : 0)
                          : 0);
        else
            expect_at(out, i, whole - range * floorl(whole / range), 0);
    }
}

TEST_EACH(stencil_matches_the_reference, stencils) {
    static double weights[MOST_TAPS], factors[3][1024];
    const int *window = stencils[row].window;
    int ndim = stencils[row].ndim,
        taps = window[0] * (ndim > 1 ? window[1] : 1) * (ndim > 2 ? window[2] : 1);
    renew_context(NULL); /* so that CK_FORK=no, which compute-sanitizer wants, counts alike */
    seed_random(row);
    for (int i = 0; i < 3 * 1024; i++)
        factors[i % 3][i / 3] = random_signed();
    for (int tap = 0; tap < taps; tap++)
        weights[tap] = weight_at(row, tap, factors, taps);
    /* The first window meets every border mode; the others take turns. */
    for (int border = row % 5; border < (row ? row % 5 + 1 : 5); border++)
        for (int i = 0; i < 8; i++) {
            const gpuspec_stencil_config *config =
                GPUSPEC_STENCIL(.weights = weights, .ndim = ndim,
                                .shape = {window[0], window[1], window[2]},
                                .border = (gpuspec_border)border, .cval = CVAL);
            shape extents = shapes[ndim - 1][i < 6 ? i : i - 2 - (ndim != 2)];
            tensor in =
                       randomised(stencils[row].type, extents, i < 6 ? PACKED : (layout)(i - 5), 0),
                   out = poisoned(stencils[row].type, extents, (layout)random_below(3));
            if (stencils[row].pattern == SPARSE &&
                in.count > 1000) { /* only where its weight is not zero does it spread */
                set_value(&in, in.count / 2, INFINITY);
                upload(&in);
            }
            gpuspec_stencil(context(), config, &out.array, &in.array, NULL, &err);
            download(&out);
            check_correlation(config, taps, &in, &out);
        }
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), row ? 1 : 5);
}

static const struct {
    gpuspec_type type;
    int size[2];
    gpuspec_rank_kind rank;
    int k;
} ranks[] = {
    {GPUSPEC_F32, {3, 3}, GPUSPEC_MEDIAN, 0},   {GPUSPEC_F32, {5, 5}, GPUSPEC_MEDIAN, 0},
    {GPUSPEC_F32, {7, 7}, GPUSPEC_MEDIAN, 0},   {GPUSPEC_U8, {5, 5}, GPUSPEC_MEDIAN, 0},
    {GPUSPEC_U8, {9, 9}, GPUSPEC_GREATEST, 0},  {GPUSPEC_I16, {4, 3}, GPUSPEC_MEDIAN, 0},
    {GPUSPEC_U16, {2, 7}, GPUSPEC_KTH, 3},      {GPUSPEC_F64, {3, 4}, GPUSPEC_KTH, -2},
    {GPUSPEC_F32, {1, 1}, GPUSPEC_MEDIAN, 0},   {GPUSPEC_F32, {1, 2}, GPUSPEC_LEAST, 0},
    {GPUSPEC_I16, {31, 1}, GPUSPEC_MEDIAN, 0},  {GPUSPEC_F32, {63, 63}, GPUSPEC_LEAST, 0},
    {GPUSPEC_F64, {8, 5}, GPUSPEC_GREATEST, 0}, {GPUSPEC_F32, {13, 13}, GPUSPEC_MEDIAN, 0},
    {GPUSPEC_U8, {63, 63}, GPUSPEC_MEDIAN, 0},  {GPUSPEC_I16, {3, 50}, GPUSPEC_KTH, 1},
    {GPUSPEC_F64, {20, 9}, GPUSPEC_KTH, -2},    {GPUSPEC_F32, {3, 3}, GPUSPEC_GREATEST, 0},
    {GPUSPEC_U16, {9, 9}, GPUSPEC_MEDIAN, 0},
};

TEST_EACH(rank_matches_the_reference_with_nan_last, ranks) {
    static real window[MOST_TAPS];
    const gpuspec_rank_config *config =
        GPUSPEC_RANK(.size = {ranks[row].size[0], ranks[row].size[1]}, .rank = ranks[row].rank,
                     .k = ranks[row].k, .border = (gpuspec_border)(row % 5), .cval = CVAL);
    int area = config->size[0] * config->size[1],
        k = (int[]){area / 2, 0, area - 1, (config->k + area) % area}[config->rank];
    seed_random(row);
    for (int i = 0; i < (area > 1000 && config->rank == GPUSPEC_MEDIAN ? 5 : 7); i++) {
        shape extents = shapes[1][i < 6 ? i : 5];
        tensor in = randomised(ranks[row].type, extents,
                               i == 5 ? PACKED : (layout)(i % 3 + (i == 6)), i == 3 ? 3 : 0),
               out = poisoned(ranks[row].type, extents, (layout)random_below(3));
        for (int64_t j = 0; is_float(ranks[row].type) && i == 4 && j < in.count / 2; j++)
            set_value(&in, random_below((int)in.count / 3),
                      (real[]){NAN, -NAN, INFINITY, -INFINITY}[j % 4]);
        upload(&in);
        gpuspec_rank(context(), config, &out.array, &in.array, NULL, &err);
        download(&out);
        for (int64_t j = 0; j < out.count; j = next_index(j, out.count, area)) {
            for (int tap = 0; tap < area; tap++)
                window[tap] = neighbour(&in, j, config->size, tap, config->border);
            qsort(window, (size_t)area, sizeof *window, compare_reals);
            expect_at(&out, j, window[k], 0);
        }
    }
}

static const gpuspec_stencil_config column = {.struct_size = sizeof column,
                                              .weights = (const double[]){1, 2, 4},
                                              .ndim = 2,
                                              .shape = {3, 1},
                                              .border = GPUSPEC_WRAP};

/* Past what grid y can cover, and on a GPU past 2^32 elements. */
static const int64_t large_sizes[][2] = {{300001, 1}, {65539, 65537}};

TEST_EACH(filters_reach_the_last_row_of_a_large_image, large_sizes) {
    int64_t height = large_sizes[row][0], width = large_sizes[row][1], last = height * width - 1;
    if (row)
        need_gibibytes(10);
    gpuspec_array in = {device_zeros((size_t)last + 1), GPUSPEC_U8, 2, .shape = {height, width}},
                  out = in;
    unsigned char *result = out.data = device_zeros((size_t)last + 1);
    gpuspec_fill_async(context(), (char *)in.data + last, 1, 1, NULL, &err);
    gpuspec_stencil(context(), &column, &out, &in, NULL, &err);
    ck_assert(*(char *)fetch(result + width - 1, 1) == 1 && *(char *)fetch(result + last, 1) == 2 &&
              *(char *)fetch(result + last - width, 1) == 4);
    gpuspec_rank(context(), GPUSPEC_RANK(.size = {3, 1}, .rank = GPUSPEC_GREATEST), &out, &in, NULL,
                 &err);
    ck_assert(*(char *)fetch(result + width - 1, 1) == 0 &&
              *(char *)fetch(result + last - width, 1) == 1);
}

TEST(stencil_reaches_the_last_row_of_a_tall_volume) {
    enum { HEIGHT = 300001, LAST = 2 * HEIGHT - 1 };
    gpuspec_array in = {device_zeros(LAST + 1), GPUSPEC_U8, 3, .shape = {2, HEIGHT, 1}}, out = in;
    char *result = out.data = device_zeros(LAST + 1);
    gpuspec_fill_async(context(), (char *)in.data + LAST, 1, 1, NULL, &err);
    gpuspec_stencil(context(),
                    GPUSPEC_STENCIL(.weights = column.weights, .ndim = 3, .shape = {3, 1, 1}), &out,
                    &in, NULL, &err);
    ck_assert(*(char *)fetch(result + HEIGHT - 1, 1) == 4 && *(char *)fetch(result + LAST, 1) == 6);
}

TEST(largest_windows_fit_a_gpu_with_less_shared_memory) {
    static double ones[MOST_TAPS];
    for (size_t i = 0; i < GSP_COUNT(ones); i++)
        ones[i] = 1;
    gpuspec_context_device(context(), &err);
    context()->device.info.shared_per_block = context()->device.target.shared_per_block = 64 << 10;
    gpuspec_array in = {gpuspec_upload(context(), &(float){2}, sizeof(float), &err), GPUSPEC_F32, 2,
                        .shape = {1, 1, 1}},
                  out = in;
    out.data = device_zeros(sizeof(float));
    gpuspec_stencil(context(), GPUSPEC_STENCIL(.weights = ones, .ndim = 2, .shape = {63, 63}), &out,
                    &in, NULL, &err);
    ck_assert(*(float *)fetch(out.data, sizeof(float)) == 2 * 63 * 63);
    gpuspec_rank(context(), GPUSPEC_RANK(.size = {63, 63}, .rank = GPUSPEC_GREATEST), &out, &in,
                 NULL, &err);
    ck_assert(*(float *)fetch(out.data, sizeof(float)) == 2);
    in.ndim = out.ndim = 3;
    gpuspec_stencil(context(), GPUSPEC_STENCIL(.weights = ones, .ndim = 3, .shape = {3, 31, 31}),
                    &out, &in, NULL, &err);
    ck_assert(*(float *)fetch(out.data, sizeof(float)) == 2 * 3 * 31 * 31);
}

TEST(filters_refuse_what_they_cannot_do) {
    float *memory = device_zeros(64 * sizeof *memory), host[16];
    gpuspec_array left = {memory, GPUSPEC_F32, 2, {4, 4}, .strides = {8, 1}}, other = left;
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
    other = (gpuspec_array){memory + 32, GPUSPEC_F32, 2, {4, 4}, .strides = {2, 1}};
    gpuspec_stencil(context(), &column, &other, &left, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "overlap each other");
    other.strides[0] = 4;
    gpuspec_stencil(context(),
                    GPUSPEC_STENCIL(.weights = (double[64]){0}, .ndim = 2, .shape = {1, 64}),
                    &other, &left, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "the limit is 63x63");
    gpuspec_stencil(context(), GPUSPEC_STENCIL(.weights = (double[2]){0}, .ndim = 1, .shape = {2}),
                    &other, &left, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "the weights have 1 axes and the array 2");
    gpuspec_rank(context(), GPUSPEC_RANK(.size = {64, 1}), &other, &left, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "the limit of 63");
    gpuspec_rank(context(), GPUSPEC_RANK(.size = {3, 3}, .rank = GPUSPEC_KTH, .k = 9), &other,
                 &left, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "from -9 to 8");
    gpuspec_apply(context(), "stensil", NULL, &other, &left, 1, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_NOT_FOUND, "the operations are: stencil, rank");
    gpuspec_apply(context(), "rank", config_of("{\"size\": 3, \"dtype\": \"f64\"}"), &other, &left,
                  1, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "dtype follows from the arrays");
    left.type = GPUSPEC_I32;
    gpuspec_stencil(context(), &column, &other, &left, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "takes u8, u16, f16, f32 or f64 here, not i32");
    left.data = host;
    if (gpuspec_is_reachable(context(), host))
        return;
    gpuspec_stencil(context(), &column, &other, &left, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "the input lies in host memory");
}
