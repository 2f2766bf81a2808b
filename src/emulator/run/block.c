/* A block: its warps take turns, and meet at barriers. */
#include "base/clock.h"
#include "emulator/run/handlers.h"
#include "emulator/run/races.h"

static gsp_grid *grid_of(const gsp_block *block) {
    return block->warps[0].worker->grid;
}

void gsp_warp_run_prologue(gsp_warp *warp, gsp_bank bank) {
    warp->active = warp->alive = GSP_ALL_LANES;
    for (const gsp_step *step = gsp_warp_request(warp)->program->prologues[bank]; step != GSP_STOP;)
        step = step->run(warp, step);
}

gsp_block *gsp_block_new(gsp_worker *worker) {
    gsp_grid *grid = worker->grid;
    const uint32_t *bank_bytes = grid->request.program->bank_bytes;
    size_t thread_bank_bytes = gsp_round_up(bank_bytes[GSP_THREAD_BANK], GSP_CACHE_LINE);
    gsp_block *block =
        gsp_worker_allocate(worker, sizeof *block + grid->warp_count * sizeof(gsp_warp));
    char *block_bank = gsp_worker_allocate(worker, bank_bytes[GSP_BLOCK_BANK]);
    char *thread_banks = gsp_worker_allocate(worker, grid->warp_count * thread_bank_bytes);
    if (worker->memory.failed)
        return NULL;
    block->shared = gsp_worker_allocate(worker, grid->shared_bytes);
    if (grid->request.checks.unwritten)
        block->shared_written = gsp_worker_allocate(worker, grid->shared_bytes);
    if (grid->request.checks.races && grid->shared_bytes)
        block->races = gsp_races_new(worker);
    for (unsigned i = 0; i < grid->warp_count; i++) {
        gsp_warp *warp = &block->warps[i];
        warp->worker = worker;
        warp->block = block;
        warp->sites = worker->sites;
        warp->shared = block->shared;
        warp->index = i;
        gsp_warp_set_bank(warp, GSP_LAUNCH_BANK, grid->bank);
        gsp_warp_set_bank(warp, GSP_BLOCK_BANK, block_bank);
        gsp_warp_set_bank(warp, GSP_THREAD_BANK, thread_banks + i * thread_bank_bytes);
        gsp_warp_run_prologue(warp, GSP_THREAD_BANK);
    }
    return worker->memory.failed ? NULL : block;
}

static uint32_t lowest_bits(unsigned count) {
    return count >= 32 ? UINT32_MAX : (1U << count) - 1;
}

void gsp_block_start(gsp_block *block, uint64_t number) {
    const gsp_grid *grid = grid_of(block);
    block->number = number;
    block->live_warps = lowest_bits(grid->warp_count);
    block->started = false;
    gsp_coordinates(number, grid->request.grid, block->index);
    memset(block->barriers, 0, sizeof block->barriers);
    const gsp_segment *reserved = &grid->shared[GSP_RESERVED_SEGMENT];
    memset(block->shared + reserved->storage, 0, reserved->size);
    if (block->shared_written) {
        memset(block->shared_written, 0, reserved->storage);
        memset(block->shared_written + reserved->storage, 1, reserved->size);
    }
    if (block->races)
        gsp_races_start_block(block);
    gsp_warp_run_prologue(&block->warps[0], GSP_BLOCK_BANK);
}

/* Left until the warp's first turn, so that it can have the frame, still in the cache, of a warp
 * that has finished. */
static void start_warp(gsp_warp *warp) {
    const gsp_grid *grid = warp->worker->grid;
    const gsp_routine *kernel = grid->request.program->kernel;
    warp->alive = warp->active = lowest_bits(grid->thread_count - warp->index * GSP_WARP_SIZE);
    warp->state = GSP_WARP_RUNNABLE;
    warp->frame = NULL;
    gsp_frame *frame = gsp_warp_push_frame(warp, kernel, kernel->steps);
    warp->groups[0] = (gsp_group){kernel->steps, frame, warp->alive, GSP_READY};
    warp->group_count = 1;
}

static void release_if_complete(gsp_block *block, gsp_barrier *barrier) {
    if (barrier->expected_warps ? gsp_lane_count(barrier->arrived) < barrier->expected_warps
                                : block->live_warps & ~barrier->arrived)
        return;
    if (block->races)
        gsp_races_leave_barrier(block, (unsigned)(barrier - block->barriers), barrier->waiting);
    GSP_EACH_LANE(index, barrier->waiting) {
        gsp_warp *warp = &block->warps[index];
        warp->state = GSP_WARP_RUNNABLE;
        warp->barrier_count = barrier->count;
        warp->barrier_voters = barrier->voters;
    }
    *barrier = (gsp_barrier){0};
}

void gsp_block_retire_warp(gsp_warp *warp) {
    gsp_block *block = warp->block;
    warp->state = GSP_WARP_DONE;
    block->live_warps &= ~(1U << warp->index);
    if (block->races)
        gsp_races_retire_warp(warp);
    if (!grid_of(block)->request.program->has_barriers)
        return;
    for (gsp_barrier *barrier = block->barriers; barrier < block->barriers + GSP_EMU_BARRIERS;
         barrier++)
        if (barrier->waiting)
            release_if_complete(block, barrier);
}

static inline void arrive(gsp_warp *warp, unsigned number, bool waits) {
    gsp_barrier *barrier = &warp->block->barriers[number];
    if (warp->block->races)
        gsp_races_reach_barrier(warp, number);
    barrier->arrived |= 1U << warp->index;
    if (waits) {
        barrier->waiting |= 1U << warp->index;
        warp->state = GSP_WARP_AT_BARRIER;
    }
    release_if_complete(warp->block, barrier);
}

static const gsp_step *run_named_barrier(gsp_warp *warp, const gsp_step *step, bool waits) {
    unsigned first = gsp_first_lane(warp->active);
    uint32_t number = gsp_words(warp, step, 0)[first], threads = gsp_words(warp, step, 1)[first];
    GSP_EACH_LANE(lane, warp->active)
        if (gsp_words(warp, step, 0)[lane] != number)
            return gsp_warp_fault(warp, step, lane, CUDA_ERROR_LAUNCH_FAILED,
                                  "deadlock: lanes of one warp wait at barriers %u and %u", number,
                                  gsp_words(warp, step, 0)[lane]);
    if (number >= GSP_EMU_BARRIERS || threads % GSP_WARP_SIZE)
        return gsp_warp_fault(warp, step, first, CUDA_ERROR_ILLEGAL_INSTRUCTION,
                              "there is no barrier %u for %u threads: numbers end at %d, and "
                              "threads are counted in whole warps",
                              number, threads, GSP_EMU_BARRIERS - 1);
    gsp_barrier *barrier = &warp->block->barriers[number];
    barrier->expected_warps = threads / GSP_WARP_SIZE;
    barrier->count += gsp_lane_count(gsp_mask(warp, step, 2) & warp->active);
    barrier->voters += gsp_lane_count(warp->active);
    arrive(warp, number, waits);
    return step + 1;
}

const gsp_step *gsp_run_barrier(gsp_warp *warp, const gsp_step *step) {
    return run_named_barrier(warp, step, true);
}

const gsp_step *gsp_run_barrier_arrive(gsp_warp *warp, const gsp_step *step) {
    return run_named_barrier(warp, step, false);
}

const gsp_step *gsp_run_block_sync(gsp_warp *warp, const gsp_step *step) {
    if (warp->active != warp->alive || warp->block->races)
        return gsp_run_collective(warp, step);
    warp->groups[0] = (gsp_group){step + 1, warp->frame, warp->active, GSP_READY};
    warp->group_count = 1;
    arrive(warp, 0, true);
    /* The last to arrive lets the others go first, so that warps always run in order. */
    if (warp->state == GSP_WARP_RUNNABLE)
        warp->state = GSP_WARP_RELEASED;
    return GSP_STOP;
}

const gsp_step *gsp_run_barrier_result(gsp_warp *warp, const gsp_step *step) {
    GSP_EACH_LANE(lane, warp->active) {
        gsp_words(warp, step, 0)[lane] = warp->barrier_count;
        gsp_words(warp, step, 1)[lane] = warp->barrier_voters - warp->barrier_count;
    }
    return step + 1;
}

static void report_deadlock(gsp_block *block) {
    gsp_buffer waits = {0};
    for (unsigned number = 0; number < GSP_EMU_BARRIERS; number++) {
        const gsp_barrier *barrier = &block->barriers[number];
        if (!barrier->waiting)
            continue;
        unsigned expected = barrier->expected_warps;
        gsp_buffer_printf(&waits, "; barrier %u has %u of its %u warps, at ", number,
                          gsp_lane_count(barrier->arrived),
                          expected ? expected : gsp_lane_count(block->live_warps));
        const gsp_warp *waiter = &block->warps[gsp_first_lane(barrier->waiting)];
        gsp_describe_line(waiter->groups[0].step[-1].detail->statement, &waits);
    }
    gsp_warp *warp = &block->warps[gsp_first_lane(block->live_warps)];
    warp->frame = warp->groups[0].frame;
    gsp_warp_fault(warp, warp->groups[0].step - 1, gsp_first_lane(warp->groups[0].lanes),
                   CUDA_ERROR_LAUNCH_FAILED, "deadlock: every warp of the block waits%s",
                   gsp_buffer_text(&waits));
    gsp_buffer_free(&waits);
}

static void check_timeout(gsp_warp *warp) {
    const gsp_grid *grid = warp->worker->grid;
    double timeout = grid->request.checks.timeout_seconds;
    if (timeout == 0 || gsp_now() - grid->started_at <= timeout)
        return;
    warp->frame = warp->groups[0].frame;
    gsp_warp_fault(warp, warp->groups[0].step, gsp_first_lane(warp->groups[0].lanes),
                   CUDA_ERROR_LAUNCH_TIMEOUT, "still running after the timeout of %g s", timeout);
}

typedef struct round {
    unsigned ran, paused, polled;
} round_counts;

static bool run_round(gsp_block *block, round_counts *counts) {
    const gsp_grid *grid = grid_of(block);
    GSP_EACH_LANE(index, block->live_warps) {
        gsp_warp *warp = &block->warps[index];
        if (!block->started)
            start_warp(warp);
        if (warp->state == GSP_WARP_RUNNABLE) {
            gsp_warp_run(warp);
            counts->ran++;
        }
        if (warp->state == GSP_WARP_PAUSED) {
            counts->paused++;
            counts->polled += warp->polled;
            check_timeout(warp);
        }
        if (warp->state == GSP_WARP_PAUSED || warp->state == GSP_WARP_RELEASED)
            warp->state = GSP_WARP_RUNNABLE;
        if (atomic_load_explicit(&grid->stopped, memory_order_relaxed))
            return false;
    }
    block->started = true;
    return block->live_warps != 0;
}

gsp_block_progress gsp_block_run(gsp_block *block) {
    enum { ROUNDS_PER_TURN = 1024 };
    for (unsigned i = 0; i < ROUNDS_PER_TURN; i++) {
        round_counts counts = {0};
        if (!run_round(block, &counts))
            return GSP_BLOCK_FINISHED;
        if (!counts.ran) {
            report_deadlock(block);
            return GSP_BLOCK_FINISHED;
        }
        if (counts.paused)
            return counts.polled == counts.ran ? GSP_BLOCK_STALLED : GSP_BLOCK_BUSY;
    }
    check_timeout(&block->warps[gsp_first_lane(block->live_warps)]);
    return GSP_BLOCK_BUSY;
}
