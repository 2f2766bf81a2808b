/* Large inputs from short patterns. */
#ifndef TESTS_FUZZ_PATTERN_H
#define TESTS_FUZZ_PATTERN_H

#include "base/buffer.h"

#define PTX_START ".version 8.0\n.target sm_80\n.address_size 64\n"

/* Appends the pattern. A part between backquotes goes in `count` times, with # counting from 0. */
void expand(gsp_buffer *text, const char *pattern, size_t count);

#endif
