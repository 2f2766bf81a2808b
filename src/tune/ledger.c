#include "tune/ledger.h"

#include "config/json.h"

#include <stdlib.h>

enum { LONGEST_MESSAGE = 2000 };

static void append_key(gsp_buffer *key, const gsp_value *values) {
    gsp_json_append(key, gsp_json_from_value(values));
}

gsp_trial *gsp_ledger_find(const gsp_ledger *ledger, const gsp_value *values) {
    gsp_buffer key = {0};
    append_key(&key, values);
    gsp_trial *trial = gsp_map_get(&ledger->by_values, gsp_buffer_text(&key), key.size);
    gsp_buffer_free(&key);
    return trial;
}

gpuspec_timing gsp_ledger_timing(gsp_ledger *ledger, const double *samples, size_t count) {
    double *copy = count ? gsp_arena_copy(&ledger->arena, samples, count * sizeof *samples) : NULL;
    return gsp_timing_of(copy, copy ? count : 0);
}

/* A compiler's log may be long and hold any bytes, and JSON takes only UTF-8. */
static const char *tame(gsp_arena *arena, const char *message) {
    char *copy = gsp_arena_copy(arena, message, strnlen(message, LONGEST_MESSAGE));
    json_t *json = json_string(copy);
    for (char *c = copy; !json && c && *c; c++)
        if (*c & 0x80)
            *c = '?';
    json_decref(json);
    return copy;
}

gsp_trial *gsp_ledger_add(gsp_ledger *ledger, const gsp_trial *given) {
    gsp_arena *arena = &ledger->arena;
    gsp_trial *trial = gsp_arena_copy(arena, given, sizeof *given);
    gsp_buffer key = {0};
    if (!trial)
        return NULL;
    trial->values = (gpuspec_config){.record = gsp_value_copy(arena, &given->values.record)};
    trial->content = gsp_arena_text(arena, given->content);
    trial->public.values = &trial->values;
    trial->public.message = tame(arena, given->public.message);
    trial->public.timing =
        gsp_ledger_timing(ledger, given->public.timing.samples, given->public.timing.count);
    trial->public.final = gsp_timing_of(NULL, 0);
    append_key(&key, &given->values.record);
    const char *text = gsp_arena_take(arena, &key);
    gsp_buffer_append(&ledger->trials, &trial, sizeof(gsp_trial *));
    bool has_code = !gsp_digest_equal(&trial->code, &(gsp_digest){0}) &&
                    trial->public.verdict != GPUSPEC_SAME_CODE;
    arena->failed =
        arena->failed || ledger->trials.failed ||
        !gsp_map_put(&ledger->by_values, text, strlen(text), trial) ||
        (has_code && !gsp_map_put(&ledger->by_code, &trial->code, sizeof trial->code, trial));
    if (arena->failed)
        return NULL;
    gpuspec_tuning *tuning = &ledger->public;
    tuning->trials = (const gpuspec_trial *const *)ledger->trials.data;
    tuning->trial_count++;
    if (gsp_trial_is_right(&trial->public) &&
        (!tuning->best || trial->public.timing.median < tuning->best->timing.median))
        tuning->best = &trial->public;
    return trial;
}

void gpuspec_tuning_free(gpuspec_tuning *tuning) {
    gsp_ledger *ledger = (gsp_ledger *)tuning;
    if (!ledger)
        return;
    gsp_buffer_free(&ledger->trials);
    gsp_map_free(&ledger->by_values);
    gsp_map_free(&ledger->by_code);
    gsp_arena_free(&ledger->arena);
    free(ledger);
}

json_t *gsp_trial_to_json(const gsp_trial *trial) {
    const gpuspec_trial *it = &trial->public;
    json_t *samples = json_array();
    for (size_t i = 0; i < it->timing.count; i++)
        json_array_append_new(samples, json_real(it->timing.samples[i]));
    return json_pack("{s:o, s:s, s:o, s:s, s:f, s:s}", "values",
                     gsp_json_with_suffixes(&trial->values.record, GSP_ALL_SUFFIXES), "verdict",
                     gpuspec_verdict_name(it->verdict), "milliseconds", samples, "message",
                     it->message, "compile_seconds", it->compile_seconds, "content",
                     trial->content);
}

bool gsp_trial_from_json(gsp_arena *arena, json_t *json, gsp_trial *trial) {
    gpuspec_trial *it = &trial->public;
    json_t *values, *list;
    const char *verdict;
    *trial = (gsp_trial){0};
    if (json_unpack(json, "{s:o, s:s, s:o, s:s, s:F, s:s}", "values", &values, "verdict", &verdict,
                    "milliseconds", &list, "message", &it->message, "compile_seconds",
                    &it->compile_seconds, "content", &trial->content) != 0)
        return false;
    while (it->verdict <= GPUSPEC_WRONG && !gsp_equal(gpuspec_verdict_name(it->verdict), verdict))
        it->verdict++;
    double *samples = gsp_arena_alloc(arena, json_array_size(list), sizeof *samples);
    for (; samples && it->timing.count < json_array_size(list); it->timing.count++)
        if (!json_is_number(json_array_get(list, it->timing.count)) ||
            (samples[it->timing.count] =
                 json_number_value(json_array_get(list, it->timing.count))) < 0)
            return false;
    it->timing.samples = samples;
    it->message = gsp_arena_text(arena, it->message);
    trial->content = gsp_arena_text(arena, trial->content);
    return it->verdict <= GPUSPEC_WRONG && gsp_trial_is_right(it) == (it->timing.count > 0) &&
           gsp_json_to_value(arena, values, &trial->values.record, NULL) &&
           trial->values.record.kind == GSP_RECORD && !arena->failed;
}
