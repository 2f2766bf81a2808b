#include "config/config.h"

#include "base/neutral.h"
#include "base/options.h"
#include "base/text.h"
#include "config/fields.h"
#include "config/json.h"
#include "config/number.h"
#include "config/size_limit.h"

#include <stdlib.h>

gpuspec_config *gpuspec_config_new(gpuspec_error **err) {
    gpuspec_config *config = gsp_failed(err) ? NULL : calloc(1, sizeof *config);
    if (!config)
        gsp_error_set_no_memory(err);
    return config;
}

void gpuspec_config_free(gpuspec_config *config) {
    if (config)
        gsp_arena_free(&config->arena);
    free(config);
}

/* Copying into a fresh arena frees replaced values, and lets a failure change nothing. */
static bool add_record(gpuspec_config *config, gsp_arena *scratch, const gsp_value *record,
                       gpuspec_error **err) {
    gsp_value merged = gsp_value_merge(scratch, &config->record, record);
    if (!gsp_arena_ok(scratch, err))
        return false;
    gpuspec_config changed = {0};
    changed.record = gsp_value_copy(&changed.arena, &merged);
    bool copied = gsp_arena_ok(&changed.arena, err);
    gsp_arena_free(copied ? &config->arena : &changed.arena);
    if (copied)
        *config = changed;
    return copied;
}

/* Nothing is replaced, so the rest of the config need not be copied. */
static bool add_new_name(gpuspec_config *config, const gsp_value *item, gpuspec_error **err) {
    gsp_arena *arena = &config->arena;
    size_t count = config->record.count, room = config->room ? config->room : count + 1;
    gsp_value copy = gsp_value_copy(arena, item);
    gsp_value *items = config->room ? (gsp_value *)config->record.items
                                    : gsp_arena_alloc(arena, count + room, sizeof *items);
    if (!items || arena->failed) {
        arena->failed = false;
        return gsp_fail_memory(err);
    }
    if (count && !config->room)
        memcpy(items, config->record.items, count * sizeof *items);
    size_t place = gsp_value_place(&config->record, item->name, strlen(item->name));
    memmove(items + place + 1, items + place, (count - place) * sizeof *items);
    items[place] = copy;
    config->record = (gsp_value){.kind = GSP_RECORD, .count = count + 1, .items = items};
    config->room = room - 1;
    return true;
}

static bool set_value(gpuspec_config *config, const char *name, gsp_value value,
                      gpuspec_error **err) {
    gsp_arena scratch = {0};
    bool set = GSP_GIVEN(config, err) && GSP_GIVEN(name, err) &&
               gsp_value_wrap(&scratch, name, &value, err) &&
               (gsp_value_find(&config->record, value.items->name)
                    ? add_record(config, &scratch, &value, err)
                    : add_new_name(config, value.items, err));
    gsp_arena_free(&scratch);
    return set;
}

bool gpuspec_config_set_bool(gpuspec_config *config, const char *name, bool value,
                             gpuspec_error **err) {
    return set_value(config, name, (gsp_value){.kind = GSP_BOOLEAN, .integer = value}, err);
}

bool gpuspec_config_set_int(gpuspec_config *config, const char *name, int64_t value,
                            gpuspec_error **err) {
    return set_value(config, name, (gsp_value){.kind = GSP_INTEGER, .integer = value}, err);
}

bool gpuspec_config_set_float(gpuspec_config *config, const char *name, double value,
                              gpuspec_error **err) {
    return set_value(config, name, (gsp_value){.kind = GSP_FLOAT, .real = value}, err);
}

bool gpuspec_config_set_string(gpuspec_config *config, const char *name, const char *value,
                               gpuspec_error **err) {
    return GSP_GIVEN(value, err) &&
           set_value(config, name, (gsp_value){.kind = GSP_TEXT, .text = value}, err);
}

bool gpuspec_config_set_array(gpuspec_config *config, const char *name, gpuspec_type type,
                              const void *data, int ndim, const int64_t *shape,
                              gpuspec_error **err) {
    gsp_arena scratch = {0};
    gsp_value value;
    gsp_neutral outer = gsp_neutral_enter();
    bool set = GSP_GIVEN(name, err) &&
               gsp_array_read(&scratch, name, type, data, ndim, shape, &value, err) &&
               set_value(config, name, value, err);
    gsp_neutral_leave(&outer);
    gsp_arena_free(&scratch);
    return set;
}

static bool parse_text(gsp_arena *scratch, const char *name, const char *text, gsp_value *value,
                       gpuspec_error **err) {
    gsp_parsed number = gsp_number_parse(text, value);
    if (number != GSP_NO_NUMBER)
        return number == GSP_PARSED ||
               gsp_fail(err, GPUSPEC_ERROR_CONFIG, "%s: %s is out of range", name, text);
    char first = *gsp_skip_spaces(text);
    if (first == '[' || first == '{')
        return gsp_json_parse(scratch, text, name, value, err);
    if (!gsp_json_parse(scratch, text, name, value, NULL))
        *value = (gsp_value){.kind = GSP_TEXT, .text = text};
    return gsp_arena_ok(scratch, err);
}

bool gpuspec_config_set_text(gpuspec_config *config, const char *name, const char *text,
                             gpuspec_error **err) {
    gsp_arena scratch = {0};
    gsp_value value;
    bool set = GSP_GIVEN(name, err) && GSP_GIVEN(text, err) &&
               parse_text(&scratch, name, text, &value, err) && set_value(config, name, value, err);
    gsp_arena_free(&scratch);
    return set;
}

bool gpuspec_config_add_struct(gpuspec_config *config, const gpuspec_field *fields,
                               const void *values, gpuspec_error **err) {
    gsp_arena scratch = {0};
    gsp_value record;
    gsp_neutral outer = gsp_neutral_enter();
    bool added = GSP_GIVEN(config, err) && GSP_GIVEN(fields, err) && GSP_GIVEN(values, err) &&
                 gsp_fields_check(fields, err) &&
                 gsp_fields_read(&scratch, fields, values, &record, err) &&
                 add_record(config, &scratch, &record, err);
    gsp_neutral_leave(&outer);
    gsp_arena_free(&scratch);
    return added;
}

/* Frees `scratch`. A NULL text has set the error. */
static bool add_text(gpuspec_config *config, gsp_arena *scratch, const char *text, const char *name,
                     gpuspec_error **err) {
    gsp_value record;
    bool added = text && gsp_json_parse(scratch, text, name, &record, err) &&
                 (record.kind == GSP_RECORD ||
                  gsp_fail(err, GPUSPEC_ERROR_CONFIG,
                           "%s holds %s, but a config is an object of names and values", name,
                           gsp_value_kind_name(&record))) &&
                 add_record(config, scratch, &record, err);
    gsp_arena_free(scratch);
    return added;
}

bool gpuspec_config_add_json(gpuspec_config *config, const char *json, gpuspec_error **err) {
    gsp_arena scratch = {0};
    return GSP_GIVEN(config, err) && GSP_GIVEN(json, err) &&
           add_text(config, &scratch, gsp_text_clean(&scratch, json, strlen(json), "JSON", err),
                    "JSON", err);
}

bool gpuspec_config_add_file(gpuspec_config *config, const char *path, gpuspec_error **err) {
    gsp_arena scratch = {0};
    return GSP_GIVEN(config, err) && GSP_GIVEN(path, err) &&
           add_text(config, &scratch,
                    gsp_text_read_up_to(&scratch, path, GSP_LARGEST_JSON, "a config", err), path,
                    err);
}

bool gpuspec_config_get(const gpuspec_config *config, const char *name, gpuspec_type type,
                        void *value, gpuspec_error **err) {
    if (!GSP_GIVEN(config, err) || !GSP_GIVEN(name, err) || !GSP_GIVEN(value, err))
        return false;
    const gsp_value *found = gsp_value_find(&config->record, name);
    if (!found)
        return gsp_fail(err, GPUSPEC_ERROR_CONFIG, "the config has no %s", name);
    if (type == GPUSPEC_STRING && gsp_value_has_text(found)) {
        *(const char **)value = found->text;
        return true;
    }
    return gsp_number_store(found, type, value) ||
           gsp_fail(err, GPUSPEC_ERROR_CONFIG, "%s is %s that does not fit in %s", name,
                    gsp_value_kind_name(found), gpuspec_type_name(type));
}

size_t gpuspec_config_count(const gpuspec_config *config, const char *name) {
    const gsp_value *found = config && name ? gsp_value_find(&config->record, name) : NULL;
    return !found ? 0 : found->kind == GSP_LIST ? found->count : 1;
}

char *gpuspec_config_to_json(const gpuspec_config *config, gpuspec_error **err) {
    if (!GSP_GIVEN(config, err))
        return NULL;
    gsp_buffer text = {0};
    gsp_json_append(&text, gsp_json_with_suffixes(&config->record, GSP_SPELT_SUFFIXES));
    if (!text.failed)
        return text.data;
    gpuspec_error_set(err, GPUSPEC_ERROR_CONFIG,
                      "cannot write the config as JSON: a string is not UTF-8, or memory ran out");
    gsp_buffer_free(&text);
    return NULL;
}
