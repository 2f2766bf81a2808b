/* The formats of the values that instructions and library functions take. */
#ifndef TESTS_CONFORMANCE_NUMBER_H
#define TESTS_CONFORMANCE_NUMBER_H

#include "base/common.h"

typedef struct number_format {
    int bits;
    int fraction_bits; /* zero for an integer */
} number_format;

static inline uint64_t low_bits(int count) {
    return (unsigned)count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* The rest is for floats only. */
static inline int number_bias(number_format format) {
    return (int)low_bits(format.bits - format.fraction_bits - 2);
}

double number_to_double(number_format format, uint64_t bits);
/* Rounds to nearest. */
uint64_t number_from_double(number_format format, double value);
double number_smallest_normal(number_format format);
/* The gap between the format's values around `value`. */
double number_ulp(number_format format, double value);
/* Whether `got` is within `tolerance` of `exact`. A result that must be NaN, or that rounds to an
 * infinity, has to be just that; NaN matches nothing else. */
bool number_is_close(number_format format, double got, long double exact, long double tolerance);

#endif
