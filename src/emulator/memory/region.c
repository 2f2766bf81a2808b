#include "emulator/memory/region.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALLEST_GAP = 64 << 10, HUGE_PAGE = 2 << 20, MOST_FREED_REGIONS = 2048 };
#define LARGEST_GAP ((size_t)64 << 20)
#define MOST_FREED_BYTES ((size_t)16 << 30)

size_t gsp_emu_total_memory(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

/* The number of regions that start at or before the address. */
static size_t count_up_to(const gsp_regions *regions, uint64_t address) {
    size_t low = 0, high = gsp_regions_count(regions);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (gsp_regions_begin(regions)[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gsp_region *gsp_regions_nearest(const gsp_regions *regions, uint64_t address) {
    size_t before = count_up_to(regions, address), count = gsp_regions_count(regions);
    if (before == 0)
        return count ? gsp_regions_begin(regions) : NULL;
    gsp_region *below = gsp_regions_begin(regions) + before - 1;
    uint64_t end = below->start + below->size;
    bool next_is_nearer =
        before < count && address >= end && below[1].start - address < address - end;
    return below + next_is_nearer;
}

gsp_region *gsp_regions_find(const gsp_regions *regions, uint64_t address, size_t size) {
    gsp_region *region = gsp_regions_nearest(regions, address);
    return region && gsp_region_holds(region, address, size) ? region : NULL;
}

/* Moves the regions from `at` on up by `places`. */
static bool move_up(gsp_regions *regions, size_t at, size_t places) {
    size_t count = gsp_regions_count(regions);
    if (!gsp_buffer_extend(&regions->sorted, places * sizeof(gsp_region))) {
        regions->sorted.failed = false;
        return false;
    }
    gsp_region *first = gsp_regions_begin(regions) + at;
    memmove(first + places, first, (count - at) * sizeof *first);
    return true;
}

/* Moves the regions before `at` down by one. */
static bool move_down(gsp_regions *regions, size_t at) {
    size_t count = gsp_regions_count(regions);
    if (!regions->spare && !move_up(regions, 0, count))
        return false;
    regions->spare = (regions->spare ? regions->spare : count) - 1;
    gsp_region *first = gsp_regions_begin(regions);
    memmove(first, first + 1, at * sizeof *first);
    return true;
}

gsp_region *gsp_regions_insert(gsp_regions *regions, gsp_region region) {
    size_t at = count_up_to(regions, region.start);
    if (!(at < gsp_regions_count(regions) / 2 ? move_down(regions, at) : move_up(regions, at, 1)))
        return NULL;
    gsp_region *place = gsp_regions_begin(regions) + at;
    region.serial = ++regions->clock;
    *place = region;
    return place;
}

static void remove_region(gsp_regions *regions, gsp_region *region) {
    gsp_region *end = gsp_regions_begin(regions) + gsp_regions_count(regions);
    memmove(region, region + 1, (size_t)(end - region - 1) * sizeof *region);
    gsp_regions_truncate(regions, gsp_regions_count(regions) - 1);
}

/* Gaps take addresses but no memory, so they can be as wide as the allocation. */
static size_t gap_size(const gsp_region *region) {
    return gsp_round_up(GSP_MIN(region->size, LARGEST_GAP), SMALLEST_GAP);
}

static size_t mapping_size(const gsp_region *region) {
    return gsp_round_up(region->size, SMALLEST_GAP) + 2 * gap_size(region);
}

static void *mapping_of(const gsp_region *region) {
    return (void *)(region->start - gap_size(region));
}

bool gsp_region_is_near(const gsp_region *region, uint64_t address) {
    return region->kind != GSP_REGION_REGISTERED &&
           address - (uintptr_t)mapping_of(region) < mapping_size(region);
}

gsp_region *gsp_regions_allocate(gsp_regions *regions, gsp_region region, bool track_writes) {
    if (region.size > gsp_emu_total_memory() - regions->live_bytes)
        return NULL;
    char *mapping = mmap(NULL, mapping_size(&region), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    region.start = (uintptr_t)mapping + gap_size(&region);
    if (region.size >= HUGE_PAGE)
        madvise((void *)region.start, region.size, MADV_HUGEPAGE);
    region.written = track_writes ? calloc(region.size, 1) : NULL;
    gsp_region *added =
        region.written || !track_writes ? gsp_regions_insert(regions, region) : NULL;
    if (added) {
        regions->live_bytes += region.size;
    } else {
        free(region.written);
        munmap(mapping, mapping_size(&region));
    }
    return added;
}

/* Gives back the addresses of what was freed before `time`. */
static void forget_freed(gsp_regions *regions, uint64_t time) {
    gsp_region *all = gsp_regions_begin(regions);
    size_t kept = 0;
    for (size_t i = 0; i < gsp_regions_count(regions); i++) {
        if (!all[i].freed_at || all[i].freed_at >= time) {
            all[kept++] = all[i];
            continue;
        }
        munmap(mapping_of(&all[i]), mapping_size(&all[i]));
        regions->freed_bytes -= all[i].size;
        regions->freed_count--;
    }
    gsp_regions_truncate(regions, kept);
}

void gsp_regions_release(gsp_regions *regions, gsp_region *region) {
    if (region->kind == GSP_REGION_REGISTERED) {
        remove_region(regions, region);
        return;
    }
    madvise(mapping_of(region), mapping_size(region), MADV_DONTNEED);
    free(region->written);
    region->written = NULL;
    region->variable = NULL;
    region->owner = NULL;
    region->freed_at = ++regions->clock;
    regions->live_bytes -= region->size;
    regions->freed_bytes += region->size;
    if (++regions->freed_count > MOST_FREED_REGIONS)
        forget_freed(regions, regions->clock - MOST_FREED_REGIONS / 2);
    else if (regions->freed_bytes > MOST_FREED_BYTES)
        forget_freed(regions, regions->clock);
}

void gsp_regions_release_owned(gsp_regions *regions, const void *owner) {
    for (size_t i = 0; i < gsp_regions_count(regions);) {
        gsp_region *region = gsp_regions_begin(regions) + i++;
        uint64_t start = region->start;
        if (region->owner != owner)
            continue;
        gsp_regions_release(regions, region);
        i = count_up_to(regions, start);
    }
}

void gsp_region_describe(const gsp_region *region, uint64_t address, gsp_buffer *text) {
    static const char *const nouns[] = {[GSP_REGION_DEVICE] = "allocation",
                                        [GSP_REGION_MANAGED] = "managed allocation",
                                        [GSP_REGION_HOST] = "host allocation",
                                        [GSP_REGION_REGISTERED] = "range of registered memory",
                                        [GSP_REGION_CONSTANT] = "constant",
                                        [GSP_REGION_HEAP] = "heap",
                                        [GSP_REGION_HEAP_BLOCK] = "block from malloc"};
    uint64_t offset = address - region->start;
    if (address < region->start)
        gsp_buffer_printf(text, "%" PRIu64 " bytes before", 0 - offset);
    else if (offset >= region->size)
        gsp_buffer_printf(text, "%" PRIu64 " bytes past the end of", offset - region->size);
    else
        gsp_buffer_printf(text, "%" PRIu64 " bytes into", offset);
    if (region->variable)
        gsp_buffer_printf(text, " %s (%zu bytes)", region->variable, region->size);
    else
        gsp_buffer_printf(text, " a %s%zu-byte %s", region->freed_at ? "freed " : "", region->size,
                          nouns[region->kind]);
}
