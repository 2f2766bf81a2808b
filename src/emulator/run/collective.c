/* What the lanes of a warp compute together. An output may be an input too, so each result is
 * complete before any of it is written. */
#include "emulator/run/handlers.h"
#include "emulator/run/machine.h"

static const gsp_step *finish(gsp_warp *warp, const gsp_step *step,
                              const uint32_t result[GSP_WARP_SIZE]) {
    uint32_t *output = gsp_words(warp, step, 0);
    if (warp->active == GSP_ALL_LANES)
        memcpy(output, result, GSP_WARP_SIZE * sizeof *result);
    else
        GSP_EACH_LANE(lane, warp->active)
            output[lane] = result[lane];
    return step + 1;
}

const gsp_step *gsp_run_warp_sync(gsp_warp *warp, const gsp_step *step) {
    (void)warp;
    return step + 1;
}

const gsp_step *gsp_run_active_mask(gsp_warp *warp, const gsp_step *step) {
    GSP_EACH_LANE(lane, warp->active)
        gsp_words(warp, step, 0)[lane] = warp->active;
    return step + 1;
}

const gsp_step *gsp_run_ballot(gsp_warp *warp, const gsp_step *step) {
    const gsp_lanes *members = gsp_words(warp, step, 2);
    gsp_lanes votes = gsp_mask(warp, step, 1) & warp->active, result[GSP_WARP_SIZE];
    for (unsigned lane = 0; lane < GSP_WARP_SIZE; lane++)
        result[lane] = votes & members[lane];
    return finish(warp, step, result);
}

static const gsp_step *match(gsp_warp *warp, const gsp_step *step, bool needs_all) {
    gsp_lanes result[GSP_WARP_SIZE] = {0};
    uint64_t values[GSP_WARP_SIZE] = {0};
    GSP_EACH_LANE(lane, warp->active)
        values[lane] = gsp_get(warp, step, 1, lane);
    for (gsp_lanes left = warp->active, equal; left; left &= ~equal) {
        equal = 0;
        GSP_EACH_LANE(lane, left)
            equal |= (gsp_lanes)(values[lane] == values[gsp_first_lane(left)]) << lane;
        GSP_EACH_LANE(lane, equal) {
            gsp_lanes members = gsp_words(warp, step, 2)[lane] & warp->active;
            result[lane] = needs_all && members & ~equal ? 0 : members & equal;
        }
    }
    return finish(warp, step, result);
}

const gsp_step *gsp_run_match_any(gsp_warp *warp, const gsp_step *step) {
    return match(warp, step, false);
}

const gsp_step *gsp_run_match_all(gsp_warp *warp, const gsp_step *step) {
    return match(warp, step, true);
}

const gsp_step *gsp_run_warp_reduce(gsp_warp *warp, const gsp_step *step) {
    const gsp_combination *combination = step->detail->data;
    const uint32_t *values = gsp_words(warp, step, 1);
    uint32_t result[GSP_WARP_SIZE] = {0};
    for (gsp_lanes left = warp->active, members; left; left &= ~members) {
        unsigned first = gsp_first_lane(left);
        uint32_t total = values[first];
        members = (gsp_words(warp, step, 2)[first] & left) | 1U << first;
        GSP_EACH_LANE(lane, members & ~(1U << first))
            total = (uint32_t)combination->combine(total, values[lane], 0);
        GSP_EACH_LANE(lane, members)
            result[lane] = total;
    }
    return finish(warp, step, result);
}

const gsp_step *gsp_run_shuffle(gsp_warp *warp, const gsp_step *step) {
    const uint32_t *values = gsp_words(warp, step, 1), *sources = gsp_words(warp, step, 2);
    uint32_t result[GSP_WARP_SIZE];
    for (unsigned lane = 0; lane < GSP_WARP_SIZE; lane++)
        result[lane] = values[sources[lane] % GSP_WARP_SIZE];
    return finish(warp, step, result);
}
