#ifndef GSP_BASE_TEXT_H
#define GSP_BASE_TEXT_H

#include "base/arena.h"

/* Text as editors save it, made plain: UTF-8 with no byte-order mark, and every line, the last
 * too, ending in one newline. `name` is for the error. */
char *gsp_text_clean(gsp_arena *arena, const char *bytes, size_t size, const char *name,
                     gpuspec_error **err);
bool gsp_is_utf16(const char *bytes, size_t size);
char *gsp_text_read(gsp_arena *arena, const char *path, gpuspec_error **err);

/* The next place at or after `from` where `word` stands alone in `text`, or NULL. */
const char *gsp_text_find_word(const char *text, const char *from, const char *word);
size_t gsp_word_length(const char *text);
bool gsp_is_identifier(const char *text);
const char *gsp_skip_spaces(const char *text);
void gsp_text_replace(gsp_buffer *text, const char *old, const char *replacement);

/* Finds the likeliest meaning of a misspelt name. Start it as {.wanted = name}. */
typedef struct gsp_suggestion {
    const char *wanted;
    const char *best; /* NULL while nothing is near */
    size_t distance;
} gsp_suggestion;

void gsp_suggestion_offer(gsp_suggestion *suggestion, const char *candidate);

/* A list of borrowed texts. Start it as {0}. */
typedef struct gsp_texts {
    gsp_buffer items;
} gsp_texts;

/* NULL, which is how an allocation fails, marks the list as failed. */
void gsp_texts_add(gsp_texts *texts, const char *text);
bool gsp_texts_contain(const gsp_texts *texts, const char *text);
/* Moves the list into the arena, ended by NULL. */
const char **gsp_texts_finish(gsp_texts *texts, gsp_arena *arena);

static inline size_t gsp_texts_count(const gsp_texts *texts) {
    return GSP_BUFFER_COUNT(&texts->items, const char *);
}

static inline const char *gsp_texts_at(const gsp_texts *texts, size_t index) {
    return ((const char *const *)texts->items.data)[index];
}

/* Loops over a list that is NULL or ends with NULL. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `item` */
#define GSP_EACH_TEXT(item, list) for (const char *const *item = (list); item && *item; item++)

#endif
