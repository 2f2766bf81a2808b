/* Allocations that are freed together. Start it as {0}.
 * Each call returns NULL when memory runs out, and the arena remembers that. */
#ifndef GSP_BASE_ARENA_H
#define GSP_BASE_ARENA_H

#include "base/buffer.h"

typedef struct gsp_arena {
    struct gsp_arena_block *newest;
    size_t room; /* left in the newest block */
    bool failed;
} gsp_arena;

/* Zeroed, and aligned for any type. */
void *gsp_arena_alloc(gsp_arena *arena, size_t count, size_t size);
/* A zero byte follows the copy. */
void *gsp_arena_copy(gsp_arena *arena, const void *bytes, size_t size);
/* NULL stays NULL. */
char *gsp_arena_text(gsp_arena *arena, const char *text);
char *gsp_arena_printf(gsp_arena *arena, const char *format, ...) GSP_PRINTF(2, 3);
/* Moves the contents in and frees the buffer. */
void *gsp_arena_take(gsp_arena *arena, gsp_buffer *buffer);
void gsp_arena_free(gsp_arena *arena);

static inline bool gsp_arena_ok(const gsp_arena *arena, gpuspec_error **err) {
    return !arena->failed || gsp_fail_memory(err);
}

#endif
