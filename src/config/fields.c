#include "config/fields.h"

#include "base/text.h"
#include "config/number.h"

#include <inttypes.h>

enum { MOST_AXES = 8, DEEPEST_TABLE = GSP_DEEPEST_VALUE / (MOST_AXES + 1) };

/* Where a field's elements lie in one struct. */
typedef struct span {
    const char *data;
    int64_t ndim, shape[MOST_AXES];
    size_t count;
} span;

static const char *misuse_of(const gpuspec_field *field) {
    if (field->layout >= GPUSPEC_COUNTED_ && !gsp_type_is_integer(field->count.type))
        return "has a count that is not an integer";
    if (field->layout == GPUSPEC_SHAPED_ && !gsp_type_is_integer(field->shape.type))
        return "has a shape that is not an array of integers";
    if (field->names && !gsp_type_is_integer(field->data.type))
        return "has names but is not an integer";
    if (field->fields && field->data.type != GPUSPEC_STRUCT)
        return "has a table of its own but is not a struct";
    if (!field->fields && field->data.type == GPUSPEC_STRUCT && field->layout != GPUSPEC_ADDRESSED_)
        return "is no number or string: use GPUSPEC_NESTED for a struct, GPUSPEC_ARRAY for an "
               "array or GPUSPEC_POINTER for a pointer";
    return gsp_is_identifier(field->name) ? NULL : "is not a plain member: use GPUSPEC_NESTED";
}

static bool check_table(const gpuspec_field *fields, int depth, gpuspec_error **err) {
    if (depth > DEEPEST_TABLE)
        return gsp_fail(err, GPUSPEC_ERROR_LIMIT, "field tables nest more than %d deep",
                        DEEPEST_TABLE);
    for (const gpuspec_field *field = fields; field->name; field++) {
        const char *misuse = misuse_of(field);
        for (const gpuspec_field *earlier = fields; earlier < field; earlier++)
            if (gsp_equal(earlier->name, field->name))
                misuse = "is listed twice";
        if (misuse)
            return gsp_fail(err, GPUSPEC_ERROR_USAGE, "field %s %s", field->name, misuse);
        if (field->fields && !check_table(field->fields, depth + 1, err))
            return false;
    }
    return true;
}

bool gsp_fields_check(const gpuspec_field *fields, gpuspec_error **err) {
    return check_table(fields, 1, err);
}

static inline int64_t integer_at(const gpuspec_member_ *member, const char *config, size_t index) {
    const char *address = config + member->offset + index * member->size;
    if (member->type != GPUSPEC_I32)
        return gsp_number_load(member->type, address).integer;
    int32_t commonest;
    memcpy(&commonest, address, sizeof commonest);
    return commonest;
}

static inline bool count_elements(const char *name, span *at, gpuspec_error **err) {
    /* Empty axes count as 1 for the limit, since each still makes a list. */
    uint64_t bound = 1;
    at->count = 1;
    for (int axis = 0; axis < at->ndim; axis++) {
        int64_t extent = at->shape[axis];
        if (extent < 0 || extent > GSP_MOST_ELEMENTS ||
            (bound *= (uint64_t)GSP_MAX(extent, 1)) > GSP_MOST_ELEMENTS)
            return gsp_fail(err, GPUSPEC_ERROR_CONFIG,
                            "%s has an extent of %" PRId64
                            "; an array in a config holds 0 to %d values",
                            name, extent, GSP_MOST_ELEMENTS);
        at->count *= (size_t)extent;
    }
    return at->data || !at->count ||
           gsp_fail(err, GPUSPEC_ERROR_CONFIG, "%s is NULL but not empty", name);
}

static inline bool check_count(const char *name, const char *what, int64_t count, size_t capacity,
                               gpuspec_error **err) {
    return (count >= 0 && (size_t)count <= capacity) ||
           gsp_fail(err, GPUSPEC_ERROR_CONFIG, "%s has %" PRId64 " %s, but room for 0 to %zu", name,
                    count, what, capacity);
}

static inline bool locate(const gpuspec_field *field, const char *config, span *at,
                          gpuspec_error **err) {
    at->data = config + field->data.offset;
    if (field->layout >= GPUSPEC_POINTED_)
        memcpy(&at->data, config + field->data.offset, sizeof(const char *));
    int64_t count = field->layout >= GPUSPEC_COUNTED_ ? integer_at(&field->count, config, 0)
                                                      : (int64_t)field->capacity;
    at->ndim = field->layout == GPUSPEC_SINGLE_ ? 0 : field->columns ? 2 : 1;
    at->shape[0] = count;
    at->shape[1] = (int64_t)field->columns;
    if (field->layout == GPUSPEC_COUNTED_ &&
        !check_count(field->name, "elements", count, field->capacity, err))
        return false;
    if (field->layout == GPUSPEC_SHAPED_) {
        if (!check_count(field->name, "axes", count, GSP_MIN(field->capacity, MOST_AXES), err))
            return false;
        for (at->ndim = 0; at->ndim < count; at->ndim++)
            at->shape[at->ndim] = integer_at(&field->shape, config, (size_t)at->ndim);
    }
    return count_elements(field->name, at, err);
}

/* NULL for a string that is left out. */
static const char *text_at(const gpuspec_field *field, const char *element, size_t *length) {
    const char *text = element;
    if (field->data.type == GPUSPEC_STRING)
        memcpy(&text, element, sizeof text);
    *length = !text                                ? 0
              : field->data.type == GPUSPEC_STRING ? strlen(text)
                                                   : strnlen(text, field->data.size);
    return text;
}

static bool append_element_key(gsp_key *key, const gpuspec_field *field, const char *element) {
    if (field->fields)
        return gsp_fields_append_key(key, field->fields, element);
    size_t length;
    const char *text = text_at(field, element, &length);
    gsp_key_append(key, text, length);
    gsp_key_append(key, text ? "\0+" : "\0-", 2);
    return true;
}

__attribute__((noinline)) static bool append_field_key(gsp_key *key, const gpuspec_field *field,
                                                       const void *config) {
    bool numeric = field->data.type < GPUSPEC_STRUCT;
    span at;
    if (!locate(field, config, &at, NULL))
        return false;
    for (int axis = 0; axis < at.ndim; axis++)
        gsp_key_append(key, &(int32_t){(int32_t)at.shape[axis]}, sizeof(int32_t));
    if (field->layout == GPUSPEC_SHAPED_)
        gsp_key_append(key, &(int32_t){-1}, sizeof(int32_t));
    if (numeric)
        gsp_key_append(key, at.data, at.count * field->data.size);
    for (size_t i = 0; !numeric && i < at.count; i++)
        if (!append_element_key(key, field, at.data + i * field->data.size))
            return false;
    return true;
}

/* Numbers that lie in the struct itself are the common case, and need no span. */
bool gsp_fields_append_key(gsp_key *key, const gpuspec_field *fields, const void *config) {
    for (const gpuspec_field *field = fields; field->name; field++) {
        const char *data = (const char *)config + field->data.offset;
        bool numeric = field->data.type < GPUSPEC_STRUCT;
        if (numeric && field->layout == GPUSPEC_SINGLE_) {
            gsp_key_append(key, data, field->data.size);
        } else if (numeric && field->layout == GPUSPEC_COUNTED_) {
            uint64_t count = (uint64_t)integer_at(&field->count, config, 0);
            if (count > field->capacity)
                return false;
            gsp_key_append(key, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
            gsp_key_append(key, data, count * field->data.size);
        } else if (field->layout != GPUSPEC_ADDRESSED_ && !append_field_key(key, field, config)) {
            return false;
        }
    }
    return true;
}

static bool name_enumerator(const gpuspec_field *field, gsp_value *value, gpuspec_error **err) {
    for (const gpuspec_enumerator *name = field->names; name->name; name++)
        if (name->value == value->integer) {
            *value =
                (gsp_value){.kind = GSP_ENUMERATOR, .integer = name->value, .text = name->name};
            return true;
        }
    return gsp_fail(err, GPUSPEC_ERROR_CONFIG,
                    "%s is %" PRId64 ", which is none of its named values", field->name,
                    value->integer);
}

static bool read_element(gsp_arena *arena, const gpuspec_field *field, const char *element,
                         gsp_value *value, gpuspec_error **err) {
    if (field->fields)
        return gsp_fields_read(arena, field->fields, element, value, err);
    if (gsp_type_is_number(field->data.type)) {
        *value = gsp_number_load(field->data.type, element);
        return !field->names || name_enumerator(field, value, err);
    }
    size_t length;
    const char *text = text_at(field, element, &length);
    if (!text)
        return gsp_fail(err, GPUSPEC_ERROR_CONFIG, "%s holds a NULL string", field->name);
    *value = (gsp_value){.kind = GSP_TEXT, .text = gsp_arena_copy(arena, text, length)};
    return gsp_arena_ok(arena, err);
}

/* Moves at->data past what it reads. */
static bool read_axis(gsp_arena *arena, const gpuspec_field *field, span *at, int axis,
                      gsp_value *value, gpuspec_error **err) {
    if (axis == at->ndim) {
        at->data += field->data.size;
        return read_element(arena, field, at->data - field->data.size, value, err);
    }
    size_t count = (size_t)at->shape[axis];
    gsp_value *items = gsp_arena_alloc(arena, count, sizeof *items);
    if (!items)
        return gsp_fail_memory(err);
    *value = (gsp_value){.kind = GSP_LIST, .count = count, .items = items};
    for (size_t i = 0; i < count; i++)
        if (!read_axis(arena, field, at, axis + 1, &items[i], err))
            return false;
    return true;
}

bool gsp_fields_read(gsp_arena *arena, const gpuspec_field *fields, const void *config,
                     gsp_value *record, gpuspec_error **err) {
    size_t count = 0, length;
    while (fields[count].name)
        count++;
    gsp_value *items = gsp_arena_alloc(arena, count, sizeof *items), *item = items;
    if (!items)
        return gsp_fail_memory(err);
    for (const gpuspec_field *field = fields; field->name; field++) {
        span at;
        if (field->layout == GPUSPEC_ADDRESSED_)
            continue;
        if (!locate(field, config, &at, err))
            return false;
        if (at.ndim == 0 && field->data.type == GPUSPEC_STRING && !text_at(field, at.data, &length))
            continue;
        if (!read_axis(arena, field, &at, 0, item, err))
            return false;
        item++->name = field->name;
    }
    *record = gsp_value_record(items, (size_t)(item - items));
    return true;
}

bool gsp_array_read(gsp_arena *arena, const char *name, gpuspec_type type, const void *data,
                    int ndim, const int64_t *shape, gsp_value *value, gpuspec_error **err) {
    if (!gsp_type_is_number(type))
        return gsp_fail(err, GPUSPEC_ERROR_USAGE, "%s: %s is not a number type", name,
                        gpuspec_type_name(type));
    if (!check_count(name, "axes", ndim, shape ? MOST_AXES : 0, err))
        return false;
    gpuspec_field field = {.name = name, .data = {.size = gpuspec_type_size(type), .type = type}};
    span at = {.data = data, .ndim = ndim};
    for (int axis = 0; shape && axis < ndim; axis++)
        at.shape[axis] = shape[axis];
    return count_elements(name, &at, err) && read_axis(arena, &field, &at, 0, value, err);
}
