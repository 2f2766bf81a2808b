/* Upkeep of the disk cache. It needs none to work; any of it may be deleted at any time. */
#ifndef GPUSPEC_CACHE_H
#define GPUSPEC_CACHE_H

#include <gpuspec/context.h>

typedef enum gpuspec_cache_action {
    GPUSPEC_CACHE_STATS, /* only count */
    GPUSPEC_CACHE_PRUNE, /* remove abandoned files, and old entries until the caps hold */
    GPUSPEC_CACHE_CLEAR  /* remove every entry */
} gpuspec_cache_action;

typedef struct gpuspec_cache_stats {
    size_t struct_size;    /* set it before the call */
    const char *directory; /* lives as long as the context */
    uint64_t files, bytes; /* after the action */
    uint64_t max_files, max_bytes;
    uint64_t removed_files;
} gpuspec_cache_stats;

/* `stats` may be NULL. Files that are not the cache's own are never touched. */
GPUSPEC_API bool gpuspec_cache_manage(gpuspec_context *context, gpuspec_cache_action action,
                                      gpuspec_cache_stats *stats, gpuspec_error **err);

#endif
