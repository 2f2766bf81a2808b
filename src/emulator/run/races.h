/* Finds two accesses to a byte of shared memory, one of them a write, that nothing orders. */
#ifndef GSP_EMULATOR_RUN_RACES_H
#define GSP_EMULATOR_RUN_RACES_H

#include "emulator/run/access.h"

/* NULL when memory runs out. */
struct gsp_races *gsp_races_new(gsp_worker *worker);
void gsp_races_start_block(gsp_block *block);

/* Each running lane synchronises with its members. */
void gsp_races_sync_lanes(gsp_warp *warp, const gsp_lanes *members);
void gsp_races_reach_barrier(gsp_warp *warp, unsigned number);
void gsp_races_leave_barrier(gsp_block *block, unsigned number, uint32_t warps);
void gsp_races_retire_warp(gsp_warp *warp);
/* Synchronisation through memory: fences, flags, locks and mbarriers. */
void gsp_races_release(gsp_warp *warp);
void gsp_races_acquire(gsp_warp *warp);

/* Records the access. If it races, appends a description of the other access and is false. */
bool gsp_races_check(gsp_warp *warp, const gsp_step *step, unsigned lane, const char *host,
                     const gsp_touch *touch, gsp_buffer *rival);

#endif
