/* Finds an interface's kernels and variables by name. */
#include "compile/interface.h"

enum { MOST_LISTED = 20 };

/* Returns what is left of `text` after `start`, or NULL. Spaces do not count. */
static const char *after_spelling(const char *text, const char *start) {
    for (; *(start = gsp_skip_spaces(start)); start++, text++)
        if (*(text = gsp_skip_spaces(text)) != *start)
            return NULL;
    return gsp_skip_spaces(text);
}

static bool spelt_alike(const char *a, const char *b) {
    const char *rest = after_spelling(a, b);
    return rest && !*rest;
}

/* "k" is short for "ns::k" and for "k<4>". */
static bool is_short_for(const char *name, const char *full) {
    for (const char *end = full + strcspn(full, "<"); full && full < end;
         full = strstr(full, "::")) {
        full += strspn(full, ":");
        const char *rest = after_spelling(full, name);
        if (rest && (!*rest || *rest == '<'))
            return true;
    }
    return false;
}

static bool is_exactly(const gsp_entry *entry, const char *name) {
    return gsp_equal(entry->symbol, name) || spelt_alike(entry->name, name) ||
           spelt_alike(entry->signature, name);
}

/* The symbol of an extern "C" kernel does not show its namespace. */
bool gsp_entry_answers_to(const gsp_entry *entry, const char *name) {
    return is_exactly(entry, name) || is_short_for(name, entry->name) ||
           (gsp_equal(entry->symbol, entry->signature) && is_short_for(entry->symbol, name) &&
            !strchr(name, '<'));
}

static void list_name(gsp_buffer *list, size_t index, const char *name) {
    if (index <= MOST_LISTED)
        gsp_buffer_printf(list, "%s%s", index ? ", " : "", index < MOST_LISTED ? name : "...");
}

static size_t count_matches(const gsp_interface *interface, const char *name,
                            bool (*matches)(const gsp_entry *, const char *),
                            const gsp_entry **match) {
    size_t count = 0;
    for (size_t i = 0; i < interface->entry_count; i++)
        if (!name || matches(&interface->entries[i], name)) {
            *match = &interface->entries[i];
            count++;
        }
    return count;
}

const gsp_entry *gsp_interface_find_entry(const gsp_interface *interface, const char *name,
                                          gpuspec_error **err) {
    for (size_t i = 0; name && i < interface->alias_count; i++)
        if (spelt_alike(interface->aliases[i].name, name))
            return interface->aliases[i].entry;
    const gsp_entry *match = NULL;
    size_t count = count_matches(interface, name, is_exactly, &match);
    if (count == 0)
        count = count_matches(interface, name, gsp_entry_answers_to, &match);
    if (count == 1)
        return match;
    gsp_buffer list = {0};
    for (size_t i = 0; i < interface->entry_count; i++)
        list_name(&list, i, interface->entries[i].signature);
    const char *kernels = gsp_buffer_text(&list);
    if (interface->entry_count == 0)
        gpuspec_error_set(
            err, GPUSPEC_ERROR_NOT_FOUND,
            "there is no kernel; a C++ template needs its arguments in the name, as in k<float>");
    else if (!name)
        gpuspec_error_set(err, GPUSPEC_ERROR_NOT_FOUND, "name one of the kernels: %s", kernels);
    else
        gpuspec_error_set(err, GPUSPEC_ERROR_NOT_FOUND,
                          "%s kernel is named %s; the kernels are: %s",
                          count ? "more than one" : "no", name, kernels);
    gsp_buffer_free(&list);
    return NULL;
}

/* Linking gives all but one of the units' static variables of one name a suffix. */
static bool is_named(const gsp_variable *variable, const char *name) {
    return gsp_equal(variable->symbol, name) || spelt_alike(variable->name, name) ||
           (gsp_starts_with(variable->symbol, name) &&
            gsp_starts_with(variable->symbol + strlen(name), "$unit"));
}

/* NULL unless exactly one has it. */
static const gsp_variable *find_by_short_name(const gsp_interface *interface, const char *name) {
    const gsp_variable *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < interface->variable_count; i++)
        if (!strchr(interface->variables[i].name, '(') &&
            is_short_for(name, interface->variables[i].name)) {
            found = &interface->variables[i];
            count++;
        }
    return count == 1 ? found : NULL;
}

const gsp_variable *gsp_interface_find_variable(const gsp_interface *interface, const char *name,
                                                gpuspec_error **err) {
    const gsp_variable *found = NULL;
    for (size_t i = 0; i < interface->variable_count; i++) {
        if (!is_named(&interface->variables[i], name))
            continue;
        if (found || strstr(interface->variables[i].symbol, "$unit")) {
            gpuspec_error_set(err, GPUSPEC_ERROR_NOT_FOUND,
                              "several units have a static variable %s: give each its own name",
                              name);
            return NULL;
        }
        found = &interface->variables[i];
    }
    if (found || (found = find_by_short_name(interface, name)))
        return found;
    gsp_buffer list = {0};
    for (size_t i = 0; err && i < interface->variable_count; i++)
        list_name(&list, i, interface->variables[i].name);
    gpuspec_error_set(err, GPUSPEC_ERROR_NOT_FOUND,
                      "no __constant__ or __device__ variable is named %s; the variables are: %s",
                      name, list.size ? list.data : "none");
    gsp_buffer_free(&list);
    return NULL;
}
