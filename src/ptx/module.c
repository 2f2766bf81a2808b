/* The top level of a PTX text. */
#include "ptx/grammar.h"

#include <stdlib.h>

typedef struct reader {
    gsp_lexer lexer;
    gsp_ptx_module *module;
    gsp_buffer functions, variables, files;
    gsp_buffer addresses_taken; /* indices of functions */
    unsigned target_number;     /* of the latest .target */
} reader;

static gsp_ptx_function *function_at(const reader *self, size_t index) {
    return (gsp_ptx_function *)self->functions.data + index;
}

/* Finds the symbol, or adds it with a zeroed entry in its list. NULL after an error. */
static void *declare(reader *self, const char *name, bool is_function) {
    gsp_buffer *list = is_function ? &self->functions : &self->variables;
    size_t item_size = is_function ? sizeof(gsp_ptx_function) : sizeof(gsp_ptx_variable);
    const gsp_ptx_symbol *known = gsp_ptx_find(self->module, name);
    if (known && known->is_function != is_function)
        gsp_lexer_fail(&self->lexer, "%s names both a function and a variable", name);
    if (self->lexer.error)
        return NULL;
    if (known)
        return list->data + known->index * item_size;
    gsp_ptx_symbol added = {is_function, list->size / item_size};
    gsp_ptx_symbol *symbol = gsp_arena_copy(&self->module->arena, &added, sizeof added);
    void *item = gsp_buffer_extend(list, item_size);
    if (symbol && item && gsp_map_put(&self->module->symbols, name, strlen(name), symbol))
        return memset(item, 0, item_size);
    gsp_lexer_fail_memory(&self->lexer);
    return NULL;
}

/* Whether a second definition takes the first one's place. Linked text repeats weak ones. */
static bool overrides(reader *self, gsp_ptx_linkage first, gsp_ptx_linkage second, const char *name,
                      gsp_ptx_place place) {
    if (first != GSP_PTX_WEAK && second != GSP_PTX_WEAK) {
        self->lexer.token.place = place;
        gsp_lexer_fail(&self->lexer, "%s is defined twice", name);
    }
    return second != GSP_PTX_WEAK;
}

static void add_variable(reader *self, const gsp_ptx_variable *variable) {
    gsp_ptx_variable *entry = declare(self, variable->name, false);
    if (!entry || (entry->name && variable->linkage == GSP_PTX_EXTERN))
        return;
    /* Of .common variables, the largest counts. */
    if (!entry->name || entry->linkage == GSP_PTX_EXTERN ||
        overrides(self, entry->linkage, variable->linkage, variable->name, variable->place) ||
        (entry->linkage == GSP_PTX_WEAK && variable->size > entry->size))
        *entry = *variable;
}

static void parse_variables(reader *self, gsp_ptx_linkage linkage) {
    gsp_lexer *lexer = &self->lexer;
    gsp_buffer declared = {0};
    gsp_ptx_parse_variables(lexer, linkage, &declared);
    for (size_t i = 0; i < GSP_BUFFER_COUNT(&declared, gsp_ptx_variable); i++)
        add_variable(self, (gsp_ptx_variable *)declared.data + i);
    gsp_buffer_free(&declared);
}

static void parse_extents(gsp_lexer *lexer, unsigned extents[3]) {
    for (size_t i = 0; i < 3; i++)
        extents[i] = i == 0 || gsp_lexer_accept(lexer, ",") ? gsp_ptx_parse_unsigned(lexer) : 1;
}

static void parse_function_directive(gsp_lexer *lexer, gsp_ptx_function *function) {
    gsp_token directive = gsp_lexer_take(lexer);
    if (gsp_token_is(directive, ".maxntid"))
        parse_extents(lexer, function->max_threads);
    else if (gsp_token_is(directive, ".reqntid"))
        parse_extents(lexer, function->required_threads);
    else if (gsp_token_is(directive, ".reqnctapercluster"))
        parse_extents(lexer, function->required_cluster);
    else if (gsp_token_is(directive, ".pragma"))
        gsp_lexer_skip_past(lexer, ";");
    else /* The rest are hints to the assembler. */
        while (lexer->token.kind == GSP_TOKEN_NUMBER || gsp_lexer_at(lexer, ","))
            gsp_lexer_take(lexer);
}

static void parse_function(reader *self, gsp_ptx_linkage linkage) {
    gsp_lexer *lexer = &self->lexer;
    gsp_ptx_function function = {
        .place = lexer->token.place, .linkage = linkage, .target_number = self->target_number};
    function.is_kernel = gsp_token_is(gsp_lexer_take(lexer), ".entry");
    if (gsp_lexer_accept(lexer, ".attribute"))
        gsp_lexer_skip_group(lexer, "(", ")");
    if (!function.is_kernel)
        function.results = gsp_ptx_parse_parameters(lexer, &function.result_count);
    function.name = gsp_lexer_name(lexer);
    function.parameters = gsp_ptx_parse_parameters(lexer, &function.parameter_count);
    while (lexer->token.kind == GSP_TOKEN_DOTTED)
        parse_function_directive(lexer, &function);
    gsp_ptx_function *entry = declare(self, function.name, true);
    if (!entry)
        return;
    function.is_defined = !gsp_lexer_accept(lexer, ";");
    bool counts = function.is_defined && entry->is_defined
                      ? overrides(self, entry->linkage, linkage, function.name, function.place)
                      : function.is_defined || !entry->name;
    if (function.is_defined) {
        function.body_start = (size_t)(lexer->token.text - lexer->start);
        function.body_place = lexer->token.place;
        gsp_ptx_skim_body(lexer, &self->module->symbols, &function, &self->addresses_taken);
    }
    if (counts)
        *entry = function;
}

static bool is_device_function(const reader *self, const gsp_ptx_symbol *symbol) {
    return symbol && symbol->is_function && !function_at(self, symbol->index)->is_kernel;
}

static void parse_alias(reader *self) {
    gsp_lexer *lexer = &self->lexer;
    const gsp_ptx_symbol *alias = gsp_ptx_find(self->module, gsp_lexer_name(lexer));
    gsp_lexer_expect(lexer, ",");
    const char *name = gsp_lexer_name(lexer);
    const gsp_ptx_symbol *original = gsp_ptx_find(self->module, name);
    if (is_device_function(self, alias) && is_device_function(self, original))
        function_at(self, alias->index)->alias_of = name;
    else
        gsp_lexer_fail(lexer, ".alias takes two declared functions, and no kernel");
    gsp_lexer_expect(lexer, ";");
}

static void parse_file(reader *self) {
    gsp_lexer *lexer = &self->lexer;
    gsp_ptx_file file = {gsp_ptx_parse_unsigned(lexer), NULL};
    file.name = gsp_lexer_string(lexer);
    while (gsp_lexer_accept(lexer, ","))
        gsp_ptx_parse_literal(lexer);
    gsp_buffer_append(&self->files, &file, sizeof file);
}

static void parse_version(reader *self) {
    gsp_lexer *lexer = &self->lexer;
    gsp_lexer_expect(lexer, ".version");
    char *rest;
    const char *text = gsp_lexer_copy(lexer, lexer->token.text, lexer->token.length);
    self->module->version_major = (unsigned)strtoul(text, &rest, 10);
    bool has_minor = rest != text && rest[0] == '.' && gsp_is_digit(rest[1]);
    if (has_minor)
        self->module->version_minor = (unsigned)strtoul(rest + 1, &rest, 10);
    if (!has_minor || *rest)
        gsp_lexer_fail_expected(lexer, "a version such as 8.0");
    gsp_lexer_take(lexer);
}

static void parse_target(reader *self) {
    gsp_lexer *lexer = &self->lexer;
    gsp_ptx_place place = lexer->token.place;
    gsp_lexer_expect(lexer, ".target");
    do {
        const char *name = gsp_lexer_name(lexer);
        if (gsp_starts_with(name, "sm_") || gsp_starts_with(name, "compute_")) {
            self->target_number = (unsigned)strtoul(strchr(name, '_') + 1, NULL, 10);
            if (self->target_number >= self->module->target_number) {
                self->module->target = name;
                self->module->target_number = self->target_number;
            }
        }
    } while (gsp_lexer_accept(lexer, ","));
    if (!self->module->target) {
        lexer->token.place = place;
        gsp_lexer_fail(lexer, ".target names no architecture, such as sm_80");
    }
}

static void parse_top_level(reader *self) {
    gsp_lexer *lexer = &self->lexer;
    gsp_ptx_linkage linkage = gsp_ptx_parse_linkage(lexer);
    if (gsp_lexer_at(lexer, ".entry") || gsp_lexer_at(lexer, ".func")) {
        parse_function(self, linkage);
    } else if (gsp_ptx_at_declaration(lexer)) {
        parse_variables(self, linkage);
    } else if (gsp_lexer_at(lexer, ".target")) {
        parse_target(self);
    } else if (gsp_lexer_accept(lexer, ".address_size")) {
        self->module->address_bits = gsp_ptx_parse_unsigned(lexer);
    } else if (gsp_lexer_accept(lexer, ".file")) {
        parse_file(self);
    } else if (gsp_lexer_accept(lexer, ".alias")) {
        parse_alias(self);
    } else if (gsp_lexer_accept(lexer, ".pragma")) {
        gsp_lexer_skip_past(lexer, ";");
    } else if (gsp_lexer_accept(lexer, ".section")) {
        while (gsp_lexer_more(lexer) && !gsp_lexer_at(lexer, "{"))
            gsp_lexer_take(lexer);
        gsp_lexer_skip_group(lexer, "{", "}");
    } else if (!gsp_lexer_accept(lexer, ";")) {
        gsp_lexer_fail_expected(lexer, "a function, a variable or a directive");
    }
}

static void mark_addresses_taken(reader *self) {
    for (size_t i = 0; i < GSP_BUFFER_COUNT(&self->addresses_taken, size_t); i++)
        function_at(self, ((const size_t *)self->addresses_taken.data)[i])->address_taken = true;
    for (size_t i = 0; i < GSP_BUFFER_COUNT(&self->variables, gsp_ptx_variable); i++) {
        const gsp_ptx_variable *variable = (const gsp_ptx_variable *)self->variables.data + i;
        for (size_t k = 0; k < variable->relocation_count; k++) {
            const gsp_ptx_symbol *symbol =
                gsp_ptx_find(self->module, variable->relocations[k].symbol);
            if (symbol && symbol->is_function)
                function_at(self, symbol->index)->address_taken = true;
        }
    }
}

/* Of two with one number, the first counts. */
static void index_files(reader *self) {
    gsp_ptx_module *module = self->module;
    for (size_t i = module->file_count; i-- > 0;) {
        const gsp_ptx_file *file = &module->files[i];
        if (!gsp_map_put(&module->file_names, &file->number, sizeof file->number,
                         (void *)file->name))
            gsp_lexer_fail_memory(&self->lexer);
    }
}

gsp_ptx_module *gsp_ptx_read(const char *text, size_t size, gpuspec_error **err) {
    if (gsp_failed(err))
        return NULL;
    gsp_ptx_module *module = calloc(1, sizeof *module);
    if (!module) {
        gsp_error_set_no_memory(err);
        return NULL;
    }
    reader self = {.module = module};
    gsp_lexer *lexer = &self.lexer;
    module->address_bits = 32;
    size = strnlen(text, size);
    gsp_lexer_start(lexer, text, size, 0, (gsp_ptx_place){NULL, 1}, &module->arena);
    parse_version(&self);
    parse_target(&self);
    while (gsp_lexer_more(lexer))
        parse_top_level(&self);
    if (self.addresses_taken.failed)
        gsp_lexer_fail_memory(lexer);
    if (!lexer->error)
        mark_addresses_taken(&self);
    gsp_buffer_free(&self.addresses_taken);
    module->functions =
        gsp_lexer_keep(lexer, &self.functions, sizeof(gsp_ptx_function), &module->function_count);
    module->variables =
        gsp_lexer_keep(lexer, &self.variables, sizeof(gsp_ptx_variable), &module->variable_count);
    module->files = gsp_lexer_keep(lexer, &self.files, sizeof(gsp_ptx_file), &module->file_count);
    index_files(&self);
    if (gsp_lexer_finish(lexer, err))
        return module;
    gsp_ptx_free(module);
    return NULL;
}

void gsp_ptx_free(gsp_ptx_module *module) {
    if (!module)
        return;
    gsp_map_free(&module->symbols);
    gsp_map_free(&module->file_names);
    gsp_arena_free(&module->arena);
    free(module);
}

const gsp_ptx_symbol *gsp_ptx_find(const gsp_ptx_module *module, const char *name) {
    return gsp_map_get(&module->symbols, name, strlen(name));
}

const gsp_ptx_function *gsp_ptx_find_function(const gsp_ptx_module *module, const char *name) {
    const gsp_ptx_symbol *symbol = gsp_ptx_find(module, name);
    return symbol && symbol->is_function ? &module->functions[symbol->index] : NULL;
}

const gsp_ptx_variable *gsp_ptx_find_variable(const gsp_ptx_module *module, const char *name) {
    const gsp_ptx_symbol *symbol = gsp_ptx_find(module, name);
    return symbol && !symbol->is_function ? &module->variables[symbol->index] : NULL;
}
