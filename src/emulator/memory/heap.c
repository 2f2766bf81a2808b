#include "emulator/memory/heap.h"

enum { DEFAULT_LIMIT = 8 << 20, GRAIN = 16, GAP = 48, RANGE_OVER_LIMIT = 8 };

void gsp_heap_init(gsp_heap *heap) {
    *heap = (gsp_heap){.lock = PTHREAD_MUTEX_INITIALIZER, .limit = DEFAULT_LIMIT};
}

bool gsp_heap_reserve(gsp_heap *heap, gsp_regions *regions, const void *owner, bool track_writes) {
    if (heap->range.size)
        return true;
    size_t roomy = GSP_MIN(heap->limit * RANGE_OVER_LIMIT, gsp_emu_total_memory() / 4);
    gsp_region wanted = {
        .size = GSP_MAX(roomy, heap->limit + GAP), .kind = GSP_REGION_HEAP, .owner = owner};
    const gsp_region *range = gsp_regions_allocate(regions, wanted, track_writes);
    if (range) {
        heap->range = *range;
        heap->next = range->start;
    }
    return range != NULL;
}

void gsp_heap_destroy(gsp_heap *heap) {
    gsp_buffer_free(&heap->blocks.sorted);
    pthread_mutex_destroy(&heap->lock);
}

static void forget_freed_blocks(gsp_heap *heap) {
    gsp_region *blocks = gsp_regions_begin(&heap->blocks);
    size_t kept = 0;
    for (size_t i = 0; i < gsp_regions_count(&heap->blocks); i++)
        if (!blocks[i].freed_at)
            blocks[kept++] = blocks[i];
    gsp_regions_truncate(&heap->blocks, kept);
}

/* The first place from heap->next on that touches no block, or 0. */
static uint64_t find_room(const gsp_heap *heap, size_t size, size_t alignment) {
    const gsp_region *blocks = gsp_regions_begin(&heap->blocks);
    const gsp_region *near = gsp_regions_nearest(&heap->blocks, heap->next);
    uint64_t start = gsp_round_up(heap->next, alignment);
    for (size_t i = near ? (size_t)(near - blocks) : 0;
         i < gsp_regions_count(&heap->blocks) && blocks[i].start < start + size + GAP; i++)
        start = GSP_MAX(start, gsp_round_up(blocks[i].start + blocks[i].size + GAP, alignment));
    return gsp_region_holds(&heap->range, start, size) ? start : 0;
}

static uint64_t allocate(gsp_heap *heap, size_t size, size_t alignment) {
    if (size > heap->limit || alignment > heap->limit ||
        heap->used + gsp_round_up(size, GRAIN) > heap->limit)
        return 0;
    gsp_region block = {find_room(heap, size, alignment), size, .kind = GSP_REGION_HEAP_BLOCK};
    if (!block.start) {
        forget_freed_blocks(heap);
        heap->next = heap->range.start;
        block.start = find_room(heap, size, alignment);
    }
    if (block.start && heap->range.written)
        block.written = memset(heap->range.written + (block.start - heap->range.start), 0, size);
    if (!block.start || !gsp_regions_insert(&heap->blocks, block))
        return 0;
    heap->next = block.start + size + GAP;
    heap->used += gsp_round_up(size, GRAIN);
    return block.start;
}

uint64_t gsp_heap_allocate(gsp_heap *heap, size_t size, size_t alignment) {
    pthread_mutex_lock(&heap->lock);
    uint64_t address = allocate(heap, GSP_MAX(size, 1), GSP_MAX(alignment, GRAIN));
    pthread_mutex_unlock(&heap->lock);
    return address;
}

bool gsp_heap_release(gsp_heap *heap, uint64_t address) {
    pthread_mutex_lock(&heap->lock);
    gsp_region *block = gsp_regions_find(&heap->blocks, address, 1);
    bool found = block && block->start == address;
    if (found) {
        block->freed_at = ++heap->blocks.clock;
        heap->used -= gsp_round_up(block->size, GRAIN);
    }
    pthread_mutex_unlock(&heap->lock);
    return found;
}

gsp_region gsp_heap_nearest(gsp_heap *heap, uint64_t address) {
    pthread_mutex_lock(&heap->lock);
    const gsp_region *block = gsp_regions_nearest(&heap->blocks, address);
    gsp_region copy = block ? *block : (gsp_region){0};
    pthread_mutex_unlock(&heap->lock);
    return copy;
}
