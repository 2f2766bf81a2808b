#include "conformance/instructions/exact.h"

#define ROUNDING_OR_NOT "(|" ROUNDING ")"
#define TERNARY BINARY ", c:$T"
#define HALVES ".T(f16|f16x2)"
#define BFLOATS ".T(bf16|bf16x2)"

EXACT_FORMS(single_arithmetic, "(add|sub|mul)" ROUNDING_OR_NOT FTZ SAT ".T(f32)" BINARY,
            "(fma|mad)" ROUNDING FTZ SAT ".T(f32)" TERNARY, "div" ROUNDING FTZ ".T(f32)" BINARY,
            "(rcp|sqrt)" ROUNDING FTZ ".T(f32)" UNARY, "(abs|neg)" FTZ ".T(f32)" UNARY,
            "(min|max)" FTZ "(|.NaN).T(f32)" BINARY, "copysign.T(f32)" BINARY,
            "(add|mul|div).rn.T(f32)" UNARY ", (0f40490FDB|0f80000001|0.1|-2.5e3)")

EXACT_FORMS(double_arithmetic, "(add|sub|mul)" ROUNDING_OR_NOT ".T(f64)" BINARY,
            "(fma|mad)" ROUNDING ".T(f64)" TERNARY, "div" ROUNDING ".T(f64)" BINARY,
            "(rcp|sqrt)" ROUNDING ".T(f64)" UNARY, "(abs|neg).T(f64)" UNARY,
            "(min|max|copysign).T(f64)" BINARY,
            "(add|mul|div).rn.T(f64)" UNARY ", (0d400921FB54442D18|0d8000000000000001|0.1|-2.5e3)")

/* The sum is the product's rounding error, which only a fused operation can see. */
EXACT_FORMS(fused_cancellation,
            "mul.rn.T(f16|f16x2|f32|f64) t:$T, a:$T, b:$T; neg.$T u:$T, t:$T; fma.rn.$T" BINARY
            ", u:$T",
            "mul.rn.T(f32|f64) t:$T, a:$T, b:$T; neg.$T u:$T, t:$T; fma(.rz|.rm|.rp).$T" BINARY
            ", u:$T")

EXACT_FORMS(half_arithmetic, "(add|sub|mul)(|.rn)" FTZ SAT HALVES BINARY,
            "fma.rn" FTZ "(|.sat|.relu)" HALVES TERNARY, "(abs|neg)" FTZ HALVES UNARY,
            "(min|max)" FTZ "(|.NaN)" HALVES BINARY)

EXACT_FORMS(bfloat_arithmetic, "fma.rn(|.relu)" BFLOATS TERNARY, "(abs|neg)" BFLOATS UNARY,
            "(min|max)(|.NaN)" BFLOATS BINARY)
