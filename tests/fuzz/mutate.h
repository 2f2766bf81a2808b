/* Seeded changes to an input, by lines, words or bytes. */
#ifndef TESTS_FUZZ_MUTATE_H
#define TESTS_FUZZ_MUTATE_H

#include "base/buffer.h"

void mutate(gsp_buffer *input, uint64_t *seed);

#endif
