/* The steps that are not plain arithmetic, with their operands as `outputs <- inputs`. */
#ifndef GSP_EMULATOR_RUN_HANDLERS_H
#define GSP_EMULATOR_RUN_HANDLERS_H

#include "emulator/program.h"

/* warp.c */
gsp_handler gsp_run_stop; /* ends a prologue */
gsp_handler gsp_run_jump;
gsp_handler gsp_run_branch; /* <- predicate; the immediate has the lanes to invert it in */
gsp_handler gsp_run_trap;   /* its data is the reason */
gsp_handler gsp_run_sleep;

/* call.c */
gsp_handler gsp_run_call; /* <- function's address; its data is a gsp_signature */
gsp_handler gsp_run_return, gsp_run_exit;
gsp_handler gsp_run_frame_start;   /* local address <- */
gsp_handler gsp_run_alloca;        /* local address <- size; the immediate is the alignment */
gsp_handler gsp_run_stack_save;    /* local address <- */
gsp_handler gsp_run_stack_restore; /* <- local address */

/* special.c */
typedef struct gsp_special {
    const char *names, *selectors;
    gsp_bank bank;
    gsp_width width;
    bool is_uniform;
    uint64_t (*read)(const gsp_warp *warp, unsigned lane, unsigned axis);
} gsp_special;

/* By its name and selector: "%tid", "x". */
const gsp_special *gsp_special_find(const char *name, const char *selector, unsigned *axis);
gsp_handler gsp_run_special;  /* value <- ; its data is a gsp_special, and the immediate its axis */
gsp_handler gsp_run_constant; /* value <- ; from the immediate */
gsp_handler gsp_run_parameter; /* value <- ; access.size bytes at the immediate */
gsp_handler gsp_run_rounded;   /* runs `inner` in the <fenv.h> rounding mode of the immediate */

/* meeting.c: runs `inner` once the lanes that its last input names have all arrived. */
gsp_handler gsp_run_collective;

/* collective.c: each is such an `inner`, with that last input too. */
gsp_handler gsp_run_warp_sync;
gsp_handler gsp_run_shuffle;                      /* value <- value, the lane to take it from */
gsp_handler gsp_run_ballot;                       /* lanes <- predicate */
gsp_handler gsp_run_match_any, gsp_run_match_all; /* lanes <- value */
gsp_handler gsp_run_warp_reduce; /* value <- value; its data is a gsp_combination */
gsp_handler gsp_run_active_mask; /* lanes <- ; needs no meeting */

/* block.c */
gsp_handler gsp_run_barrier, gsp_run_barrier_arrive; /* `inner`s: <- number, threads, predicate */
gsp_handler gsp_run_block_sync;     /* stands in for the meeting at a plain barrier 0 */
gsp_handler gsp_run_barrier_result; /* how many were true, how many false <- */

/* transfer.c. An address is an operand plus the immediate, in access.space. */
gsp_handler gsp_run_load;       /* elements <- address */
gsp_handler gsp_run_store;      /* <- address, elements */
gsp_handler gsp_run_async_copy; /* <- shared address, global address, bytes to read */
gsp_handler gsp_run_fence;

/* atomic.c */
typedef uint64_t gsp_combiner(uint64_t old, uint64_t operand, uint64_t replacement);
typedef struct gsp_combination {
    const char *operation, *types;
    gsp_combiner *combine;
} gsp_combination;

const gsp_combination *gsp_combination_find(const char *operation, const char *type);
gsp_handler
    gsp_run_atomic; /* old <- address, operand, replacement; its data is a gsp_combination */
gsp_handler gsp_run_mbarrier_init;                          /* <- address, count */
gsp_handler gsp_run_mbarrier_arrive, gsp_run_mbarrier_drop; /* state <- address, count */
gsp_handler gsp_run_mbarrier_test;                          /* done <- address, parity */
/* Fields of an mbarrier, and of the state that arriving returns. */
enum { GSP_MBARRIER_COUNT_BITS = 20, GSP_MBARRIER_PHASE_BIT = 63 };

#endif
