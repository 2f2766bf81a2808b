#include "emulator/run/access.h"

#include "base/demangle.h"
#include "emulator/run/races.h"

#include <inttypes.h>

/* Further than this from any allocation, an address says nothing about which one was meant. */
#define FAR_AWAY (UINT64_C(1) << 28)

/* Where an access lands: in `region`, if it is good, and else beside it. */
typedef struct landing {
    gsp_region region;
    char *host; /* of the region's start */
} landing;

static landing find_global(const gsp_warp *warp, uint64_t address) {
    const gsp_grid_request *request = gsp_warp_request(warp);
    const gsp_region *nearest = gsp_regions_nearest(request->regions, address);
    gsp_region region = nearest ? *nearest : (gsp_region){0};
    if (region.kind == GSP_REGION_HEAP)
        region = gsp_heap_nearest(request->heap, address);
    return (landing){region, (char *)region.start};
}

static landing find_segment(const gsp_segment *segments, size_t count, char *base,
                            uint32_t address) {
    /* An address just under a variable is more likely meant for it than for the one before. */
    uint32_t index = (address + (1U << (GSP_SEGMENT_BITS - 2))) >> GSP_SEGMENT_BITS;
    if (index >= count)
        return (landing){0};
    const gsp_segment *segment = &segments[index];
    return (landing){{index << GSP_SEGMENT_BITS, segment->size, .variable = segment->name},
                     (char *)((uintptr_t)base + segment->storage)};
}

static landing find(const gsp_warp *warp, unsigned lane, gsp_ptx_space space, uint64_t address) {
    const gsp_grid *grid = warp->worker->grid;
    const gsp_emu_program *program = grid->request.program;
    switch (space) {
    case GSP_PTX_GLOBAL: return find_global(warp, address);
    case GSP_PTX_CONST:
        return find_segment(program->constants, program->constant_count, NULL, (uint32_t)address);
    case GSP_PTX_PARAM:
        return (landing){{0, program->parameter_bytes, .variable = "the kernel's parameters"},
                         grid->request.parameters};
    case GSP_PTX_LOCAL:
        return (landing){{0, warp->stack_top[lane], .variable = "the thread's stack"},
                         warp->local ? gsp_warp_stack(warp, lane) : NULL};
    default: break;
    }
    landing found =
        find_segment(grid->shared, program->shared_count, warp->shared, (uint32_t)address);
    if (warp->block->shared_written && found.host)
        found.region.written = warp->block->shared_written + (found.host - warp->shared);
    return found;
}

static bool is_read_only(gsp_ptx_space space, const landing *found) {
    return space == GSP_PTX_CONST || space == GSP_PTX_PARAM ||
           found->region.kind == GSP_REGION_CONSTANT;
}

static void describe_landing(const gsp_touch *touch, gsp_region region, gsp_buffer *text) {
    gsp_arena arena = {0};
    bool is_far = touch->address - region.start + FAR_AWAY > region.size + 2 * FAR_AWAY;
    if (region.variable)
        region.variable = gsp_demangle(&arena, region.variable);
    if (touch->space == GSP_PTX_GLOBAL && touch->address < 1 << 16)
        gsp_buffer_puts(text, "a null pointer");
    else if ((region.size || region.variable) && !is_far)
        gsp_region_describe(&region, touch->address, text);
    else if (touch->space == GSP_PTX_GLOBAL)
        gsp_buffer_puts(text, "in no allocation (is it host memory, or never set?)");
    else
        gsp_buffer_puts(text, "in no variable");
    gsp_arena_free(&arena);
}

static void *fail(gsp_warp *warp, const gsp_step *step, unsigned lane, const gsp_touch *touch,
                  const landing *found, CUresult code, const char *kind, const char *sequel) {
    static const char *const uses[] = {
        [GSP_READ] = "read", [GSP_WRITE] = "write", [GSP_UPDATE] = "update"};
    gsp_buffer where = {0};
    describe_landing(touch, found->region, &where);
    gsp_warp_fault(warp, step, lane, code, "%s %s of %u bytes at %s address 0x%" PRIx64 ", %s%s",
                   kind, uses[touch->use], touch->size, gsp_ptx_space_name(touch->space),
                   touch->address, gsp_buffer_text(&where), sequel);
    gsp_buffer_free(&where);
    return NULL;
}

/* A read counts only if none of its bytes was written, since copying a struct reads its padding. */
static bool track_writes(uint8_t *written, const gsp_touch *touch) {
    bool any = false;
    for (unsigned i = 0; i < touch->size; i++) {
        any |= __atomic_load_n(&written[i], __ATOMIC_RELAXED) != 0;
        if (touch->use & GSP_WRITE)
            __atomic_store_n(&written[i], 1, __ATOMIC_RELAXED);
    }
    return any || !(touch->use & GSP_READ);
}

void *gsp_warp_touch(gsp_warp *warp, const gsp_step *step, unsigned lane, gsp_touch touch) {
    if (touch.space == GSP_PTX_GENERIC)
        touch.space = gsp_space_of(touch.address);
    if (touch.space != GSP_PTX_GLOBAL)
        touch.address = (uint32_t)touch.address;
    landing found = find(warp, lane, touch.space, touch.address);
    if (!gsp_region_holds(&found.region, touch.address, touch.size))
        return fail(warp, step, lane, &touch, &found, CUDA_ERROR_ILLEGAL_ADDRESS,
                    touch.address - found.region.start < found.region.size && found.region.freed_at
                        ? "use-after-free"
                        : "out-of-bounds",
                    "");
    if (touch.address & (touch.alignment - 1))
        return fail(warp, step, lane, &touch, &found, CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned",
                    "");
    if (touch.use & GSP_WRITE && is_read_only(touch.space, &found))
        return fail(warp, step, lane, &touch, &found, CUDA_ERROR_INVALID_ADDRESS_SPACE, "forbidden",
                    ", which kernels can only read");
    uint64_t offset = touch.address - found.region.start;
    if (found.region.written && !track_writes(found.region.written + offset, &touch))
        return fail(warp, step, lane, &touch, &found, CUDA_ERROR_LAUNCH_FAILED, "uninitialised",
                    ", where nothing has been written");
    char *host = found.host + offset;
    gsp_buffer rival = {0};
    if (touch.space == GSP_PTX_SHARED && warp->block->races &&
        !gsp_races_check(warp, step, lane, host, &touch, &rival)) {
        host = fail(warp, step, lane, &touch, &found, CUDA_ERROR_LAUNCH_FAILED,
                    "data race:", gsp_buffer_text(&rival));
        gsp_buffer_free(&rival);
    }
    return host;
}

void gsp_warp_aim_site(const gsp_warp *warp, const gsp_step *step, uint64_t address, gsp_use use) {
    bool is_generic = step->access.space == GSP_PTX_GENERIC;
    gsp_ptx_space space = is_generic ? gsp_space_of(address) : step->access.space;
    landing found = find(warp, 0, space, address);
    const gsp_region *region = &found.region;
    bool is_shared = space == GSP_PTX_SHARED;
    if (space == GSP_PTX_LOCAL || region->freed_at || region->written ||
        region->kind == GSP_REGION_HEAP_BLOCK ||
        (use == GSP_WRITE && is_read_only(space, &found)) || (is_shared && warp->block->races))
        return;
    /* Only whole, aligned accesses fit in the site. */
    uint64_t bytes = (uint64_t)step->access.size * step->access.count;
    uint64_t skipped = GSP_MIN((0 - region->start) % bytes, region->size);
    warp->sites[step->access.site] = (gsp_site){
        .start = region->start + skipped +
                 (is_generic && space != GSP_PTX_GLOBAL ? gsp_window(space) : 0),
        .size = (region->size - skipped) / bytes * bytes,
        .host = (uintptr_t)found.host + skipped - (is_shared ? (uintptr_t)warp->shared : 0),
        .shared_mask = is_shared ? UINTPTR_MAX : 0};
}

void gsp_warp_observe(gsp_warp *warp, const gsp_step *step, uint64_t observed) {
    gsp_site *site = &warp->sites[step->access.site];
    observed = gsp_observation(observed, (uintptr_t)warp, warp->block->number);
    if (observed == site->observed)
        gsp_warp_note_poll(warp);
    site->observed = observed;
    if (warp->block->races)
        gsp_races_acquire(warp);
}
