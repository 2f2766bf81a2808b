#include "config/value.h"

#include "base/text.h"
#include "config/number.h"

#include <stdlib.h>

const char *gsp_value_kind_name(const gsp_value *value) {
    switch (value->kind) {
    case GSP_RECORD: return "a record";
    case GSP_LIST: return "a list";
    case GSP_BOOLEAN: return "a bool";
    case GSP_INTEGER:
    case GSP_UNSIGNED: return "an integer";
    case GSP_FLOAT: return "a float";
    default: return "a string";
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const gsp_value *)a)->name, ((const gsp_value *)b)->name);
}

gsp_value gsp_value_record(gsp_value *items, size_t count) {
    if (count)
        qsort(items, count, sizeof *items, compare_names);
    return (gsp_value){.kind = GSP_RECORD, .count = count, .items = items};
}

size_t gsp_value_place(const gsp_value *record, const char *name, size_t length) {
    size_t low = 0;
    for (size_t high = record->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strncmp(record->items[middle].name, name, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const gsp_value *find_item(const gsp_value *value, const char *name, size_t length) {
    if (value->kind == GSP_LIST) {
        char *end;
        size_t index = strtoul(name, &end, 10);
        return length && end == name + length && index < value->count ? &value->items[index] : NULL;
    }
    if (value->kind != GSP_RECORD)
        return NULL;
    size_t place = gsp_value_place(value, name, length);
    const char *found = place < value->count ? value->items[place].name : NULL;
    return found && strncmp(found, name, length) == 0 && !found[length] ? &value->items[place]
                                                                        : NULL;
}

const gsp_value *gsp_value_find(const gsp_value *value, const char *path) {
    size_t length = strcspn(path, ".");
    const gsp_value *item = find_item(value, path, length);
    return item && path[length] ? gsp_value_find(item, path + length + 1) : item;
}

gsp_value gsp_value_copy(gsp_arena *arena, const gsp_value *value) {
    gsp_value copy = *value;
    copy.name = gsp_arena_text(arena, value->name);
    if (gsp_value_has_text(value))
        copy.text = gsp_arena_text(arena, value->text);
    if (gsp_value_has_items(value)) {
        gsp_value *items = gsp_arena_alloc(arena, value->count, sizeof *items);
        for (size_t i = 0; items && i < value->count; i++)
            items[i] = gsp_value_copy(arena, &value->items[i]);
        copy.items = items;
    }
    return copy;
}

gsp_value gsp_value_merge(gsp_arena *arena, const gsp_value *under, const gsp_value *over) {
    if (under->kind != GSP_RECORD || over->kind != GSP_RECORD)
        return *over;
    gsp_value *items = gsp_arena_alloc(arena, under->count + over->count, sizeof *items);
    size_t count = 0;
    for (size_t u = 0, o = 0; items && (u < under->count || o < over->count); count++) {
        int order = u == under->count  ? 1
                    : o == over->count ? -1
                                       : compare_names(&under->items[u], &over->items[o]);
        items[count] = order < 0   ? under->items[u]
                       : order > 0 ? over->items[o]
                                   : gsp_value_merge(arena, &under->items[u], &over->items[o]);
        u += order <= 0;
        o += order >= 0;
    }
    return (gsp_value){.kind = GSP_RECORD, .name = over->name, .count = count, .items = items};
}

bool gsp_fail_too_deep(gpuspec_error **err) {
    return gsp_fail(err, GPUSPEC_ERROR_LIMIT, "values nest more than %d deep", GSP_DEEPEST_VALUE);
}

static int depth_of(const gsp_value *value) {
    int deepest = 0;
    for (size_t i = 0; gsp_value_has_items(value) && i < value->count; i++) {
        int depth = 1 + depth_of(&value->items[i]);
        deepest = GSP_MAX(deepest, depth);
    }
    return deepest;
}

bool gsp_value_wrap(gsp_arena *arena, const char *name, gsp_value *value, gpuspec_error **err) {
    char *path = gsp_arena_text(arena, name);
    for (int depth = 1 + depth_of(value); path; depth++) {
        char *dot = strrchr(path, '.');
        value->name = dot ? dot + 1 : path;
        if (depth > GSP_DEEPEST_VALUE)
            return gsp_fail_too_deep(err);
        if (!gsp_is_identifier(value->name))
            return gsp_fail(err, GPUSPEC_ERROR_CONFIG, "the name \"%s\" is not a C identifier",
                            name);
        *value = (gsp_value){
            .kind = GSP_RECORD, .count = 1, .items = gsp_arena_copy(arena, value, sizeof *value)};
        if (!dot)
            break;
        *dot = '\0';
    }
    return gsp_arena_ok(arena, err);
}

gsp_value gsp_value_without(gsp_arena *arena, const gsp_value *record, const char *path) {
    size_t length = strcspn(path, ".");
    const gsp_value *doomed = record->kind == GSP_RECORD ? find_item(record, path, length) : NULL;
    gsp_value rest = *record,
              *items = doomed ? gsp_arena_alloc(arena, record->count, sizeof *items) : NULL;
    if (!items)
        return rest;
    rest.items = items;
    rest.count = 0;
    for (const gsp_value *item = record->items; item < record->items + record->count; item++) {
        items[rest.count] = item == doomed && path[length]
                                ? gsp_value_without(arena, item, path + length + 1)
                                : *item;
        rest.count += item != doomed || (path[length] && items[rest.count].count);
    }
    return rest;
}

void gsp_value_append_key(gsp_buffer *key, const gsp_value *value) {
    gsp_buffer_putc(key, (char)(value->single | (int)value->kind << 1 | value->is_unsigned << 4 |
                                value->is_long << 5 | value->is_respelt << 6));
    gsp_buffer_append(key, &value->integer, sizeof value->integer);
    if (gsp_value_has_text(value))
        gsp_buffer_append(key, value->text, strlen(value->text) + 1);
    for (size_t i = 0; gsp_value_has_items(value) && i < value->count; i++) {
        if (value->kind == GSP_RECORD)
            gsp_buffer_append(key, value->items[i].name, strlen(value->items[i].name) + 1);
        gsp_value_append_key(key, &value->items[i]);
    }
}

static bool numbers_match(const gsp_value *stored, const gsp_value *given) {
    gpuspec_type type = given->kind == GSP_UNSIGNED ? GPUSPEC_U64
                        : given->kind != GSP_FLOAT  ? GPUSPEC_I64
                        : given->single             ? GPUSPEC_F32
                                                    : GPUSPEC_F64;
    uint64_t stored_bits = 0, given_bits = 0;
    return gsp_number_store(stored, type, &stored_bits) &&
           gsp_number_store(given, type, &given_bits) && stored_bits == given_bits;
}

static bool numbers_are_alike(const gsp_value *stored, const gsp_value *given) {
    return stored->kind == given->kind && stored->integer == given->integer;
}

static bool match_by(gsp_value_test *numbers, const gsp_value *stored, const gsp_value *given) {
    if (gsp_value_has_text(stored) && gsp_value_has_text(given))
        return gsp_equal(stored->text, given->text);
    if (!gsp_value_has_items(given))
        return numbers(stored, given);
    if (stored->kind != given->kind || stored->count != given->count)
        return false;
    for (size_t i = 0; i < given->count; i++)
        if ((given->kind == GSP_RECORD &&
             compare_names(&stored->items[i], &given->items[i]) != 0) ||
            !match_by(numbers, &stored->items[i], &given->items[i]))
            return false;
    return true;
}

bool gsp_value_matches(const gsp_value *stored, const gsp_value *given) {
    return match_by(numbers_match, stored, given);
}

bool gsp_value_is_alike(const gsp_value *stored, const gsp_value *given) {
    return match_by(numbers_are_alike, stored, given);
}

bool gsp_config_matches(const gsp_value *named, const gsp_value *implied, const gsp_value *given,
                        gsp_value_test *matches) {
    size_t named_by_both = 0;
    for (const gsp_value *item = given->items; given->count && item < given->items + given->count;
         item++) {
        const gsp_value *stated = gsp_value_find(named, item->name),
                        *assumed = gsp_value_find(implied, item->name);
        named_by_both += stated != NULL;
        if (!(stated && matches(stated, item)) && !(assumed && matches(assumed, item)))
            return false;
    }
    return named_by_both == named->count;
}
