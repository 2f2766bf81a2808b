#include "conformance/number.h"
#include "conformance/programs/maths_functions.h"
#include "conformance/programs/program.h"
#include "conformance/random.h"

#include <math.h>
#include <stdio.h>

enum { THREADS = 128, SAMPLES = 1024, LONGEST_NAME = 64 };

typedef struct function {
    const char *name;
    long double (*reference)(long double x, long double y);
    double range, ulps[2];
} function;

typedef struct precision {
    const char *name;
    number_format format;
    int column; /* of the ulps */
} precision;

typedef struct samples {
    uint64_t results[SAMPLES], xs[SAMPLES], ys[SAMPLES];
} samples;

/* The argument is reduced exactly, so that whole numbers give zero. */
static long double sine_of_half_turns(long double x) {
    long double whole = rintl(x), sine = sinl((x - whole) * acosl(-1));
    return fmodl(whole, 2) == 0 ? sine : -sine;
}

#define REFERENCE(name, host)                                                                      \
    static long double name(long double x, long double y) {                                        \
        (void)x, (void)y;                                                                          \
        return host;                                                                               \
    }
#define REAL_REFERENCE(name, device, host, ...) REFERENCE(real_##name, host)
#define NARROW_REFERENCE(name, device, host, ...) REFERENCE(narrow_##name, host)
#define REAL_ROW(name, device, host, range, ...) {#name, real_##name, range, {__VA_ARGS__}},
#define NARROW_ROW(name, device, host, range, ...) {#name, narrow_##name, range, {__VA_ARGS__}},

REAL_FUNCTIONS(REAL_REFERENCE)
NARROW_FUNCTIONS(NARROW_REFERENCE)
static const function real_functions[] = {REAL_FUNCTIONS(REAL_ROW){0}};
static const function narrow_functions[] = {NARROW_FUNCTIONS(NARROW_ROW){0}};

/* Every pair of special values comes first. Then values in the range alternate with any bits. */
static void choose_arguments(samples *s, number_format format, double range) {
    static const double special[] = {0, -0.0, 0.5, 1, -1, 2, -3, INFINITY, -INFINITY, NAN};
    const size_t specials = GSP_COUNT(special);
    uint64_t state = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        uint64_t *places[] = {&s->xs[i], &s->ys[i]};
        for (size_t side = 0; side < GSP_COUNT(places); side++) {
            if (i < specials * specials)
                *places[side] =
                    number_from_double(format, special[side ? i % specials : i / specials]);
            else if (i % 2)
                *places[side] = number_from_double(format, random_real(&state, -range, range));
            else
                *places[side] = random_bits(&state) & low_bits(format.bits);
        }
        s->results[i] = random_bits(&state);
    }
}

static void evaluate(CUmodule module, const char *kernel, samples *s) {
    static const launch_shape shape = {.grid = {SAMPLES / THREADS}, .block = {THREADS}};
    CUdeviceptr results = driver_upload(s, sizeof *s);
    CUdeviceptr xs = results + offsetof(samples, xs), ys = results + offsetof(samples, ys);
    driver_require(
        driver_run(driver_kernel(module, kernel), &shape, (void *[]){&results, &xs, &ys}), kernel);
    DRIVER(cuMemcpyDtoH, s->results, results, sizeof s->results);
    DRIVER(cuMemFree, results);
}

static bool is_accurate(CUmodule module, const function *f, precision type) {
    static samples s;
    char kernel[LONGEST_NAME];
    snprintf(kernel, sizeof kernel, "%s_%s", type.name, f->name);
    choose_arguments(&s, type.format, f->range);
    evaluate(module, kernel, &s);
    int wrong = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double x = number_to_double(type.format, s.xs[i]),
               y = number_to_double(type.format, s.ys[i]);
        double got = number_to_double(type.format, s.results[i]);
        long double exact = f->reference(x, y);
        double ulp = number_ulp(type.format, (double)exact);
        /* The correctly rounded result is itself up to half an ulp away. */
        long double tolerance = (f->ulps[type.column] + 0.5L) * ulp;
        if (!number_is_close(type.format, got, exact, tolerance) && wrong++ < 3)
            fprintf(stderr, "%s of x=%a, y=%a is %a, not %a (%.2Lf ulps)\n", kernel, x, y, got,
                    (double)exact, fabsl(got - exact) / ulp);
    }
    return wrong == 0;
}

static void check_functions(CUmodule module, const function *functions, precision type) {
    int failures = 0;
    for (const function *f = functions; f->name; f++)
        failures += !is_accurate(module, f, type);
    ck_assert_msg(failures == 0, "%d functions are out of bounds", failures);
}

#define MATHS_TEST(type, functions, bits, fraction_bits, column)                                   \
    PROGRAM_TEST(maths, type) {                                                                    \
        check_functions(module, functions, (precision){#type, {bits, fraction_bits}, column});     \
    }

MATHS_TEST(f32, real_functions, 32, 23, 0)
MATHS_TEST(f64, real_functions, 64, 52, 1)
MATHS_TEST(f16, narrow_functions, 16, 10, 0)
MATHS_TEST(bf16, narrow_functions, 16, 7, 1)
