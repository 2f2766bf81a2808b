/* One lane's arithmetic, in PTX's own type names. The names are short, so only the files that
 * define instructions include this. */
#ifndef GSP_EMULATOR_OPS_SCALAR_H
#define GSP_EMULATOR_OPS_SCALAR_H

#include "base/narrow_float.h"

#include <fenv.h>

typedef uint8_t u8;
typedef int8_t s8;
typedef uint16_t u16, b16, f16, bf16;
typedef int16_t s16;
typedef uint32_t u32, b32, f16x2, bf16x2, tf32;
typedef int32_t s32;
typedef uint64_t u64, b64;
typedef int64_t s64;
typedef float f32;
typedef double f64;
__extension__ typedef unsigned __int128 u128;
__extension__ typedef __int128 s128;

#define GSP_INLINE static inline __attribute__((always_inline))

#define GSP_DEFINE_FLOAT(type, bits, nan)                                                          \
    typedef union type##_or_bits {                                                                 \
        type value;                                                                                \
        bits pattern;                                                                              \
    } type##_or_bits;                                                                              \
    GSP_INLINE type as_##type(bits pattern) {                                                      \
        return (type##_or_bits){.pattern = pattern}.value;                                         \
    }                                                                                              \
    GSP_INLINE bits bits_##type(type value) {                                                      \
        return (type##_or_bits){value}.pattern;                                                    \
    }                                                                                              \
    /* The NaN that a GPU gives in place of the host's. */                                         \
    GSP_INLINE type tidy_##type(type value) {                                                      \
        return value != value ? (nan) : value;                                                     \
    }                                                                                              \
    /* A NaN loses to a number, and -0 is less than +0. */                                         \
    GSP_INLINE type least_##type(type a, type b) {                                                 \
        type least = a < b || b != b ? a : b;                                                      \
        return a == b ? as_##type(bits_##type(a) | bits_##type(b)) : tidy_##type(least);           \
    }                                                                                              \
    GSP_INLINE type greatest_##type(type a, type b) {                                              \
        type greatest = a > b || b != b ? a : b;                                                   \
        return a == b ? as_##type(bits_##type(a) & bits_##type(b)) : tidy_##type(greatest);        \
    }
GSP_DEFINE_FLOAT(f32, u32, as_f32(0x7fffffff))
GSP_DEFINE_FLOAT(f64, u64, as_f64(bits_f64(value) | UINT64_C(1) << 51))

GSP_INLINE u32 flush_f32(u32 bits) {
    return bits & 0x7f800000 ? bits : bits & 0x80000000;
}

GSP_INLINE f32 flushed(f32 value) {
    return as_f32(flush_f32(bits_f32(value)));
}

GSP_INLINE f32 flush_if_tiny(f32 value, f32 doubled) {
    bool is_tiny = (__builtin_fabsf(doubled) < 0x1p-125F) & (__builtin_fabsf(value) <= 0x1p-126F);
    return is_tiny ? __builtin_copysignf(0, value) : value;
}

GSP_INLINE u64 flush_f64(u64 bits) {
    return bits << 1 >> 53 ? bits : bits & UINT64_C(1) << 63;
}

GSP_INLINE f32 widen_bf16(bf16 bits) {
    return as_f32((u32)bits << 16);
}

/* The product puts the exponent right, for subnormal numbers too. */
GSP_INLINE f32 widen_f16(f16 bits) {
    u32 shifted = (bits & 0x7fffU) << 13;
    u32 magnitude =
        shifted >= 0x7c00U << 13 ? shifted | 0x7f800000 : bits_f32(as_f32(shifted) * 0x1p112F);
    return as_f32(magnitude | (bits & 0x8000U) << 16);
}

/* In the thread's rounding mode, which also decides whether an overflow gives infinity. */
static inline u16 narrow(gsp_narrow_format format, f64 value) {
    if (value != value)
        return 0x7fff;
    u16 bits = gsp_narrow_from_double(format, value);
    if ((bits & 0x7fffU) != gsp_narrow_infinity(format) || isinf(value))
        return bits;
    int mode = fegetround();
    return (u16)(bits - (mode != FE_TONEAREST && mode != (value < 0 ? FE_DOWNWARD : FE_UPWARD)));
}

static inline f16 narrow_f16(f64 value) {
    return narrow(GSP_F16, value);
}

static inline bf16 narrow_bf16(f64 value) {
    return narrow(GSP_BF16, value);
}

/* An inexact sum is given an odd last bit, so that narrowing it is the only rounding. */
static inline f64 sum_for_narrowing(f64 a, f64 b) {
    f64 sum = a + b, part_b = sum - a, error = (a - (sum - part_b)) + (b - part_b);
    if (!isfinite(sum) || error == 0 || bits_f64(sum) & 1)
        return sum;
    return as_f64((error > 0) == (sum > 0) ? bits_f64(sum) + 1 : bits_f64(sum) - 1);
}

GSP_INLINE u64 low_bits(u32 count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

GSP_INLINE s64 clamp(s64 value, s64 lowest, s64 highest) {
    return GSP_MIN(GSP_MAX(value, lowest), highest);
}

/* The lowest `width` bits as a number. */
GSP_INLINE s64 extend(u64 bits, u32 width, bool is_signed) {
    return is_signed ? (s64)(bits << (64 - width)) >> (64 - width) : (s64)(bits & low_bits(width));
}

#endif
