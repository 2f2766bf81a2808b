/* The whole warp takes part in each of these. The programs test partial masks. */
#include "conformance/instructions/exact.h"

#define ALL_LANES ", 0xffffffff"

/* The last shuffle operand holds a lane limit and a segment mask. */
EXACT_FORMS(shuffles,
            "shfl.sync.(up|down|bfly|idx).b32 d:b32|p:pred, a:b32, b:u32, "
            "(c:u32&1f1f|0|31|0x1800|0x181f|0x101f)" ALL_LANES,
            "shfl.sync.(up|down|bfly|idx).b32 d:b32, a:b32, (0|1|5|16|31), (0|31)" ALL_LANES)

EXACT_FORMS(votes, "vote.sync.(all|any|uni).pred d:pred, (|!)a:pred" ALL_LANES,
            "vote.sync.ballot.b32 d:b32, (|!)a:pred" ALL_LANES,
            "match.any.sync.T(b32|b64) d:b32, a:$T(|&8000000000000003)" ALL_LANES,
            "match.all.sync.T(b32|b64) d:b32, a:$T" ALL_LANES,
            "match.all.sync.T(b32|b64) d:b32|p:pred, a:$T" ALL_LANES,
            "redux.sync.((add|min|max).T(u32|s32)|(and|or|xor).T(b32)) d:$T, a:$T" ALL_LANES)

EXACT_FORMS(
    barrier_reductions,
    "(bar.red.popc|barrier.red.popc|barrier.cta.red.popc.aligned).u32 d:u32, 1, (|128, )(|!)a:pred",
    "setp.lt.u32 t:pred, a:u32, 100; (bar|barrier).red.(and|or).pred d:pred, 0, (|!)t:pred")

EXACT_FORMS(special_registers,
            "mov.u32 t:u32, "
            "%(laneid|lanemask_(eq|le|lt|ge|gt)|(tid|ntid|ctaid|nctaid).(x|y|z)|dynamic_smem_size);"
            " xor.b32 d:u32, t:u32, a:u32",
            "add.u32 d:u32, a:u32, WARP_SZ")
