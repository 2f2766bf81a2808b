/* The operations that work on each lane alone, found by their PTX spelling with `_` for the dots:
 * mul_wide_s32. One with a `b` type serves the signed and the unsigned type too. */
#ifndef GSP_EMULATOR_OPS_TABLE_H
#define GSP_EMULATOR_OPS_TABLE_H

#include "emulator/program.h"

enum { GSP_MOST_OP_INPUTS = 4 };

typedef struct gsp_op {
    const char *name;
    gsp_handler *run;
    char types[1 + GSP_MOST_OP_INPUTS][sizeof "bf16x2"]; /* the output, the inputs, then "none" */
} gsp_op;

/* The quickest build of it that this processor runs, or NULL. */
const gsp_op *gsp_op_find(const char *name);

/* Stand-ins for gsp_run_load and gsp_run_store, which they call when in doubt. */
typedef struct gsp_moves {
    gsp_handler *loads[2][4][3], *stores[2][4][3]; /* by wide address, log size and log count */
} gsp_moves;

const gsp_moves *gsp_moves_find(void);

/* What one build of the operations has. */
typedef struct gsp_op_set {
    const gsp_op *ops;
    size_t count;
    const gsp_moves *moves;
} gsp_op_set;

extern const gsp_op_set gsp_ops_portable, gsp_ops_avx2, gsp_ops_rare;

#endif
