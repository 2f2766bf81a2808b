/* What malloc and free do inside kernels. Blocks are handed out in turn, with gaps, from a range
 * much larger than the heap's limit, so a freed one stays recognisable for long. Thread-safe. */
#ifndef GSP_EMULATOR_MEMORY_HEAP_H
#define GSP_EMULATOR_MEMORY_HEAP_H

#include "emulator/memory/region.h"

#include <pthread.h>

typedef struct gsp_heap {
    pthread_mutex_t lock;
    gsp_regions blocks;
    gsp_region range; /* empty until gsp_heap_reserve */
    uint64_t next;
    size_t limit, used;
} gsp_heap;

void gsp_heap_init(gsp_heap *heap);
/* Takes the heap's range from `regions`, once. False when memory runs out. */
bool gsp_heap_reserve(gsp_heap *heap, gsp_regions *regions, const void *owner, bool track_writes);
void gsp_heap_destroy(gsp_heap *heap);

/* 0 when the heap is full. */
uint64_t gsp_heap_allocate(gsp_heap *heap, size_t size, size_t alignment);
/* False unless a live block starts there. */
bool gsp_heap_release(gsp_heap *heap, uint64_t address);
/* As gsp_regions_nearest; with no blocks, the result is empty. */
gsp_region gsp_heap_nearest(gsp_heap *heap, uint64_t address);

#endif
