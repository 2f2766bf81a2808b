/* Turns a list of operations into handlers and their table. Each becomes a loop over the 32 lanes
 * that the compiler vectorises. The includer defines TARGET, the attributes of its build.
 *
 * A list is a macro that takes X, and describes each operation as
 *     OPn(X, name, output type, n input types, expression in a, b, c, d and lane) */
#ifndef GSP_EMULATOR_OPS_LANEWISE_H
#define GSP_EMULATOR_OPS_LANEWISE_H

#include "emulator/ops/scalar.h"
#include "emulator/ops/table.h"
#include "emulator/run/machine.h"

#define OP1(X, name, R, A, result) X(VALUE, name, R, A, none, none, none, result)
#define OP2(X, name, R, A, B, result) X(VALUE, name, R, A, B, none, none, result)
#define OP3(X, name, R, A, B, C, result) X(VALUE, name, R, A, B, C, none, result)
#define OP4(X, name, R, A, B, C, D, result) X(VALUE, name, R, A, B, C, D, result)
/* Inputs and output of one type. */
#define UNARY(X, name, T, result) OP1(X, name##_##T, T, T, result)
#define BINARY(X, name, T, result) OP2(X, name##_##T, T, T, T, result)
#define TERNARY(X, name, T, result) OP3(X, name##_##T, T, T, T, T, result)
/* A predicate from one or two values; a value chosen by one; and all lanes' predicates at once. */
#define TEST1(X, name, T, result) X(TEST, name##_##T, pred, T, none, none, none, result)
#define TEST2(X, name, T, result) X(TEST, name##_##T, pred, T, T, none, none, result)
#define CHOICE(X, name, T) X(CHOICE, name##_##T, T, T, T, pred, none, )
#define LOGIC(X, name, B, result) X(LOGIC, name##_pred, pred, pred, B, none, none, result)

typedef u32 none, pred;

/* What holds one lane of the type. */
#define STORAGE(T)                                                                                 \
    __typeof__(_Generic((T)0, f32 : (f32)0, f64 : (f64)0, u64 : (u64)0, s64 : (u64)0, default : 0U))

/* An output is the same register as an input or shares nothing with it. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif
#define FOR_LANES INDEPENDENT_LANES for (size_t lane = 0; lane < GSP_WARP_SIZE; lane++)

#define FOUR_BITS(n) 1U << (n), 2U << (n), 4U << (n), 8U << (n)
static const alignas(GSP_CACHE_LINE) u32 lane_bits[GSP_WARP_SIZE] = {
    FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
    FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

/* When some lanes sit out, all compute into the scratch register, and the running ones keep it. */
#define DEFINE_KEEP(T)                                                                             \
    __attribute__((noinline))                                                                      \
    TARGET static const gsp_step *keep_##T(gsp_warp *warp, const gsp_step *step) {                 \
        __typeof__(T) *output = gsp_operand(warp, step, 0);                                        \
        const T *computed = (const T *)&warp->worker->scratch;                                     \
        gsp_lanes active = warp->active;                                                           \
        FOR_LANES {                                                                                \
            T chosen = (T)0 - ((active & lane_bits[lane]) != 0);                                   \
            output[lane] = (computed[lane] & chosen) | (output[lane] & ~chosen);                   \
        }                                                                                          \
        return step + 1;                                                                           \
    }
DEFINE_KEEP(u32)
DEFINE_KEEP(u64)

#define INPUT(name, T, index) const STORAGE(T) *name##s = gsp_operand(warp, step, index)
#define TAKE(name, T) __attribute__((unused)) const T name = (T)name##s[lane]

#define FILL_OUTPUT(R, reads, result)                                                              \
    bool all = !((warp->active ^ warp->alive) & ~step->ignored);                                   \
    STORAGE(R) *output = all ? gsp_operand(warp, step, 0) : (void *)&warp->worker->scratch;        \
    FOR_LANES {                                                                                    \
        reads;                                                                                     \
        output[lane] = (STORAGE(R))(R)(result);                                                    \
    }                                                                                              \
    return all ? step + 1 : sizeof(R) == 8 ? keep_u64(warp, step) : keep_u32(warp, step)

#define BODY_VALUE(R, A, B, C, D, result)                                                          \
    INPUT(a, A, 1);                                                                                \
    INPUT(b, B, 2);                                                                                \
    INPUT(c, C, 3);                                                                                \
    INPUT(d, D, 4);                                                                                \
    FILL_OUTPUT(R, TAKE(a, A); TAKE(b, B); TAKE(c, C); TAKE(d, D), result)

#define BODY_CHOICE(R, A, B, C, D, result)                                                         \
    INPUT(a, A, 1);                                                                                \
    INPUT(b, B, 2);                                                                                \
    gsp_lanes chooses_a = gsp_mask(warp, step, 3);                                                 \
    FILL_OUTPUT(R, TAKE(a, A); TAKE(b, B), chooses_a & lane_bits[lane] ? a : b)

#define BODY_TEST(R, A, B, C, D, result)                                                           \
    INPUT(a, A, 1);                                                                                \
    INPUT(b, B, 2);                                                                                \
    gsp_lanes bits = 0;                                                                            \
    FOR_LANES {                                                                                    \
        TAKE(a, A);                                                                                \
        TAKE(b, B);                                                                                \
        bits |= lane_bits[lane] & (0U - (u32)(result));                                            \
    }                                                                                              \
    gsp_set_mask(warp, step, 0, bits);                                                             \
    return step + 1

#define BODY_LOGIC(R, A, B, C, D, result)                                                          \
    __attribute__((unused)) const gsp_lanes a = gsp_mask(warp, step, 1),                           \
                                            b = gsp_mask(warp, step, 2);                           \
    gsp_set_mask(warp, step, 0, result);                                                           \
    return step + 1

/* Operands that a step lacks are at location 0, where one register's worth can always be read. */
#define DEFINE_HANDLER(form, name, R, A, B, C, D, result)                                          \
    TARGET static const gsp_step *run_##name(gsp_warp *warp, const gsp_step *step) {               \
        BODY_##form(R, A, B, C, D, result);                                                        \
    }

#define LIST_HANDLER(form, name, R, A, B, C, D, result) {#name, run_##name, {#R, #A, #B, #C, #D}},

#endif
