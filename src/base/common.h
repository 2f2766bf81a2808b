#ifndef GSP_BASE_COMMON_H
#define GSP_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define GSP_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GSP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GSP_MAX(a, b) ((a) > (b) ? (a) : (b))
#define GSP_PRINTF(format_index, first_index)                                                      \
    __attribute__((format(printf, format_index, first_index)))

static inline size_t gsp_round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static inline bool gsp_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool gsp_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool gsp_ends_with(const char *text, const char *suffix) {
    size_t text_length = strlen(text), suffix_length = strlen(suffix);
    return text_length >= suffix_length && gsp_equal(text + text_length - suffix_length, suffix);
}

/* For the endings of file names, which some systems write in capitals. `ending` is in lower case.
 */
static inline bool gsp_has_ending(const char *name, const char *ending) {
    size_t name_length = strlen(name), length = strlen(ending);
    for (size_t i = 0; i < length && length <= name_length; i++) {
        char letter = name[name_length - length + i];
        if ((letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) != ending[i])
            return false;
    }
    return length <= name_length;
}

/* Unlike <ctype.h>, these mean the same in every locale. */
static inline bool gsp_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool gsp_is_word_char(char c) {
    return gsp_is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool gsp_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

#endif
