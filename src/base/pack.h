/* The container of cache entries, bundles and messages: a checksummed, versioned list of parts.
 *
 *     8 bytes   magic                 16 bytes  digest of all that follows
 *     u32       format version        u32       number of parts
 *     u64       size of each part
 *     the parts, each followed by 1 to 16 zeros, so that the next starts at a multiple of 16
 *
 * Numbers are little-endian. */
#ifndef GSP_BASE_PACK_H
#define GSP_BASE_PACK_H

#include "base/arena.h"

typedef struct gsp_pack_format {
    char magic[8];
    uint32_t version;
    const char *name; /* for messages */
} gsp_pack_format;

typedef struct gsp_part {
    const char *bytes;
    size_t size;
} gsp_part;

/* `pack` starts empty. */
void gsp_pack_write(gsp_buffer *pack, const gsp_pack_format *format, const gsp_part *parts,
                    size_t count);
/* Appends to `parts` a gsp_part for each, which points into `bytes`. */
bool gsp_pack_read(const gsp_pack_format *format, const char *bytes, size_t size, gsp_buffer *parts,
                   gpuspec_error **err);

static inline gsp_part gsp_part_of(const gsp_buffer *buffer) {
    return (gsp_part){buffer->data, buffer->size};
}

/* `parts` is a list of gsp_part. */
static inline void gsp_parts_add(gsp_buffer *parts, const void *bytes, size_t size) {
    gsp_buffer_append(parts, &(gsp_part){bytes, size}, sizeof(gsp_part));
}

static inline void gsp_parts_add_text(gsp_buffer *parts, const char *text) {
    gsp_parts_add(parts, text, strlen(text));
}

#endif
