#include "base/text.h"

#include "base/file.h"

#include <iconv.h>

enum { LONGEST_SUGGESTED = 64 };

static bool decode_utf16(const char *bytes, size_t size, gsp_buffer *utf8) {
    size_t room = 2 * size;
    char *in = (char *)bytes, *out = gsp_buffer_extend(utf8, room);
    iconv_t converter = out ? iconv_open("UTF-8", "UTF-16") : (iconv_t)-1;
    if (converter == (iconv_t)-1)
        return false;
    bool decoded = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    gsp_buffer_truncate(utf8, utf8->size - room);
    return decoded;
}

static char *clean_utf8(gsp_arena *arena, const char *bytes, size_t size) {
    size_t from = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0, length = 0;
    char *text = gsp_arena_alloc(arena, size + 2, 1);
    if (!text)
        return NULL;
    for (; from < size; from++) {
        if (bytes[from] != '\r')
            text[length++] = bytes[from];
        else if (from + 1 == size || bytes[from + 1] != '\n')
            text[length++] = '\n';
    }
    if (length && text[length - 1] != '\n')
        text[length] = '\n';
    return text;
}

bool gsp_is_utf16(const char *bytes, size_t size) {
    return size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

char *gsp_text_clean(gsp_arena *arena, const char *bytes, size_t size, const char *name,
                     gpuspec_error **err) {
    gsp_buffer utf8 = {0};
    if (gsp_is_utf16(bytes, size) && decode_utf16(bytes, size, &utf8)) {
        bytes = utf8.data;
        size = utf8.size;
    }
    char *text = NULL;
    if (memchr(bytes, 0, size))
        gpuspec_error_set(err, GPUSPEC_ERROR_FILE, "%s is not text: it holds a zero byte", name);
    else if (!(text = clean_utf8(arena, bytes, size)))
        gsp_error_set_no_memory(err);
    gsp_buffer_free(&utf8);
    return text;
}

char *gsp_text_read(gsp_arena *arena, const char *path, gpuspec_error **err) {
    gsp_buffer bytes = {0};
    char *text = gsp_file_read(path, &bytes, err)
                     ? gsp_text_clean(arena, gsp_buffer_text(&bytes), bytes.size, path, err)
                     : NULL;
    gsp_buffer_free(&bytes);
    return text;
}

const char *gsp_text_find_word(const char *text, const char *from, const char *word) {
    size_t length = strlen(word);
    for (const char *at = from; length && (at = strstr(at, word)); at++)
        if ((at == text || !gsp_is_word_char(at[-1])) && !gsp_is_word_char(at[length]))
            return at;
    return NULL;
}

size_t gsp_word_length(const char *text) {
    size_t length = 0;
    while (gsp_is_word_char(text[length]))
        length++;
    return length;
}

bool gsp_is_identifier(const char *text) {
    return *text && !gsp_is_digit(*text) && !text[gsp_word_length(text)];
}

const char *gsp_skip_spaces(const char *text) {
    while (gsp_is_space(*text))
        text++;
    return text;
}

void gsp_text_replace(gsp_buffer *text, const char *old, const char *replacement) {
    const char *rest = gsp_buffer_text(text), *found = strstr(rest, old);
    if (!found)
        return;
    gsp_buffer changed = {.failed = text->failed};
    for (; found; rest = found + strlen(old), found = strstr(rest, old)) {
        gsp_buffer_append(&changed, rest, (size_t)(found - rest));
        gsp_buffer_puts(&changed, replacement);
    }
    gsp_buffer_puts(&changed, rest);
    gsp_buffer_free(text);
    *text = changed;
}

/* Insertions, deletions and changes between two short names; case does not count. */
static size_t edit_distance(const char *a, const char *b, size_t b_length) {
    size_t row[LONGEST_SUGGESTED + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t changed = diagonal + ((*a | ' ') != (b[j - 1] | ' '));
            size_t shifted = GSP_MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = GSP_MIN(changed, shifted);
        }
    }
    return row[b_length];
}

void gsp_suggestion_offer(gsp_suggestion *suggestion, const char *candidate) {
    size_t length = strlen(candidate);
    if (length > LONGEST_SUGGESTED)
        return;
    size_t distance = edit_distance(suggestion->wanted, candidate, length);
    if (2 * distance <= length && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

void gsp_texts_add(gsp_texts *texts, const char *text) {
    texts->items.failed |= !text;
    gsp_buffer_append(&texts->items, &text, sizeof text);
}

bool gsp_texts_contain(const gsp_texts *texts, const char *text) {
    for (size_t i = 0; i < gsp_texts_count(texts); i++)
        if (gsp_equal(gsp_texts_at(texts, i), text))
            return true;
    return false;
}

const char **gsp_texts_finish(gsp_texts *texts, gsp_arena *arena) {
    gsp_buffer_append(&texts->items, &(const char *){NULL}, sizeof(const char *));
    return gsp_arena_take(arena, &texts->items);
}
