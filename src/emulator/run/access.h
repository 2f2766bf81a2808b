/* One lane's access to memory, with every check. */
#ifndef GSP_EMULATOR_RUN_ACCESS_H
#define GSP_EMULATOR_RUN_ACCESS_H

#include "emulator/run/machine.h"

typedef enum gsp_use { GSP_READ = 1, GSP_WRITE = 2, GSP_UPDATE = GSP_READ | GSP_WRITE } gsp_use;

typedef struct gsp_touch {
    gsp_ptx_space space;
    uint64_t address;
    unsigned size, alignment;
    gsp_use use;
    bool is_strong;    /* atomic or volatile */
    bool is_swap;      /* compare-and-swap */
    const void *bytes; /* NULL, or what a write is about to store */
} gsp_touch;

/* Where the bytes are on the host, or NULL after a fault. */
void *gsp_warp_touch(gsp_warp *warp, const gsp_step *step, unsigned lane, gsp_touch touch);

/* The space that a generic address is in. */
static inline gsp_ptx_space gsp_space_of(uint64_t address) {
    uint64_t window = (address - gsp_window(GSP_PTX_GENERIC)) >> 32;
    return window >= GSP_PTX_CONST && window <= GSP_PTX_PARAM ? (gsp_ptx_space)window
                                                              : GSP_PTX_GLOBAL;
}

/* The access that a step describes, for one lane. */
static inline gsp_touch gsp_step_touch(const gsp_warp *warp, const gsp_step *step, unsigned lane,
                                       gsp_use use) {
    unsigned size = (unsigned)step->access.size * step->access.count;
    return (gsp_touch){.space = step->access.space,
                       .address =
                           gsp_get(warp, step, step->detail->output_count, lane) + step->immediate,
                       .size = size,
                       .alignment = size,
                       .use = use,
                       .is_strong = step->access.ordering != GSP_WEAK};
}

/* Points the step's site at the variable or allocation around an address, if plain copies will do
 * there. */
void gsp_warp_aim_site(const gsp_warp *warp, const gsp_step *step, uint64_t address, gsp_use use);
/* Tells the scheduler if the step read the same as last time: `observed` is a hash of it all. */
void gsp_warp_observe(gsp_warp *warp, const gsp_step *step, uint64_t observed);

static inline uint64_t gsp_observation(uint64_t so_far, uint64_t address, uint64_t value) {
    return (so_far + address + 1) * UINT64_C(0x9e3779b97f4a7c15) + value;
}

#endif
