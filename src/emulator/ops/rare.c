/* The operations that are seldom run or gain little from vectors, so one build serves all
 * processors. ops/lanewise.h explains the notation. */
#define TARGET

#include "emulator/ops/bits.h"
#include "emulator/ops/lanewise.h"

#undef INDEPENDENT_LANES
#define INDEPENDENT_LANES _Pragma("GCC unroll 1")

/* Unlike a plain cast, it obeys directed rounding with every compiler. */
#define FROM_U64(T, a) ((s64)(a) >= 0 ? (T)(s64)(a) : 2 * (T)(s64)((a) >> 1 | ((a)&1)))

/* The first guesses at a double's reciprocal and root read and give only its upper half. */
static f64 coarse(f64 value) {
    return as_f64((value != value ? INT64_MAX : flush_f64(bits_f64(value))) >> 32 << 32);
}

static u32 flush_f16(u32 bits) {
    return bits & (bits & 0x7c00 ? 0xffff : 0x8000);
}

static f64 flushed_half(f64 value) {
    return fabs(value) < 0x1p-14 ? copysign(0, value) : value;
}

/* As flush_if_tiny. */
static f64 flush_half_if_tiny(f64 exact) {
    return fabsf(widen_f16(narrow_f16(2 * exact))) < 0x1p-13F ? copysign(0, exact) : exact;
}

static f32 divide_quickly(f32 a, f32 b) {
    return tidy_f32(fabsf(b) > 0x1p126F ? a * copysignf(0, b) : a / b);
}

static tf32 round_to_tf32(f32 value) {
    return (isfinite(value) ? bits_f32(value) + 0x1000 : bits_f32(value)) & ~0x1fffU;
}

/* clang-format off */

/* A GPU divides by zero without a trap. */
#define UNSIGNED_DIVISION(X, T)                                                                    \
    BINARY(X, div, T, b ? (u64)a / b : ~UINT64_C(0))                                                    \
    BINARY(X, rem, T, b ? (u64)a % b : ~UINT64_C(0))

#define SIGNED_DIVISION(X, T)                                                                      \
    BINARY(X, div, T, b == 0 ? ~UINT64_C(0) : b == -1 ? 0 - (u64)a : (u64)(a / b))                 \
    BINARY(X, rem, T, b == 0 ? -1 : b == -1 ? 0 : a % b)

/* `W` is twice as wide as `T`. */
#define EACH_INTEGER(X, T, W)                                                                      \
    TERNARY(X, mad_hi, T, (u64)((W)a * b >> (8 * sizeof(T))) + (u64)c)                             \
    TERNARY(X, sad, T, (u64)c + (a < b ? (u64)b - (u64)a : (u64)a - (u64)b))

#define FIELD_OPS(X, bits)                                                                         \
    OP1(X, popc_b##bits, u32, b##bits, __builtin_popcountll(a))                                    \
    OP1(X, clz_b##bits, u32, b##bits, (bits) - 1 - highest_bit(a))                                 \
    UNARY(X, brev, b##bits, reverse_bits(a) >> (64 - (bits)))                                      \
    OP1(X, bfind_u##bits, u32, u##bits, highest_bit(a))                                            \
    OP1(X, bfind_s##bits, u32, s##bits, highest_bit((u64)(a < 0 ? ~a : a)))                        \
    OP1(X, bfind_shiftamt_u##bits, u32, u##bits, shift_to_top(a, bits))                            \
    OP1(X, bfind_shiftamt_s##bits, u32, s##bits, shift_to_top((u64)(a < 0 ? ~a : a), bits))        \
    OP3(X, bfe_u##bits, u##bits, u##bits, u32, u32, extract_field(a, b & 255, c & 255, false))     \
    OP3(X, bfe_s##bits, s##bits, s##bits, u32, u32, extract_field((u64)a, b & 255, c & 255, true)) \
    OP4(X, bfi_b##bits, b##bits, b##bits, b##bits, u32, u32, insert_field(a, b, c & 255, d & 255)) \
    /* The carry, in `c` and in the result, is 0 or 1. */                                          \
    OP3(X, sum_b##bits, b##bits, b##bits, b##bits, u32, a + b + (c & 1))                           \
    OP3(X, carry_b##bits, u32, b##bits, b##bits, u32, ((u128)a + b + (c & 1)) >> (bits))

#define SIGNED_OR_NOT(X, T, is_signed)                                                             \
    BINARY(X, mul24_lo, T, product_24((u32)a, (u32)b, is_signed))                                  \
    BINARY(X, mul24_hi, T, product_24((u32)a, (u32)b, is_signed) >> 16)                            \
    TERNARY(X, mad24_lo, T, product_24((u32)a, (u32)b, is_signed) + c)                             \
    TERNARY(X, mad24_hi, T, (product_24((u32)a, (u32)b, is_signed) >> 16) + c)                     \
    OP2(X, szext_wrap_##T, T, T, u32, extract_field((u64)a, 0, b & 31, is_signed))                 \
    OP2(X, szext_clamp_##T, T, T, u32, extract_field((u64)a, 0, GSP_MIN(b, 32), is_signed))        \
    DOT_PRODUCTS(X, T##_u32, is_signed, false)                                                     \
    DOT_PRODUCTS(X, T##_s32, is_signed, true)

#define DOT_PRODUCTS(X, types, signed_a, signed_b)                                                 \
    OP3(X, dp4a_##types, u32, u32, u32, u32, c + dot_product(a, 8, signed_a, b, signed_b))         \
    OP3(X, dp2a_lo_##types, u32, u32, u32, u32, c + dot_product(a, 16, signed_a, b, signed_b))     \
    OP3(X, dp2a_hi_##types, u32, u32, u32, u32, c + dot_product(a, 16, signed_a, b >> 16, signed_b))

/* A mode is four selectors, of which the operand picks one. */
#define PERMUTATION(X, mode, selectors)                                                            \
    TERNARY(X, prmt_##mode, b32, permute_bytes(a, b, (u16)(UINT64_C(selectors) >> (c % 4 * 16))))

#define PACKING(X, bits)                                                                           \
    OP3(X, cvt_pack_sat_u##bits##_s32_b32, u32, s32, s32, u32, pack_saturated(a, b, c, bits, 0))   \
    OP3(X, cvt_pack_sat_s##bits##_s32_b32, u32, s32, s32, u32, pack_saturated(a, b, c, bits, 1))

#define CLASS_TESTS(X, T)                                                                          \
    TEST1(X, testp_finite, T, isfinite(a) != 0)                                                    \
    TEST1(X, testp_infinite, T, isinf(a) != 0)                                                     \
    TEST1(X, testp_number, T, a == a)                                                              \
    TEST1(X, testp_notanumber, T, a != a)                                                          \
    TEST1(X, testp_normal, T, isnormal(a) || a == 0)                                               \
    TEST1(X, testp_subnormal, T, fpclassify(a) == FP_SUBNORMAL)

/* The decoder has rounded `a` to a whole number already. */
#define SATURATING(X, R, A, lowest, highest, nan)                                                  \
    OP1(X, cvt_##R##_##A, R, A, a != a ? (R)(nan) : a <= (A)(lowest) ? (R)(lowest)                 \
                                 : a >= (A)(highest) ? (R)(highest) : (R)a)
#define FROM_F64(X, bits)                                                                          \
    SATURATING(X, s##bits, f64, INT##bits##_MIN, INT##bits##_MAX, INT##bits##_MIN)                 \
    SATURATING(X, u##bits, f64, 0, UINT##bits##_MAX, INT##bits##_MIN)

/* Functions of 16-bit floats, as expressions in x, y and z, which are doubles. */
#define NARROW_FUNCTIONS(X, F)                                                                     \
    X(F, UNARY, ex2_approx, exp2(x))                                                               \
    X(F, UNARY, tanh_approx, tanh(x))                                                              \
    X(F, UNARY, neg, -x)                                                                           \
    X(F, UNARY, abs, fabs(x))                                                                      \
    X(F, UNARY, sat, x > 0 ? GSP_MIN(x, 1) : 0)                                                    \
    X(F, UNARY, relu, x <= 0 ? 0 : x)                                                              \
    X(F, BINARY, add, sum_for_narrowing(x, y))                                                     \
    X(F, BINARY, sub, sum_for_narrowing(x, -y))                                                    \
    X(F, BINARY, mul, x * y)                                                                       \
    X(F, BINARY, min, least_f64(x, y))                                                             \
    X(F, BINARY, max, greatest_f64(x, y))                                                          \
    X(F, BINARY, min_NaN, isunordered(x, y) ? NAN : least_f64(x, y))                               \
    X(F, BINARY, max_NaN, isunordered(x, y) ? NAN : greatest_f64(x, y))                            \
    X(F, TERNARY, fma, sum_for_narrowing(x * y, z))

#define ALL_NARROW_FUNCTIONS(X)                                                                    \
    NARROW_FUNCTIONS(X, f16)                                                                       \
    NARROW_FUNCTIONS(X, bf16)                                                                      \
    X(f16, BINARY, mul_ftz, flush_half_if_tiny(flushed_half(x) * flushed_half(y)))                 \
    X(f16, TERNARY, fma_ftz,                                                                       \
      flush_half_if_tiny(sum_for_narrowing(flushed_half(x) * flushed_half(y), flushed_half(z))))

#define RARE_OPS(X)                                                                                \
    UNSIGNED_DIVISION(X, u16)                                                                      \
    UNSIGNED_DIVISION(X, u32)                                                                      \
    UNSIGNED_DIVISION(X, u64)                                                                      \
    SIGNED_DIVISION(X, s16)                                                                        \
    SIGNED_DIVISION(X, s64)                                                                        \
    EACH_INTEGER(X, u16, u32)                                                                      \
    EACH_INTEGER(X, s16, s32)                                                                      \
    EACH_INTEGER(X, u32, u64)                                                                      \
    EACH_INTEGER(X, s32, s64)                                                                      \
    EACH_INTEGER(X, u64, u128)                                                                     \
    EACH_INTEGER(X, s64, s128)                                                                     \
    BINARY(X, mul_hi, u64, (u128)a * b >> 64)                                                      \
    BINARY(X, mul_hi, s64, (s128)a * b >> 64)                                                      \
    BINARY(X, add_sat, s32, saturate_s32((s64)a + b))                                              \
    BINARY(X, sub_sat, s32, saturate_s32((s64)a - b))                                              \
    TERNARY(X, mad_hi_sat, s32, saturate_s32(((s64)a * b >> 32) + c))                              \
    TERNARY(X, mad24_hi_sat, s32, saturate_s32((product_24((u32)a, (u32)b, true) >> 16) + c))      \
    FIELD_OPS(X, 32)                                                                               \
    FIELD_OPS(X, 64)                                                                               \
    SIGNED_OR_NOT(X, u32, false)                                                                   \
    SIGNED_OR_NOT(X, s32, true)                                                                    \
    OP3(X, fns_b32, b32, b32, u32, s32, find_nth_one(a, b, c))                                     \
    BINARY(X, bmsk_wrap, b32, low_bits(b & 31) << (a & 31))                                        \
    BINARY(X, bmsk_clamp, b32, low_bits(GSP_MIN(b, 32)) << GSP_MIN(a, 32))                         \
    TERNARY(X, shf_l_clamp, b32, ((u64)b << 32 | a) << GSP_MIN(c, 32) >> 32)                       \
    TERNARY(X, shf_r_clamp, b32, ((u64)b << 32 | a) >> GSP_MIN(c, 32))                             \
    OP4(X, lop3_b32, b32, b32, b32, b32, b32, look_up_bits(a, b, c, d))                            \
    TERNARY(X, prmt, b32, permute_bytes(a, b, c))                                                  \
    PERMUTATION(X, f4e, 0x6543543243213210)                                                        \
    PERMUTATION(X, b4e, 0x0123701267015670)                                                        \
    PERMUTATION(X, rc8, 0x3333222211110000)                                                        \
    PERMUTATION(X, ecl, 0x3333322232113210)                                                        \
    PERMUTATION(X, ecr, 0x3210221011100000)                                                        \
    PERMUTATION(X, rc16, 0x3232101032321010)                                                       \
    OP2(X, cvt_pack_sat_u16_s32, u32, s32, s32, pack_saturated(a, b, 0, 16, false))                \
    OP2(X, cvt_pack_sat_s16_s32, u32, s32, s32, pack_saturated(a, b, 0, 16, true))                 \
    PACKING(X, 8)                                                                                  \
    PACKING(X, 4)                                                                                  \
    PACKING(X, 2)                                                                                  \
    CLASS_TESTS(X, f32)                                                                            \
    CLASS_TESTS(X, f64)                                                                            \
    BINARY(X, min_NaN, f32, isunordered(a, b) ? tidy_f32(NAN) : least_f32(a, b))                   \
    BINARY(X, max_NaN, f32, isunordered(a, b) ? tidy_f32(NAN) : greatest_f32(a, b))                \
    BINARY(X, div_approx, f32, divide_quickly(a, b))                                               \
    UNARY(X, sin_approx, f32, tidy_f32(sinf(a)))                                                   \
    UNARY(X, cos_approx, f32, tidy_f32(cosf(a)))                                                   \
    UNARY(X, lg2_approx, f32, tidy_f32(log2f(a)))                                                  \
    UNARY(X, ex2_approx, f32, tidy_f32(exp2f(a)))                                                  \
    UNARY(X, tanh_approx, f32, tidy_f32(tanhf(a)))                                                 \
    UNARY(X, rsqrt_approx, f64, 1 / sqrt(a))                                                       \
    UNARY(X, rcp_approx_ftz, f64, coarse(1 / coarse(a)))                                           \
    UNARY(X, rsqrt_approx_ftz, f64, coarse(1 / sqrt(coarse(a))))                                   \
    OP1(X, ftz_f16, u32, u32, flush_f16(a))                                                        \
    OP1(X, ftz_f16x2, u32, u32, flush_f16(a) | flush_f16(a >> 16) << 16)                           \
    OP1(X, ftz_bf16, u32, u32, flush_f32(a << 16) >> 16)                                           \
    OP1(X, ftz_bf16x2, u32, u32, flush_f32(a & ~0xffffU) | flush_f32(a << 16) >> 16)               \
    OP1(X, satfinite_f16, u32, f16, a - ((a & 0x7fff) == 0x7c00))                                  \
    OP1(X, satfinite_bf16, u32, bf16, a - ((a & 0x7fff) == 0x7f80))                                \
    OP1(X, satfinite_tf32, u32, tf32, (a & 0x7fffffff) == 0x7f800000 ? a - 0x2000 : a)             \
    OP1(X, cvt_f32_s64, f32, s64, a)                                                               \
    OP1(X, cvt_f64_s64, f64, s64, a)                                                               \
    OP1(X, cvt_f32_u64, f32, u64, FROM_U64(f32, a))                                                \
    OP1(X, cvt_f64_u64, f64, u64, FROM_U64(f64, a))                                                \
    OP1(X, cvt_f16_f64, f16, f64, narrow_f16(a))                                                   \
    OP1(X, cvt_bf16_f64, bf16, f64, narrow_bf16(a))                                                \
    OP1(X, cvt_tf32_f32, tf32, f32, round_to_tf32(a))                                              \
    SATURATING(X, u32, f32, 0, UINT32_MAX, 0)                                                      \
    FROM_F64(X, 8)                                                                                 \
    FROM_F64(X, 16)                                                                                \
    FROM_F64(X, 32)                                                                                \
    FROM_F64(X, 64)

/* clang-format on */

/* A function of 16-bit floats gives an operation on one of them and one on a packed pair. */
#define DEFINE_NARROW_FUNCTION(F, arity, name, result)                                             \
    __attribute__((noinline)) static u32 name##_of_##F(u32 a, u32 b, u32 c) {                      \
        __attribute__((unused)) f64 x = widen_##F((F)a), y = widen_##F((F)b), z = widen_##F((F)c); \
        return narrow_##F(result);                                                                 \
    }
#define NARROW_OPS(X, F, arity, name)                                                              \
    arity(X, name, F, name##_of_##F(a, b, c)) arity(                                               \
        X, name, F##x2, name##_of_##F(a, b, c) | name##_of_##F(a >> 16, b >> 16, c >> 16) << 16)
#define DEFINE_NARROW(F, arity, name, result)                                                      \
    DEFINE_NARROW_FUNCTION(F, arity, name, result) NARROW_OPS(DEFINE_HANDLER, F, arity, name)
#define LIST_NARROW(F, arity, name, result) NARROW_OPS(LIST_HANDLER, F, arity, name)

RARE_OPS(DEFINE_HANDLER)
ALL_NARROW_FUNCTIONS(DEFINE_NARROW)

static const gsp_op rare_ops[] = {RARE_OPS(LIST_HANDLER) ALL_NARROW_FUNCTIONS(LIST_NARROW)};

const gsp_op_set gsp_ops_rare = {rare_ops, GSP_COUNT(rare_ops), NULL};
