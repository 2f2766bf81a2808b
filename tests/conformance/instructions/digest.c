#include "conformance/instructions/digest.h"

#include <xxhash.h>

enum { KEY_LENGTH = 6 };

void digest_append(gsp_buffer *text, const void *bytes, size_t size, int length) {
    static const char alphabet[] =
        "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz+_";
    uint64_t hash = XXH3_64bits(bytes, size);
    for (int i = 0; i < length; i++, hash /= 64)
        gsp_buffer_putc(text, alphabet[hash % 64]);
}

const char *digest_key(gsp_arena *arena, const char *form_text) {
    gsp_buffer key = {0};
    digest_append(&key, form_text, strlen(form_text), KEY_LENGTH);
    return gsp_arena_take(arena, &key);
}
