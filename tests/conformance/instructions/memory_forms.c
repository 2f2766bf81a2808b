/* Each thread has memory of its own here. The programs test contention. */
#include "conformance/instructions/exact.h"

#define SHARED_SPACES ".global/global|.shared/shared|/generic_global|/generic_shared"
#define SPACE "S(" SHARED_SPACES "|.local/local|/generic_local)"
#define ATOMIC_SPACE "S(" SHARED_SPACES ")"
#define SCALARS "T(b8|u8|s8|" BIT_TYPES "|" INTEGERS ")"
#define VECTORS                                                                                    \
    "V(.v2.u8/u8*2|.v4.s8/s8*4|.v2.u16/u16*2|.v4.b16/b16*4|.v2.f32/b32*2|.v4.u32/u32*4|.v2.f64/"   \
    "b64*2|.v2.u64/u64*2)"
#define REDUCTIONS                                                                                 \
    "(and|or|xor).T(b32|b64)|add.T(u32|s32|u64|f32|f64)|(inc|dec).T(u32)|(min|max).T(u32|s32|u64|" \
    "s64)|add.noftz.T(f16|f16x2)"

EXACT_FORMS(loads, "ld" SPACE "." SCALARS " d:$T, [a:$T@$S2]",
            "ld" SPACE ".T(u8|s8|u16|s16|u32|s32) d:(b32|b64), [a:$T@$S2]",
            "ld" SPACE ".T(f32/b32|f64/b64) d:$T2, [a:$T2@$S2]",
            "ld" SPACE VECTORS " d:$V2, [a:$V2@$S2]", "ld" SPACE ".u16 d:u16, [a:u16*4@$S2+6]",
            "ld(.weak|.volatile|.relaxed.gpu|.acquire.cta|.acquire.sys)" ATOMIC_SPACE
            ".u32 d:u32, [a:u32@$S2]",
            "ld.global(.ca|.cg|.cs|.lu|.cv|.L1::evict_last|.L1::no_allocate|.L2::128B).u32 d:u32, "
            "[a:u32@global]")

EXACT_FORMS(stores, "st" SPACE "." SCALARS " [d:$T@$S2], a:$T",
            "st" SPACE ".(u8|u16|u32) [m:b64@$S2+4], a:b64",
            "st" SPACE ".T(f32/b32|f64/b64) [d:$T2@$S2], a:$T2",
            "st" SPACE VECTORS " [d:$V2@$S2], a:$V2",
            "st(.weak|.volatile|.relaxed.gpu|.release.cta|.release.sys)" ATOMIC_SPACE
            ".u32 [d:u32@$S2], a:u32",
            "st.global(.wb|.cg|.cs|.wt|.L1::evict_first).u32 [d:u32@global], a:u32")

EXACT_FORMS(address_spaces,
            "isspacep.(global|shared|local|const) p:pred, a:u32@generic_(global|shared|local)",
            "cvta.to.S(global|shared|local).u64 t:u64, a:u32@generic_$S; ld.$S.u32 d:u32, [t:u64]")

EXACT_FORMS(atomics, "atom" ATOMIC_SPACE ".(" REDUCTIONS "|exch.T(b32|b64)) d:$T, [m:$T@$S2], b:$T",
            "atom" ATOMIC_SPACE ".cas.T(" BIT_TYPES ") d:$T, [m:$T@$S2], b:$T, c:$T",
            "atom(.relaxed|.acquire|.release|.acq_rel)(.cta|.gpu|.sys).add.u32 d:u32, "
            "[m:u32@generic_global], b:u32")

EXACT_FORMS(memory_reductions, "red" ATOMIC_SPACE ".(" REDUCTIONS ") [m:$T@$S2], b:$T",
            "red(.relaxed|.release)(.cta|.gpu|.sys).global.add.u32 [m:u32@global], b:u32")

EXACT_FORMS(asynchronous_copies,
            "cp.async.ca.shared.global [d:b32*N(1/4|2/8|4/16)@shared], [a:b32*$N@global], $N2(|, "
            "b:u32&3|, c:pred); cp.async.wait_all",
            "cp.async.cg.shared.global(|.L2::128B) [d:b32*4@shared], [a:b32*4@global], 16(|, "
            "b:u32&f|, 0); cp.async.commit_group; cp.async.wait_group 0")

/* These change no value, so each is followed by a load that must still be right. */
EXACT_FORMS(memory_hints,
            "(membar.(cta|gl|sys)|fence(.sc|.acq_rel)(.cta|.gpu|.sys)|nanosleep.u32 10); "
            "ld.global.u32 d:u32, [a:u32@global]",
            "(prefetch(|.global)(.L1|.L2)|prefetchu.L1|prefetch.global.L2::evict_last) "
            "[a:u32@generic_global]; ld.u32 d:u32, [a:u32]",
            "createpolicy.fractional.L2::(evict_first|evict_last).b64 t:b64, 0.5; "
            "(ld.global.L2::cache_hint.u32 d:u32, [a:u32@global]|st.global.L2::cache_hint.u32 "
            "[d:u32@global], a:u32), t:b64")

/* Each thread has a barrier of its own, which expects up to 15 arrivals. */
#define NEW_BARRIER "mbarrier.initS(.shared/shared|/generic_shared).b64 [t:b64@$S2], a:u32!&f; "

EXACT_FORMS(
    barrier_objects,
    NEW_BARRIER
    "mbarrier.arrive(|_drop)$S.b64 u:b64, [t:b64]; mbarrier.test_wait$S.b64 p:pred, [t:b64], u:b64",
    NEW_BARRIER
    "mbarrier.arrive$S.b64 _, [t:b64]; mbarrier.test_wait.parity$S.b64 p:pred, [t:b64], b:u32&1",
    "add.u32 v:u32, a:u32&ff, 9; mbarrier.init.shared.b64 [t:b64@shared], v:u32; "
    "mbarrier.arrive(|_drop).noComplete.shared.b64 u:b64, [t:b64], b:u32!&7; "
    "mbarrier.pending_count.b64 d:u32, u:b64")
