/* Turns a kernel, with every function that it can call, into a program. */
#ifndef GSP_EMULATOR_DECODE_UNIT_H
#define GSP_EMULATOR_DECODE_UNIT_H

#include "emulator/program.h"

/* Where a global or constant variable was put. */
typedef struct gsp_placement {
    const gsp_ptx_variable *variable;
    uint64_t storage; /* its global address */
    uint64_t address; /* in its own space */
} gsp_placement;

/* PTX that has been read, and whose variables have memory. */
typedef struct gsp_unit {
    gsp_ptx_module *ptx;
    gsp_ptx_body *bodies; /* by function */
    gsp_map placements;   /* by the bytes of `variable` */
    const gsp_segment *constants;
    size_t constant_count;
    uint64_t first_function_address;

} gsp_unit;

static inline const gsp_placement *gsp_unit_placement(const gsp_unit *unit,
                                                      const gsp_ptx_variable *variable) {
    return gsp_map_get(&unit->placements, &variable, sizeof(const gsp_ptx_variable *));
}

/* What a pointer to the function holds. */
static inline uint64_t gsp_unit_function_address(const gsp_unit *unit,
                                                 const gsp_ptx_function *function) {
    if (function->alias_of)
        function = gsp_ptx_find_function(unit->ptx, function->alias_of);
    return unit->first_function_address +
           (uint64_t)(function - unit->ptx->functions) * GSP_FUNCTION_SPACING;
}

/* The program lives in `arena` and borrows from the unit. Wrong PTX is a GPUSPEC_ERROR_COMPILE,
 * and right PTX that the emulator does not run is a GPUSPEC_ERROR_UNSUPPORTED. */
const gsp_emu_program *gsp_decode_kernel(const gsp_unit *unit, const gsp_ptx_function *kernel,
                                         gsp_arena *arena, gpuspec_error **err);

#endif
