/* Values that come from no other: constants, parameters and special registers. */
#include "base/clock.h"
#include "emulator/run/handlers.h"
#include "emulator/run/machine.h"
#include "emulator/words.h"

#include <fenv.h>

/* The registers, their selectors if they have any, the bank, the width, whether all lanes agree,
 * and the value. `axis` is the selector's place, or else the register's, in its list. */
#define SPECIALS(X)                                                                                \
    X(tid, "%tid", "x y z", THREAD, WORD, false, thread_index(warp, lane, axis))                   \
    X(ntid, "%ntid", "x y z", LAUNCH, WORD, true, request->block[axis])                            \
    X(ctaid, "%ctaid", "x y z", BLOCK, WORD, true, warp->block->index[axis])                       \
    X(nctaid, "%nctaid", "x y z", LAUNCH, WORD, true, request->grid[axis])                         \
    X(laneid, "%laneid", "", LAUNCH, WORD, false, lane)                                            \
    X(warpid, "%warpid", "", THREAD, WORD, true, warp->index)                                      \
    X(nwarpid, "%nwarpid", "", LAUNCH, WORD, true, GSP_EMU_MULTIPROCESSOR_THREADS / GSP_WARP_SIZE) \
    X(smid, "%smid", "", BLOCK, WORD, true, warp->block->number % GSP_EMU_MULTIPROCESSORS)         \
    X(nsmid, "%nsmid", "", LAUNCH, WORD, true, GSP_EMU_MULTIPROCESSORS)                            \
    X(gridid, "%gridid", "", LAUNCH, WIDE, true, request->serial)                                  \
    X(lanemask_eq, "%lanemask_eq", "", LAUNCH, WORD, false, 1U << lane)                            \
    X(lanemask_lt, "%lanemask_lt", "", LAUNCH, WORD, false, (1U << lane) - 1)                      \
    X(lanemask_le, "%lanemask_le", "", LAUNCH, WORD, false, (2U << lane) - 1)                      \
    X(lanemask_gt, "%lanemask_gt", "", LAUNCH, WORD, false, ~1U << lane)                           \
    X(lanemask_ge, "%lanemask_ge", "", LAUNCH, WORD, false, ~0U << lane)                           \
    X(dynamic_size, "%dynamic_smem_size", "", LAUNCH, WORD, true, request->dynamic_shared_bytes)   \
    X(total_size, "%total_smem_size", "", LAUNCH, WORD, true,                                      \
      gsp_round_up(request->program->declared_shared_bytes + request->dynamic_shared_bytes, 128))  \
    X(reserved_start,                                                                              \
      "%reserved_smem_offset_begin %reserved_smem_offset_0 %reserved_smem_offset_1", "", LAUNCH,   \
      WORD, true, GSP_RESERVED_SEGMENT << GSP_SEGMENT_BITS)                                        \
    X(reserved_end, "%reserved_smem_offset_end %reserved_smem_offset_cap", "", LAUNCH, WORD, true, \
      (GSP_RESERVED_SEGMENT << GSP_SEGMENT_BITS) + GSP_EMU_RESERVED_SHARED)                        \
    X(workspace, "%envreg2 %envreg1", "", LAUNCH, WORD, true, request->workspace >> (32 * axis))   \
    X(time, "%clock64 %globaltimer", "", FRAME, WIDE, true, nanoseconds())                         \
    X(time_low, "%clock %globaltimer_lo", "", FRAME, WORD, true, nanoseconds())                    \
    X(time_high, "%clock_hi %globaltimer_hi", "", FRAME, WORD, true, nanoseconds() >> 32)          \
    X(zero, "%envreg0 %envreg3 %envreg4 %envreg5 %pm0 %pm1 %pm2 %pm3 %pm4 %pm5 %pm6 %pm7", "",     \
      LAUNCH, WORD, true, 0)

static unsigned thread_index(const gsp_warp *warp, unsigned lane, unsigned axis) {
    unsigned index[3];
    gsp_coordinates(warp->index * GSP_WARP_SIZE + lane, gsp_warp_request(warp)->block, index);
    return index[axis];
}

/* The device's clock runs at 1 GHz. */
static uint64_t nanoseconds(void) {
    return (uint64_t)(gsp_now() * 1e9);
}

#define DEFINE(id, names, selectors, bank, width, is_uniform, value)                               \
    static uint64_t read_##id(const gsp_warp *warp, unsigned lane, unsigned axis) {                \
        const gsp_grid_request *request = gsp_warp_request(warp);                                  \
        (void)request, (void)lane, (void)axis;                                                     \
        return value;                                                                              \
    }
SPECIALS(DEFINE)

const gsp_special *gsp_special_find(const char *name, const char *selector, unsigned *axis) {
#define LIST(id, names, selectors, bank, width, is_uniform, value)                                 \
    {names, selectors, GSP_##bank##_BANK, GSP_##width, is_uniform, read_##id},
    static const gsp_special specials[] = {SPECIALS(LIST)};
    for (const gsp_special *special = specials; special < specials + GSP_COUNT(specials);
         special++) {
        int index = gsp_word_index(special->names, name);
        if (index >= 0 && (*special->selectors || *selector))
            index = gsp_word_index(special->selectors, selector);
        if (index >= 0) {
            *axis = (unsigned)index;
            return special;
        }
    }
    return NULL;
}

static const gsp_step *broadcast(gsp_warp *warp, const gsp_step *step, uint64_t bits) {
    void *output = gsp_operand(warp, step, 0);
    gsp_width width = step->detail->widths[0];
    if (warp->active != GSP_ALL_LANES || width == GSP_MASK)
        GSP_EACH_LANE(lane, warp->active)
            gsp_lane_write(output, width, lane, bits);
    else if (width == GSP_WORD)
        for (unsigned lane = 0; lane < GSP_WARP_SIZE; lane++)
            gsp_lane_write(output, GSP_WORD, lane, bits);
    else
        for (unsigned lane = 0; lane < GSP_WARP_SIZE; lane++)
            gsp_lane_write(output, GSP_WIDE, lane, bits);
    return step + 1;
}

const gsp_step *gsp_run_special(gsp_warp *warp, const gsp_step *step) {
    const gsp_special *special = step->detail->data;
    if (special->is_uniform)
        return broadcast(warp, step, special->read(warp, 0, (unsigned)step->immediate));
    GSP_EACH_LANE(lane, warp->active)
        gsp_put(warp, step, 0, lane, special->read(warp, lane, (unsigned)step->immediate));
    return step + 1;
}

const gsp_step *gsp_run_constant(gsp_warp *warp, const gsp_step *step) {
    return broadcast(warp, step, step->immediate);
}

const gsp_step *gsp_run_parameter(gsp_warp *warp, const gsp_step *step) {
    uint64_t bits = 0;
    memcpy(&bits, gsp_warp_request(warp)->parameters + step->immediate, step->access.size);
    return broadcast(warp, step, bits);
}

const gsp_step *gsp_run_rounded(gsp_warp *warp, const gsp_step *step) {
    (void)fesetround((int)step->immediate);
    step->detail->inner(warp, step);
    (void)fesetround(FE_TONEAREST);
    return step + 1;
}
