#include "conformance/number.h"

#include "base/narrow_float.h"

#include <float.h>

typedef union {
    float value;
    uint32_t bits;
} single_view;

typedef union {
    double value;
    uint64_t bits;
} double_view;

double number_to_double(number_format format, uint64_t bits) {
    switch (format.bits) {
    case 64: return (double_view){.bits = bits}.value;
    case 32: return (single_view){.bits = (uint32_t)bits}.value;
    default: return gsp_narrow_to_double((gsp_narrow_format)format.fraction_bits, (uint16_t)bits);
    }
}

uint64_t number_from_double(number_format format, double value) {
    switch (format.bits) {
    case 64: return (double_view){.value = value}.bits;
    case 32: return (single_view){.value = (float)value}.bits;
    default: return gsp_narrow_from_double((gsp_narrow_format)format.fraction_bits, value);
    }
}

double number_smallest_normal(number_format format) {
    return ldexp(1, 1 - number_bias(format));
}

double number_ulp(number_format format, double value) {
    double magnitude = fmin(fmax(fabs(value), number_smallest_normal(format)), DBL_MAX);
    return ldexp(1, ilogb(magnitude) - format.fraction_bits);
}

bool number_is_close(number_format format, double got, long double exact, long double tolerance) {
    if (isnan(exact))
        return isnan(got);
    double rounded = number_to_double(format, number_from_double(format, (double)exact));
    if (isinf(rounded))
        return got == rounded;
    return fabsl(got - exact) <= tolerance;
}
