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
} gsp_key;

static inline void gsp_key_append(gsp_key *key, const void *bytes, size_t size) {
    if (size && key->size + size <= key->capacity)
        memcpy(key->bytes + key->size, bytes, size);
    key->size += size;
}

/* Appends bytes that are equal only for structs that read alike, without allocating.
 * False for a struct that gsp_fields_read would refuse. */
bool gsp_fields_append_key(gsp_key *key, const gpuspec_field *fields, const void *config);

/* Numbers of one type in row-major order, as nested lists. */
bool gsp_array_read(gsp_arena *arena, const char *name, gpuspec_type type, const void *data,
                    int ndim, const int64_t *shape, gsp_value *value, gpuspec_error **err);

#endif
