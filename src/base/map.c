/* Open addressing with linear probing, at most half full. */
#include "base/map.h"

#include <stdlib.h>

/* Finding a kernel takes tens of nanoseconds, so a call into the shared library would show. */
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 16 };

/* The slot that holds the key, or the empty one where it belongs. */
static gsp_map_slot *find_slot(const gsp_map *map, uint64_t hash, const void *key, size_t size) {
    for (size_t at = hash;; at++) {
        gsp_map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->value ||
            (slot->hash == hash && slot->key_size == size && memcmp(slot->key, key, size) == 0))
            return slot;
    }
}

static bool grow(gsp_map *map) {
    gsp_map grown = {.capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY,
                     .count = map->count};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        const gsp_map_slot *slot = &map->slots[i];
        if (slot->value)
            *find_slot(&grown, slot->hash, slot->key, slot->key_size) = *slot;
    }
    free(map->slots);
    *map = grown;
    return true;
}

void *gsp_map_get(const gsp_map *map, const void *key, size_t key_size) {
    return map->count ? find_slot(map, XXH3_64bits(key, key_size), key, key_size)->value : NULL;
}

bool gsp_map_put(gsp_map *map, const void *key, size_t key_size, void *value) {
    if (2 * (map->count + 1) > map->capacity && !grow(map))
        return false;
    uint64_t hash = XXH3_64bits(key, key_size);
    gsp_map_slot *slot = find_slot(map, hash, key, key_size);
    map->count += !slot->value;
    *slot = (gsp_map_slot){hash, key, key_size, value};
    return true;
}

void gsp_map_remove(gsp_map *map, const void *key, size_t key_size) {
    if (!map->count)
        return;
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(find_slot(map, XXH3_64bits(key, key_size), key, key_size) - map->slots);
    if (!map->slots[hole].value)
        return;
    /* Later entries that probed past the hole move back into it, so no marker is needed. */
    for (size_t at = (hole + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
        if (((at - map->slots[at].hash) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].value = NULL;
    map->count--;
}

void *gsp_map_next(const gsp_map *map, size_t *position) {
    while (*position < map->capacity) {
        void *value = map->slots[(*position)++].value;
        if (value)
            return value;
    }
    return NULL;
}

void gsp_map_free(gsp_map *map) {
    free(map->slots);
    *map = (gsp_map){0};
}
