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

/* Addresses from `start` on, which are at `host` plus `lane_stride` for each lane. */
typedef struct gsp_view {
    uint64_t start, size;
    char *host;
    size_t lane_stride;
} gsp_view;

/* The variable, or the stack, around an address in any space but the global one. */
static inline gsp_view gsp_warp_view(const gsp_warp *warp, gsp_ptx_space space, uint32_t address) {
    const gsp_grid *grid = warp->worker->grid;
    const gsp_emu_program *program = grid->request.program;
    uint32_t index = address >> GSP_SEGMENT_BITS, start = index << GSP_SEGMENT_BITS;
    if (space == GSP_PTX_SHARED && index < program->shared_count)
        return (gsp_view){start, grid->shared[index].size,
                          warp->block->shared + grid->shared[index].storage, 0};
    if (space == GSP_PTX_LOCAL)
        return (gsp_view){0, warp->frame->local_end, warp->local, warp->local_stride};
    if (space == GSP_PTX_CONST && index < program->constant_count)
        return (gsp_view){start, program->constants[index].size,
                          (char *)program->constants[index].storage, 0};
    if (space == GSP_PTX_PARAM)
        return (gsp_view){0, program->parameter_bytes, grid->request.parameters, 0};
    return (gsp_view){0};
}

static inline bool gsp_space_is_read_only(gsp_ptx_space space) {
    return space == GSP_PTX_CONST || space == GSP_PTX_PARAM;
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

/* Points the step's site at the allocation around a global address, if plain copies will do. */
void gsp_warp_aim_site(const gsp_warp *warp, const gsp_step *step, uint64_t address, gsp_use use);
/* Tells the scheduler if the step read the same as last time: `observed` is a hash of it all. */
void gsp_warp_observe(gsp_warp *warp, const gsp_step *step, uint64_t observed);

static inline uint64_t gsp_observation(uint64_t so_far, uint64_t address, uint64_t value) {
    return (so_far + address + 1) * UINT64_C(0x9e3779b97f4a7c15) + value;
}

#endif
