#ifndef TESTS_CONFORMANCE_DIGEST_H
#define TESTS_CONFORMANCE_DIGEST_H

#include "base/arena.h"

/* Appends characters that stand for the bytes, six bits each. `length` is at most 10. */
void digest_append(gsp_buffer *text, const void *bytes, size_t size, int length);
/* The short name under which everything about a form is filed. */
const char *digest_key(gsp_arena *arena, const char *form_text);

#endif
