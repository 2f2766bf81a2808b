/* Names and logs may hold any bytes. These make them valid UTF-8 that only shows itself.
 * Each returns "" when memory runs out, which the arena remembers. */
#ifndef GSP_REPORT_PRINTABLE_H
#define GSP_REPORT_PRINTABLE_H

#include "base/arena.h"

/* The contents of a buffer, which is freed. */
const char *gsp_kept(gsp_arena *arena, gsp_buffer *text);
const char *gsp_phrase(gsp_arena *arena, const char *format, ...) GSP_PRINTF(2, 3);

/* Only replaces the bytes that are not UTF-8. NULL counts as "", here and below. */
const char *gsp_as_utf8(gsp_arena *arena, const char *text);
/* One line with no control characters. Past `limit` characters it is cut, and ends with "...". */
const char *gsp_as_line(gsp_arena *arena, const char *text, size_t limit);
/* Likewise for an element or a quoted attribute, but lines and tabs stay. */
const char *gsp_as_html(gsp_arena *arena, const char *text, size_t limit);

size_t gsp_character_count(const char *text);

#endif
