/* Workers take blocks in index order, so a block that waits for an earlier one is never kept
 * waiting. One that waits for a later one stalls, and its worker then takes on more. */
#include "base/clock.h"
#include "base/thread.h"
#include "emulator/environment.h"
#include "emulator/run/machine.h"
#include "emulator/run/service.h"

#include <sched.h>
#include <stdlib.h>

/* Starting a thread takes tens of microseconds, so a worker calls for help only after it has been
 * busy for longer. Short launches stay on the caller's thread, and no thread outlives a launch. */
#define SECONDS_BEFORE_HELP 100e-6

enum {
    MOST_HELPERS = 16, /* of one worker; they call for their own */
    BUSY_ROUNDS_PER_ADMISSION = 1024
};

typedef struct shift {
    gsp_worker worker;
    gsp_block *resident, *spare;
    size_t resident_count;
    pthread_t helpers[MOST_HELPERS];
    unsigned helper_count;
    double next_call; /* for help; 0 when there is none to be had */
} shift;

void *gsp_worker_allocate(gsp_worker *worker, size_t size) {
    void *bytes = gsp_arena_alloc(&worker->memory, 1, size + GSP_CACHE_LINE);
    return bytes ? (void *)gsp_round_up((uintptr_t)bytes, GSP_CACHE_LINE) : NULL;
}

static void *work(void *grid);

static void call_for_help(shift *self) {
    gsp_grid *grid = self->worker.grid;
    if (self->next_call == 0 || gsp_now() < self->next_call)
        return;
    pthread_mutex_lock(&grid->lock);
    if (!grid->core_count)
        grid->core_count = gsp_usable_cores();
    bool wanted = grid->worker_count < grid->core_count && self->helper_count < MOST_HELPERS &&
                  atomic_load(&grid->next_block) < grid->block_count;
    grid->worker_count += wanted;
    pthread_mutex_unlock(&grid->lock);
    bool started = wanted && gsp_thread_start(&self->helpers[self->helper_count], work, grid);
    self->helper_count += started;
    self->next_call = started ? gsp_now() + SECONDS_BEFORE_HELP : 0;
}

/* As many blocks as the device that we present could hold at once. */
static size_t most_resident(const gsp_grid *grid) {
    size_t by_threads = GSP_EMU_MULTIPROCESSOR_THREADS / GSP_WARP_SIZE / grid->warp_count;
    return GSP_EMU_MULTIPROCESSORS * GSP_MIN(by_threads, GSP_EMU_MULTIPROCESSOR_BLOCKS);
}

static gsp_block *admit_block(shift *self) {
    gsp_grid *grid = self->worker.grid;
    uint64_t number = atomic_fetch_add_explicit(&grid->next_block, 1, memory_order_relaxed);
    if (number >= grid->block_count)
        return NULL;
    gsp_block *block = self->spare ? self->spare : gsp_block_new(&self->worker);
    if (!block) {
        gsp_grid_fail_memory(grid);
        return NULL;
    }
    self->spare = block->next;
    self->resident_count++;
    block->next = NULL;
    gsp_block_start(block, number);
    return block;
}

/* Gives a turn to each resident block, oldest first, and to up to `newcomers` more. */
static gsp_block_progress run_residents(shift *self, size_t newcomers) {
    const gsp_grid *grid = self->worker.grid;
    gsp_block_progress overall = GSP_BLOCK_STALLED;
    for (gsp_block **link = &self->resident; !atomic_load(&grid->stopped);) {
        if (!*link && newcomers) {
            newcomers--;
            *link = admit_block(self);
        }
        gsp_block *block = *link;
        if (!block)
            return overall == GSP_BLOCK_STALLED && !self->resident ? GSP_BLOCK_FINISHED : overall;
        gsp_block_progress progress = gsp_block_run(block);
        if (progress != GSP_BLOCK_STALLED)
            overall = GSP_BLOCK_BUSY;
        if (progress == GSP_BLOCK_FINISHED) {
            *link = block->next;
            block->next = self->spare;
            self->spare = block;
            self->resident_count--;
        } else {
            link = &block->next;
        }
        call_for_help(self);
    }
    return GSP_BLOCK_FINISHED;
}

static void run_blocks(shift *self) {
    size_t newcomers = 1, room = most_resident(self->worker.grid);
    for (unsigned round = 1;; round++) {
        gsp_block_progress progress = run_residents(self, newcomers);
        if (progress == GSP_BLOCK_FINISHED)
            return;
        if (progress == GSP_BLOCK_STALLED) {
            sched_yield();
            newcomers = self->resident_count;
        } else {
            newcomers = !self->resident || round % BUSY_ROUNDS_PER_ADMISSION == 0;
        }
        newcomers = GSP_MIN(newcomers, room - self->resident_count);
    }
}

static void *work(void *grid) {
    shift self = {.worker.grid = grid, .next_call = gsp_now() + SECONDS_BEFORE_HELP};
    gsp_worker *worker = &self.worker;
    const gsp_emu_program *program = worker->grid->request.program;
    gsp_host_environment host;
    gsp_host_environment_set_aside(&host);
    worker->sites = gsp_worker_allocate(worker, program->access_count * sizeof(gsp_site));
    worker->spare_frames = gsp_worker_allocate(worker, program->routine_count * sizeof(void *));
    if (worker->memory.failed)
        gsp_grid_fail_memory(grid);
    else
        run_blocks(&self);
    gsp_arena_free(&worker->memory);
    gsp_host_environment_restore(&host);
    while (self.helper_count)
        pthread_join(self.helpers[--self.helper_count], NULL);
    return NULL;
}

/* `first` owns the memory of what all workers share. */
static bool prepare(gsp_grid *grid, gsp_worker *first) {
    const gsp_grid_request *request = &grid->request;
    const gsp_emu_program *program = request->program;
    grid->block_count = (uint64_t)request->grid[0] * request->grid[1] * request->grid[2];
    grid->thread_count = request->block[0] * request->block[1] * request->block[2];
    grid->warp_count = (grid->thread_count + GSP_WARP_SIZE - 1) / GSP_WARP_SIZE;
    grid->bank = gsp_worker_allocate(first, program->bank_bytes[GSP_LAUNCH_BANK]);
    grid->shared = gsp_arena_copy(&first->memory, program->shared,
                                  program->shared_count * sizeof(gsp_segment));
    if (first->memory.failed)
        return false;
    grid->shared[GSP_DYNAMIC_SEGMENT].size = request->dynamic_shared_bytes;
    grid->shared[GSP_RESERVED_SEGMENT].size =
        program->uses_reserved_shared ? GSP_EMU_RESERVED_SHARED : 0;
    grid->shared_bytes = program->shared_bytes;
    for (size_t i = GSP_DYNAMIC_SEGMENT; i <= GSP_RESERVED_SEGMENT; i++) {
        grid->shared[i].storage = gsp_round_up(grid->shared_bytes, GSP_CACHE_LINE);
        grid->shared_bytes = grid->shared[i].storage + grid->shared[i].size;
    }
    gsp_warp warp = {.worker = first};
    gsp_warp_set_bank(&warp, GSP_LAUNCH_BANK, grid->bank);
    gsp_warp_run_prologue(&warp, GSP_LAUNCH_BANK);
    return true;
}

CUresult gsp_grid_run(const gsp_grid_request *request, gsp_buffer *report) {
    gsp_grid grid = {.request = *request,
                     .started_at = gsp_now(),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .report = report,
                     .worker_count = 1};
    gsp_worker first = {.grid = &grid};
    gsp_host_environment host;
    gsp_host_environment_set_aside(&host);
    if (prepare(&grid, &first))
        work(&grid);
    else
        gsp_grid_fail_memory(&grid);
    gsp_host_environment_restore(&host);
    gsp_grid_flush_printed(&grid);
    gsp_arena_free(&first.memory);
    pthread_mutex_destroy(&grid.lock);
    return grid.fault;
}
