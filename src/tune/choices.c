/* Lists of values that the caller gives as text. */
#include "tune/space.h"

#include "config/config.h"

static bool parse_value(gsp_arena *arena, const char *name, const char *text, gsp_value *value,
                        gpuspec_error **err) {
    gpuspec_config config = {0};
    bool parsed = text && gpuspec_config_set_text(&config, name, text, err);
    if (parsed)
        *value = gsp_value_copy(arena, gsp_value_find(&config.record, name));
    gsp_arena_free(&config.arena);
    return gsp_arena_ok(arena, err) && parsed;
}

static char *trimmed(gsp_arena *arena, const char *text, size_t length) {
    const char *end = text + length;
    text = GSP_MIN(gsp_skip_spaces(text), end);
    while (end > text && gsp_is_space(end[-1]))
        end--;
    return gsp_arena_copy(arena, text, (size_t)(end - text));
}

static bool parse_between_commas(gsp_arena *arena, const char *name, const char *text,
                                 gsp_value *list, gpuspec_error **err) {
    gsp_buffer items = {0};
    bool parsed = true;
    for (size_t length; parsed; text += length + 1) {
        gsp_value value;
        const char *word = trimmed(arena, text, length = strcspn(text, ","));
        parsed = (!word || *word ||
                  gsp_fail(err, GPUSPEC_ERROR_USAGE, "the values to try for %s have an empty one",
                           name)) &&
                 parse_value(arena, name, word, &value, err);
        if (parsed)
            gsp_buffer_append(&items, &value, sizeof value);
        if (!text[length])
            break;
    }
    *list = (gsp_value){.kind = GSP_LIST, .count = GSP_BUFFER_COUNT(&items, gsp_value)};
    list->items = gsp_arena_take(arena, &items);
    return parsed && gsp_arena_ok(arena, err);
}

bool gsp_parse_choices(gsp_arena *arena, const char *text, gsp_value *list, gpuspec_error **err) {
    const char *equals = strchr(text, '=');
    if (!equals)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                        "values to try are written NAME=V1,V2,..., not \"%s\"", text);
    const char *name = trimmed(arena, text, (size_t)(equals - text)),
               *values = gsp_skip_spaces(equals + 1);
    if (!gsp_arena_ok(arena, err) ||
        !(*values == '[' ? parse_value : parse_between_commas)(arena, name, values, list, err))
        return false;
    list->name = name;
    for (size_t i = 0; i < list->count; i++)
        if (gsp_value_has_items(&list->items[i]))
            return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                            "the values to try for %s must be numbers, bools or strings", name);
    return list->count ||
           gsp_fail(err, GPUSPEC_ERROR_USAGE, "there are no values to try for %s", name);
}
