/* Allocations. Any growth of an arena or a buffer counts as one, since with other input it is. */
#include "faults/injector.h"

#include "base/arena.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

static atomic_long blocks, bytes;

long live_blocks(void) {
    return blocks;
}

long live_bytes(void) {
    return bytes;
}

/* Relaxed, or ThreadSanitizer would take each allocation for a lock. */
static void *tally(void *block, long sign) {
    if (block) {
        atomic_fetch_add_explicit(&blocks, sign, memory_order_relaxed);
        atomic_fetch_add_explicit(&bytes, sign * (long)malloc_usable_size(block),
                                  memory_order_relaxed);
    }
    return block;
}

void *adopt_block(void *block) {
    return tally(block, 1);
}

static bool runs_out(void) {
    return fault_strikes(FAULT_MEMORY);
}

WRAP(void *, malloc, (size_t size)) {
    return runs_out() ? NULL : adopt_block(__real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size)) {
    return runs_out() ? NULL : adopt_block(__real_calloc(count, size));
}

WRAP(void *, realloc, (void *block, size_t size)) {
    return runs_out() ? NULL : adopt_block(__real_realloc(tally(block, -1), size));
}

WRAP(char *, strdup, (const char *text)) {
    return runs_out() ? NULL : adopt_block(__real_strdup(text));
}

WRAP(void, free, (void *block)) {
    __real_free(tally(block, -1));
}

WRAP(void *, mmap, (void *at, size_t size, int access, int flags, int file, off_t offset)) {
    return runs_out() ? MAP_FAILED : __real_mmap(at, size, access, flags, file, offset);
}

typedef void *thread_main(void *);

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *how, thread_main *run, void *it)) {
    return runs_out() ? EAGAIN : __real_pthread_create(thread, how, run, it);
}

WRAP(char *, __cxa_demangle, (const char *symbol, char *buffer, size_t *size, int *status)) {
    *status = -1;
    return runs_out() ? NULL : adopt_block(__real___cxa_demangle(symbol, buffer, size, status));
}

static bool is_full(gsp_arena *arena) {
    return runs_out() && (arena->failed = true);
}

WRAP(void *, gsp_arena_alloc, (gsp_arena * arena, size_t count, size_t size)) {
    return is_full(arena) ? NULL : __real_gsp_arena_alloc(arena, count, size);
}

WRAP(void *, gsp_arena_copy, (gsp_arena * arena, const void *from, size_t size)) {
    return is_full(arena) ? NULL : __real_gsp_arena_copy(arena, from, size);
}

WRAP(char *, gsp_arena_text, (gsp_arena * arena, const char *text)) {
    return text && is_full(arena) ? NULL : __real_gsp_arena_text(arena, text);
}

/* The first growth reaches realloc by itself. */
static gsp_buffer *at_risk(gsp_buffer *buffer) {
    buffer->failed = buffer->failed || (buffer->data && runs_out());
    return buffer;
}

WRAP(void *, gsp_arena_take, (gsp_arena * arena, gsp_buffer *buffer)) {
    return __real_gsp_arena_take(arena, at_risk(buffer));
}

WRAP(void *, gsp_buffer_extend, (gsp_buffer * buffer, size_t size)) {
    return __real_gsp_buffer_extend(at_risk(buffer), size);
}

WRAP(void, gsp_buffer_append, (gsp_buffer * buffer, const void *from, size_t size)) {
    __real_gsp_buffer_append(at_risk(buffer), from, size);
}

WRAP(void, gsp_buffer_puts, (gsp_buffer * buffer, const char *text)) {
    __real_gsp_buffer_puts(at_risk(buffer), text);
}

WRAP(void, gsp_buffer_putc, (gsp_buffer * buffer, char c)) {
    __real_gsp_buffer_putc(at_risk(buffer), c);
}

GSP_PRINTF(2, 3) void __wrap_gsp_buffer_printf(gsp_buffer *buffer, const char *format, ...);
WRAP(void, gsp_buffer_printf, (gsp_buffer * buffer, const char *format, ...)) {
    GSP_BUFFER_FORMAT_REST(at_risk(buffer), format);
}
