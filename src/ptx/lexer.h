/* Tokens, for the other files of this folder. After an error every token is the end, so that a
 * grammar rule needs no check of its own beyond its loops' conditions. */
#ifndef GSP_PTX_LEXER_H
#define GSP_PTX_LEXER_H

#include "ptx/module.h"

typedef enum gsp_token_kind {
    GSP_TOKEN_END,
    GSP_TOKEN_NAME,
    GSP_TOKEN_DOTTED, /* a directive, type or modifier, with its dot */
    GSP_TOKEN_NUMBER,
    GSP_TOKEN_STRING, /* with its quotes */
    GSP_TOKEN_PUNCTUATION
} gsp_token_kind;

typedef struct gsp_token {
    gsp_token_kind kind;
    const char *text;
    size_t length;
    gsp_ptx_place place;
} gsp_token;

typedef struct gsp_lexer {
    const char *start, *at, *end;
    const char *taken_end; /* of the token before the current one */
    gsp_ptx_place place;
    gsp_token token;
    unsigned depth;
    size_t implied_zeros; /* the bytes that initialisers so far have skipped */
    gsp_arena *arena;
    gpuspec_error *error;
} gsp_lexer;

void gsp_lexer_start(gsp_lexer *lexer, const char *text, size_t size, size_t offset,
                     gsp_ptx_place place, gsp_arena *arena);
/* Hands over the error, if there was one or the arena ran out of memory. */
bool gsp_lexer_finish(gsp_lexer *lexer, gpuspec_error **err);
/* Returns the current token and moves to the next. */
gsp_token gsp_lexer_take(gsp_lexer *lexer);

void gsp_lexer_fail(gsp_lexer *lexer, const char *format, ...) GSP_PRINTF(2, 3);
void gsp_lexer_fail_expected(gsp_lexer *lexer, const char *what);
void gsp_lexer_fail_memory(gsp_lexer *lexer);

static inline bool gsp_token_is(gsp_token token, const char *text) {
    return gsp_ptx_spells(token.text, token.length, text);
}

static inline bool gsp_lexer_at(const gsp_lexer *lexer, const char *text) {
    return gsp_token_is(lexer->token, text);
}

static inline bool gsp_lexer_more(const gsp_lexer *lexer) {
    return lexer->token.kind != GSP_TOKEN_END;
}

bool gsp_lexer_accept(gsp_lexer *lexer, const char *text);
void gsp_lexer_expect(gsp_lexer *lexer, const char *text);
/* These return a copy in the arena, and "" after an error. */
const char *gsp_lexer_name(gsp_lexer *lexer);
const char *gsp_lexer_string(gsp_lexer *lexer);
const char *gsp_lexer_copy(gsp_lexer *lexer, const char *text, size_t length);
/* Moves an array into the arena and frees its buffer. */
void *gsp_lexer_keep(gsp_lexer *lexer, gsp_buffer *items, size_t item_size, size_t *count);

/* Rules that recur go between these, which bounds the stack. */
bool gsp_lexer_descend(gsp_lexer *lexer);
void gsp_lexer_ascend(gsp_lexer *lexer);
/* Moves past the bracket that closes the current one. */
void gsp_lexer_skip_group(gsp_lexer *lexer, const char *open, const char *close);
void gsp_lexer_skip_past(gsp_lexer *lexer, const char *text);

#endif
