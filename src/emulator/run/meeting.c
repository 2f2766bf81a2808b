/* A `.sync` instruction waits for the lanes that it names. They may arrive at different steps, even
 * in different calls, as long as each step does the same thing. */
#include "emulator/run/handlers.h"
#include "emulator/run/races.h"

static const gsp_lanes *members_of(const gsp_warp *warp, const gsp_step *step) {
    return gsp_locate(warp, step->detail->operands[step->detail->operand_count - 1]);
}

static const gsp_step *run_together(gsp_warp *warp, const gsp_step *step) {
    if (warp->block->races)
        gsp_races_sync_lanes(warp, members_of(warp, step));
    return step->detail->inner(warp, step);
}

/* Leaves the lanes at the next step if the warp now waits at a barrier. */
static const gsp_step *run_converged(gsp_warp *warp, const gsp_step *step) {
    run_together(warp, step);
    if (warp->state == GSP_WARP_RUNNABLE)
        return step + 1;
    gsp_warp_park(warp, step + 1, warp->active, GSP_READY);
    return GSP_STOP;
}

const gsp_step *gsp_run_collective(gsp_warp *warp, const gsp_step *step) {
    const gsp_lanes *members = members_of(warp, step);
    gsp_lanes named = 0, common = GSP_ALL_LANES;
    for (unsigned lane = 0; lane < GSP_WARP_SIZE; lane++)
        common &= members[lane];
    if (common == GSP_ALL_LANES && warp->active == warp->alive)
        return run_converged(warp, step);
    GSP_EACH_LANE(lane, warp->active) {
        if (!(members[lane] >> lane & 1))
            return gsp_warp_fault(warp, step, lane, CUDA_ERROR_ILLEGAL_INSTRUCTION,
                                  "lane %u is not in its own member mask 0x%08x", lane,
                                  members[lane]);
        named |= members[lane];
    }
    if (!(named & warp->alive & ~warp->active))
        return run_converged(warp, step);
    gsp_warp_park(warp, step, warp->active, GSP_MEETING);
    /* Lanes that wait already go on at once, and so stay ahead of those that need not wait. */
    gsp_warp_hold_meeting(warp);
    return GSP_STOP;
}

static bool same_operation(const gsp_step *a, const gsp_step *b) {
    const gsp_step_detail *x = a->detail, *y = b->detail;
    return x->inner == y->inner && x->data == y->data && x->operand_count == y->operand_count &&
           memcmp(x->widths, y->widths, x->operand_count) == 0;
}

/* The lanes at this operation whose members are all at it too, with the same mask. */
static gsp_lanes complete_lanes(gsp_warp *warp, const gsp_step *operation) {
    gsp_lanes members[GSP_WARP_SIZE], present = 0, complete = 0;
    for (const gsp_group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (group->state != GSP_MEETING || !same_operation(group->step, operation))
            continue;
        gsp_warp_use_frame(warp, group->frame);
        present |= group->lanes;
        GSP_EACH_LANE(lane, group->lanes)
            members[lane] = members_of(warp, group->step)[lane] & warp->alive;
    }
    GSP_EACH_LANE(lane, present) {
        gsp_lanes agreeing = 0;
        GSP_EACH_LANE(other, members[lane] & present)
            agreeing |= (gsp_lanes)(members[other] == members[lane]) << other;
        complete |= (gsp_lanes)(agreeing == members[lane]) << lane;
    }
    return complete;
}

static void gather_inputs(gsp_warp *warp, gsp_lanes lanes, gsp_register *values) {
    for (const gsp_group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        const gsp_step_detail *detail = group->step->detail;
        gsp_warp_use_frame(warp, group->frame);
        GSP_EACH_LANE(lane, group->lanes & lanes)
            for (unsigned i = detail->output_count; i < detail->operand_count; i++)
                gsp_lane_write(&values[i], detail->widths[i], lane,
                               gsp_get(warp, group->step, i, lane));
    }
}

static void scatter_outputs_and_go_on(gsp_warp *warp, gsp_lanes lanes, const gsp_register *values) {
    for (unsigned k = warp->group_count; k-- > 0;) {
        gsp_group group = warp->groups[k];
        const gsp_step_detail *detail = group.step->detail;
        if (!(group.lanes & lanes))
            continue;
        gsp_warp_use_frame(warp, group.frame);
        GSP_EACH_LANE(lane, group.lanes & lanes)
            for (unsigned i = 0; i < detail->output_count; i++)
                gsp_put(warp, group.step, i, lane,
                        gsp_lane_read(&values[i], detail->widths[i], lane));
        warp->groups[k].lanes &= ~lanes;
        if (!warp->groups[k].lanes)
            warp->groups[k] = warp->groups[--warp->group_count];
        gsp_warp_park(warp, group.step + 1, group.lanes & lanes, GSP_READY);
    }
}

/* Runs a copy of the step on a frame that holds each lane's own operands. */
static void run_gathered(gsp_warp *warp, const gsp_group *host, gsp_lanes lanes) {
    gsp_register values[GSP_MOST_OPERANDS];
    gsp_location locations[GSP_MOST_OPERANDS];
    gsp_step step = *host->step;
    gsp_step_detail detail = *step.detail;
    memset(values, 0, detail.operand_count * sizeof *values);
    for (unsigned i = 0; i < GSP_MOST_OPERANDS; i++)
        locations[i] = i * (gsp_location)sizeof *values + GSP_FRAME_BANK;
    memcpy(step.operands, locations, sizeof step.operands);
    detail.operands = locations;
    step.detail = &detail;
    gather_inputs(warp, lanes, values);
    warp->frame = host->frame;
    warp->active = lanes;
    gsp_warp_set_bank(warp, GSP_FRAME_BANK, values);
    run_together(warp, &step);
    scatter_outputs_and_go_on(warp, lanes, values);
}

bool gsp_warp_hold_meeting(gsp_warp *warp) {
    for (const gsp_group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        gsp_lanes lanes = group->state == GSP_MEETING ? complete_lanes(warp, group->step) : 0;
        if (lanes) {
            run_gathered(warp, group, lanes);
            return true;
        }
    }
    return false;
}
