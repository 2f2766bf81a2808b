/* Writes linked units as one text. Each is copied line for line, but for its .version, the numbers
 * of its source files, and those of its private names that another unit also has. */
#include "ptx/grammar.h"
#include "ptx/link.h"

typedef struct joiner {
    gsp_ptx_linker *linker;
    gsp_buffer *text;
    gsp_lexer lexer;
    const char *copied; /* the unit's text up to here has been dealt with */
    gsp_map keepers;    /* for each name, the module in which it stays as it is */
    size_t part_index;
    unsigned first_file; /* is added to the unit's numbers */
} joiner;

static bool is_private(const gsp_ptx_module *module, const gsp_ptx_symbol *symbol) {
    return (symbol->is_function ? module->functions[symbol->index].linkage
                                : module->variables[symbol->index].linkage) == GSP_PTX_INTERNAL;
}

static bool offer_name(joiner *self, gsp_ptx_module *module, const char *name) {
    size_t length = strlen(name);
    return (gsp_map_get(&self->keepers, name, length) &&
            is_private(module, gsp_ptx_find(module, name))) ||
           gsp_map_put(&self->keepers, name, length, module);
}

/* A name that all units share stays, or else the first unit's, so that the host can ask for it. */
static bool choose_keepers(joiner *self) {
    bool chosen = true;
    for (size_t i = 0; i < gsp_ptx_linker_count(self->linker); i++) {
        const gsp_ptx_part *part = &gsp_ptx_linker_parts(self->linker)[i];
        for (size_t k = 0; part->is_linked && k < part->module->function_count; k++)
            chosen &= offer_name(self, part->module, part->module->functions[k].name);
        for (size_t k = 0; part->is_linked && k < part->module->variable_count; k++)
            chosen &= offer_name(self, part->module, part->module->variables[k].name);
    }
    return chosen;
}

static bool must_rename(const joiner *self, gsp_token name) {
    const gsp_ptx_module *own = gsp_ptx_linker_parts(self->linker)[self->part_index].module;
    const gsp_ptx_symbol *symbol = gsp_map_get(&own->symbols, name.text, name.length);
    return symbol && is_private(own, symbol) &&
           gsp_map_get(&self->keepers, name.text, name.length) != own;
}

static void copy_up_to(joiner *self, const char *end) {
    gsp_buffer_append(self->text, self->copied, (size_t)(end - self->copied));
    self->copied = end;
}

static void renumber_file(joiner *self) {
    copy_up_to(self, self->lexer.token.text);
    gsp_buffer_printf(self->text, "%u", self->first_file + gsp_ptx_parse_unsigned(&self->lexer));
    self->copied = self->lexer.taken_end;
}

static void replace_version(joiner *self, const char *unit_name) {
    gsp_lexer *lexer = &self->lexer;
    gsp_lexer_expect(lexer, ".version");
    gsp_lexer_take(lexer);
    gsp_ptx_place place = lexer->token.place;
    gsp_buffer_printf(self->text, "\n#line %u \"%s", place.line,
                      place.file ? "" : GSP_PTX_UNIT_PREFIX);
    for (const char *letter = place.file ? place.file : unit_name; *letter; letter++) {
        if (*letter == '"' || *letter == '\\')
            gsp_buffer_putc(self->text, '\\');
        gsp_buffer_putc(self->text, (char)(*letter == '\n' ? ' ' : *letter));
    }
    gsp_buffer_puts(self->text, "\"\n");
    self->copied = lexer->token.text;
}

static bool write_part(joiner *self, const gsp_ptx_part *part, gpuspec_error **err) {
    gsp_lexer *lexer = &self->lexer;
    gsp_lexer_start(lexer, part->unit.text, strlen(part->unit.text), 0, (gsp_ptx_place){NULL, 1},
                    &self->linker->arena);
    replace_version(self, part->unit.name);
    while (gsp_lexer_more(lexer)) {
        gsp_token token = gsp_lexer_take(lexer);
        /* A function may share its name with an opcode, which has modifiers right after it. */
        bool is_name = token.kind == GSP_TOKEN_NAME && token.text[token.length] != '.';
        if (lexer->token.kind == GSP_TOKEN_NUMBER &&
            (gsp_token_is(token, ".loc") || gsp_token_is(token, ".file") ||
             gsp_token_is(token, "inlined_at"))) {
            renumber_file(self);
        } else if (is_name && must_rename(self, token)) {
            copy_up_to(self, token.text + token.length);
            gsp_buffer_printf(self->text, "$unit%zu", self->part_index);
        }
    }
    copy_up_to(self, lexer->end);
    unsigned last_file = 0;
    for (size_t i = 0; i < part->module->file_count; i++)
        last_file = GSP_MAX(last_file, part->module->files[i].number);
    self->first_file += last_file + 1;
    return gsp_lexer_finish(lexer, err);
}

static void write_heading(const gsp_ptx_linker *linker, gsp_buffer *text) {
    unsigned major = 7, minor = 0;
    for (size_t i = 0; i < gsp_ptx_linker_count(linker); i++) {
        const gsp_ptx_module *module = gsp_ptx_linker_parts(linker)[i].module;
        if (module && (module->version_major > major ||
                       (module->version_major == major && module->version_minor > minor))) {
            major = module->version_major;
            minor = module->version_minor;
        }
    }
    gsp_buffer_printf(text, ".version %u.%u\n.target sm_%u\n.address_size 64\n", major, minor,
                      linker->architecture);
}

bool gsp_ptx_join(gsp_ptx_linker *linker, gsp_buffer *text, gpuspec_error **err) {
    joiner self = {.linker = linker, .text = text};
    write_heading(linker, text);
    bool written = choose_keepers(&self) || gsp_fail_memory(err);
    for (; written && self.part_index < gsp_ptx_linker_count(linker); self.part_index++) {
        const gsp_ptx_part *part = &gsp_ptx_linker_parts(linker)[self.part_index];
        written = !part->is_linked || write_part(&self, part, err);
    }
    gsp_map_free(&self.keepers);
    return written && gsp_buffer_ok(text, err);
}
