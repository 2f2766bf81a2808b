/* The operations that kernels spend their time in, built once for each kind of processor.
 * ops/lanewise.h explains the notation. */
#ifndef GSP_EMULATOR_OPS_COMMON_H
#define GSP_EMULATOR_OPS_COMMON_H

#include "emulator/ops/lanewise.h"

/* clang-format off */

/* Where the sign makes no difference. `W` is wide enough that C does not promote it to int. */
#define BIT_OPS(X, T, W, bits)                                                                     \
    UNARY(X, mov, T, a)                                                                            \
    UNARY(X, not, T, ~a)                                                                           \
    UNARY(X, cnot, T, a == 0)                                                                      \
    UNARY(X, neg, T, 0 - (W)a)                                                                     \
    BINARY(X, and, T, a & b)                                                                       \
    BINARY(X, or, T, a | b)                                                                        \
    BINARY(X, xor, T, a ^ b)                                                                       \
    BINARY(X, add, T, a + b)                                                                       \
    BINARY(X, sub, T, a - b)                                                                       \
    BINARY(X, mul_lo, T, (W)a * b)                                                                 \
    TERNARY(X, mad_lo, T, (W)a * b + c)                                                            \
    OP2(X, shl_##T, T, T, u32, (W)a << (b % (bits)) & (0 - (W)(b < (bits))))                       \
    OP2(X, shr_##T, T, T, u32, (W)a >> (b % (bits)) & (0 - (W)(b < (bits))))                       \
    TEST2(X, setp_eq, T, a == b)                                                                   \
    TEST2(X, setp_ne, T, a != b)                                                                   \
    CHOICE(X, selp, T)

/* The decoder swaps the operands of the comparisons that are missing here. */
#define ORDERED_OPS(X, T)                                                                          \
    BINARY(X, min, T, GSP_MIN(a, b))                                                               \
    BINARY(X, max, T, GSP_MAX(a, b))                                                               \
    TEST2(X, setp_lt, T, a < b)                                                                    \
    TEST2(X, setp_le, T, a <= b)

#define INTEGER_OPS(X, bits, W)                                                                    \
    BIT_OPS(X, b##bits, W, bits)                                                                   \
    ORDERED_OPS(X, u##bits)                                                                        \
    ORDERED_OPS(X, s##bits)                                                                        \
    UNARY(X, abs, s##bits, a < 0 ? 0 - (W)a : (W)a)                                                \
    OP2(X, shr_s##bits, s##bits, s##bits, u32, a >> GSP_MIN(b, (bits) - 1))

/* `W` is twice as wide as `T`, and `U` is its unsigned twin. */
#define WIDENING_OPS(X, T, W, U)                                                                   \
    OP2(X, mul_wide_##T, W, T, T, (W)a * b)                                                        \
    OP3(X, mad_wide_##T, W, T, T, W, (U)((W)a * b) + (U)c)                                         \
    BINARY(X, mul_hi, T, (U)((W)a * b) >> (8 * sizeof(T)))

/* A double holds a 32-bit quotient exactly enough, and unlike an integer divides in vectors. */
#define QUOTIENT(a, b) ((s32)((f64)(a) / (f64)((b) == 0 || (b) == -1 ? 1 : (b))))

#define FLOAT_OPS(X, T, suffix)                                                                    \
    BINARY(X, add, T, tidy_##T(a + b))                                                             \
    BINARY(X, sub, T, tidy_##T(a - b))                                                             \
    BINARY(X, mul, T, tidy_##T(a * b))                                                             \
    BINARY(X, div, T, tidy_##T(a / b))                                                             \
    TERNARY(X, fma, T, tidy_##T(__builtin_fma##suffix(a, b, c)))                                   \
    UNARY(X, rcp, T, tidy_##T(1 / a))                                                              \
    UNARY(X, sqrt, T, tidy_##T(__builtin_sqrt##suffix(a)))                                         \
    UNARY(X, neg, T, -a)                                                                           \
    UNARY(X, abs, T, __builtin_fabs##suffix(a))                                                    \
    BINARY(X, copysign, T, __builtin_copysign##suffix(b, a))                                       \
    BINARY(X, min, T, least_##T(a, b))                                                             \
    BINARY(X, max, T, greatest_##T(a, b))                                                          \
    UNARY(X, rni, T, tidy_##T(__builtin_rint##suffix(a)))                                          \
    UNARY(X, rzi, T, tidy_##T(__builtin_trunc##suffix(a)))                                         \
    UNARY(X, rmi, T, tidy_##T(__builtin_floor##suffix(a)))                                         \
    UNARY(X, rpi, T, tidy_##T(__builtin_ceil##suffix(a)))                                          \
    UNARY(X, sat, T, a > 0 ? (a < 1 ? a : 1) : 0)                                                  \
    TEST2(X, setp_eq, T, a == b)                                                                   \
    TEST2(X, setp_ne, T, (a < b) | (a > b))                                                        \
    TEST2(X, setp_lt, T, a < b)                                                                    \
    TEST2(X, setp_le, T, a <= b)                                                                   \
    TEST2(X, setp_equ, T, !((a < b) | (a > b)))                                                    \
    TEST2(X, setp_neu, T, a != b)                                                                  \
    TEST2(X, setp_ltu, T, !(a >= b))                                                               \
    TEST2(X, setp_leu, T, !(a > b))                                                                \
    TEST2(X, setp_num, T, (a == a) & (b == b))                                                     \
    TEST2(X, setp_nan, T, (a != a) | (b != b))

/* A result is flushed if it would be under the least normal number with all its digits, which
 * computing twice the result shows. */
#define FLUSHED(X, arity, name, result, doubled)                                                   \
    arity(X, name##_ftz, f32, flush_if_tiny(tidy_f32(result), doubled))
#define FA flushed(a)
#define FB flushed(b)
#define FC flushed(c)

#define CONVERSION(X, R, A, result) OP1(X, cvt_##R##_##A, R, A, result)

/* The lane that a shuffle reads, given its operands b and c; bit 5 is set if that is in range. */
#define SEGMENT (b >> 8 & 31)
#define BOUND ((s32)(((u32)lane & SEGMENT) | (b & 31 & ~SEGMENT)))
#define SHUFFLE(X, mode, source, comparison)                                                       \
    OP2(X, shuffle_##mode, u32, u32, u32,                                                          \
        (s32)(source) comparison BOUND ? (source) | GSP_WARP_SIZE : (u32)lane)

#define COMMON_OPS(X)                                                                              \
    INTEGER_OPS(X, 16, u32)                                                                        \
    INTEGER_OPS(X, 32, u32)                                                                        \
    INTEGER_OPS(X, 64, u64)                                                                        \
    WIDENING_OPS(X, u16, u32, u32)                                                                 \
    WIDENING_OPS(X, s16, s32, u32)                                                                 \
    WIDENING_OPS(X, u32, u64, u64)                                                                 \
    WIDENING_OPS(X, s32, s64, u64)                                                                 \
    BINARY(X, div, s32, b == 0 ? ~0U : b == -1 ? 0 - (u32)a : (u32)QUOTIENT(a, b))                 \
    BINARY(X, rem, s32, b == 0 ? ~0U : b == -1 ? 0 : (u32)a - (u32)QUOTIENT(a, b) * (u32)b)        \
    FLOAT_OPS(X, f32, f)                                                                           \
    FLOAT_OPS(X, f64, )                                                                            \
    OP1(X, ftz_f32, u32, u32, flush_f32(a))                                                        \
    BINARY(X, add_ftz, f32, flushed(tidy_f32(FA + FB)))                                            \
    BINARY(X, sub_ftz, f32, flushed(tidy_f32(FA - FB)))                                            \
    FLUSHED(X, BINARY, mul, FA * FB, 2 * FA * FB)                                                  \
    FLUSHED(X, BINARY, div, FA / FB, 2 * FA / FB)                                                  \
    FLUSHED(X, TERNARY, fma, __builtin_fmaf(FA, FB, FC), __builtin_fmaf(2 * FA, FB, 2 * FC))       \
    FLUSHED(X, UNARY, rcp, 1 / FA, 2 / FA)                                                              \
    UNARY(X, rsqrt_approx, f32, tidy_f32((f32)(1 / __builtin_sqrt(a))))                            \
    LOGIC(X, mov, none, a)                                                                         \
    LOGIC(X, not, none, ~a)                                                                        \
    LOGIC(X, and, pred, a & b)                                                                     \
    LOGIC(X, or, pred, a | b)                                                                      \
    LOGIC(X, xor, pred, a ^ b)                                                                     \
    CONVERSION(X, u32, u8, a)                                                                      \
    CONVERSION(X, s32, s8, a)                                                                      \
    CONVERSION(X, u32, u16, a)                                                                     \
    CONVERSION(X, s32, s16, a)                                                                     \
    CONVERSION(X, u64, u32, a)                                                                     \
    CONVERSION(X, s64, s32, a)                                                                     \
    CONVERSION(X, u32, u64, a)                                                                     \
    CONVERSION(X, f32, s32, a)                                                                     \
    CONVERSION(X, f32, u32, a)                                                                     \
    CONVERSION(X, f64, s32, a)                                                                     \
    CONVERSION(X, f64, u32, a)                                                                     \
    CONVERSION(X, f64, f32, a)                                                                     \
    CONVERSION(X, f32, f64, a)                                                                     \
    CONVERSION(X, f32, f16, tidy_f32(widen_f16(a)))                                                \
    CONVERSION(X, f32, bf16, widen_bf16(a))                                                        \
    CONVERSION(X, s32, f32, a >= 0x1p31F ? INT32_MAX                                               \
                                : (s32)(a > -0x1p31F ? a : a == a ? -0x1p31F : 0))                 \
    OP1(X, high_half, u32, u64, a >> 32)                                                           \
    OP2(X, join_halves, u64, u32, u32, a | (u64)b << 32)                                           \
    TERNARY(X, shf_l_wrap, b32, b << (c & 31) | a >> 1 >> (~c & 31))                               \
    TERNARY(X, shf_r_wrap, b32, a >> (c & 31) | b << 1 << (~c & 31))                               \
    SHUFFLE(X, up, (u32)lane - (a & 31), >=)                                                       \
    SHUFFLE(X, down, (u32)lane + (a & 31), <=)                                                     \
    SHUFFLE(X, bfly, (u32)lane ^ (a & 31), <=)                                                     \
    SHUFFLE(X, idx, ((u32)lane & SEGMENT) | (a & 31 & ~SEGMENT), <=)

/* clang-format on */

COMMON_OPS(DEFINE_HANDLER)
static const gsp_op common_ops[] = {COMMON_OPS(LIST_HANDLER)};

#endif
