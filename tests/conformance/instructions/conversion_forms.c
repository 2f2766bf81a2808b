#include "conformance/instructions/exact.h"

#define ALL_INTEGERS "u8|s8|" INTEGERS
#define TO_INTEGER "(.rni|.rzi|.rmi|.rpi)"
#define OPERANDS " d:$D, a:$S"

/* .sat is allowed only where the destination cannot hold every value of the source. */
EXACT_FORMS(cvt_integer_to_integer, "cvt.D(" ALL_INTEGERS ").S(" ALL_INTEGERS ")" OPERANDS,
            "cvt.sat.D(u8|u16|u32|u64).S(s8|s16|s32|s64)" OPERANDS,
            "cvt.sat.D(u8/u16|u16/u32|u32/u64).S($D2)" OPERANDS,
            "cvt.sat.(D(u8).S(u32|u64)|D(u16).S(u64))" OPERANDS,
            "cvt.sat.D(s8).S(u8|" INTEGERS ")" OPERANDS,
            "cvt.sat.D(s16).S(u16|u32|s32|u64|s64)" OPERANDS,
            "cvt.sat.D(s32).S(u32|u64|s64)" OPERANDS, "cvt.sat.D(s64).S(u64)" OPERANDS)

/* A source register may be wider than its type, and is cut; a destination is extended. */
EXACT_FORMS(cvt_wide_registers, "cvt.(u8|s8|u16|s16).(u8|s8|u16|s16|u32|s32) d:b32, a:b32",
            "cvt.(u32|s32|u64|s64).(u8|s8|u16|s16|u32|s32) d:b64, a:b64",
            "cvt.rzi.(u8|s8|u16|s16).S(f16|f32|f64) d:b32, a:$S",
            "cvt.rn.D(f16|f32|f64).(u8|s8|u16|s16) d:$D, a:b32")

EXACT_FORMS(cvt_integer_to_float, "cvt" ROUNDING SAT ".D(f16|f32|f64).S(" ALL_INTEGERS ")" OPERANDS,
            "cvt" ROUNDING ".ftz.D(f32).S(" ALL_INTEGERS ")" OPERANDS)

EXACT_FORMS(cvt_float_to_integer,
            "cvt" TO_INTEGER SAT ".D(" ALL_INTEGERS ").S(f16|f32|f64)" OPERANDS,
            "cvt" TO_INTEGER ".ftz" SAT ".D(" ALL_INTEGERS ").S(f32)" OPERANDS)

EXACT_FORMS(cvt_float_to_float, "cvt(|" TO_INTEGER ")" SAT ".D(f16|f32|f64).S($D)" OPERANDS,
            "cvt(|" TO_INTEGER ").ftz" SAT ".D(f32).S(f32)" OPERANDS,
            "cvt" FTZ SAT ".(D(f32).S(f16)|D(f64).S(f32))" OPERANDS,
            "cvt" SAT ".D(f64).S(f16)" OPERANDS,
            "cvt" ROUNDING FTZ SAT ".(D(f16).S(f32)|D(f32).S(f64))" OPERANDS,
            "cvt" ROUNDING SAT ".D(f16).S(f64)" OPERANDS,
            "cvt(.rn|.rz).relu.D(f16).S(f32)" OPERANDS,
            "cvt(.rn|.rz)(|.relu).D(bf16).S(f32)" OPERANDS, "cvt.D(f32).S(bf16)" OPERANDS,
            "cvt.rna.D(tf32).S(f32)" OPERANDS)

EXACT_FORMS(cvt_packed, "cvt(.rn|.rz)(|.relu).D(f16x2|bf16x2).f32 d:$D, a:f32, b:f32",
            "cvt.pack.sat.(u16|s16).s32 d:b32, a:s32, b:s32",
            "cvt.pack.sat.(u8|s8|u4|s4|u2|s2).s32.b32 d:b32, a:s32, b:s32, c:b32")

EXACT_FORMS(cvt_saturating_finite, "cvt(.rn|.rz)(|.relu).satfinite.D(f16|bf16).S(f32)" OPERANDS,
            "cvt(.rn|.rz)(|.relu).satfinite.D(f16x2|bf16x2).f32 d:$D, a:f32, b:f32",
            "cvt.rna.satfinite.D(tf32).S(f32)" OPERANDS)
