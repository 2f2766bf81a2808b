#include "base/digest.h"

#include <stdio.h>
#include <sys/stat.h>
#include <xxhash.h>

/* Bundles store digests, so this chaining is part of their format. */
void gsp_digest_add(gsp_digest *digest, const void *bytes, size_t size) {
    XXH128_canonical_t pair[2];
    memcpy(&pair[0], digest, sizeof *digest);
    XXH128_canonicalFromHash(&pair[1], XXH3_128bits(bytes, size));
    XXH128_canonicalFromHash(&pair[0], XXH3_128bits(pair, sizeof pair));
    memcpy(digest, &pair[0], sizeof *digest);
}

void gsp_digest_add_text(gsp_digest *digest, const char *text) {
    gsp_digest_add(digest, text, text ? strlen(text) : 0);
}

void gsp_digest_add_number(gsp_digest *digest, int64_t number) {
    gsp_digest_add(digest, &number, sizeof number);
}

/* The inode is left out: it differs between the machines and containers that share a cache. */
void gsp_digest_add_file_stamp(gsp_digest *digest, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        status = (struct stat){0};
    int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    gsp_digest_add_text(digest, path);
    gsp_digest_add(digest, stamp, sizeof stamp);
}

gsp_digest_hex gsp_digest_to_hex(const gsp_digest *digest) {
    gsp_digest_hex hex;
    for (size_t i = 0; i < sizeof digest->bytes; i++)
        snprintf(hex.text + 2 * i, 3, "%02x", digest->bytes[i]);
    return hex;
}
