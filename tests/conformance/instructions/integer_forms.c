#include "conformance/instructions/exact.h"

#define WIDENED "u16/u32|s16/s32|u32/u64|s32/s64"
#define WORDS "u32|s32|u64|s64"
#define SIGN32 "(.u32|.s32)"
/* Reads the carry flag into p. */
#define GET_CARRY "; addc.$T p:$T, 0, 0"

EXACT_FORMS(integer_arithmetic,
            "(add|sub|min|max|mul.lo|mul.hi).T(" INTEGERS ") d:$T, a:$T, (b:$T|3|-7)",
            "(add|sub).sat.s32 d:s32, a:s32, b:s32", "(abs|neg).T(s16|s32|s64) d:$T, a:$T",
            "(mad.lo|mad.hi|sad).T(" INTEGERS ") d:$T, a:$T, b:$T, c:$T",
            "(mad|mad24).hi.sat.s32 d:s32, a:s32, b:s32, c:s32",
            "mul.wide.T(" WIDENED ") d:$T2, a:$T, (b:$T|12|-4)",
            "mad.wide.T(" WIDENED ") d:$T2, a:$T, b:$T, c:$T2",
            "mul24(.lo|.hi)" SIGN32 " d:b32, a:b32, b:b32",
            "mad24(.lo|.hi)" SIGN32 " d:b32, a:b32, b:b32, c:b32",
            "dp4a" SIGN32 SIGN32 " d:b32, a:b8x4, b:b8x4, c:b32",
            "dp2a(.lo|.hi)" SIGN32 SIGN32 " d:b32, a:b16x2, b:b8x4, c:b32")

/* The ISA leaves division by zero to the machine, and so too the remainder of negative numbers.
 * C++ fixes the latter, and nvcc emits a bare rem for it. */
EXACT_FORMS(integer_division, "(div|rem).T(" INTEGERS ") d:$T, a:$T, (b:$T!|1|7|16|-3)")

/* A flag that an addition sets feeds only additions, and likewise for subtractions. */
EXACT_FORMS(integer_carry, "add.cc.T(" WORDS ") d:$T, a:$T, b:$T" GET_CARRY,
            "sub.cc.T(" WORDS ") d:$T, a:$T, b:$T; subc.$T p:$T, 0, 0",
            "mad(.lo|.hi).cc.T(" WORDS ") d:$T, a:$T, b:$T, c:$T" GET_CARRY,
            "add.cc.T(" WORDS ") q:$T, a:$T, b:$T; addc(|.cc).$T d:$T, c:$T, e:$T" GET_CARRY,
            "sub.cc.T(" WORDS
            ") q:$T, a:$T, b:$T; subc(|.cc).$T d:$T, c:$T, e:$T; subc.$T p:$T, 0, 0",
            "mad.lo.cc.T(" WORDS
            ") q:$T, a:$T, b:$T, c:$T; madc(.lo|.hi)(|.cc).$T d:$T, a:$T, b:$T, e:$T" GET_CARRY)

EXACT_FORMS(logic, "(and|or|xor).T(" BIT_TYPES ") d:$T, a:$T, (b:$T|0x5a5a|-16)",
            "(not|cnot).T(" BIT_TYPES ") d:$T, a:$T",
            "(and|or|xor).pred d:pred, a:pred, (|!)b:pred", "(not|mov).pred d:pred, a:pred",
            "lop3.b32 d:b32, a:b32, b:b32, c:b32, 0x(0|1|6|8|9|c|e|f)(0|1|2|4|6|8|a|f)")

EXACT_FORMS(shifts, "shl.T(" BIT_TYPES ") d:$T, a:$T, (b:u32|0|1|15|31|32|70)",
            "shr.T(" BIT_TYPES "|" INTEGERS ") d:$T, a:$T, (b:u32|0|1|15|31|32|70)",
            "shf(.l|.r)(.clamp|.wrap).b32 d:b32, a:b32, b:b32, (c:u32|0|9|32|41)")

/* Positions and lengths stay within the ranges for which the ISA defines a result. */
EXACT_FORMS(bit_fields, "(popc|clz).T(b32|b64) d:u32, a:$T", "brev.T(b32|b64) d:$T, a:$T",
            "bfind(|.shiftamt).T(" WORDS ") d:u32, a:$T",
            "bfe.T(" WORDS ") d:$T, a:$T, (b:u32&ff, c:u32&ff|b:u32&3f, c:u32&1f|5, 11|24, 16)",
            "bfi.T(b32|b64) d:$T, a:$T, b:$T, (c:u32&ff, e:u32&ff|c:u32&3f, e:u32&1f|5, 11|24, 16)",
            "fns.b32 d:b32, a:b32, b:u32&1f, (c:s32&1f|0|1|2|-1|-3)",
            "bmsk(.clamp|.wrap).b32 d:b32, (a:u32, b:u32|a:u32&3f, b:u32&3f)",
            "szext(.clamp|.wrap)" SIGN32 " d:b32, a:b32, (b:u32|b:u32&3f)",
            "prmt.b32(|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16) d:b32, a:b8x4, b:b8x4, c:b32",
            "prmt.b32 d:b32, a:b8x4, b:b8x4, (0x0123|0x5410|0x7632|0xba98|0xf4c0)")

EXACT_FORMS(moves, "mov.T(" BIT_TYPES "|" INTEGERS ") d:$T, a:$T",
            "mov.T(f32/b32|f64/b64) d:$T2, a:$T2",
            "mov.T(b32/b16*2|b64/b32*2|b64/b16*4) (d:$T, a:$T2|d:$T2, a:$T)",
            "mov.T(b32/b16|b64/b32) ({d:$T2, _}|{_, d:$T2}), a:$T",
            "mov.b32 d:b32, a:b32; @(|!)c:pred mov.b32 d:b32, b:b32")

#define VIDEO_TYPES "(.u32.u32.u32|.s32.s32.s32|.u32.s32.s32|.s32.u32.s32)"
#define VIDEO_LANES "L(2/b16x2|4/b8x4)"
#define VIDEO_OPERANDS " d:b32, a:$L2, b:$L2, c:b32"

/* For sm_80, nvcc emits only vabsdiff2 and vabsdiff4. Inline assembly in programs has the rest. */
EXACT_FORMS(video_absolute_difference,
            "vabsdiff" VIDEO_LANES VIDEO_TYPES "(|.sat|.add)" VIDEO_OPERANDS)

EXACT_FORMS(video_others,
            "(vadd|vsub|vavrg|vmin|vmax)" VIDEO_LANES VIDEO_TYPES "(|.sat|.add)" VIDEO_OPERANDS,
            "vset" VIDEO_LANES "(.u32.u32|.s32.s32)(.eq|.ne|.lt|.le|.gt|.ge)(|.add)" VIDEO_OPERANDS)

EXACT_FORMS(video_selectors,
            "(vadd2|vabsdiff2|vmax2)" VIDEO_TYPES "(|.sat|.add) d:b32.(h0|h10), a:b16x2.h21, "
            "b:b16x2.h03, c:b32",
            "(vsub4|vavrg4|vmin4)" VIDEO_TYPES "(|.sat|.add) d:b32.(b31|b3210), a:b8x4.b0527, "
            "b:b8x4.b4411, c:b32")

/* Left out: the forms in which the driver departs from the ISA; see docs/conformance.md. */
EXACT_FORMS(video_scalar, "(vsub|vabsdiff|vmin|vmax)" VIDEO_TYPES "(|.sat) d:b32, a:b32, b:b32",
            "vadd(.u32.u32.u32|.s32.s32.s32(|.sat)|.u32.s32.s32(|.sat)|.s32.u32.s32(|.sat)) d:b32, "
            "a:b32, b:b32",
            "(vadd|vsub|vabsdiff|vmin|vmax)" VIDEO_TYPES
            "(|.sat).add d:b32, a:b32.b1, b:b32.h1, c:b32",
            "(vshl|vshr)(.u32.u32|.s32.s32).u32(.clamp|.wrap) d:b32, a:b32(|.h1), b:b32.b0",
            "vmad(.u32.u32.u32(|.po)|.s32.s32.s32(|.po)(|.shr7)) d:b32, a:b32.h0, b:b32.b1, c:b32",
            "vset(.u32.u32|.s32.s32)(.eq|.lt|.ge).add d:b32, a:b32.b2, b:b32.h0, c:b32")
