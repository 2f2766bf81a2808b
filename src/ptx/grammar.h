/* The rules that the files of this folder share. */
#ifndef GSP_PTX_GRAMMAR_H
#define GSP_PTX_GRAMMAR_H

#include "ptx/constant.h"
#include "ptx/lexer.h"

/* constant.c */
gsp_ptx_constant gsp_ptx_parse_literal(gsp_lexer *lexer);
gsp_ptx_constant gsp_ptx_parse_expression(gsp_lexer *lexer);
/* An integer literal that fits. */
unsigned gsp_ptx_parse_unsigned(gsp_lexer *lexer);
/* The `+ 4` or `- 4` after a name, or nothing. */
int64_t gsp_ptx_parse_offset(gsp_lexer *lexer);
bool gsp_ptx_at_expression(const gsp_lexer *lexer);

/* declaration.c */
gsp_ptx_linkage gsp_ptx_parse_linkage(gsp_lexer *lexer);
bool gsp_ptx_at_declaration(const gsp_lexer *lexer);
/* Appends a gsp_ptx_variable for each name up to the `;`. */
void gsp_ptx_parse_variables(gsp_lexer *lexer, gsp_ptx_linkage linkage, gsp_buffer *variables);
/* A list in parentheses, or nothing. */
const gsp_ptx_variable *gsp_ptx_parse_parameters(gsp_lexer *lexer, size_t *count);

/* What follows .loc. */
typedef struct gsp_ptx_position {
    unsigned file, line, column;
} gsp_ptx_position;
void gsp_ptx_parse_loc(gsp_lexer *lexer, gsp_ptx_position *position, gsp_ptx_position *inlined_at);

/* mentions.c: moves past a body, and appends the index of each function whose address it takes. */
void gsp_ptx_skim_body(gsp_lexer *lexer, const gsp_map *symbols, gsp_ptx_function *function,
                       gsp_buffer *addresses_taken);

#endif
