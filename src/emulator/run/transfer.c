/* Loads and stores, lane by lane. ops/moves.h has the quick way for those that it can prove good.
 */
#include "emulator/run/access.h"
#include "emulator/run/handlers.h"
#include "emulator/run/races.h"

#include <sched.h>

typedef union parcel {
    uint8_t u8[32];
    uint16_t u16[16];
    uint32_t u32[8];
    uint64_t u64[4];
} parcel;

/* Libraries publish a flag and a 64-bit value with one 16-byte store, and rely on nobody seeing
 * half of it. Not every host has such a store. */
static atomic_bool *lock_line(const void *host) {
    static struct { alignas(GSP_CACHE_LINE) atomic_bool held; } locks[64];
    atomic_bool *lock = &locks[(uintptr_t)host / sizeof(parcel) % GSP_COUNT(locks)].held;
    while (atomic_exchange_explicit(lock, true, memory_order_acquire))
        sched_yield();
    return lock;
}

#define MOVE_ATOMICALLY(element)                                                                   \
    (use == GSP_READ                                                                               \
         ? (void)((element) = __atomic_load_n((__typeof__(&(element)))host, __ATOMIC_ACQUIRE))     \
         : __atomic_store_n((__typeof__(&(element)))host, element, __ATOMIC_RELEASE))

static void move_strongly(char *host, parcel *value, unsigned size, gsp_use use) {
    atomic_bool *lock = size > 8 ? lock_line(host) : NULL;
    if (size == 1)
        MOVE_ATOMICALLY(value->u8[0]);
    else if (size == 2)
        MOVE_ATOMICALLY(value->u16[0]);
    else if (size == 4)
        MOVE_ATOMICALLY(value->u32[0]);
    for (unsigned i = 0; i < size / 8; i++, host += 8)
        MOVE_ATOMICALLY(value->u64[i]);
    if (lock)
        atomic_store_explicit(lock, false, memory_order_release);
}

/* The compiler may round a load up, and then says which bytes it wanted. Returns the first. */
static unsigned narrow_to_used_bytes(const gsp_step *step, gsp_touch *touch) {
    uint32_t used = step->detail->statement->used_bytes;
    used &= (uint32_t)((UINT64_C(1) << touch->size) - 1);
    if (!used || touch->is_strong || touch->address % touch->alignment)
        return 0;
    unsigned first = (unsigned)__builtin_ctz(used);
    touch->address += first;
    touch->size = 32 - (unsigned)__builtin_clz(used) - first;
    touch->alignment = 1;
    return first;
}

const gsp_step *gsp_run_load(gsp_warp *warp, const gsp_step *step) {
    uint64_t observed = 0;
    GSP_EACH_LANE(lane, warp->active) {
        gsp_touch touch = gsp_step_touch(warp, step, lane, GSP_READ);
        unsigned skipped = narrow_to_used_bytes(step, &touch);
        char *host = gsp_warp_touch(warp, step, lane, touch);
        parcel value = {{0}};
        if (!host)
            return GSP_STOP;
        if (touch.is_strong)
            move_strongly(host, &value, touch.size, GSP_READ);
        else
            memcpy(value.u8 + skipped, host, touch.size);
        observed = gsp_observation(observed, touch.address, value.u64[0] ^ value.u64[1]);
        for (unsigned i = 0, size = step->access.size; i < step->access.count; i++)
            gsp_put(warp, step, i, lane,
                    size == 8   ? value.u64[i]
                    : size == 4 ? value.u32[i]
                    : size == 2 ? value.u16[i]
                                : value.u8[i]);
    }
    if (step->access.ordering != GSP_WEAK)
        gsp_warp_observe(warp, step, observed);
    return step + 1;
}

const gsp_step *gsp_run_store(gsp_warp *warp, const gsp_step *step) {
    if (step->access.ordering == GSP_RELEASING && warp->block->races)
        gsp_races_release(warp);
    GSP_EACH_LANE(lane, warp->active) {
        gsp_touch touch = gsp_step_touch(warp, step, lane, GSP_WRITE);
        parcel value = {{0}};
        for (unsigned i = 0; i < step->access.count; i++) {
            uint64_t element = gsp_get(warp, step, 1 + i, lane);
            memcpy(value.u8 + (size_t)i * step->access.size, &element, step->access.size);
        }
        touch.bytes = &value;
        char *host = gsp_warp_touch(warp, step, lane, touch);
        if (!host)
            return GSP_STOP;
        if (touch.is_strong)
            move_strongly(host, &value, touch.size, GSP_WRITE);
        else
            memcpy(host, &value, touch.size);
    }
    return step + 1;
}

/* The copy is complete at once, so the instructions that wait for it have nothing to do. */
const gsp_step *gsp_run_async_copy(gsp_warp *warp, const gsp_step *step) {
    GSP_EACH_LANE(lane, warp->active) {
        gsp_touch to = gsp_step_touch(warp, step, lane, GSP_WRITE);
        gsp_touch from = {GSP_PTX_GLOBAL, gsp_get(warp, step, 1, lane),
                          gsp_words(warp, step, 2)[lane], to.size, .use = GSP_READ};
        parcel value = {{0}};
        if (from.size > to.size)
            return gsp_warp_fault(warp, step, lane, CUDA_ERROR_ILLEGAL_INSTRUCTION,
                                  "a copy of %u bytes cannot read %u", to.size, from.size);
        const void *source = from.size ? gsp_warp_touch(warp, step, lane, from) : &from;
        if (!source)
            return GSP_STOP;
        to.bytes = memcpy(&value, source, from.size);
        void *destination = gsp_warp_touch(warp, step, lane, to);
        if (!destination)
            return GSP_STOP;
        memcpy(destination, &value, to.size);
    }
    return step + 1;
}

const gsp_step *gsp_run_fence(gsp_warp *warp, const gsp_step *step) {
    /* A fence that ThreadSanitizer understands too. */
    static atomic_uint fences;
    atomic_fetch_add(&fences, 1);
    if (warp->block->races) {
        gsp_races_release(warp);
        gsp_races_acquire(warp);
    }
    return step + 1;
}
