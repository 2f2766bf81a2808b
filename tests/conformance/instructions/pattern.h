/* A pattern stands for many forms:
 *   (x|y|)          each choice in turn; choices nest
 *   T(x|y) ... $T   a choice that is used again
 *   T(x/1|y/2)      a choice with parts: $T is the first, which stays in place, $T2 the second */
#ifndef TESTS_CONFORMANCE_PATTERN_H
#define TESTS_CONFORMANCE_PATTERN_H

#include "base/arena.h"

/* Appends a `const char *` for each form. The texts live in the arena. */
void pattern_expand(gsp_arena *arena, const char *pattern, gsp_buffer *forms);

#endif
