/* The memory that kernels can reach. A device address is a host address. Each allocation has a wide
 * gap on either side and its addresses are not reused soon, so a stray pointer lands in no other.
 * The caller locks. */
#ifndef GSP_EMULATOR_MEMORY_REGION_H
#define GSP_EMULATOR_MEMORY_REGION_H

#include "base/buffer.h"

typedef enum gsp_region_kind {
    GSP_REGION_DEVICE,
    GSP_REGION_MANAGED,
    GSP_REGION_HOST,
    GSP_REGION_REGISTERED, /* the program's own memory */
    GSP_REGION_CONSTANT,
    GSP_REGION_HEAP,      /* all that malloc in kernels hands out */
    GSP_REGION_HEAP_BLOCK /* one result of that */
} gsp_region_kind;

typedef struct gsp_region {
    uint64_t start;
    size_t size;
    gsp_region_kind kind;
    unsigned flags;
    uint64_t serial;
    uint64_t freed_at; /* 0 while it lives */
    const void *owner;
    const char *variable; /* its name, if it is one */
    uint8_t *written;     /* NULL, or for each byte whether it holds anything */
} gsp_region;

/* Start it as {0}. A change moves the regions, so pointers to them last until the next. */
typedef struct gsp_regions {
    gsp_buffer sorted;
    size_t spare; /* places before the first: new mappings tend to lie below the old */
    uint64_t clock;
    size_t live_bytes, freed_bytes, freed_count;
} gsp_regions;

static inline gsp_region *gsp_regions_begin(const gsp_regions *regions) {
    return regions->sorted.data ? (gsp_region *)regions->sorted.data + regions->spare : NULL;
}

static inline size_t gsp_regions_count(const gsp_regions *regions) {
    return GSP_BUFFER_COUNT(&regions->sorted, gsp_region) - regions->spare;
}

static inline void gsp_regions_truncate(gsp_regions *regions, size_t count) {
    gsp_buffer_truncate(&regions->sorted, (regions->spare + count) * sizeof(gsp_region));
}

static inline bool gsp_region_holds(const gsp_region *region, uint64_t address, size_t size) {
    return !region->freed_at && size <= region->size &&
           address - region->start <= region->size - size;
}

/* Whether the address is in the region or its gaps, where the program's own memory cannot be. */
bool gsp_region_is_near(const gsp_region *region, uint64_t address);
/* The region, live or freed, that holds the address or else is nearest. NULL if there are none. */
gsp_region *gsp_regions_nearest(const gsp_regions *regions, uint64_t address);
/* The live region that holds all of the range, or NULL. */
gsp_region *gsp_regions_find(const gsp_regions *regions, uint64_t address, size_t size);
/* These return NULL when memory runs out. The first records memory that exists already. */
gsp_region *gsp_regions_insert(gsp_regions *regions, gsp_region region);
gsp_region *gsp_regions_allocate(gsp_regions *regions, gsp_region region, bool track_writes);
void gsp_regions_release(gsp_regions *regions, gsp_region *region);
void gsp_regions_release_owned(gsp_regions *regions, const void *owner);

/* Appends such words as "4 bytes past the end of a 1024-byte allocation". */
void gsp_region_describe(const gsp_region *region, uint64_t address, gsp_buffer *text);
size_t gsp_emu_total_memory(void);

#endif
