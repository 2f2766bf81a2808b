/* The state of a running launch. A worker is a host thread; it runs blocks, a block runs its warps
 * in turn, and a warp runs one group of lanes at a time. */
#ifndef GSP_EMULATOR_RUN_MACHINE_H
#define GSP_EMULATOR_RUN_MACHINE_H

#include "emulator/hardware.h"
#include "emulator/run/grid.h"

#include <stdalign.h>
#include <stdatomic.h>

enum { GSP_CACHE_LINE = 64 };

typedef union gsp_register {
    gsp_lanes mask;
    uint32_t word[GSP_WARP_SIZE];
    alignas(GSP_CACHE_LINE) uint64_t wide[GSP_WARP_SIZE];
} gsp_register;

/* One call, made by some lanes of a warp together. */
typedef struct gsp_frame {
    struct gsp_frame *caller; /* or the next spare one */
    const gsp_routine *routine;
    const gsp_step *call;
    gsp_lanes lanes; /* those that have not left it */
    unsigned depth;
    uint32_t local_start, local_end;
    uint32_t caller_stack_top[GSP_WARP_SIZE];
    alignas(GSP_CACHE_LINE) char registers[];
} gsp_frame;

typedef enum gsp_group_state {
    GSP_READY,
    GSP_RESTING, /* seems to wait in a loop, so the other lanes go first */
    GSP_MEETING  /* at a collective step, until the lanes that it names are at one too */
} gsp_group_state;

/* Lanes that are at the same step of the same call. */
typedef struct gsp_group {
    const gsp_step *step;
    gsp_frame *frame;
    gsp_lanes lanes;
    gsp_group_state state;
} gsp_group;

typedef enum gsp_warp_state {
    GSP_WARP_RUNNABLE,
    GSP_WARP_PAUSED, /* its turn is over */
    GSP_WARP_AT_BARRIER,
    GSP_WARP_RELEASED, /* was the last to reach a barrier */
    GSP_WARP_DONE
} gsp_warp_state;

typedef struct gsp_block gsp_block;
typedef struct gsp_worker gsp_worker;

struct gsp_warp {
    uintptr_t banks[GSP_BANKS]; /* each less its own number, which a location adds again */
    /* The running group. It stops at `limit`, where other lanes wait to join it. */
    const gsp_step *limit;
    gsp_frame *frame;
    gsp_lanes active;
    gsp_lanes alive;
    int budget; /* backward branches until its turn is over */
    gsp_warp_state state;
    gsp_worker *worker;
    gsp_block *block;
    struct gsp_site *sites; /* the worker's */
    char *shared;           /* the block's */
    bool polled;            /* read the same thing again from memory that others change */
    unsigned index, pauses, group_count;
    uint32_t barrier_count, barrier_voters; /* what its last barrier counted */
    char *local;                            /* each lane's stack, one after another */
    uint32_t local_stride;
    gsp_group groups[GSP_WARP_SIZE]; /* all but the running one */
    uint32_t stack_top[GSP_WARP_SIZE];
};

typedef struct gsp_barrier {
    uint32_t arrived, waiting; /* a bit for each warp */
    unsigned expected_warps;   /* 0 for all that have not exited */
    unsigned count, voters;
} gsp_barrier;

struct gsp_block {
    gsp_block *next;
    uint64_t number;
    unsigned index[3];
    uint32_t live_warps;
    bool started;
    char *shared;
    uint8_t *shared_written; /* NULL unless that check is on */
    struct gsp_races *races; /* likewise */
    gsp_barrier barriers[GSP_EMU_BARRIERS];
    gsp_warp warps[];
};

/* What the workers of a launch share. The counter that all write has a cache line to itself. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
typedef struct gsp_grid {
    gsp_grid_request request;
    uint64_t block_count;
    unsigned thread_count, warp_count; /* of a block */
    char *bank;
    gsp_segment *shared; /* with this launch's dynamic segment */
    size_t shared_bytes;
    double started_at;
    atomic_bool stopped;
    pthread_mutex_t lock; /* for the next five */
    CUresult fault;
    uint64_t faulted_block;
    gsp_buffer *report;
    gsp_buffer printed;
    unsigned worker_count, core_count;
    alignas(GSP_CACHE_LINE) _Atomic uint64_t next_block;
} gsp_grid;

/* What one load or store saw last. */
typedef struct gsp_site {
    uint64_t start, size;  /* of a variable or allocation that it may touch with plain copies */
    uintptr_t host;        /* of `start`; in shared memory, an offset from the block's */
    uintptr_t shared_mask; /* all ones in shared memory */
    uint64_t observed;     /* a hash of the addresses and values */
} gsp_site;

struct gsp_worker {
    gsp_register scratch;
    gsp_grid *grid;
    gsp_site *sites;
    gsp_frame **spare_frames; /* by routine */
    gsp_arena memory;
};

#define GSP_EACH_LANE(lane, lanes)                                                                 \
    for (gsp_lanes lane##s_left = (lanes), lane;                                                   \
         lane##s_left && ((lane) = gsp_first_lane(lane##s_left), true);                            \
         lane##s_left &= lane##s_left - 1)

static inline unsigned gsp_first_lane(gsp_lanes lanes) {
    return (unsigned)__builtin_ctz(lanes);
}

static inline unsigned gsp_lane_count(gsp_lanes lanes) {
    return (unsigned)__builtin_popcount(lanes);
}

static inline void *gsp_locate(const gsp_warp *warp, gsp_location location) {
    return (void *)(warp->banks[location % GSP_BANKS] + location);
}

static inline void *gsp_operand(const gsp_warp *warp, const gsp_step *step, unsigned index) {
    return gsp_locate(warp, step->operands[index]);
}

static inline uint32_t *gsp_words(const gsp_warp *warp, const gsp_step *step, unsigned index) {
    return gsp_operand(warp, step, index);
}

static inline gsp_lanes gsp_mask(const gsp_warp *warp, const gsp_step *step, unsigned index) {
    return *gsp_words(warp, step, index);
}

static inline void gsp_set_mask(const gsp_warp *warp, const gsp_step *step, unsigned index,
                                gsp_lanes bits) {
    gsp_lanes *mask = gsp_operand(warp, step, index);
    *mask = (*mask & ~warp->active) | (bits & warp->active);
}

static inline uint64_t gsp_lane_read(const void *value, gsp_width width, unsigned lane) {
    if (width == GSP_MASK)
        return *(const gsp_lanes *)value >> lane & 1;
    return width == GSP_WORD ? ((const uint32_t *)value)[lane] : ((const uint64_t *)value)[lane];
}

static inline void gsp_lane_write(void *value, gsp_width width, unsigned lane, uint64_t bits) {
    if (width == GSP_MASK)
        *(gsp_lanes *)value = (*(gsp_lanes *)value & ~(1U << lane)) | (gsp_lanes)(bits & 1) << lane;
    else if (width == GSP_WORD)
        ((uint32_t *)value)[lane] = (uint32_t)bits;
    else
        ((uint64_t *)value)[lane] = bits;
}

/* One lane of any operand, whatever its width. */
static inline uint64_t gsp_get(const gsp_warp *warp, const gsp_step *step, unsigned index,
                               unsigned lane) {
    return gsp_lane_read(gsp_locate(warp, step->detail->operands[index]),
                         step->detail->widths[index], lane);
}

static inline void gsp_put(const gsp_warp *warp, const gsp_step *step, unsigned index,
                           unsigned lane, uint64_t bits) {
    gsp_lane_write(gsp_locate(warp, step->detail->operands[index]), step->detail->widths[index],
                   lane, bits);
}

static inline void gsp_warp_set_bank(gsp_warp *warp, gsp_bank bank, void *storage) {
    warp->banks[bank] = (uintptr_t)storage - bank;
}

static inline void gsp_warp_use_frame(gsp_warp *warp, gsp_frame *frame) {
    warp->frame = frame;
    gsp_warp_set_bank(warp, GSP_FRAME_BANK, frame->registers);
}

static inline const gsp_grid_request *gsp_warp_request(const gsp_warp *warp) {
    return &warp->worker->grid->request;
}

static inline char *gsp_warp_stack(const gsp_warp *warp, unsigned lane) {
    return warp->local + (size_t)lane * warp->local_stride;
}

/* Splits a number into x, y and z. */
static inline void gsp_coordinates(uint64_t number, const unsigned extents[3], unsigned index[3]) {
    uint64_t row = number < extents[0] ? 0 : number / extents[0];
    index[0] = (unsigned)(number - row * extents[0]);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a launch has no extent of 0 */
    index[2] = row < extents[1] ? 0 : (unsigned)(row / extents[1]);
    index[1] = (unsigned)(row - (uint64_t)index[2] * extents[1]);
}

/* grid.c: zeroed, aligned to a cache line, and freed with the worker; or NULL. */
void *gsp_worker_allocate(gsp_worker *worker, size_t size);

/* block.c */
typedef enum gsp_block_progress {
    GSP_BLOCK_FINISHED, /* or faulted */
    GSP_BLOCK_BUSY,
    GSP_BLOCK_STALLED /* every warp waits, perhaps for another block */
} gsp_block_progress;

gsp_block *gsp_block_new(gsp_worker *worker);
void gsp_block_start(gsp_block *block, uint64_t number);
gsp_block_progress gsp_block_run(gsp_block *block);
void gsp_block_retire_warp(gsp_warp *warp);
void gsp_warp_run_prologue(gsp_warp *warp, gsp_bank bank);

/* warp.c */
void gsp_warp_run(gsp_warp *warp);
/* Sets lanes of the running call aside. */
void gsp_warp_park(gsp_warp *warp, const gsp_step *step, gsp_lanes lanes, gsp_group_state state);
const gsp_step *gsp_warp_pause(gsp_warp *warp, const gsp_step *resume_at);
void gsp_warp_note_poll(gsp_warp *warp);

/* meeting.c: runs a collective step whose lanes have all arrived; false if there is none. */
bool gsp_warp_hold_meeting(gsp_warp *warp);

/* call.c: these fault and give false or NULL at a limit. */
gsp_frame *gsp_warp_push_frame(gsp_warp *warp, const gsp_routine *routine, const gsp_step *call);

/* fault.c: ends the launch with a report that names the thread and the step's line. */
const gsp_step *gsp_warp_fault(gsp_warp *warp, const gsp_step *step, unsigned lane, CUresult code,
                               const char *format, ...) GSP_PRINTF(5, 6);
void gsp_grid_fail_memory(gsp_grid *grid);
void gsp_describe_thread(const gsp_grid *grid, unsigned thread, gsp_buffer *text);
void gsp_describe_line(const gsp_ptx_statement *statement, gsp_buffer *text);

#endif
