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

static const char *segment_name(const gsp_warp *warp, gsp_ptx_space space, uint64_t start) {
    const gsp_emu_program *program = gsp_warp_request(warp)->program;
    if (space == GSP_PTX_LOCAL)
        return "the thread's stack";
    if (space == GSP_PTX_PARAM)
        return "the kernel's parameters";
    bool is_shared = space == GSP_PTX_SHARED;
    size_t index = start >> GSP_SEGMENT_BITS;
    return index ? (is_shared ? program->shared : program->constants)[index].name : NULL;
}

static landing find_in_space(const gsp_warp *warp, unsigned lane, gsp_ptx_space space,
                             uint32_t address) {
    gsp_view view = gsp_warp_view(warp, space, address);
    /* An address just under a variable is more likely meant for it than for the one before. */
    gsp_view above = gsp_warp_view(warp, space, address + (1U << (GSP_SEGMENT_BITS - 2)));
    if (above.start > view.start)
        view = above;
    landing found = {.region = {view.start, view.size}, .host = view.host};
    found.region.variable = segment_name(warp, space, view.start);
    if (space == GSP_PTX_LOCAL && warp->local) {
        found.region.size = warp->stack_top[lane];
        found.host = gsp_warp_stack(warp, lane);
    }
    if (space == GSP_PTX_SHARED && warp->block->shared_written && view.size)
        found.region.written = warp->block->shared_written + (view.host - warp->block->shared);
    return found;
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
    landing found = touch.space == GSP_PTX_GLOBAL
                        ? find_global(warp, touch.address)
                        : find_in_space(warp, lane, touch.space, (uint32_t)touch.address);
    if (!gsp_region_holds(&found.region, touch.address, touch.size))
        return fail(warp, step, lane, &touch, &found, CUDA_ERROR_ILLEGAL_ADDRESS,
                    touch.address - found.region.start < found.region.size && found.region.freed_at
                        ? "use-after-free"
                        : "out-of-bounds",
                    "");
    if (touch.address & (touch.alignment - 1))
        return fail(warp, step, lane, &touch, &found, CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned",
                    "");
    if (touch.use & GSP_WRITE &&
        (gsp_space_is_read_only(touch.space) || found.region.kind == GSP_REGION_CONSTANT))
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
    const gsp_region *region = gsp_regions_find(gsp_warp_request(warp)->regions, address, 1);
    gsp_site *site = &warp->worker->sites[step->access.site];
    if (region && region->kind != GSP_REGION_HEAP && !region->written &&
        (region->kind != GSP_REGION_CONSTANT || use == GSP_READ)) {
        site->start = region->start;
        site->size = region->size;
    }
}

void gsp_warp_observe(gsp_warp *warp, const gsp_step *step, uint64_t observed) {
    gsp_site *site = &warp->worker->sites[step->access.site];
    observed = gsp_observation(observed, (uintptr_t)warp, warp->block->number);
    if (observed == site->observed)
        gsp_warp_note_poll(warp);
    site->observed = observed;
    if (warp->block->races)
        gsp_races_acquire(warp);
}
