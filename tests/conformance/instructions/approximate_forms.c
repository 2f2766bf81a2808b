/* Forms for which the ISA gives only a bound on the error. They are compared with the host's maths
 * library, and need no recorded answers. */
#include "conformance/instructions/exact.h"
#include "conformance/instructions/trial.h"

#include <math.h>

/* The error allowed is the largest of the three bounds. The last two are powers of two. */
typedef struct approximation {
    const char *pattern;
    long double (*unary)(long double);
    long double (*binary)(long double, long double);
    double ulps, relative_log2, absolute_log2;
    double largest_input; /* if the bounds hold for no finite value beyond it */
} approximation;

static long double reciprocal(long double a) {
    return 1 / a;
}

static long double reciprocal_root(long double a) {
    return 1 / sqrtl(a);
}

static long double quotient(long double a, long double b) {
    return a / b;
}

/* div.approx multiplies by the reciprocal, and takes one that is subnormal as zero. */
static long double fast_quotient(long double a, long double b) {
    return fabsl(b) > 0x1p126L ? a * copysignl(0, b) : a / b;
}

static double allowed_error(const approximation *rule, number_format format, double exact) {
    double relative = rule->relative_log2 < 0 ? exp2(rule->relative_log2) * fabs(exact) : 0;
    double absolute = rule->absolute_log2 < 0 ? exp2(rule->absolute_log2) : 0;
    /* No result can be finer than the subnormal numbers. */
    double finest = number_ulp(format, 0);
    return fmax(fmax(rule->ulps * number_ulp(format, exact), finest), fmax(relative, absolute));
}

static double input_value(const trial *t, int position, int index, int lane, bool flushes) {
    const operand *op = form_input(&t->form, position);
    uint64_t bits = operand_lane(op, t->inputs[op->input_row][index], lane);
    double value = number_to_double(op->format, bits);
    return flushes && fabs(value) < number_smallest_normal(op->format) ? copysign(0, value) : value;
}

static bool is_within_bounds(const approximation *rule, const trial *t, int index, int lane) {
    const operand *result = &t->form.operands[0];
    number_format format = result->format;
    bool flushes = strstr(t->form.text, ".ftz");
    double a = input_value(t, 0, index, lane, flushes);
    if (rule->largest_input > 0 && isfinite(a) && fabs(a) > rule->largest_input)
        return true;
    long double exact =
        rule->unary ? rule->unary(a) : rule->binary(a, input_value(t, 1, index, lane, flushes));
    double got = number_to_double(format, operand_lane(result, t->outputs[0][index], lane));
    double tolerance = isfinite((double)exact) ? allowed_error(rule, format, (double)exact) : 0;
    if (flushes && fabs(got) < number_smallest_normal(format))
        return got == 0 && fabsl(exact) <= number_smallest_normal(format) + tolerance;
    return number_is_close(format, got, exact, tolerance);
}

static void judge(const trial *t, void *rule, gsp_buffer *complaint) {
    int count = 0;
    for (int index = 0; index < CASES; index++)
        for (int lane = 0; lane < t->form.operands[0].lanes; lane++)
            if (!is_within_bounds(rule, t, index, lane) && count++ == 0)
                trial_describe_case(t, index, complaint);
    if (count)
        gsp_buffer_printf(complaint, "; %d results in all are out of bounds", count);
}

static void check(approximation rule) {
    int failures = trials_run((const char *const[]){rule.pattern, NULL}, judge, &rule);
    ck_assert_msg(failures == 0, "%d forms fail", failures);
}

#define APPROXIMATE_FORMS(group, ...)                                                              \
    TEST(approximate_##group) {                                                                    \
        check((approximation){.pattern = __VA_ARGS__});                                            \
    }

#define SINGLE ".approx" FTZ ".T(f32)"

APPROXIMATE_FORMS(div, "div" SINGLE BINARY, .binary = fast_quotient, .ulps = 2)
APPROXIMATE_FORMS(div_full, "div.full" FTZ ".T(f32)" BINARY, .binary = quotient, .ulps = 2)
APPROXIMATE_FORMS(rcp, "rcp" SINGLE UNARY, reciprocal, .ulps = 1)
APPROXIMATE_FORMS(sqrt, "sqrt" SINGLE UNARY, sqrtl, .relative_log2 = -23)
APPROXIMATE_FORMS(rsqrt, "rsqrt" SINGLE UNARY, reciprocal_root, .relative_log2 = -22.9)
APPROXIMATE_FORMS(sin, "sin" SINGLE UNARY, sinl, .absolute_log2 = -20.5, .largest_input = 2 * M_PI)
APPROXIMATE_FORMS(cos, "cos" SINGLE UNARY, cosl, .absolute_log2 = -20.5, .largest_input = 2 * M_PI)
APPROXIMATE_FORMS(lg2, "lg2" SINGLE UNARY, log2l, .relative_log2 = -22, .absolute_log2 = -22)
APPROXIMATE_FORMS(ex2, "ex2" SINGLE UNARY, exp2l, .ulps = 2)
APPROXIMATE_FORMS(tanh, "tanh.approx.T(f32)" UNARY, tanhl, .relative_log2 = -11)
APPROXIMATE_FORMS(ex2_half, "ex2.approx.T(f16|f16x2)" UNARY, exp2l, .relative_log2 = -9.9)
APPROXIMATE_FORMS(tanh_half, "tanh.approx.T(f16|f16x2)" UNARY, tanhl, .absolute_log2 = -10.987)
/* The ISA states no bound for these. The .ftz forms keep 20 bits of fraction, in and out. */
APPROXIMATE_FORMS(rcp_double_upper, "rcp.approx.ftz.T(f64)" UNARY, reciprocal, .relative_log2 = -19)
APPROXIMATE_FORMS(rsqrt_double_upper, "rsqrt.approx.ftz.T(f64)" UNARY, reciprocal_root,
                  .relative_log2 = -19)
APPROXIMATE_FORMS(rsqrt_double, "rsqrt.approx.T(f64)" UNARY, reciprocal_root, .ulps = 2)
