/* Puts a tuned value into a config struct. */
#include "config/fields.h"

#include "config/number.h"

static bool write_text(const gpuspec_field *field, char *member, const char *text) {
    for (const gpuspec_enumerator *it = field->names; it && it->name; it++)
        if (gsp_equal(it->name, text))
            return gsp_number_store(&(gsp_value){.kind = GSP_INTEGER, .integer = it->value},
                                    field->data.type, member);
    if (field->data.type == GPUSPEC_STRING)
        return memcpy(member, &text, sizeof text);
    return field->data.type == GPUSPEC_CHARS && strlen(text) < field->data.size &&
           strncpy(member, text, field->data.size);
}

bool gsp_fields_write(const gpuspec_field *fields, void *config, const char *path,
                      const gsp_value *value, gpuspec_error **err) {
    size_t length = strcspn(path, ".");
    const gpuspec_field *field = fields;
    while (field->name && (strlen(field->name) != length || !gsp_starts_with(path, field->name)))
        field++;
    if (!field->name)
        return true;
    char *member = (char *)config + field->data.offset;
    bool is_single = field->layout == GPUSPEC_SINGLE_;
    if (is_single && path[length] && field->fields)
        return gsp_fields_write(field->fields, member, path + length + 1, value, err);
    bool fits = is_single && !path[length] &&
                (value->kind == GSP_TEXT ? write_text(field, member, value->text)
                                         : gsp_type_is_number(field->data.type) &&
                                               gsp_number_store(value, field->data.type, member));
    return fits ||
           gsp_fail(err, GPUSPEC_ERROR_CONFIG,
                    "the struct's member %s cannot hold every value that is tried for it", path);
}
