#include "compile/declarations.h"

#include "base/map.h"

#include <stdio.h>

#define MARK "\n// gpuspec: "
#define ZEROED "initialised with zeros"

static bool has_initialiser(const char *after) {
    after = gsp_skip_spaces(after);
    for (int depth = 0; *after && (depth || *after == '['); after = gsp_skip_spaces(after + 1))
        depth += (*after == '[') - (*after == ']');
    return *after == '=' || *after == '{' || *after == '(';
}

/* Only spellings that can mean nothing else. */
static gpuspec_type type_spelt(const char *words, size_t length) {
    static const struct {
        const char *words;
        gpuspec_type type;
    } others[] = {{"unsigned", GPUSPEC_U32}, {"half", GPUSPEC_F16},    {"size_t", GPUSPEC_U64},
                  {"int8_t", GPUSPEC_I8},    {"uint8_t", GPUSPEC_U8},  {"int16_t", GPUSPEC_I16},
                  {"uint16_t", GPUSPEC_U16}, {"int32_t", GPUSPEC_I32}, {"uint32_t", GPUSPEC_U32},
                  {"int64_t", GPUSPEC_I64},  {"uint64_t", GPUSPEC_U64}};
    char spelling[32];
    while (length && gsp_is_space(words[length - 1]))
        length--;
    snprintf(spelling, sizeof spelling, "%.*s", (int)GSP_MIN(length, sizeof spelling), words);
    for (gpuspec_type type = GPUSPEC_BOOL; type <= GPUSPEC_F64; type++)
        if (gsp_equal(spelling, gpuspec_type_c_name(type)))
            return type;
    for (size_t i = 0; i < GSP_COUNT(others); i++)
        if (gsp_equal(spelling, others[i].words))
            return others[i].type;
    return GPUSPEC_VOID;
}

typedef struct finding {
    gpuspec_type type; /* GPUSPEC_VOID unless all its declarations agree */
    bool has_type, is_initialised;
} finding;

typedef struct findings {
    gsp_map by_name; /* whose keys lie in the sources */
    gsp_arena arena;
} findings;

static finding *finding_for(findings *all, const char *name) {
    size_t length = gsp_word_length(name);
    finding *found = gsp_map_get(&all->by_name, name, length);
    if (!found && (found = gsp_arena_alloc(&all->arena, 1, sizeof *found)))
        all->arena.failed |= !gsp_map_put(&all->by_name, name, length, found);
    return found;
}

static void find_initialised(findings *all, const char *at) {
    for (size_t length; *at && *at != ';'; at += GSP_MAX(length, 1)) {
        length = gsp_word_length(at);
        finding *found = length && !gsp_is_digit(*at) && has_initialiser(at + length)
                             ? finding_for(all, at)
                             : NULL;
        if (found)
            found->is_initialised = true;
    }
}

/* Of the first name only, and not of a function. */
static void find_type(findings *all, const char *at) {
    at += gsp_starts_with(at, "const ") ? strlen("const ") : 0;
    const char *name = at + strcspn(at, "([{=,;");
    if (*name == '(')
        return;
    while (name > at && gsp_is_space(name[-1]))
        name--;
    while (name > at && gsp_is_word_char(name[-1]))
        name--;
    finding *found = gsp_word_length(name) ? finding_for(all, name) : NULL;
    gpuspec_type type = type_spelt(at, (size_t)(name - at));
    if (found) {
        found->type = !found->has_type || type == found->type ? type : GPUSPEC_VOID;
        found->has_type = true;
    }
}

static void search(findings *all, const char *source) {
    static const char *const qualifiers[] = {"__constant__", "__device__", "__managed__", NULL};
    GSP_EACH_TEXT(qualifier, qualifiers)
    for (const char *at = source; (at = gsp_text_find_word(source, at, *qualifier));) {
        bool is_last = true;
        at = gsp_skip_spaces(at + strlen(*qualifier));
        GSP_EACH_TEXT(next, qualifiers)
        is_last &= !gsp_starts_with(at, *next);
        if (qualifier == qualifiers)
            find_initialised(all, at);
        if (is_last)
            find_type(all, at);
    }
}

static void note(gsp_buffer *ptx, const gsp_variable *variable, const findings *all) {
    const char *scope_end = strrchr(variable->name, ':'),
               *name = scope_end ? scope_end + 1 : variable->name;
    const finding *found = gsp_map_get(&all->by_name, name, strlen(name));
    if (found && found->is_initialised && variable->needs_value)
        gsp_buffer_printf(ptx, MARK ZEROED ": %s\n", variable->symbol);
    if (found && found->type)
        gsp_buffer_printf(ptx, MARK "%s: %s\n", gpuspec_type_name(found->type), variable->symbol);
}

bool gsp_note_declarations(gsp_buffer *ptx, const char *const *sources, gpuspec_error **err) {
    if (!strstr(gsp_buffer_text(ptx), ".const ") && !strstr(gsp_buffer_text(ptx), ".global ."))
        return true;
    findings all = {0};
    gsp_interface interface = {0};
    GSP_EACH_TEXT(source, sources)
    search(&all, *source);
    bool read = gsp_arena_ok(&all.arena, err) &&
                (!all.by_name.count ||
                 gsp_interface_read(&interface, gsp_buffer_text(ptx), ptx->size, err));
    for (size_t i = 0; read && i < interface.variable_count; i++)
        note(ptx, &interface.variables[i], &all);
    gsp_interface_destroy(&interface);
    gsp_map_free(&all.by_name);
    gsp_arena_free(&all.arena);
    return read && gsp_buffer_ok(ptx, err);
}

void gsp_read_declarations(gsp_interface *interface, const char *ptx) {
    gsp_arena *arena = &interface->arena;
    for (const char *at = ptx; interface->variable_count && (at = strstr(at, MARK));) {
        at += strlen(MARK);
        size_t length = strcspn(at, ":\n");
        const char *fact = gsp_arena_copy(arena, at, length),
                   *rest = at + length + strspn(at + length, ": "),
                   *symbol = gsp_arena_copy(arena, rest, strcspn(rest, "\n"));
        for (size_t i = 0; fact && symbol && i < interface->variable_count; i++) {
            gsp_variable *variable = &interface->variables[i];
            if (!gsp_equal(variable->symbol, symbol))
                continue;
            if (gsp_equal(fact, ZEROED))
                variable->needs_value = false;
            else
                variable->type = gpuspec_type_named(fact);
        }
    }
}
