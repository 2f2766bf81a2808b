/* The two 16-bit float formats, for which C11 has no type. */
#ifndef GSP_BASE_NARROW_FLOAT_H
#define GSP_BASE_NARROW_FLOAT_H

#include "base/common.h"

#include <math.h>

/* A format is named by the bits of its fraction. */
typedef enum gsp_narrow_format { GSP_BF16 = 7, GSP_F16 = 10 } gsp_narrow_format;

static inline int gsp_narrow_bias(gsp_narrow_format format) {
    return (1 << (14 - format)) - 1;
}

static inline unsigned gsp_narrow_infinity(gsp_narrow_format format) {
    return 0x7fffU >> format << format;
}

static inline double gsp_narrow_to_double(gsp_narrow_format format, uint16_t bits) {
    unsigned magnitude = bits & 0x7fffU, one = 1U << format;
    int exponent = (int)(magnitude >> format);
    double value;
    if (magnitude >= gsp_narrow_infinity(format))
        value = magnitude == gsp_narrow_infinity(format) ? INFINITY : NAN;
    else
        value = ldexp((magnitude & (one - 1)) | (exponent ? one : 0),
                      GSP_MAX(exponent, 1) - gsp_narrow_bias(format) - (int)format);
    return bits & 0x8000U ? -value : value;
}

/* Rounds once, in the thread's rounding mode as long as the result is finite. */
static inline uint16_t gsp_narrow_from_double(gsp_narrow_format format, double value) {
    unsigned sign = signbit(value) ? 0x8000U : 0, infinity = gsp_narrow_infinity(format);
    if (!isfinite(value))
        return (uint16_t)(sign | infinity | (isnan(value) ? 1U << (format - 1) : 0));
    int bias = gsp_narrow_bias(format);
    int exponent = value == 0 ? 1 - bias : GSP_MAX(ilogb(value), 1 - bias);
    /* The significand's leading one, or its carry, adds to the exponent field by itself. */
    unsigned significand = (unsigned)fabs(nearbyint(ldexp(value, (int)format - exponent)));
    unsigned magnitude = ((unsigned)(exponent + bias - 1) << format) + significand;
    return (uint16_t)(sign | GSP_MIN(magnitude, infinity));
}

#endif
