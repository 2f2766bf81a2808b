/* Keys and checksums: XXH3-128. */
#ifndef GSP_BASE_DIGEST_H
#define GSP_BASE_DIGEST_H

#include "base/common.h"

/* Start it as {0} and add parts. The boundaries between parts count. */
typedef struct gsp_digest {
    unsigned char bytes[16];
} gsp_digest;

typedef struct gsp_digest_hex {
    char text[2 * sizeof(gsp_digest) + 1];
} gsp_digest_hex;

void gsp_digest_add(gsp_digest *digest, const void *bytes, size_t size);
/* NULL counts as "". */
void gsp_digest_add_text(gsp_digest *digest, const char *text);
void gsp_digest_add_number(gsp_digest *digest, int64_t number);
/* Adds what changes when the file is replaced or written, without reading it. */
void gsp_digest_add_file_stamp(gsp_digest *digest, const char *path);
gsp_digest_hex gsp_digest_to_hex(const gsp_digest *digest);

static inline bool gsp_digest_equal(const gsp_digest *a, const gsp_digest *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

#endif
