#include "compile/declarations.h"

#include <stdio.h>

#define MARK "\n// gpuspec: "
#define ZEROED "initialised with zeros"

static const char *const qualifiers[] = {"__constant__", "__device__", "__managed__", NULL};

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

typedef struct findings {
    size_t count;
    gpuspec_type type; /* GPUSPEC_VOID unless all agree */
    bool is_initialised;
} findings;

static void search(const char *source, const char *qualifier, const char *name, findings *found) {
    for (const char *at = source; (at = gsp_text_find_word(source, at, qualifier));) {
        at = gsp_skip_spaces(at + strlen(qualifier));
        at += gsp_starts_with(at, "const ") ? strlen("const ") : 0;
        const char *declarator = at, *end = at + strcspn(at, ";");
        while (declarator < end &&
               (gsp_word_length(declarator) != strlen(name) || !gsp_starts_with(declarator, name)))
            declarator += GSP_MAX(gsp_word_length(declarator), 1);
        if (declarator >= end)
            continue;
        bool is_constant = gsp_equal(qualifier, *qualifiers);
        found->is_initialised |= is_constant && has_initialiser(declarator + strlen(name));
        /* Past a bracket or a qualifier it is a use, or another round's declaration. */
        if (at + strcspn(at, "({") < declarator || gsp_starts_with(at, "__constant__") ||
            gsp_starts_with(at, "__device__") || gsp_starts_with(at, "__managed__"))
            continue;
        gpuspec_type type = type_spelt(at, (size_t)(declarator - at));
        found->type = !found->count++ || type == found->type ? type : GPUSPEC_VOID;
    }
}

static void note(gsp_buffer *ptx, const gsp_variable *variable, const char *const *sources) {
    const char *scope_end = strrchr(variable->name, ':');
    findings found = {0};
    GSP_EACH_TEXT(source, sources)
    GSP_EACH_TEXT(qualifier, qualifiers)
    search(*source, *qualifier, scope_end ? scope_end + 1 : variable->name, &found);
    if (variable->needs_value && found.is_initialised)
        gsp_buffer_printf(ptx, MARK ZEROED ": %s\n", variable->symbol);
    if (found.type)
        gsp_buffer_printf(ptx, MARK "%s: %s\n", gpuspec_type_name(found.type), variable->symbol);
}

bool gsp_note_declarations(gsp_buffer *ptx, const char *const *sources, gpuspec_error **err) {
    if (!strstr(gsp_buffer_text(ptx), ".const ") && !strstr(gsp_buffer_text(ptx), ".global ."))
        return true;
    gsp_interface interface;
    bool read = gsp_interface_read(&interface, ptx->data, ptx->size, err);
    for (size_t i = 0; read && i < interface.variable_count; i++)
        if (*interface.variables[i].name != '$') /* a string literal */
            note(ptx, &interface.variables[i], sources);
    gsp_interface_destroy(&interface);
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
