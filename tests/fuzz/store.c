/* The files that the library writes, and so must read back the same. */
#include "fuzz/readers.h"

#include "config/json.h"
#include "store/bundle.h"
#include "store/cache.h"
#include "store/results.h"
#include "tune/ledger.h"

#include <stdlib.h>

/* Places in a pack with three parts. */
enum { CHECKSUM_AT = 8, CHECKED_FROM = 24, CACHE_KEY_AT = 56 };

static gsp_buffer sealed(const char *bytes, size_t size) {
    gsp_buffer pack = {0};
    gsp_digest checksum = {0};
    gsp_buffer_append(&pack, bytes, size);
    if (size >= CHECKED_FROM) {
        gsp_digest_add(&checksum, bytes + CHECKED_FROM, size - CHECKED_FROM);
        memcpy(pack.data + CHECKSUM_AT, &checksum, sizeof checksum);
    }
    return pack;
}

static bool same_bytes(gsp_part a, gsp_part b) {
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static void check_cache_round_trip(gsp_cache *cache, const gsp_digest *key, const gsp_code *code) {
    gsp_code again = {0};
    gsp_cache_put(cache, key, code);
    MUST(gsp_cache_get(cache, key, &again));
    MUST(same_bytes(gsp_part_of(&again.ptx), gsp_part_of(&code->ptx)) &&
         same_bytes(gsp_part_of(&again.cubin), gsp_part_of(&code->cubin)));
    gsp_code_free(&again);
}

bool read_cache_entry(const char *bytes, size_t size, gpuspec_error **err) {
    gsp_cache cache = {"cache", .max_bytes = 1 << 30, .max_files = 100, .log = &(gsp_log){0}};
    gsp_arena arena = {0};
    gsp_code code = {0};
    gsp_digest key = {0};
    gsp_buffer entry = sealed(bytes, size);
    if (size >= CACHE_KEY_AT + sizeof key)
        memcpy(&key, bytes + CACHE_KEY_AT, sizeof key);
    MUST(gsp_cache_prepare(&cache));
    const char *path = gsp_cache_path(&cache, &arena, &key, GSP_ENTRY_SUFFIX);
    save_input(path, entry.data, entry.size);
    bool hit = gsp_cache_get(&cache, &key, &code);
    MUST(remove(path) == 0);
    if (hit)
        check_cache_round_trip(&cache, &key, &code);
    gsp_code_free(&code);
    gsp_buffer_free(&entry);
    gsp_arena_free(&arena);
    return hit || gsp_fail(err, GPUSPEC_ERROR_NOT_FOUND, "the entry is a miss");
}

static bool same_size(const gpuspec_size *a, const gpuspec_size *b) {
    return a->ndim == b->ndim && memcmp(a->extent, b->extent, sizeof a->extent) == 0;
}

/* A launch multiplies extents, and trusts them to be as small as a template's. */
static void check_same_shape(const gsp_shape *a, const gsp_shape *b) {
    MUST(memcmp(a->extents, b->extents, sizeof a->extents) == 0 &&
         a->shared_bytes == b->shared_bytes && a->cooperative == b->cooperative &&
         !a->kernel == !b->kernel);
    for (gsp_shape_part part = 0; part < GSP_SHAPE_PARTS; part++)
        for (size_t axis = 0; axis < 3; axis++)
            MUST(a->extents[part][axis] >= 0 && a->extents[part][axis] <= INT32_MAX);
}

static void check_same_variant(const gsp_bundled *a, const gsp_bundled *b) {
    MUST(a->config.kind == GSP_RECORD && a->shapes.resolved.kind == GSP_RECORD);
    MUST(gsp_equal(a->name, b->name) && gsp_equal(a->arch, b->arch) &&
         gsp_equal(a->source.text, b->source.text) && same_size(&a->size, &b->size));
    MUST(gsp_value_matches(&b->config, &a->config) &&
         gsp_value_matches(&b->shapes.resolved, &a->shapes.resolved));
    MUST(same_bytes(a->ptx, b->ptx) && same_bytes(a->cubin, b->cubin) &&
         a->shapes.count == b->shapes.count);
    for (size_t i = 0; i < a->shapes.count; i++)
        check_same_shape(&a->shapes.items[i], &b->shapes.items[i]);
}

/* A change of length would spoil a whole bundle, so an input may be only the index. */
static gsp_buffer packed_around(const char *index, size_t size) {
    static const gsp_pack_format format = {{'G', 'S', 'P', 'B', 'U', 'N', 'D', 'L'}, 1, "bundle"};
    enum { PART_COUNT = 16 };
    gsp_part parts[PART_COUNT] = {{index, size}, {"ptx", 3}};
    gsp_buffer pack = {0};
    gsp_pack_write(&pack, &format, parts, PART_COUNT);
    return pack;
}

bool read_bundle(const char *bytes, size_t size, gpuspec_error **err) {
    bool is_index = size && *bytes == '{';
    gsp_bundle bundle = {.bytes = (is_index ? packed_around : sealed)(bytes, size)}, again = {0};
    if (gsp_bundle_read(&bundle, err)) {
        MUST(gsp_bundle_write(bundle.variants, bundle.count, &again.bytes, NULL) &&
             gsp_bundle_read(&again, NULL) && again.count == bundle.count);
        for (size_t i = 0; i < bundle.count; i++)
            check_same_variant(&bundle.variants[i], &again.variants[i]);
    }
    gsp_bundle_destroy(&bundle);
    gsp_bundle_destroy(&again);
    return !*err;
}

static bool same_timing(const gsp_timed_values *a, const gsp_timed_values *b) {
    return gsp_value_matches(&b->values, &a->values) && a->milliseconds == b->milliseconds &&
           a->spread == b->spread;
}

static void check_result_round_trip(gsp_arena *arena, const gsp_result *a) {
    gsp_result b;
    MUST(gsp_result_write("again", a, NULL) && gsp_result_read(arena, "again", &b, NULL));
    MUST(gsp_equal(gsp_result_stem(arena, "", a), gsp_result_stem(arena, "", &b)));
    MUST(same_timing(&a->best, &b.best) && same_timing(&a->baseline, &b.baseline) &&
         gsp_value_matches(&b.implied, &a->implied));
    MUST(gsp_equal(a->content, b.content) && gsp_equal(a->search, b.search) &&
         a->finished == b.finished && a->complete == b.complete &&
         a->budget_seconds == b.budget_seconds && a->budget_tries == b.budget_tries);
    MUST(remove("again.json") == 0);
}

bool read_result(const char *bytes, size_t size, gpuspec_error **err) {
    gsp_arena arena = {0};
    gsp_result result;
    save_input("result.json", bytes, size);
    if (gsp_result_read(&arena, "result", &result, err))
        check_result_round_trip(&arena, &result);
    gsp_arena_free(&arena);
    return !*err;
}

static void check_trial_round_trip(gsp_arena *arena, const gsp_trial *trial) {
    gsp_trial again;
    gsp_buffer line = {0};
    gsp_json_append(&line, gsp_trial_to_json(trial));
    json_t *json = gsp_json_load(gsp_buffer_text(&line), NULL);
    MUST(gsp_trial_from_json(arena, json, &again));
    MUST(gsp_value_matches(&again.values.record, &trial->values.record) &&
         gsp_equal(again.content, trial->content) &&
         again.public.verdict == trial->public.verdict &&
         again.public.timing.count == trial->public.timing.count);
    json_decref(json);
    gsp_buffer_free(&line);
}

static bool add_trial(gsp_ledger *ledger, const char *line) {
    gsp_arena arena = {0};
    gsp_trial trial;
    json_t *json = gsp_json_load(line, NULL);
    bool read = gsp_trial_from_json(&arena, json_object_get(json, "trial"), &trial);
    if (read && !gsp_ledger_find(ledger, &trial.values.record)) {
        const gsp_trial *added = gsp_ledger_add(ledger, &trial);
        MUST(added && gsp_ledger_find(ledger, &trial.values.record) == added);
        check_trial_round_trip(&arena, added);
    }
    json_decref(json);
    gsp_arena_free(&arena);
    return read;
}

/* Unlike a search, this takes the lines of any key and space. */
bool read_trials(const char *bytes, size_t size, gpuspec_error **err) {
    gsp_ledger *ledger = calloc(1, sizeof *ledger);
    MUST(ledger);
    char *rest = gsp_arena_copy(&ledger->arena, bytes, size);
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (*line && !add_trial(ledger, line))
            gpuspec_error_set(err, GPUSPEC_ERROR_FILE, "a damaged line is skipped");
    gpuspec_tuning_free(&ledger->public);
    return !*err;
}
