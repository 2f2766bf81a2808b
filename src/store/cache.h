/* The disk cache: one file for each variant, named by its key. Nothing here can fail a run. */
#ifndef GSP_STORE_CACHE_H
#define GSP_STORE_CACHE_H

#include "base/log.h"
#include "compile/compile.h"

#include <gpuspec/cache.h>

#define GSP_ENTRY_SUFFIX ".entry"
#define GSP_LEASE_SUFFIX ".lease"

/* Set the first five members, and leave the rest zero. */
typedef struct gsp_cache {
    const char *directory; /* NULL for no cache */
    const char *absence;   /* NULL, or why there is no directory though one is wanted */
    uint64_t max_bytes, max_files;
    const gsp_log *log;
    atomic_bool trusted, warned;
} gsp_cache;

bool gsp_cache_get(gsp_cache *cache, const gsp_digest *key, gsp_code *code);
void gsp_cache_put(gsp_cache *cache, const gsp_digest *key, const gsp_code *code);

/* Makes the directory if need be. False if it cannot be used. */
bool gsp_cache_prepare(gsp_cache *cache);
/* What is wrong with the directory, or NULL. */
const char *gsp_cache_obstacle(const gsp_cache *cache);
/* NULL when memory runs out. */
char *gsp_cache_path(const gsp_cache *cache, gsp_arena *arena, const gsp_digest *key,
                     const char *suffix);

/* upkeep.c */
/* Counts a new file, and removes old ones if a cap is passed. */
void gsp_cache_account(gsp_cache *cache, uint64_t size);
bool gsp_cache_tend(gsp_cache *cache, gpuspec_cache_action action, gpuspec_cache_stats *stats,
                    gpuspec_error **err);

#endif
