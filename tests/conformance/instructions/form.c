#include "conformance/instructions/form.h"

#include <check.h>
#include <stdlib.h>

static bool accept(const char **text, const char *word) {
    bool found = gsp_starts_with(*text, word);
    if (found)
        *text += strlen(word);
    return found;
}

static uint64_t read_number(const char **text, int base) {
    char *end;
    uint64_t number = strtoull(*text, &end, base);
    *text = end;
    return number;
}

static number_format read_format(const char **text) {
    static const struct {
        const char *name;
        number_format format;
    } named[] = {{"pred", {1, 0}},  {"f16", {16, 10}},  {"bf16", {16, 7}},
                 {"f32", {32, 23}}, {"tf32", {32, 23}}, {"f64", {64, 52}}};
    for (size_t i = 0; i < GSP_COUNT(named); i++)
        if (accept(text, named[i].name))
            return named[i].format;
    if (!accept(text, "b") && !accept(text, "u") && !accept(text, "s"))
        ck_abort_msg("no type at \"%s\"", *text);
    return (number_format){(int)read_number(text, 10), 0};
}

static const char *read_space(const char **text) {
    static const char *const spaces[] = {"global", "shared", "local"};
    for (size_t i = 0; i < GSP_COUNT(spaces); i++)
        if (accept(text, spaces[i]))
            return spaces[i];
    ck_abort_msg("no state space at \"%s\"", *text);
}

static operand read_operand(const char **text) {
    operand op = {.name = **text};
    op.is_input = strchr("abcem", op.name);
    op.is_output = strchr("dpqm", op.name);
    *text += strlen("a:");
    op.format = read_format(text);
    op.lanes = accept(text, "x") ? (int)read_number(text, 10) : 1;
    op.nonzero = accept(text, "!");
    op.small = accept(text, "~");
    op.mask = accept(text, "&") ? read_number(text, 16) : UINT64_MAX;
    op.is_vector = accept(text, "*");
    op.registers = op.is_vector ? (int)read_number(text, 10) : 1;
    op.warp_wide = accept(text, "^");
    if (op.warp_wide || accept(text, "@")) {
        op.generic = accept(text, "generic_");
        op.space = read_space(text);
    }
    return op;
}

/* The first mention of a name settles its type. */
static const operand *declare(form *f, operand op) {
    for (int i = 0; i < f->operand_count; i++)
        if (f->operands[i].name == op.name)
            return &f->operands[i];
    if (f->operand_count == MOST_OPERANDS || op.registers > MOST_REGISTERS)
        ck_abort_msg("too many operands or registers in \"%s\"", f->text);
    op.input_row = f->input_rows;
    op.output_row = f->output_rows;
    f->input_rows += op.is_input ? op.registers : 0;
    f->output_rows += op.is_output ? op.registers : 0;
    f->operands[f->operand_count] = op;
    return &f->operands[f->operand_count++];
}

void operand_append_registers(const operand *op, gsp_buffer *text) {
    gsp_buffer_puts(text, op->is_vector ? "{" : "");
    for (int i = 0; i < op->registers; i++)
        gsp_buffer_printf(text, "%s%%%c%d", i ? ", " : "", op->name, i);
    gsp_buffer_puts(text, op->is_vector ? "}" : "");
}

form form_parse(gsp_arena *arena, const char *text) {
    form f = {.text = text};
    gsp_buffer ptx = {0};
    for (const char *at = text; *at;) {
        if (at[1] != ':' || (at > text && gsp_is_word_char(at[-1])) || !gsp_is_word_char(*at)) {
            gsp_buffer_putc(&ptx, *at++);
            continue;
        }
        const operand *op = declare(&f, read_operand(&at));
        if (op->space)
            gsp_buffer_printf(&ptx, "%%%c_address", op->name);
        else
            operand_append_registers(op, &ptx);
    }
    if (f.output_rows == 0)
        ck_abort_msg("\"%s\" has no output", text);
    f.ptx = gsp_arena_take(arena, &ptx);
    return f;
}

const operand *form_input(const form *f, int position) {
    for (int i = 0; i < f->operand_count; i++)
        if (f->operands[i].is_input && position-- == 0)
            return &f->operands[i];
    return NULL;
}
