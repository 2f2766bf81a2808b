#include "compile/interface.h"

#include "base/demangle.h"
#include "compile/declarations.h"
#include "compile/probe.h"

#include <stdlib.h>

/* In relocatable code a static name gets "__nv_static_N_", N more characters and "_" before it. */
static const char *without_unit_prefix(const char *symbol) {
    static const char prefix[] = "__nv_static_";
    char *rest = NULL;
    size_t length =
        gsp_starts_with(symbol, prefix) ? strtoul(symbol + strlen(prefix), &rest, 10) : 0;
    return length && strlen(rest) > length + 2 ? rest + length + 2 : symbol;
}

/* A symbol as its source spells it, without the scopes that the compiler made up. */
static char *source_spelling(gsp_arena *arena, const char *symbol) {
    static const char *const noise[] = {"void ", "(anonymous namespace)::", "_INTERNAL_"};
    char *text = gsp_demangle(arena, symbol = without_unit_prefix(symbol));
    for (size_t i = 0; text && gsp_starts_with(symbol, "_Z") && i < GSP_COUNT(noise); i++)
        for (char *at; (at = strstr(text, noise[i])) && (at == text || i > 0);) {
            const char *end = noise[i][0] == '_' ? strstr(at, "::") : NULL;
            const char *rest = end ? end + 2 : at + strlen(noise[i]);
            memmove(at, rest, strlen(rest) + 1);
        }
    return text;
}

/* The `(` that opens a signature's parameters, or NULL. */
static const char *parameter_list(const char *signature) {
    int depth = 0;
    for (size_t i = gsp_ends_with(signature, ")") ? strlen(signature) : 0; i-- > 0;)
        if ((depth += (signature[i] == ')') - (signature[i] == '(')) == 0)
            return signature + i;
    return NULL;
}

static bool is_data(const gsp_ptx_variable *variable) {
    return variable->space == GSP_PTX_CONST || variable->space == GSP_PTX_GLOBAL;
}

static void read_variables(gsp_interface *interface, const gsp_ptx_module *module,
                           const char *ptx) {
    gsp_arena *arena = &interface->arena;
    interface->variables = gsp_arena_alloc(arena, module->variable_count, sizeof(gsp_variable));
    for (size_t i = 0; interface->variables && i < module->variable_count; i++) {
        const gsp_ptx_variable *declared = &module->variables[i];
        if (!is_data(declared))
            continue;
        gsp_variable *variable = &interface->variables[interface->variable_count++];
        *variable = (gsp_variable){.symbol = gsp_arena_text(arena, declared->name),
                                   .name = source_spelling(arena, declared->name),
                                   .size = declared->size,
                                   .needs_value = declared->space == GSP_PTX_CONST &&
                                                  !declared->has_initializer &&
                                                  declared->linkage != GSP_PTX_EXTERN};
    }
    if (!arena->failed)
        gsp_read_declarations(interface, ptx);
}

static const bool *read_reach(gsp_arena *arena, const gsp_ptx_module *module,
                              const gsp_ptx_function *kernel) {
    bool *reached = gsp_arena_alloc(arena, module->variable_count, sizeof *reached);
    arena->failed |= !reached || !gsp_ptx_reachable_variables(module, kernel, reached, NULL);
    for (size_t i = 0, kept = 0; reached && i < module->variable_count; i++)
        if (is_data(&module->variables[i]))
            reached[kept++] = reached[i];
    return reached;
}

static void read_entry(gsp_arena *arena, const gsp_ptx_module *module,
                       const gsp_ptx_function *kernel, gsp_entry *entry) {
    entry->symbol = gsp_arena_text(arena, kernel->name);
    entry->name = entry->signature = source_spelling(arena, kernel->name);
    entry->reaches = read_reach(arena, module, kernel);
    memcpy(entry->required_block, kernel->required_threads, sizeof entry->required_block);
    memcpy(entry->required_cluster, kernel->required_cluster, sizeof entry->required_cluster);
    entry->parameter_count = kernel->parameter_count;
    entry->parameters = gsp_arena_alloc(arena, kernel->parameter_count, sizeof(gsp_parameter));
    if (!entry->parameters || !entry->signature)
        return;
    for (size_t i = 0; i < kernel->parameter_count; i++)
        entry->parameters[i] = gsp_parameter_from_ptx(arena, &kernel->parameters[i]);
    const char *list = parameter_list(entry->signature);
    const char *types = list ? gsp_arena_copy(arena, list + 1, strlen(list) - 2) : NULL;
    if (types &&
        (entry->name = gsp_arena_copy(arena, entry->signature, (size_t)(list - entry->signature))))
        entry->typed = gsp_parameters_refine(arena, entry->parameters, entry->parameter_count,
                                             types, !gsp_is_instantiation(entry->name));
}

static void read_probe(gsp_interface *interface, const gsp_ptx_module *module,
                       const gsp_ptx_function *function) {
    gsp_arena *arena = &interface->arena;
    const char *signature =
                   strstr(function->name, "gpuspec_") ? gsp_demangle(arena, function->name) : NULL,
               *name, *types;
    if (!signature || !gsp_read_probe(arena, signature, &name, &types))
        return;
    const char *symbol = name;
    for (size_t i = 0; i < function->mention_count; i++)
        if (function->mentions[i].is_function)
            symbol = module->functions[function->mentions[i].index].name;
    for (gsp_entry *entry = interface->entries; entry < interface->entries + interface->entry_count;
         entry++)
        if (gsp_equal(entry->symbol, symbol)) {
            entry->typed |= gsp_parameters_refine(arena, entry->parameters, entry->parameter_count,
                                                  types, true);
            interface->aliases[interface->alias_count++] = (gsp_alias){name, entry};
        }
}

bool gsp_interface_read(gsp_interface *interface, const char *ptx, size_t size,
                        gpuspec_error **err) {
    *interface = (gsp_interface){0};
    gsp_arena *arena = &interface->arena;
    gsp_ptx_module *module = gsp_ptx_read(ptx, size, err);
    if (!module)
        return false;
    read_variables(interface, module, ptx);
    interface->entries = gsp_arena_alloc(arena, module->function_count, sizeof(gsp_entry));
    interface->aliases = gsp_arena_alloc(arena, module->function_count, sizeof(gsp_alias));
    for (size_t i = 0; !arena->failed && i < module->function_count; i++)
        if (gsp_ptx_is_defined_kernel(&module->functions[i]))
            read_entry(arena, module, &module->functions[i],
                       &interface->entries[interface->entry_count++]);
    for (size_t i = 0; !arena->failed && i < module->function_count; i++)
        read_probe(interface, module, &module->functions[i]);
    gsp_ptx_free(module);
    return gsp_arena_ok(arena, err);
}

void gsp_interface_destroy(gsp_interface *interface) {
    gsp_arena_free(&interface->arena);
}
