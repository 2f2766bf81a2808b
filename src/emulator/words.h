/* A set of names is written as one string, with a space between them. */
#ifndef GSP_EMULATOR_WORDS_H
#define GSP_EMULATOR_WORDS_H

#include "base/common.h"

/* The word's place in the list, or -1. */
static inline int gsp_word_index(const char *list, const char *word) {
    for (int index = 0; *list; index++) {
        const char *letter = word;
        while (*letter && *letter == *list)
            letter++, list++;
        if (!*letter && (*list == ' ' || !*list))
            return index;
        while (*list && *list++ != ' ')
            ;
    }
    return -1;
}

#endif
