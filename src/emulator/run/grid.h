/* Runs one launch to its end, on as many cores as it can keep busy. */
#ifndef GSP_EMULATOR_RUN_GRID_H
#define GSP_EMULATOR_RUN_GRID_H

#include "emulator/memory/heap.h"
#include "emulator/program.h"

#include <cuda.h>

/* What GPUSPEC_CHECK asks for. */
typedef struct gsp_checks {
    bool races, unwritten;
    double timeout_seconds; /* 0 for none */
} gsp_checks;

typedef struct gsp_grid_request {
    const gsp_emu_program *program;
    unsigned grid[3], block[3];
    unsigned dynamic_shared_bytes;
    char *parameters;
    uint64_t serial;
    uint64_t workspace; /* where a cooperative grid synchronises, or 0 */
    gsp_checks checks;
    const gsp_regions *regions; /* must not change meanwhile */
    gsp_heap *heap;
} gsp_grid_request;

/* After a fault, `report` says what happened and where. */
CUresult gsp_grid_run(const gsp_grid_request *request, gsp_buffer *report);

#endif
