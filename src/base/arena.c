#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>

enum { FIRST_BLOCK_SIZE = 512, LARGEST_GROWTH = 1 << 20 };

struct gsp_arena_block {
    struct gsp_arena_block *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static void *fail(gsp_arena *arena) {
    arena->failed = true;
    return NULL;
}

static void *allocate(gsp_arena *arena, size_t size) {
    if (size > SIZE_MAX / 4)
        return fail(arena);
    size = gsp_round_up(size, alignof(max_align_t));
    struct gsp_arena_block *block = arena->newest;
    if (!block || size > arena->room) {
        size_t grown = block ? GSP_MIN(2 * block->size, LARGEST_GROWTH) : FIRST_BLOCK_SIZE;
        size_t block_size = GSP_MAX(size, grown);
        block = malloc(sizeof *block + block_size);
        if (!block)
            return fail(arena);
        block->older = arena->newest;
        block->size = arena->room = block_size;
        arena->newest = block;
    }
    char *bytes = block->bytes + (block->size - arena->room);
    arena->room -= size;
    return bytes;
}

void *gsp_arena_alloc(gsp_arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return fail(arena);
    void *bytes = allocate(arena, total);
    return bytes ? memset(bytes, 0, total) : NULL;
}

void *gsp_arena_copy(gsp_arena *arena, const void *bytes, size_t size) {
    char *copy = allocate(arena, size + 1);
    if (!copy)
        return NULL;
    copy[size] = '\0';
    return size ? memcpy(copy, bytes, size) : copy;
}

char *gsp_arena_text(gsp_arena *arena, const char *text) {
    return text ? gsp_arena_copy(arena, text, strlen(text)) : NULL;
}

char *gsp_arena_printf(gsp_arena *arena, const char *format, ...) {
    gsp_buffer text = {0};
    GSP_BUFFER_FORMAT_REST(&text, format);
    return gsp_arena_take(arena, &text);
}

void *gsp_arena_take(gsp_arena *arena, gsp_buffer *buffer) {
    void *copy = buffer->failed ? fail(arena) : gsp_arena_copy(arena, buffer->data, buffer->size);
    gsp_buffer_free(buffer);
    return copy;
}

void gsp_arena_free(gsp_arena *arena) {
    while (arena->newest) {
        struct gsp_arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
    *arena = (gsp_arena){0};
}
