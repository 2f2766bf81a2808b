#include "ptx/body.h"

#include "ptx/grammar.h"

#include <stdlib.h>

typedef struct reader {
    gsp_lexer lexer;
    const gsp_ptx_module *module;
    gsp_buffer statements;
    const gsp_ptx_source *source;
    gsp_map sources; /* the latest at each position, which `inlined_at` refers to */
    uint32_t used_bytes;
} reader;

static gsp_ptx_operand parse_operand(gsp_lexer *lexer);

/* A run of modifiers, joined to `first` with no space between. */
static const char *parse_modifiers(gsp_lexer *lexer, gsp_token first) {
    gsp_buffer text = {0};
    size_t length;
    gsp_buffer_append(&text, first.text, first.length);
    while (lexer->token.kind == GSP_TOKEN_DOTTED) {
        gsp_token modifier = gsp_lexer_take(lexer);
        gsp_buffer_append(&text, modifier.text, modifier.length);
    }
    const char *joined = gsp_lexer_keep(lexer, &text, 1, &length);
    return joined ? joined : "";
}

static const char *parse_selector(gsp_lexer *lexer) {
    if (lexer->token.kind != GSP_TOKEN_DOTTED)
        return "";
    const char *selector = parse_modifiers(lexer, gsp_lexer_take(lexer));
    return selector + (*selector == '.');
}

static const gsp_ptx_operand *parse_operands(gsp_lexer *lexer, const char *close, size_t *count) {
    gsp_buffer operands = {0};
    if (!gsp_lexer_at(lexer, close)) {
        do {
            gsp_ptx_operand operand = parse_operand(lexer);
            gsp_buffer_append(&operands, &operand, sizeof operand);
        } while (gsp_lexer_accept(lexer, ","));
    }
    gsp_lexer_expect(lexer, close);
    return gsp_lexer_keep(lexer, &operands, sizeof(gsp_ptx_operand), count);
}

static gsp_ptx_operand parse_group(gsp_lexer *lexer, gsp_ptx_operand_kind kind, const char *close) {
    gsp_ptx_operand group = {.kind = kind};
    gsp_lexer_take(lexer);
    group.items = parse_operands(lexer, close, &group.item_count);
    group.selector = parse_selector(lexer);
    return group;
}

static gsp_ptx_operand parse_name(gsp_lexer *lexer) {
    gsp_ptx_operand operand = {.kind = GSP_PTX_NAME};
    operand.negated = gsp_lexer_accept(lexer, "!") || gsp_lexer_accept(lexer, "-");
    operand.name = gsp_lexer_name(lexer);
    operand.selector = parse_selector(lexer);
    if (gsp_lexer_accept(lexer, "[")) {
        operand.element = (int64_t)gsp_ptx_parse_expression(lexer).bits;
        gsp_lexer_expect(lexer, "]");
    }
    operand.offset = gsp_ptx_parse_offset(lexer);
    return operand;
}

/* `(`, `!` and `-` also start constants, so what follows them decides. */
static bool next_is_name(const gsp_lexer *lexer) {
    gsp_lexer ahead = *lexer;
    gsp_lexer_take(&ahead);
    gpuspec_error_clear(&ahead.error);
    return !gsp_ptx_at_expression(&ahead);
}

static gsp_ptx_operand parse_single(gsp_lexer *lexer) {
    if (gsp_lexer_at(lexer, "["))
        return parse_group(lexer, GSP_PTX_ADDRESS, "]");
    if (gsp_lexer_at(lexer, "{"))
        return parse_group(lexer, GSP_PTX_VECTOR, "}");
    bool has_prefix = gsp_lexer_at(lexer, "!") || gsp_lexer_at(lexer, "-");
    if (!gsp_ptx_at_expression(lexer) || (has_prefix && next_is_name(lexer)))
        return parse_name(lexer);
    return (gsp_ptx_operand){
        .kind = GSP_PTX_CONSTANT, .selector = "", .constant = gsp_ptx_parse_expression(lexer)};
}

static gsp_ptx_operand parse_operand(gsp_lexer *lexer) {
    gsp_ptx_operand pair[2] = {{.kind = GSP_PTX_CONSTANT, .selector = ""}};
    if (!gsp_lexer_descend(lexer))
        return pair[0];
    pair[0] = parse_single(lexer);
    if (gsp_lexer_accept(lexer, "|")) {
        pair[1] = parse_single(lexer);
        pair[0] = (gsp_ptx_operand){.kind = GSP_PTX_PAIR,
                                    .selector = "",
                                    .items = gsp_arena_copy(lexer->arena, pair, sizeof pair),
                                    .item_count = 2};
    }
    gsp_lexer_ascend(lexer);
    return pair[0];
}

/* Only a call has lists; elsewhere a parenthesis starts a constant. */
static const gsp_ptx_operand *parse_call_operands(gsp_lexer *lexer, size_t *count) {
    gsp_buffer operands = {0};
    do {
        gsp_ptx_operand operand =
            gsp_lexer_at(lexer, "(") ? parse_group(lexer, GSP_PTX_LIST, ")") : parse_name(lexer);
        gsp_buffer_append(&operands, &operand, sizeof operand);
    } while (gsp_lexer_accept(lexer, ","));
    gsp_lexer_expect(lexer, ";");
    return gsp_lexer_keep(lexer, &operands, sizeof(gsp_ptx_operand), count);
}

static void add(reader *self, gsp_ptx_statement statement) {
    statement.source = self->source;
    gsp_buffer_append(&self->statements, &statement, sizeof statement);
}

static void parse_label(reader *self, gsp_ptx_statement *label) {
    gsp_lexer *lexer = &self->lexer;
    label->kind = GSP_PTX_LABEL;
    if (gsp_lexer_accept(lexer, ".branchtargets")) {
        label->kind = GSP_PTX_BRANCH_TARGETS;
        label->operands = parse_operands(lexer, ";", &label->operand_count);
    } else if (gsp_lexer_accept(lexer, ".callprototype") ||
               gsp_lexer_accept(lexer, ".calltargets")) {
        /* A call's own arguments say as much. */
        gsp_lexer_skip_past(lexer, ";");
        return;
    }
    add(self, *label);
}

static void parse_instruction_or_label(reader *self) {
    gsp_lexer *lexer = &self->lexer;
    gsp_ptx_statement statement = {.kind = GSP_PTX_INSTRUCTION, .place = lexer->token.place};
    if (gsp_lexer_accept(lexer, "@")) {
        gsp_ptx_operand guard = parse_name(lexer);
        statement.guard = gsp_arena_copy(lexer->arena, &guard, sizeof guard);
    }
    if (lexer->token.kind != GSP_TOKEN_NAME)
        gsp_lexer_fail_expected(lexer, "an instruction");
    gsp_token opcode = gsp_lexer_take(lexer);
    statement.name = parse_modifiers(lexer, opcode);
    if (!statement.guard && gsp_lexer_accept(lexer, ":")) {
        parse_label(self, &statement);
        return;
    }
    statement.operands = gsp_token_is(opcode, "call")
                             ? parse_call_operands(lexer, &statement.operand_count)
                             : parse_operands(lexer, ";", &statement.operand_count);
    statement.used_bytes = self->used_bytes;
    self->used_bytes = 0;
    add(self, statement);
}

static void parse_declaration(reader *self, gsp_ptx_linkage linkage) {
    gsp_buffer declared = {0};
    size_t count;
    gsp_ptx_parse_variables(&self->lexer, linkage, &declared);
    const gsp_ptx_variable *variables =
        gsp_lexer_keep(&self->lexer, &declared, sizeof *variables, &count);
    for (size_t i = 0; i < count; i++)
        add(self, (gsp_ptx_statement){.kind = GSP_PTX_DECLARATION,
                                      .place = variables[i].place,
                                      .name = variables[i].name,
                                      .variable = &variables[i]});
}

static const char *file_name(const gsp_ptx_module *module, unsigned number) {
    return gsp_map_get(&module->file_names, &number, sizeof number);
}

static void parse_loc(reader *self) {
    struct located {
        gsp_ptx_position position;
        gsp_ptx_source source;
    } *loc = gsp_arena_alloc(self->lexer.arena, 1, sizeof *loc);
    if (!loc) {
        gsp_lexer_fail_memory(&self->lexer);
        return;
    }
    gsp_ptx_position caller;
    gsp_ptx_parse_loc(&self->lexer, &loc->position, &caller);
    loc->source = (gsp_ptx_source){file_name(self->module, loc->position.file), loc->position.line,
                                   gsp_map_get(&self->sources, &caller, sizeof caller)};
    /* Line 0 marks code that the compiler made up; the line before it says more. */
    if (!loc->source.file || !loc->source.line)
        return;
    self->source = &loc->source;
    if (!gsp_map_put(&self->sources, &loc->position, sizeof loc->position, &loc->source))
        gsp_lexer_fail_memory(&self->lexer);
}

static void parse_pragma(reader *self) {
    static const char used_bytes[] = "used_bytes_mask ";
    do {
        const char *pragma = gsp_lexer_string(&self->lexer);
        if (gsp_starts_with(pragma, used_bytes))
            self->used_bytes = (uint32_t)strtoul(pragma + strlen(used_bytes), NULL, 0);
    } while (gsp_lexer_accept(&self->lexer, ","));
    gsp_lexer_expect(&self->lexer, ";");
}

/* Leaves the closing brace, since what follows a body is none of its business. */
static void parse_scope(reader *self) {
    gsp_lexer *lexer = &self->lexer;
    if (!gsp_lexer_descend(lexer))
        return;
    add(self, (gsp_ptx_statement){.kind = GSP_PTX_OPEN_SCOPE, .place = lexer->token.place});
    gsp_lexer_expect(lexer, "{");
    while (gsp_lexer_more(lexer) && !gsp_lexer_at(lexer, "}")) {
        gsp_ptx_linkage linkage = gsp_ptx_parse_linkage(lexer);
        if (gsp_ptx_at_declaration(lexer)) {
            parse_declaration(self, linkage);
        } else if (gsp_lexer_at(lexer, "{")) {
            parse_scope(self);
            gsp_lexer_take(lexer);
        } else if (gsp_lexer_accept(lexer, ".loc")) {
            parse_loc(self);
        } else if (gsp_lexer_accept(lexer, ".pragma")) {
            parse_pragma(self);
        } else if (!gsp_lexer_accept(lexer, ";")) {
            parse_instruction_or_label(self);
        }
    }
    if (!gsp_lexer_more(lexer))
        gsp_lexer_fail_expected(lexer, "`}`");
    add(self, (gsp_ptx_statement){.kind = GSP_PTX_CLOSE_SCOPE, .place = lexer->token.place});
    gsp_lexer_ascend(lexer);
}

bool gsp_ptx_read_body(const gsp_ptx_module *module, const gsp_ptx_function *function,
                       const char *text, size_t size, gsp_arena *arena, gsp_ptx_body *body,
                       gpuspec_error **err) {
    reader self = {.module = module};
    gsp_lexer_start(&self.lexer, text, size, function->body_start, function->body_place, arena);
    parse_scope(&self);
    gsp_map_free(&self.sources);
    body->statements =
        gsp_lexer_keep(&self.lexer, &self.statements, sizeof(gsp_ptx_statement), &body->count);
    return gsp_lexer_finish(&self.lexer, err);
}
