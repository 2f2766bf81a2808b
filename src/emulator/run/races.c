/* Vector clocks at two levels: among the warps of a block, and among the lanes of each warp. Each
 * access is stamped with its warp's clock, which ticks whenever the warp synchronises. Where this
 * is coarser than the truth it assumes order, so it can miss a race but does not invent one. */
#include "emulator/run/races.h"

/* For each warp, or lane, the time before which its accesses are known to be complete. */
typedef struct horizon {
    uint64_t of[GSP_WARP_SIZE];
} horizon;

typedef struct warp_clocks {
    uint64_t now;
    horizon warps;
    horizon lanes[GSP_WARP_SIZE];
    uint64_t whole_warp; /* a horizon that holds between any two of its lanes */
    horizon released;    /* by its lanes, through memory */
} warp_clocks;

typedef struct stamp {
    const gsp_ptx_statement *statement; /* NULL for none */
    uint64_t time : 52, thread : 10, is_strong : 1, is_swap : 1;
} stamp;

typedef struct history {
    stamp write, reads[2];
    bool agreed; /* several threads wrote this value, so any of them may read it */
} history;

typedef struct gsp_races {
    warp_clocks warps[GSP_EMU_BLOCK_WARPS];
    horizon barriers[GSP_EMU_BARRIERS], released, retired;
    history bytes[];
} races;

static void merge(horizon *into, const horizon *from) {
    for (unsigned i = 0; i < GSP_WARP_SIZE; i++)
        into->of[i] = GSP_MAX(into->of[i], from->of[i]);
}

static warp_clocks *clocks_of(const gsp_warp *warp) {
    return &warp->block->races->warps[warp->index];
}

races *gsp_races_new(gsp_worker *worker) {
    return gsp_worker_allocate(worker,
                               sizeof(races) + worker->grid->shared_bytes * sizeof(history));
}

/* All that earlier blocks left in the histories is made to lie in the past. */
void gsp_races_start_block(gsp_block *block) {
    horizon start;
    for (unsigned i = 0; i < GSP_EMU_BLOCK_WARPS; i++)
        start.of[i] = block->races->warps[i].whole_warp = ++block->races->warps[i].now;
    for (unsigned i = 0; i < GSP_EMU_BLOCK_WARPS; i++)
        block->races->warps[i].warps = start;
}

void gsp_races_sync_lanes(gsp_warp *warp, const gsp_lanes *members) {
    warp_clocks *clocks = clocks_of(warp);
    clocks->now++;
    for (gsp_lanes left = warp->active, meeting; left; left &= ~meeting) {
        unsigned first = gsp_first_lane(left);
        horizon joint = {{0}};
        meeting = (members[first] & left) | 1U << first;
        if (meeting == warp->alive) {
            clocks->whole_warp = clocks->now;
            return;
        }
        GSP_EACH_LANE(lane, meeting) {
            merge(&joint, &clocks->lanes[lane]);
            joint.of[lane] = clocks->now;
        }
        GSP_EACH_LANE(lane, meeting)
            clocks->lanes[lane] = joint;
    }
}

static void publish(const gsp_warp *warp, horizon *to) {
    warp_clocks *clocks = clocks_of(warp);
    merge(to, &clocks->warps);
    to->of[warp->index] = ++clocks->now;
}

void gsp_races_reach_barrier(gsp_warp *warp, unsigned number) {
    publish(warp, &warp->block->races->barriers[number]);
}

void gsp_races_retire_warp(gsp_warp *warp) {
    publish(warp, &warp->block->races->retired);
}

void gsp_races_leave_barrier(gsp_block *block, unsigned number, uint32_t warps) {
    races *self = block->races;
    /* A barrier for the whole block also waits for the warps that exit. */
    if (!block->barriers[number].expected_warps)
        merge(&self->barriers[number], &self->retired);
    GSP_EACH_LANE(index, warps)
        merge(&self->warps[index].warps, &self->barriers[number]);
    self->barriers[number] = (horizon){{0}};
}

void gsp_races_release(gsp_warp *warp) {
    warp_clocks *clocks = clocks_of(warp);
    publish(warp, &warp->block->races->released);
    GSP_EACH_LANE(lane, warp->active) {
        merge(&clocks->released, &clocks->lanes[lane]);
        clocks->released.of[lane] = clocks->now;
    }
}

void gsp_races_acquire(gsp_warp *warp) {
    warp_clocks *clocks = clocks_of(warp);
    merge(&clocks->warps, &warp->block->races->released);
    GSP_EACH_LANE(lane, warp->active)
        merge(&clocks->lanes[lane], &clocks->released);
}

static bool is_ordered(const races *self, stamp earlier, stamp later) {
    unsigned first = (unsigned)earlier.thread, second = (unsigned)later.thread;
    const warp_clocks *clocks = &self->warps[second / GSP_WARP_SIZE];
    uint64_t time = earlier.time;
    if (!earlier.statement || first == second)
        return true;
    if (first / GSP_WARP_SIZE != second / GSP_WARP_SIZE)
        return time < clocks->warps.of[first / GSP_WARP_SIZE];
    return time < clocks->whole_warp ||
           time < clocks->lanes[second % GSP_WARP_SIZE].of[first % GSP_WARP_SIZE];
}

static bool conflicts(const races *self, stamp earlier, stamp later) {
    return !(earlier.is_strong && later.is_strong) && !is_ordered(self, earlier, later);
}

/* Besides the latest read, keeps one that it does not cover, from another warp if there is one. */
static void record_read(const races *self, history *byte, stamp read) {
    stamp *latest = &byte->reads[0], *other = &byte->reads[1];
    if (!is_ordered(self, *latest, read) &&
        (is_ordered(self, *other, read) ||
         latest->thread / GSP_WARP_SIZE != read.thread / GSP_WARP_SIZE))
        *other = *latest;
    *latest = read;
}

static bool describe_rival(const gsp_warp *warp, stamp other, const char *verb, gsp_buffer *text) {
    gsp_buffer_puts(text, ", which ");
    gsp_describe_thread(warp->worker->grid, (unsigned)other.thread, text);
    gsp_buffer_printf(text, " %s with no barrier between, at ", verb);
    gsp_describe_line(other.statement, text);
    return false;
}

bool gsp_races_check(gsp_warp *warp, const gsp_step *step, unsigned lane, const char *host,
                     const gsp_touch *touch, gsp_buffer *rival) {
    races *self = warp->block->races;
    history *byte = self->bytes + (host - warp->block->shared);
    stamp access = {step->detail->statement, clocks_of(warp)->now & ((UINT64_C(1) << 52) - 1),
                    (warp->index * GSP_WARP_SIZE + lane) % GSP_EMU_BLOCK_THREADS, touch->is_strong,
                    touch->is_swap};
    /* Threads that all store the same value, as in `found = true`, get what they expect. So does
     * a loop that guesses with a plain read and then compares and swaps. */
    bool changes_nothing = touch->bytes && memcmp(touch->bytes, host, touch->size) == 0;
    for (unsigned i = 0; i < touch->size; i++, byte++) {
        bool is_harmless =
            touch->use == GSP_READ ? byte->agreed || byte->write.is_swap : changes_nothing;
        if (!is_harmless && conflicts(self, byte->write, access))
            return describe_rival(warp, byte->write, "wrote", rival);
        if (!(touch->use & GSP_WRITE)) {
            record_read(self, byte, access);
            continue;
        }
        byte->agreed = changes_nothing && !is_ordered(self, byte->write, access);
        for (size_t k = 0; k < GSP_COUNT(byte->reads) && !byte->agreed && !touch->is_swap; k++)
            if (conflicts(self, byte->reads[k], access))
                return describe_rival(warp, byte->reads[k], "read", rival);
        byte->write = access;
    }
    return true;
}
