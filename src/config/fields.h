/* Reads a config struct through its field table. */
#ifndef GSP_CONFIG_FIELDS_H
#define GSP_CONFIG_FIELDS_H

#include "config/value.h"

#include <gpuspec/fields.h>

/* The other calls take only a table that passed this. */
bool gsp_fields_check(const gpuspec_field *fields, gpuspec_error **err);
bool gsp_fields_read(gsp_arena *arena, const gpuspec_field *fields, const void *config,
                     gsp_value *record, gpuspec_error **err);

/* Bytes go in while they fit; `size` counts them all, so a caller can try again with more room. */
typedef struct gsp_key {
    char *bytes;
    size_t size, capacity;
    uint64_t trace; /* weaker than a hash, but it comes for free and can guess at a slot */
} gsp_key;

static inline uint64_t gsp_copy_word(char *to, const char *from, size_t size, uint64_t trace) {
    uint64_t word = 0;
    memcpy(&word, from, size);
    memcpy(to, &word, size);
    return (trace << 7 | trace >> 57) + word;
}

/* Keys are made of short pieces, for which a call of memcpy would cost more than the copy. */
static inline uint64_t gsp_copy_short(char *to, const char *from, size_t size, uint64_t trace) {
    size_t at = 0;
    for (; at + 8 <= size; at += 8)
        trace = gsp_copy_word(to + at, from + at, 8, trace);
    if (size & 4)
        trace = gsp_copy_word(to + at, from + at, 4, trace);
    if (size & 2)
        trace = gsp_copy_word(to + (size & ~3UL), from + (size & ~3UL), 2, trace);
    return size & 1 ? gsp_copy_word(to + size - 1, from + size - 1, 1, trace) : trace;
}

static inline void gsp_key_append(gsp_key *key, const void *bytes, size_t size) {
    size_t start = key->size;
    key->size = start + size;
    if (start + size <= key->capacity)
        key->trace = gsp_copy_short(key->bytes + start, bytes, size, key->trace);
}

/* Appends bytes that are equal only for structs that read alike, without allocating.
 * False for a struct that gsp_fields_read would refuse. */
bool gsp_fields_append_key(gsp_key *key, const gpuspec_field *fields, const void *config);

/* Sets the member that "outer.inner" names, if the table has it. A `const char *` gets the value's
 * own text. */
bool gsp_fields_write(const gpuspec_field *fields, void *config, const char *path,
                      const gsp_value *value, gpuspec_error **err);

/* Numbers of one type in row-major order, as nested lists. */
bool gsp_array_read(gsp_arena *arena, const char *name, gpuspec_type type, const void *data,
                    int ndim, const int64_t *shape, gsp_value *value, gpuspec_error **err);

#endif
