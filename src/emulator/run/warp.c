/* Divergence. Steps are laid out so that the place where paths meet again comes after them all.
 * Running the group that is furthest behind, and merging groups at the same step, therefore brings
 * lanes together again. A missed merge costs only speed, since collective steps wait. */
#include "emulator/run/handlers.h"
#include "emulator/run/machine.h"

enum {
    TURN_BUDGET = 4096,
    POLL_COST = 1024,
    /* A loop may wait in a way that does not look like polling, so it rests now and then too. */
    PAUSES_PER_REST = 32
};

static bool is_before(const gsp_step *a, const gsp_step *b) {
    return (uintptr_t)a < (uintptr_t)b;
}

void gsp_warp_park(gsp_warp *warp, const gsp_step *step, gsp_lanes lanes, gsp_group_state state) {
    for (unsigned i = 0; i < warp->group_count; i++) {
        gsp_group *group = &warp->groups[i];
        if (group->step == step && group->frame == warp->frame && group->state == state) {
            group->lanes |= lanes;
            return;
        }
    }
    warp->groups[warp->group_count++] = (gsp_group){step, warp->frame, lanes, state};
}

static gsp_group *furthest_behind(gsp_warp *warp) {
    gsp_group *best = NULL;
    for (gsp_group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (group->state != GSP_READY)
            continue;
        if (!best || group->frame->depth > best->frame->depth ||
            (group->frame->depth == best->frame->depth && is_before(group->step, best->step)))
            best = group;
    }
    return best;
}

/* Makes the group the running one, with all that are at its step. */
static const gsp_step *resume(gsp_warp *warp, const gsp_group *chosen) {
    const gsp_step *step = chosen->step, *limit = GSP_STOP;
    gsp_lanes active = 0;
    gsp_warp_use_frame(warp, chosen->frame);
    for (unsigned i = warp->group_count; i-- > 0;) {
        gsp_group *group = &warp->groups[i];
        if (group->state != GSP_READY || group->frame != warp->frame)
            continue;
        if (group->step == step) {
            active |= group->lanes;
            if (i != --warp->group_count)
                *group = warp->groups[warp->group_count];
        } else if (is_before(group->step, limit)) {
            limit = group->step;
        }
    }
    warp->active = active;
    warp->limit = limit;
    return step;
}

static void report_missed_meeting(gsp_warp *warp) {
    const gsp_group *group = &warp->groups[0];
    gsp_buffer others = {0};
    for (unsigned i = 1; i < warp->group_count; i++) {
        gsp_buffer_printf(&others, "; lanes 0x%08x wait at ", warp->groups[i].lanes);
        gsp_describe_line(warp->groups[i].step->detail->statement, &others);
    }
    warp->frame = group->frame;
    gsp_warp_fault(warp, group->step, gsp_first_lane(group->lanes), CUDA_ERROR_LAUNCH_FAILED,
                   "deadlock: lanes 0x%08x wait for lanes of their warp that never join them%s",
                   group->lanes, gsp_buffer_text(&others));
    gsp_buffer_free(&others);
}

static void handle_nothing_ready(gsp_warp *warp) {
    if (gsp_warp_hold_meeting(warp))
        return;
    for (unsigned i = 0; i < warp->group_count; i++) {
        if (warp->groups[i].state == GSP_RESTING) {
            warp->groups[i].state = GSP_READY;
            warp->state = GSP_WARP_PAUSED;
        }
    }
    if (warp->state != GSP_WARP_PAUSED)
        report_missed_meeting(warp);
}

void gsp_warp_run(gsp_warp *warp) {
    warp->budget = TURN_BUDGET;
    warp->polled = false;
    do {
        const gsp_step *step = warp->groups[0].step;
        if (warp->group_count == 1 && warp->groups[0].state == GSP_READY) {
            gsp_warp_use_frame(warp, warp->groups[0].frame);
            warp->active = warp->groups[0].lanes;
            warp->limit = GSP_STOP;
            warp->group_count = 0;
        } else {
            const gsp_group *group = furthest_behind(warp);
            if (!group) {
                handle_nothing_ready(warp);
                continue;
            }
            step = resume(warp, group);
        }
        do
            step = step->run(warp, step);
        while (is_before(step, warp->limit));
        if (step != GSP_STOP)
            gsp_warp_park(warp, step, warp->active, GSP_READY);
    } while (warp->state == GSP_WARP_RUNNABLE);
}

const gsp_step *gsp_warp_pause(gsp_warp *warp, const gsp_step *resume_at) {
    bool rests = warp->polled || ++warp->pauses % PAUSES_PER_REST == 0;
    gsp_warp_park(warp, resume_at, warp->active, rests ? GSP_RESTING : GSP_READY);
    warp->budget = TURN_BUDGET;
    if (!rests)
        warp->state = GSP_WARP_PAUSED;
    return GSP_STOP;
}

void gsp_warp_note_poll(gsp_warp *warp) {
    warp->polled = true;
    warp->budget = GSP_MAX(warp->budget - POLL_COST, 0);
}

const gsp_step *gsp_run_stop(gsp_warp *warp, const gsp_step *step) {
    (void)warp, (void)step;
    return GSP_STOP;
}

const gsp_step *gsp_run_jump(gsp_warp *warp, const gsp_step *step) {
    if (step->target > step || --warp->budget > 0)
        return step->target;
    return gsp_warp_pause(warp, step->target);
}

__attribute__((noinline)) static const gsp_step *diverge(gsp_warp *warp, const gsp_step *step,
                                                         gsp_lanes taken) {
    bool is_forward = step->target > step;
    const gsp_step *later = is_forward ? step->target : step + 1;
    gsp_lanes waiting = is_forward ? taken : warp->active & ~taken;
    gsp_warp_park(warp, later, waiting, GSP_READY);
    warp->active &= ~waiting;
    if (is_before(later, warp->limit))
        warp->limit = later;
    return is_forward ? step + 1 : gsp_run_jump(warp, step);
}

const gsp_step *gsp_run_branch(gsp_warp *warp, const gsp_step *step) {
    gsp_lanes taken = (gsp_mask(warp, step, 0) ^ (gsp_lanes)step->immediate) & warp->active;
    if (!taken)
        return step + 1;
    return taken == warp->active ? gsp_run_jump(warp, step) : diverge(warp, step, taken);
}

const gsp_step *gsp_run_trap(gsp_warp *warp, const gsp_step *step) {
    return gsp_warp_fault(warp, step, gsp_first_lane(warp->active), CUDA_ERROR_LAUNCH_FAILED, "%s",
                          (const char *)step->detail->data);
}

const gsp_step *gsp_run_sleep(gsp_warp *warp, const gsp_step *step) {
    gsp_warp_note_poll(warp);
    return step + 1;
}
