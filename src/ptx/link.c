/* Decides which units are linked, and checks their symbols as nvlink does. */
#include "ptx/link.h"

#include "base/demangle.h"

/* One unit's declaration of a function or a variable. */
typedef struct declaration {
    gsp_ptx_part *part;
    gsp_ptx_symbol symbol;
    const char *name;
    gsp_ptx_linkage linkage;
    bool is_visited;
    struct declaration *next_unread;
    const struct declaration *rival; /* of an offer: another that is not weak either */
} declaration;

typedef struct resolver {
    gsp_ptx_linker *linker;
    declaration **declarations; /* by part; functions, then variables */
    gsp_map definitions;        /* of linked parts, by name */
    gsp_map offers;             /* of the others */
    gsp_buffer linked;          /* parts, in the order of their linking */
    declaration *unread;
    gsp_buffer problems;
    bool has_undefined;
} resolver;

static bool read_part(gsp_ptx_linker *linker, gsp_ptx_part *part, gpuspec_error **err) {
    gsp_ptx_unit *unit = &part->unit;
    part->module = gsp_ptx_read(unit->text, SIZE_MAX, err);
    if (!part->module || part->module->address_bits != 64) {
        gpuspec_error_set(err, GPUSPEC_ERROR_COMPILE, "it needs `.address_size 64`");
        gsp_error_prefix(err, "%s: ", unit->name);
        return false;
    }
    if (part->module->target_number <= linker->architecture)
        return true;
    const char *reason = gsp_arena_printf(&linker->arena, "is PTX for %s", part->module->target);
    if (reason)
        unit->lack =
            gsp_ptx_describe_lack(&linker->arena, unit->name, reason, linker->architecture);
    gsp_ptx_free(part->module);
    part->module = NULL;
    return gsp_arena_ok(&linker->arena, err);
}

bool gsp_ptx_linker_add(gsp_ptx_linker *linker, const gsp_ptx_contents *contents,
                        gpuspec_error **err) {
    for (size_t i = 0; i < contents->count; i++) {
        gsp_ptx_part part = {contents->units[i], .is_linked = !contents->is_archive};
        bool is_good = !part.unit.text || read_part(linker, &part, err);
        if (is_good && !part.module && part.is_linked)
            is_good = gsp_fail(err, GPUSPEC_ERROR_UNSUPPORTED, "%s", part.unit.lack);
        if (is_good)
            gsp_buffer_append(&linker->parts, &part, sizeof part);
        if (!is_good || !gsp_buffer_ok(&linker->parts, err)) {
            gsp_ptx_free(part.module);
            return false;
        }
    }
    return true;
}

static size_t count_declarations(const gsp_ptx_part *part) {
    return part->module ? part->module->function_count + part->module->variable_count : 0;
}

static declaration *declarations_of(const resolver *self, const gsp_ptx_part *part) {
    return self->declarations[part - gsp_ptx_linker_parts(self->linker)];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): they declare their first arguments */
#define EACH_PART(part, linker)                                                                    \
    for (gsp_ptx_part *part = gsp_ptx_linker_parts(linker);                                        \
         part && part < gsp_ptx_linker_parts(linker) + gsp_ptx_linker_count(linker); part++)
#define EACH_DECLARATION(it, self, part)                                                           \
    for (declaration *it = declarations_of(self, part);                                            \
         it < declarations_of(self, part) + count_declarations(part); it++)
/* NOLINTEND(bugprone-macro-parentheses) */

static const gsp_ptx_function *function_of(const declaration *it) {
    return it->symbol.is_function ? &it->part->module->functions[it->symbol.index] : NULL;
}

static const gsp_ptx_variable *variable_of(const declaration *it) {
    return &it->part->module->variables[it->symbol.index];
}

static declaration *list_declarations(gsp_arena *arena, gsp_ptx_part *part) {
    declaration *list = gsp_arena_alloc(arena, count_declarations(part), sizeof *list);
    const gsp_ptx_module *module = part->module;
    for (size_t i = 0; list && i < count_declarations(part); i++) {
        bool is_function = i < module->function_count;
        declaration *it = &list[i];
        *it = (declaration){part,
                            .symbol = {is_function, is_function ? i : i - module->function_count}};
        const gsp_ptx_function *function = function_of(it);
        it->name = function ? function->name : variable_of(it)->name;
        it->linkage = function ? function->linkage : variable_of(it)->linkage;
        if (function && !function->is_defined && !function->alias_of)
            it->linkage = GSP_PTX_EXTERN;
    }
    return list;
}

static bool is_export(const declaration *it) {
    return it->linkage == GSP_PTX_VISIBLE || it->linkage == GSP_PTX_WEAK;
}

/* Dynamic shared memory is declared as an extern, but nothing defines it. */
static bool is_import(const resolver *self, const declaration *it) {
    if (it->linkage != GSP_PTX_EXTERN)
        return false;
    return it->symbol.is_function
               ? !self->linker->is_built_in(it->name)
               : variable_of(it)->space != GSP_PTX_SHARED || variable_of(it)->size;
}

static declaration *find(const gsp_map *map, const char *name) {
    return gsp_map_get(map, name, strlen(name));
}

static void put(resolver *self, gsp_map *map, declaration *it) {
    self->problems.failed |= !gsp_map_put(map, it->name, strlen(it->name), it);
}

/* `other` may be NULL. */
static void complain(resolver *self, const char *problem, const declaration *it,
                     const declaration *other) {
    const char *name = gsp_demangle(&self->linker->arena, it->name);
    gsp_buffer_printf(&self->problems, "%s%s %s %s", self->problems.size ? "\n" : "",
                      name ? name : it->name, problem, (other ? other : it)->part->unit.name);
    if (other)
        gsp_buffer_printf(&self->problems, " and in %s", it->part->unit.name);
}

static void link_part(resolver *self, gsp_ptx_part *part) {
    part->is_linked = true;
    gsp_buffer_append(&self->linked, &part, sizeof(gsp_ptx_part *));
    EACH_DECLARATION(it, self, part) {
        const declaration *known = is_export(it) ? find(&self->definitions, it->name) : NULL;
        if (known && known->linkage == GSP_PTX_VISIBLE && it->linkage == GSP_PTX_VISIBLE)
            complain(self, "is defined twice: in", it, known);
        else if (is_export(it) && (!known || it->linkage == GSP_PTX_VISIBLE))
            put(self, &self->definitions, it);
    }
}

/* A member that is taken joins the list, and so gets its own turn. */
static void take_wanted_members(resolver *self) {
    for (size_t i = 0; i < GSP_BUFFER_COUNT(&self->linked, gsp_ptx_part *); i++) {
        const gsp_ptx_part *part = ((gsp_ptx_part **)self->linked.data)[i];
        EACH_DECLARATION(it, self, part) {
            if (it->linkage != GSP_PTX_EXTERN || find(&self->definitions, it->name))
                continue;
            const declaration *offer = find(&self->offers, it->name);
            if (offer && !offer->part->is_linked)
                link_part(self, offer->part);
            if (offer && offer->rival)
                complain(self, "is defined twice: in", offer->rival, offer);
        }
    }
    self->problems.failed |= self->linked.failed;
}

static bool agrees(const declaration *import, const declaration *definition) {
    const gsp_ptx_function *a = function_of(import), *b = function_of(definition);
    if (!a && !b)
        return variable_of(import)->space == variable_of(definition)->space &&
               (!variable_of(import)->size || definition->linkage == GSP_PTX_WEAK ||
                variable_of(import)->size == variable_of(definition)->size);
    if (!a || !b || a->result_count != b->result_count || a->parameter_count != b->parameter_count)
        return false;
    for (size_t i = 0; i < a->result_count + a->parameter_count; i++)
        if (gsp_ptx_result_or_parameter(a, i)->size != gsp_ptx_result_or_parameter(b, i)->size)
            return false;
    return true;
}

static void visit(resolver *self, declaration *it) {
    if (it->is_visited)
        return;
    it->is_visited = true;
    it->next_unread = self->unread;
    self->unread = it;
}

static void visit_symbol(resolver *self, const gsp_ptx_part *part, const gsp_ptx_symbol *symbol) {
    if (symbol)
        visit(self, declarations_of(self, part) + symbol->index +
                        (symbol->is_function ? 0 : part->module->function_count));
}

static void follow(resolver *self, const declaration *it) {
    const gsp_ptx_module *module = it->part->module;
    const gsp_ptx_function *function = function_of(it);
    declaration *definition =
        it->linkage == GSP_PTX_INTERNAL ? NULL : find(&self->definitions, it->name);
    if (definition && definition != it) {
        if (it->linkage == GSP_PTX_EXTERN && !agrees(it, definition))
            complain(self, "has different types in", it, definition);
        visit(self, definition);
    } else if (is_import(self, it) && !self->linker->is_partial) {
        complain(self, "is undefined, and wanted by", it, NULL);
        self->has_undefined = true;
    } else if (function) {
        for (size_t i = 0; i < function->mention_count; i++)
            visit_symbol(self, it->part, &function->mentions[i]);
        if (function->alias_of)
            visit_symbol(self, it->part, gsp_ptx_find(module, function->alias_of));
    } else {
        for (size_t i = 0; i < variable_of(it)->relocation_count; i++)
            visit_symbol(self, it->part,
                         gsp_ptx_find(module, variable_of(it)->relocations[i].symbol));
    }
}

/* What no kernel and no variable leads to may stay undefined. */
static void check_reachable(resolver *self) {
    EACH_PART(part, self->linker)
        EACH_DECLARATION(it, self, part)
            if (part->is_linked && it->linkage != GSP_PTX_EXTERN &&
                (!it->symbol.is_function || function_of(it)->is_kernel))
                visit(self, it);
    while (self->unread) {
        const declaration *it = self->unread;
        self->unread = it->next_unread;
        follow(self, it);
    }
    EACH_PART(part, self->linker)
        if (self->has_undefined && !part->module)
            gsp_buffer_printf(&self->problems, "\n%s", part->unit.lack);
}

static void add_offer(resolver *self, declaration *it) {
    declaration *known = find(&self->offers, it->name);
    if (!known || (known->linkage == GSP_PTX_WEAK && it->linkage == GSP_PTX_VISIBLE))
        put(self, &self->offers, it);
    else if (it->linkage == GSP_PTX_VISIBLE)
        known->rival = it;
}

static void resolve(resolver *self) {
    EACH_PART(part, self->linker) {
        if (part->is_linked)
            link_part(self, part);
        EACH_DECLARATION(it, self, part)
            if (!part->is_linked && is_export(it))
                add_offer(self, it);
    }
    take_wanted_members(self);
    check_reachable(self);
}

bool gsp_ptx_linker_finish(gsp_ptx_linker *linker, gsp_buffer *text, gpuspec_error **err) {
    size_t count = gsp_ptx_linker_count(linker);
    resolver self = {linker,
                     .declarations = gsp_arena_alloc(&linker->arena, count, sizeof(void *))};
    for (size_t i = 0; self.declarations && i < count; i++)
        self.declarations[i] = list_declarations(&linker->arena, &gsp_ptx_linker_parts(linker)[i]);
    if (!self.declarations || linker->arena.failed)
        return gsp_fail_memory(err);
    resolve(&self);
    bool is_resolved =
        gsp_buffer_ok(&self.problems, err) &&
        (!self.problems.size || gsp_fail(err, GPUSPEC_ERROR_COMPILE, "%s", self.problems.data));
    gsp_map_free(&self.definitions);
    gsp_map_free(&self.offers);
    gsp_buffer_free(&self.linked);
    gsp_buffer_free(&self.problems);
    return is_resolved && gsp_ptx_join(linker, text, err);
}

void gsp_ptx_linker_free(gsp_ptx_linker *linker) {
    EACH_PART(part, linker)
        gsp_ptx_free(part->module);
    gsp_buffer_free(&linker->parts);
    gsp_arena_free(&linker->arena);
}
