#include "conformance/instructions/exact.h"

#define ORDERED "eq|ne|lt|le|gt|ge"
#define UNSIGNED_TESTS ".(" ORDERED "|lo|ls|hi|hs)"
#define FLOAT_TESTS ".(" ORDERED "|equ|neu|ltu|leu|gtu|geu|num|nan)"
/* How a comparison combines with a predicate, and the operand that this adds. */
#define COMBINE "B(.and/, c:pred|.or/, !c:pred|.xor/, c:pred)"
#define COMBINE_OR_NOT "B(/|.and/, c:pred|.or/, !c:pred|.xor/, c:pred)"
#define SET_RESULT ".D(u32|s32|f32)"
#define SET_OPERANDS " d:$D, a:$T, b:$T"

EXACT_FORMS(setp_integer,
            "setp.(eq|ne)" COMBINE_OR_NOT ".T(" BIT_TYPES ") p:pred|q:pred, a:$T, b:$T$B2",
            "setp.(" ORDERED ")" COMBINE_OR_NOT ".T(s16|s32|s64) p:pred|q:pred, a:$T, b:$T$B2",
            "setp" UNSIGNED_TESTS COMBINE_OR_NOT ".T(u16|u32|u64) p:pred|q:pred, a:$T, b:$T$B2",
            "setp.(" ORDERED ").T(" INTEGERS ") p:pred, a:$T, -2")

EXACT_FORMS(setp_float, "setp" FLOAT_TESTS COMBINE_OR_NOT FTZ ".f32 p:pred|q:pred, a:f32, b:f32$B2",
            "setp" FLOAT_TESTS COMBINE_OR_NOT ".f64 p:pred|q:pred, a:f64, b:f64$B2",
            "setp" FLOAT_TESTS ".T(f32/0f3F800000|f64/0d3FF0000000000000) p:pred, a:$T, $T2")

EXACT_FORMS(setp_half, "setp" FLOAT_TESTS COMBINE_OR_NOT FTZ ".f16 p:pred, a:f16, b:f16$B2",
            "setp" FLOAT_TESTS COMBINE_OR_NOT FTZ ".f16x2 p:pred|q:pred, a:f16x2, b:f16x2$B2")

EXACT_FORMS(set_integer, "set.(eq|ne)" SET_RESULT ".T(" BIT_TYPES ")" SET_OPERANDS,
            "set.(" ORDERED ")" SET_RESULT ".T(s16|s32|s64)" SET_OPERANDS,
            "set" UNSIGNED_TESTS SET_RESULT ".T(u16|u32|u64)" SET_OPERANDS,
            "set.lt" COMBINE SET_RESULT ".T(" INTEGERS ")" SET_OPERANDS "$B2")

EXACT_FORMS(set_float, "set" FLOAT_TESTS FTZ SET_RESULT ".T(f32)" SET_OPERANDS,
            "set" FLOAT_TESTS SET_RESULT ".T(f64)" SET_OPERANDS,
            "set.(le|gtu)" COMBINE SET_RESULT ".T(f32|f64)" SET_OPERANDS "$B2")

EXACT_FORMS(set_half, "set" FLOAT_TESTS FTZ ".D(f16|u16|s16|u32|s32).T(f16)" SET_OPERANDS,
            "set" FLOAT_TESTS FTZ ".D(f16x2|u32|s32).T(f16x2)" SET_OPERANDS,
            "set.(eq|ne).D(f16).T(" BIT_TYPES ")" SET_OPERANDS,
            "set.(lt|ge).D(f16).T(" INTEGERS "|f32|f64)" SET_OPERANDS,
            "set.(le|gtu)" COMBINE ".(D(f16|u32).T(f16)|D(f16x2|u32).T(f16x2))" SET_OPERANDS "$B2")

/* Selection moves bits, so even a NaN's payload is fixed. */
#define SELECTED                                                                                   \
    "T(b16/b16|u16/b16|s16/b16|b32/b32|u32/b32|s32/b32|f32/b32|b64/b64|u64/b64|s64/b64|f64/b64)"

EXACT_FORMS(selection, "selp." SELECTED " d:$T2, a:$T2, b:$T2, c:pred",
            "selp.T(" INTEGERS ") d:$T, -1, 5, c:pred",
            "slct." SELECTED ".C(s32|f32) d:$T2, a:$T2, b:$T2, c:$C",
            "slct.ftz." SELECTED ".f32 d:$T2, a:$T2, b:$T2, c:f32",
            "testp.(finite|infinite|number|notanumber|normal|subnormal).T(f32|f64) p:pred, a:$T")
