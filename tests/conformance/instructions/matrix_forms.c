/* The ISA leaves the order and rounding of a tensor core's sums open, so the float operands here
 * are small enough for every sum to be exact. */
#include "conformance/instructions/exact.h"

EXACT_FORMS(matrix_moves,
            "ldmatrix.sync.aligned.m8n8.xN(1|2|4)(|.trans)S(.shared/shared|/generic_shared).b16 "
            "d:b32*$N, [a:b16x2*4@$S2]",
            "movmatrix.sync.aligned.m8n8.trans.b16 d:b32, a:b16x2")

/* The parts of a shape are its name and the registers of A, B and (for integers) C. */
#define MMA "mma.sync.aligned."
#define FLOAT_OPERANDS " d:$C2, a:$T2~*$S2, b:$T2~*$S3, c:$C3"
#define INTEGER_OPERANDS " d:s32*$S4, a:b8x4*$S2, b:b8x4*$S3, c:s32*$S4"
#define HALF_SUMS "f16/f16x2*2/f16x2~*2"
#define SINGLE_SUMS "f32/f32*4/f32~*4"

EXACT_FORMS(mma_float,
            MMA "S(m16n8k8/2/1|m16n8k16/4/2).row.col.C(" HALF_SUMS "|" SINGLE_SUMS
                ").T(f16/f16x2).f16.$C" FLOAT_OPERANDS,
            MMA "S(m16n8k8/2/1|m16n8k16/4/2).row.col.C(" SINGLE_SUMS
                ").T(bf16/bf16x2).bf16.f32" FLOAT_OPERANDS,
            MMA "S(m16n8k4/2/1|m16n8k8/4/2).row.col.C(" SINGLE_SUMS
                ").T(tf32/tf32).tf32.f32" FLOAT_OPERANDS,
            MMA "m8n8k4.row.col.f64.f64.f64.f64(|" ROUNDING
                ") d:f64*2, a:f64~*1, b:f64~*1, c:f64~*2")

EXACT_FORMS(
    mma_quad_pairs,
    MMA "m8n8k4.(row|col).(row|col).f16.f16.f16.f16 d:f16x2*4, a:f16x2~*2, b:f16x2~*2, c:f16x2~*4",
    MMA "m8n8k4.(row|col).(row|col).f32.f16.f16.C(f16/f16x2~*4|f32/f32~*8) d:f32*8, a:f16x2~*2, "
        "b:f16x2~*2, c:$C2")

EXACT_FORMS(mma_integer,
            MMA "S(m8n8k16/1/1/2|m16n8k16/2/1/4|m16n8k32/4/2/"
                "4).row.col(|.satfinite).s32.(u8|s8).(u8|s8).s32" INTEGER_OPERANDS,
            MMA "S(m8n8k32/1/1/2|m16n8k32/2/1/4|m16n8k64/4/2/"
                "4).row.col(|.satfinite).s32.(u4|s4).(u4|s4).s32" INTEGER_OPERANDS,
            MMA "S(m8n8k128/1/1/2|m16n8k128/2/1/4|m16n8k256/4/2/"
                "4).row.col.s32.b1.b1.s32.(xor|and).popc" INTEGER_OPERANDS)

/* Of each four elements, the metadata keeps one of the first two and one of the last two. */
#define SPARSE_MMA "or.b32 t:b32, e:b32&55555555, 0x88888888; mma.sp.sync.aligned."

EXACT_FORMS(mma_sparse,
            SPARSE_MMA "S(m16n8k16/2/2|m16n8k32/4/4).row.col.C(" SINGLE_SUMS
                       ").T(f16/f16x2|bf16/bf16x2).$T.f32" FLOAT_OPERANDS ", t:b32, (0|1)",
            SPARSE_MMA
            "S(m16n8k32/2/2/4|m16n8k64/4/4/4).row.col.s32.(u8|s8).s8.s32" INTEGER_OPERANDS
            ", t:b32, 0")

/* Which lane holds which element of a wmma fragment is not specified, so matrices pass through
 * memory, in tiles with room for the largest. The parts of each choice are:
 *   shape  its name, and the registers of fragments A and B
 *   type   of A and B, of their tiles, and of their registers
 *   sums   the type of C and D, of C's tile, of their fragments, and of D's tile */
#define WMMA_LOADS(a_layout, b_layout, shape, type, sums)                                          \
    "wmma.load.a.sync.aligned.A(" a_layout ").S(" shape ").T(" type                                \
    ") t:$T3*$S2, [a:$T2*8^generic_global]; "                                                      \
    "wmma.load.b.sync.aligned.B(" b_layout ").$S.shared.$T u:$T3*$S3, [b:$T2*8^shared]; "          \
    "wmma.load.c.sync.aligned.$A.$S.global.C(" sums ") v:$C3, [c:$C2*8^global]; "
#define WMMA_PRODUCT(types)                                                                        \
    "wmma.mma.sync.aligned.$A.$B.$S" types " w:$C3, t:b32, u:b32, v:b32; "                         \
    "wmma.store.d.sync.aligned.$B.$S.$C [d:$C4*8^generic_shared], w:b32"
#define ANY_LAYOUT "row|col"
#define WMMA_SINGLE "f32/f32~/b32*8/f32"
#define WMMA_INTEGER(registers) "s32/s32&3fffffff/b32*" registers "/s32"

EXACT_FORMS(wmma_float,
            WMMA_LOADS(ANY_LAYOUT, ANY_LAYOUT, "m16n16k16/8/8|m8n32k16/8/8|m32n8k16/8/8",
                       "f16/f16x2~/b32", "f16/f16x2~/b32*4/f16x2|" WMMA_SINGLE)
                WMMA_PRODUCT(".$C.$C"),
            WMMA_LOADS(ANY_LAYOUT, ANY_LAYOUT, "m16n16k16/4/4|m8n32k16/2/8|m32n8k16/8/2",
                       "bf16/bf16x2~/b32", WMMA_SINGLE) WMMA_PRODUCT(".f32.bf16.bf16.f32"),
            WMMA_LOADS(ANY_LAYOUT, ANY_LAYOUT, "m16n16k8/4/4", "tf32/tf32~/b32", WMMA_SINGLE)
                WMMA_PRODUCT(".f32.tf32.tf32.f32"),
            WMMA_LOADS(ANY_LAYOUT, ANY_LAYOUT, "m8n8k4/1/1", "f64/f64~/b64", "f64/f64~/b64*2/f64")
                WMMA_PRODUCT("(|.rz).f64.f64.f64.f64"))

EXACT_FORMS(wmma_integer,
            WMMA_LOADS(ANY_LAYOUT, ANY_LAYOUT, "m16n16k16/2/2|m8n32k16/1/4|m32n8k16/4/1",
                       "s8/b8x4/b32|u8/b8x4/b32", WMMA_INTEGER("8"))
                WMMA_PRODUCT(".s32.$T.$T.s32(|.satfinite)"),
            WMMA_LOADS("row", "col", "m8n8k32/1/1", "s4/b8x4/b32|u4/b8x4/b32", WMMA_INTEGER("2"))
                WMMA_PRODUCT(".s32.$T.$T.s32(|.satfinite)"),
            WMMA_LOADS("row", "col", "m8n8k128/1/1", "b1/b8x4/b32", WMMA_INTEGER("2"))
                WMMA_PRODUCT(".s32.b1.b1.s32.(xor|and).popc"))

EXACT_FORMS(
    wmma_strides,
    "wmma.load.c.sync.aligned.(row|col).m8n8k32.s32 t:b32*2, [a:s32*8^generic_global], (8|16|32); "
    "wmma.store.d.sync.aligned.(row|col).m8n8k32.global.s32 [d:s32*8^global], t:b32, (8|24)")
