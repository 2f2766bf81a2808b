/* Which of a module's symbols each function mentions, and so which a kernel can reach.
 * Bodies are skimmed with no knowledge of instructions, so those of any architecture pass. */
#include "ptx/grammar.h"

#include <stdlib.h>

typedef struct hidden_symbol {
    const char *name;
    size_t length;
    size_t depth; /* of the scope that declares the same name */
} hidden_symbol;

typedef struct skimmer {
    gsp_lexer *lexer;
    const gsp_map *symbols;
    gsp_ptx_function *function;
    gsp_buffer *addresses_taken;
    gsp_buffer hidden, mentions;
    gsp_map hidden_names, mentioned;
    size_t depth;
} skimmer;

static const gsp_ptx_symbol *find_visible(const skimmer *self, const char *name, size_t length) {
    return gsp_map_get(&self->hidden_names, name, length)
               ? NULL
               : gsp_map_get(self->symbols, name, length);
}

static void hide(skimmer *self, const char *name, size_t length) {
    if (!find_visible(self, name, length))
        return;
    gsp_buffer_append(&self->hidden, &(hidden_symbol){name, length, self->depth},
                      sizeof(hidden_symbol));
    self->hidden.failed |= !gsp_map_put(&self->hidden_names, name, length, self);
}

static void hide_all(skimmer *self, const gsp_ptx_variable *variables, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!variables[i].range && variables[i].linkage != GSP_PTX_EXTERN)
            hide(self, variables[i].name, strlen(variables[i].name));
}

static void leave_scope(skimmer *self) {
    const hidden_symbol *hidden = (const hidden_symbol *)self->hidden.data;
    size_t count = GSP_BUFFER_COUNT(&self->hidden, hidden_symbol);
    while (count && hidden[--count].depth == self->depth) {
        gsp_map_remove(&self->hidden_names, hidden[count].name, hidden[count].length);
        gsp_buffer_truncate(&self->hidden, count * sizeof *hidden);
    }
    self->depth--;
}

/* True if the name is a function's. */
static bool mention(skimmer *self, const char *name, size_t length, bool is_called) {
    const gsp_ptx_symbol *symbol = find_visible(self, name, length);
    if (!symbol)
        return false;
    if (symbol->is_function && !is_called)
        gsp_buffer_append(self->addresses_taken, &symbol->index, sizeof symbol->index);
    if (!gsp_map_get(&self->mentioned, name, length)) {
        gsp_buffer_append(&self->mentions, symbol, sizeof *symbol);
        if (!gsp_map_put(&self->mentioned, name, length, self))
            gsp_lexer_fail_memory(self->lexer);
    }
    return symbol->is_function;
}

static void skim_declaration(skimmer *self, gsp_ptx_linkage linkage) {
    gsp_buffer declared = {0};
    gsp_ptx_parse_variables(self->lexer, linkage, &declared);
    const gsp_ptx_variable *variables = (const gsp_ptx_variable *)declared.data;
    size_t count = GSP_BUFFER_COUNT(&declared, gsp_ptx_variable);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < variables[i].relocation_count; k++) {
            const char *name = variables[i].relocations[k].symbol;
            mention(self, name, strlen(name), false);
        }
    hide_all(self, variables, count);
    gsp_buffer_free(&declared);
}

static void skim_operands(skimmer *self, bool is_call) {
    gsp_lexer *lexer = self->lexer;
    bool names_function = false;
    while (gsp_lexer_more(lexer) && !gsp_lexer_at(lexer, ";")) {
        gsp_token token = gsp_lexer_take(lexer);
        if (token.kind == GSP_TOKEN_NAME)
            names_function |= mention(self, token.text, token.length, is_call);
    }
    gsp_lexer_expect(lexer, ";");
    self->function->calls_indirectly |= is_call && !names_function;
}

static void skim_statement(skimmer *self) {
    gsp_lexer *lexer = self->lexer;
    gsp_ptx_linkage linkage = gsp_ptx_parse_linkage(lexer);
    gsp_ptx_position ignored;
    if (gsp_ptx_at_declaration(lexer)) {
        skim_declaration(self, linkage);
    } else if (gsp_lexer_accept(lexer, "{")) {
        self->depth++;
    } else if (gsp_lexer_accept(lexer, "}")) {
        leave_scope(self);
    } else if (gsp_lexer_accept(lexer, ".loc")) {
        gsp_ptx_parse_loc(lexer, &ignored, &ignored);
    } else if (gsp_lexer_accept(lexer, "@")) {
        gsp_lexer_accept(lexer, "!");
        gsp_lexer_take(lexer);
    } else if (!gsp_lexer_accept(lexer, ";")) {
        gsp_token first = gsp_lexer_take(lexer);
        if (gsp_lexer_accept(lexer, ":"))
            hide(self, first.text, first.length);
        else
            skim_operands(self, gsp_token_is(first, "call"));
    }
}

void gsp_ptx_skim_body(gsp_lexer *lexer, const gsp_map *symbols, gsp_ptx_function *function,
                       gsp_buffer *addresses_taken) {
    skimmer self = {lexer, symbols, function, addresses_taken, .depth = 1};
    gsp_lexer_expect(lexer, "{");
    hide_all(&self, function->parameters, function->parameter_count);
    hide_all(&self, function->results, function->result_count);
    while (self.depth && gsp_lexer_more(lexer))
        skim_statement(&self);
    if (self.depth)
        gsp_lexer_fail(lexer, "the body of %s has no closing `}`", function->name);
    if (self.hidden.failed)
        gsp_lexer_fail_memory(lexer);
    function->mentions =
        gsp_lexer_keep(lexer, &self.mentions, sizeof(gsp_ptx_symbol), &function->mention_count);
    gsp_buffer_free(&self.hidden);
    gsp_map_free(&self.hidden_names);
    gsp_map_free(&self.mentioned);
}

typedef struct walk {
    const gsp_ptx_module *module;
    bool *reached[2];       /* variables, then functions */
    gsp_ptx_symbol *unread; /* reached, with their own mentions still to follow */
    size_t unread_count;
    bool followed_pointers;
} walk;

static void reach(walk *self, const gsp_ptx_symbol *symbol) {
    if (!symbol || self->reached[symbol->is_function][symbol->index])
        return;
    self->reached[symbol->is_function][symbol->index] = true;
    self->unread[self->unread_count++] = *symbol;
}

static void follow_function(walk *self, const gsp_ptx_function *function) {
    const gsp_ptx_module *module = self->module;
    for (size_t i = 0; i < function->mention_count; i++)
        reach(self, &function->mentions[i]);
    if (function->alias_of)
        reach(self, gsp_ptx_find(module, function->alias_of));
    if (!function->calls_indirectly || self->followed_pointers)
        return;
    self->followed_pointers = true;
    for (size_t i = 0; i < module->function_count; i++)
        if (module->functions[i].address_taken && !module->functions[i].is_kernel)
            reach(self, &(gsp_ptx_symbol){true, i});
}

static void follow_variable(walk *self, const gsp_ptx_variable *variable) {
    for (size_t i = 0; i < variable->relocation_count; i++)
        reach(self, gsp_ptx_find(self->module, variable->relocations[i].symbol));
}

bool gsp_ptx_reachable_variables(const gsp_ptx_module *module, const gsp_ptx_function *kernel,
                                 bool *reached, gpuspec_error **err) {
    walk self = {module,
                 {reached, calloc(module->function_count, sizeof(bool))},
                 .unread = malloc(module->symbols.count * sizeof(gsp_ptx_symbol))};
    bool ok = self.reached[1] && self.unread;
    for (size_t i = 0; i < module->variable_count; i++)
        reached[i] = false;
    if (ok)
        reach(&self, gsp_ptx_find(module, kernel->name));
    while (self.unread_count) {
        gsp_ptx_symbol symbol = self.unread[--self.unread_count];
        if (symbol.is_function)
            follow_function(&self, &module->functions[symbol.index]);
        else
            follow_variable(&self, &module->variables[symbol.index]);
    }
    free(self.reached[1]);
    free(self.unread);
    return ok || gsp_fail_memory(err);
}
