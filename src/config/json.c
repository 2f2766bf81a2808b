#include "config/json.h"

#include "base/neutral.h"
#include "base/text.h"
#include "config/number.h"
#include "config/size_limit.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

#define NUMBER_TAG "$number"

static size_t string_length(const char *quote) {
    size_t length = 1;
    while (quote[length] && quote[length] != '"')
        length += quote[length] == '\\' && quote[length + 1] ? 2 : 1;
    return length + (quote[length] == '"');
}

static bool needs_tag(const char *token, size_t length) {
    static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < GSP_COUNT(words); i++)
        if (length == strlen(words[i]) && gsp_starts_with(token, words[i]))
            return true;
    return length >= sizeof "9223372036854775807" - 1 && strspn(token, "0123456789") == length;
}

/* Tags the bare numbers that Python writes and Jansson refuses. Lines keep their numbers. */
static void tag_numbers(const char *text, gsp_buffer *tagged) {
    for (size_t length; *text; text += length) {
        length = *text == '"' ? string_length(text) : strcspn(text, "\"[]{},: \t\r\n");
        length = GSP_MAX(length, 1);
        if (needs_tag(text, length))
            gsp_buffer_printf(tagged, "{\"" NUMBER_TAG "\":\"%.*s\"}", (int)length, text);
        else
            gsp_buffer_append(tagged, text, length);
    }
}

static bool convert(gsp_arena *arena, const json_t *json, int depth, gsp_value *value,
                    gpuspec_error **err);

static bool convert_array(gsp_arena *arena, const json_t *json, int depth, gsp_value *value,
                          gpuspec_error **err) {
    size_t count = json_array_size(json);
    gsp_value *items = gsp_arena_alloc(arena, count, sizeof *items);
    if (!items)
        return gsp_fail_memory(err);
    *value = (gsp_value){.kind = GSP_LIST, .count = count, .items = items};
    for (size_t i = 0; i < count; i++)
        if (!convert(arena, json_array_get(json, i), depth + 1, &items[i], err))
            return false;
    return true;
}

static bool convert_object(gsp_arena *arena, const json_t *json, int depth, gsp_value *value,
                           gpuspec_error **err) {
    const char *name, *tagged = json_string_value(json_object_get(json, NUMBER_TAG));
    if (tagged)
        return gsp_number_parse(tagged, value) == GSP_PARSED ||
               gsp_fail(err, GPUSPEC_ERROR_CONFIG, "%s is not a number of 64 bits", tagged);
    gsp_value *items = gsp_arena_alloc(arena, json_object_size(json), sizeof *items);
    size_t count = 0;
    json_t *member;
    json_object_foreach((json_t *)json, name, member) {
        if (!items || json_is_null(member))
            continue;
        if (!gsp_is_identifier(name))
            return gsp_fail(err, GPUSPEC_ERROR_CONFIG, "the name \"%s\" is not a C identifier",
                            name);
        if (!convert(arena, member, depth + 1, &items[count], err)) {
            gsp_error_prefix(err, "%s: ", name);
            return false;
        }
        items[count++].name = gsp_arena_text(arena, name);
    }
    if (!gsp_arena_ok(arena, err))
        return false;
    *value = gsp_value_record(items, count);
    return true;
}

static bool convert(gsp_arena *arena, const json_t *json, int depth, gsp_value *value,
                    gpuspec_error **err) {
    if (depth > GSP_DEEPEST_VALUE)
        return gsp_fail_too_deep(err);
    switch (json_typeof(json)) {
    case JSON_OBJECT: return convert_object(arena, json, depth, value, err);
    case JSON_ARRAY: return convert_array(arena, json, depth, value, err);
    case JSON_NULL:
        return gsp_fail(err, GPUSPEC_ERROR_CONFIG,
                        "null is not a value; it can only leave a name out");
    case JSON_STRING:
        *value =
            (gsp_value){.kind = GSP_TEXT, .text = gsp_arena_text(arena, json_string_value(json))};
        break;
    case JSON_INTEGER:
        *value = (gsp_value){.kind = GSP_INTEGER, .integer = json_integer_value(json)};
        break;
    case JSON_REAL: *value = (gsp_value){.kind = GSP_FLOAT, .real = json_real_value(json)}; break;
    default: *value = (gsp_value){.kind = GSP_BOOLEAN, .integer = json_is_true(json)}; break;
    }
    return gsp_arena_ok(arena, err);
}

bool gsp_json_to_value(gsp_arena *arena, const json_t *json, gsp_value *value,
                       gpuspec_error **err) {
    return convert(arena, json, 0, value, err);
}

bool gsp_json_to_record(gsp_arena *arena, const json_t *json, gsp_value *record) {
    return gsp_json_to_value(arena, json, record, NULL) && record->kind == GSP_RECORD;
}

typedef struct reading {
    const char *next;
    bool lacked_memory;
} reading;

/* Byte by byte, since Jansson clears errno at each number. */
static size_t feed(void *room, size_t size, void *user) {
    reading *state = user;
    (void)size;
    state->lacked_memory |= errno == ENOMEM;
    return *state->next && (*(char *)room = *state->next++);
}

static json_t *load(reading *state, json_error_t *problem) {
    gsp_neutral outer = gsp_neutral_enter();
    errno = 0;
    json_t *json =
        json_load_callback(feed, state, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, problem);
    state->lacked_memory |= errno == ENOMEM;
    gsp_neutral_leave(&outer);
    return json;
}

/* Jansson drops a character that it finds no room for, and goes on. Only errno shows that, but a
 * malloc that succeeds may set it too, so a second reading decides. */
json_t *gsp_json_load(const char *text, json_error_t *problem) {
    reading first = {.next = text};
    json_t *json = load(&first, problem);
    json_t *again = first.lacked_memory ? load(&(reading){.next = text}, NULL) : NULL;
    bool is_spoilt = first.lacked_memory && !json_equal(json, again);
    json_decref(again);
    if (is_spoilt)
        json_decref(json);
    errno = is_spoilt ? ENOMEM : 0;
    return is_spoilt ? NULL : json;
}

bool gsp_json_had_memory(gpuspec_error **err) {
    return errno != ENOMEM || gsp_fail_memory(err);
}

/* Jansson names the token that it met; for common slips, this names the cause. */
static const char *hint_for(const json_error_t *problem, const char *text) {
    size_t end = GSP_MIN((size_t)problem->position, strlen(text)), before = end ? end - 1 : 0;
    char last = text[before];
    while (before && gsp_is_space(text[before - 1]))
        before--;
    if (json_error_code(problem) == json_error_invalid_utf8)
        return "; save it as UTF-8";
    if ((last == '}' || last == ']') && before && text[before - 1] == ',')
        return "; JSON allows no comma after the last item";
    if (last == '/' || last == '#')
        return "; JSON has no comments";
    if (last == '\'' || strstr(problem->text, "near '\xe2\x80\x9c"))
        return "; JSON's strings are in plain double quotes";
    return "";
}

static bool refuse_syntax(const json_error_t *problem, const char *text, const char *name,
                          gpuspec_error **err) {
    if (json_error_code(problem) == json_error_stack_overflow)
        gsp_fail_too_deep(err);
    else
        gpuspec_error_set(err, GPUSPEC_ERROR_CONFIG, "%s%s", problem->text,
                          hint_for(problem, text));
    gsp_error_prefix(err, "%s:%d: ", name, problem->line);
    return false;
}

bool gsp_json_parse(gsp_arena *arena, const char *text, const char *name, gsp_value *value,
                    gpuspec_error **err) {
    if (!*gsp_skip_spaces(text))
        return gsp_fail(err, GPUSPEC_ERROR_CONFIG, "%s is empty; a config with no names is {}",
                        name);
    if (gsp_failed(err) || !gsp_check_size(name, strlen(text), GSP_LARGEST_JSON, "a config", err))
        return false;
    gsp_buffer tagged = {0};
    json_error_t problem;
    tag_numbers(text, &tagged);
    json_t *json = gsp_json_load(gsp_buffer_text(&tagged), &problem);
    bool parsed = gsp_buffer_ok(&tagged, err) &&
                  (json || (gsp_json_had_memory(err) &&
                            refuse_syntax(&problem, gsp_buffer_text(&tagged), name, err)));
    if (parsed && !(parsed = gsp_json_to_value(arena, json, value, err)))
        gsp_error_prefix(err, "%s: ", name);
    json_decref(json);
    gsp_buffer_free(&tagged);
    return parsed;
}

static json_t *spell_integer(const gsp_value *value) {
    return value->is_unsigned ? json_sprintf("%" PRIu64 "U%s", (uint64_t)value->integer,
                                             value->is_long ? "LL" : "")
                              : json_sprintf("%" PRId64 "LL", value->integer);
}

static json_t *spell_float(const gsp_value *value, const char *suffix) {
    uint64_t payload = (uint64_t)value->integer % (UINT64_C(1) << 51);
    const char *sign = value->integer < 0 ? "-" : "";
    gsp_neutral outer = gsp_neutral_enter();
    json_t *text = isfinite(value->real) ? json_sprintf("%.9g%s", value->real, suffix)
                   : isinf(value->real)  ? json_sprintf("%sinf%s", sign, suffix)
                   : payload             ? json_sprintf("%snan(%#" PRIx64 ")", sign, payload)
                                         : json_sprintf("%snan%s", sign, suffix);
    gsp_neutral_leave(&outer);
    return text;
}

static json_t *tag(json_t *text) {
    return json_pack("{so}", NUMBER_TAG, text);
}

static json_t *from_number(const gsp_value *value, gsp_suffixes suffixes) {
    bool keeps_type =
        suffixes == GSP_ALL_SUFFIXES || (suffixes == GSP_SPELT_SUFFIXES && value->is_respelt);
    if (value->kind == GSP_FLOAT) {
        bool has_suffix = keeps_type && value->single;
        return has_suffix || !isfinite(value->real) ? tag(spell_float(value, has_suffix ? "f" : ""))
                                                    : json_real(value->real);
    }
    if (keeps_type && (value->is_unsigned || value->is_long))
        return tag(spell_integer(value));
    return value->kind == GSP_UNSIGNED ? tag(json_sprintf("%" PRIu64, (uint64_t)value->integer))
                                       : json_integer(value->integer);
}

static json_t *from_items(const gsp_value *value, gsp_suffixes suffixes) {
    json_t *json = value->kind == GSP_LIST ? json_array() : json_object();
    for (size_t i = 0; json && i < value->count; i++) {
        json_t *item = gsp_json_with_suffixes(&value->items[i], suffixes);
        if (value->kind == GSP_LIST ? json_array_append_new(json, item)
                                    : json_object_set_new(json, value->items[i].name, item)) {
            json_decref(json);
            return NULL;
        }
    }
    return json;
}

json_t *gsp_json_with_suffixes(const gsp_value *value, gsp_suffixes suffixes) {
    if (gsp_value_has_items(value))
        return from_items(value, suffixes);
    if (gsp_value_has_text(value))
        return json_string(value->text);
    return value->kind == GSP_BOOLEAN ? json_boolean(value->integer) : from_number(value, suffixes);
}

json_t *gsp_json_from_value(const gsp_value *value) {
    return gsp_json_with_suffixes(value, GSP_NO_SUFFIXES);
}

static int append_piece(const char *piece, size_t size, void *text) {
    gsp_buffer_append(text, piece, size);
    return 0;
}

static void append_json(gsp_buffer *text, json_t *json, size_t style) {
    gsp_neutral outer = gsp_neutral_enter();
    if (!json || json_dump_callback(json, append_piece, text, style | JSON_ENCODE_ANY) != 0)
        text->failed = true;
    gsp_neutral_leave(&outer);
    json_decref(json);
}

void gsp_json_append(gsp_buffer *text, json_t *json) {
    append_json(text, json, JSON_COMPACT);
}

void gsp_json_append_indented(gsp_buffer *text, json_t *json) {
    append_json(text, json, JSON_INDENT(2));
}
