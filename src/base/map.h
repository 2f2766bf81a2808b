/* A hash table from byte strings to pointers. Start it as {0}.
 * It borrows its keys, which must live and stay unchanged while they are in it. */
#ifndef GSP_BASE_MAP_H
#define GSP_BASE_MAP_H

#include "base/common.h"

typedef struct gsp_map_slot {
    uint64_t hash;
    const void *key;
    size_t key_size;
    void *value; /* NULL in an empty slot */
} gsp_map_slot;

typedef struct gsp_map {
    gsp_map_slot *slots;
    size_t capacity; /* zero or a power of two */
    size_t count;
} gsp_map;

void *gsp_map_get(const gsp_map *map, const void *key, size_t key_size);
/* Adds or replaces; `value` is not NULL. False when memory runs out. */
bool gsp_map_put(gsp_map *map, const void *key, size_t key_size, void *value);
void gsp_map_remove(gsp_map *map, const void *key, size_t key_size);
/* Start *position at 0. NULL after the last value. */
void *gsp_map_next(const gsp_map *map, size_t *position);
void gsp_map_free(gsp_map *map);

#endif
