/* Read-modify-write operations, and the mbarrier objects that are made of them. */
#include "emulator/ops/scalar.h"
#include "emulator/run/access.h"
#include "emulator/run/handlers.h"
#include "emulator/run/races.h"
#include "emulator/words.h"

/* The operation, the types that it has, and the new value from the old `a` and the operands. */
#define COMBINATIONS(X)                                                                            \
    X(add, integer, "u32 s32 u64 s64", a + b)                                                      \
    X(and, bits, "b32 b64", a &b)                                                                  \
    X(or, bits, "b32 b64", a | b)                                                                  \
    X(xor, bits, "b32 b64", a ^ b)                                                                 \
    X(exch, bits, "b32 b64", b)                                                                    \
    X(cas, bits, "b16 b32 b64", a == b ? c : a)                                                    \
    X(inc, u32, "u32", a >= b ? 0 : a + 1)                                                         \
    X(dec, u32, "u32", a == 0 || a > b ? b : a - 1)                                                \
    X(min, unsigned, "u32 u64", GSP_MIN(a, b))                                                     \
    X(max, unsigned, "u32 u64", GSP_MAX(a, b))                                                     \
    X(min, s32, "s32", (s32)a < (s32)b ? a : b)                                                    \
    X(max, s32, "s32", (s32)a > (s32)b ? a : b)                                                    \
    X(min, s64, "s64", (s64)a < (s64)b ? a : b)                                                    \
    X(max, s64, "s64", (s64)a > (s64)b ? a : b)                                                    \
    X(add, f32, "f32", bits_f32(tidy_f32(as_f32((u32)a) + as_f32((u32)b))))                        \
    X(add, f64, "f64", bits_f64(as_f64(a) + as_f64(b)))                                            \
    X(add, f16, "f16", add_halves(a, b))                                                           \
    X(add, f16x2, "f16x2", add_halves(a, b) | add_halves(a >> 16, b >> 16) << 16)

static u64 add_halves(u64 a, u64 b) {
    return narrow_f16(widen_f16((u16)a) + widen_f16((u16)b));
}

#define DEFINE(operation, variant, types, result)                                                  \
    static u64 combine_##operation##_##variant(u64 a, u64 b, u64 c) {                              \
        (void)a, (void)c;                                                                          \
        return result;                                                                             \
    }
COMBINATIONS(DEFINE)

/* In global memory, and only there, the sum flushes subnormal numbers. */
static u64 combine_add_f32_flushed(u64 a, u64 b, u64 c) {
    return flush_f32((u32)combine_add_f32(flush_f32((u32)a), flush_f32((u32)b), c));
}

const gsp_combination *gsp_combination_find(const char *operation, const char *type) {
#define LIST(operation, variant, types, result)                                                    \
    {#operation, types, combine_##operation##_##variant},
    static const gsp_combination combinations[] = {COMBINATIONS(LIST)};
    for (size_t i = 0; i < GSP_COUNT(combinations); i++)
        if (gsp_equal(combinations[i].operation, operation) &&
            gsp_word_index(combinations[i].types, type) >= 0)
            return &combinations[i];
    return NULL;
}

#define DEFINE_UPDATE(type)                                                                        \
    static u64 update_##type(void *host, bool is_private, gsp_combiner *combine, u64 b, u64 c) {   \
        type old = __atomic_load_n((type *)host, __ATOMIC_RELAXED);                                \
        if (is_private)                                                                            \
            *(type *)host = (type)combine(old, (type)b, c);                                        \
        else                                                                                       \
            while (!__atomic_compare_exchange_n((type *)host, &old,                                \
                                                (type)combine(old, (type)b, c), true,              \
                                                __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))               \
                ;                                                                                  \
        return old;                                                                                \
    }
DEFINE_UPDATE(u16)
DEFINE_UPDATE(u32)
DEFINE_UPDATE(u64)

const gsp_step *gsp_run_atomic(gsp_warp *warp, const gsp_step *step) {
    const gsp_combination *combination = step->detail->data;
    u64 observed = 0;
    if (step->access.ordering == GSP_RELEASING && warp->block->races)
        gsp_races_release(warp);
    GSP_EACH_LANE(lane, warp->active) {
        gsp_touch touch = gsp_step_touch(warp, step, lane, GSP_UPDATE);
        gsp_ptx_space space = touch.space ? touch.space : gsp_space_of(touch.address);
        gsp_combiner *combine = combination->combine;
        if (combine == combine_add_f32 && space == GSP_PTX_GLOBAL)
            combine = combine_add_f32_flushed;
        if (combine == combine_exch_bits)
            touch.use = GSP_WRITE;
        touch.is_swap = combine == combine_cas_bits;
        void *host = gsp_warp_touch(warp, step, lane, touch);
        if (!host)
            return GSP_STOP;
        if (space == GSP_PTX_LOCAL)
            return gsp_warp_fault(warp, step, lane, CUDA_ERROR_INVALID_ADDRESS_SPACE,
                                  "atomic operation on a thread's local memory");
        u64 old = (touch.size == 8   ? update_u64
                   : touch.size == 4 ? update_u32
                                     : update_u16)(host, space == GSP_PTX_SHARED, combine,
                                                   gsp_get(warp, step, 2, lane),
                                                   gsp_get(warp, step, 3, lane));
        gsp_put(warp, step, 0, lane, old);
        observed = gsp_observation(observed, touch.address, old);
    }
    gsp_warp_observe(warp, step, observed);
    return step + 1;
}

/* From the lowest bits up: the arrivals still pending, those that a phase expects, and the phase.
 */
enum { COUNT_MASK = (1 << GSP_MBARRIER_COUNT_BITS) - 1 };

static u64 mbarrier_state(u64 phase, u64 expected, u64 pending) {
    return phase << GSP_MBARRIER_PHASE_BIT | expected << GSP_MBARRIER_COUNT_BITS | pending;
}

static u64 *find_mbarrier(gsp_warp *warp, const gsp_step *step, unsigned lane, gsp_use use) {
    gsp_touch touch = gsp_step_touch(warp, step, lane, use);
    if (touch.space == GSP_PTX_SHARED || gsp_space_of(touch.address) == GSP_PTX_SHARED)
        return gsp_warp_touch(warp, step, lane, touch);
    gsp_warp_fault(warp, step, lane, CUDA_ERROR_INVALID_ADDRESS_SPACE,
                   "an mbarrier must be in shared memory");
    return NULL;
}

const gsp_step *gsp_run_mbarrier_init(gsp_warp *warp, const gsp_step *step) {
    GSP_EACH_LANE(lane, warp->active) {
        u64 *barrier = find_mbarrier(warp, step, lane, GSP_WRITE);
        u32 count = gsp_words(warp, step, 1)[lane] & COUNT_MASK;
        if (!barrier)
            return GSP_STOP;
        *barrier = mbarrier_state(0, count, count);
    }
    return step + 1;
}

static const gsp_step *arrive(gsp_warp *warp, const gsp_step *step, bool drops_out) {
    if (warp->block->races)
        gsp_races_release(warp);
    GSP_EACH_LANE(lane, warp->active) {
        u64 *barrier = find_mbarrier(warp, step, lane, GSP_UPDATE);
        if (!barrier)
            return GSP_STOP;
        u64 old = *barrier, count = gsp_words(warp, step, 2)[lane];
        u64 phase = old >> GSP_MBARRIER_PHASE_BIT, pending = old & COUNT_MASK;
        u64 expected = ((old >> GSP_MBARRIER_COUNT_BITS) - (drops_out ? count : 0)) & COUNT_MASK;
        if (count > pending)
            return gsp_warp_fault(warp, step, lane, CUDA_ERROR_ILLEGAL_INSTRUCTION,
                                  "%u arrivals at an mbarrier that expects only %u more",
                                  (u32)count, (u32)pending);
        *barrier = count == pending ? mbarrier_state(!phase, expected, expected)
                                    : mbarrier_state(phase, expected, pending - count);
        gsp_put(warp, step, 0, lane, old);
    }
    return step + 1;
}

const gsp_step *gsp_run_mbarrier_arrive(gsp_warp *warp, const gsp_step *step) {
    return arrive(warp, step, false);
}

const gsp_step *gsp_run_mbarrier_drop(gsp_warp *warp, const gsp_step *step) {
    return arrive(warp, step, true);
}

const gsp_step *gsp_run_mbarrier_test(gsp_warp *warp, const gsp_step *step) {
    gsp_lanes done = 0;
    GSP_EACH_LANE(lane, warp->active) {
        const u64 *barrier = find_mbarrier(warp, step, lane, GSP_READ);
        if (!barrier)
            return GSP_STOP;
        done |= (((u32)(*barrier >> GSP_MBARRIER_PHASE_BIT) ^ gsp_words(warp, step, 2)[lane]) & 1)
                << lane;
    }
    gsp_set_mask(warp, step, 0, done);
    if (done != warp->active)
        gsp_warp_note_poll(warp);
    if (done && warp->block->races)
        gsp_races_acquire(warp);
    return step + 1;
}
