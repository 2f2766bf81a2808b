/* What the library keeps on disk. */
#include "jobs.h"

#include "store/bundle.h"
#include "store/cache.h"

static const char ptx[] = PTX_START ".entry k() { ret; }\n";

static void write_bundle(gsp_buffer *input, size_t count) {
    gsp_arena arena = {0};
    gsp_bundled *variants = gsp_arena_alloc(&arena, count, sizeof *variants);
    gsp_value *values = gsp_arena_alloc(&arena, count, sizeof *values);
    MUST(variants && values);
    for (size_t i = 0; i < count; i++) {
        values[i] = (gsp_value){.kind = GSP_INTEGER, .name = "n", .integer = (int64_t)i};
        variants[i] =
            (gsp_bundled){"k.cu", .arch = "sm_80", .config = gsp_value_record(&values[i], 1),
                          .ptx = {ptx, sizeof ptx - 1}};
    }
    MUST(gsp_bundle_write(variants, count, input, NULL));
    gsp_arena_free(&arena);
}

/* Puts and gets an entry for each byte of the input, and then clears the cache. */
static bool fill_cache(const char *bytes, size_t count, gpuspec_error **err) {
    (void)bytes;
    gsp_cache cache = {"cache", .max_bytes = 1 << 30, .max_files = count, .log = &(gsp_log){0}};
    gsp_code code = {0};
    gsp_buffer_puts(&code.ptx, ptx);
    for (size_t i = 0; i < count; i++) {
        gsp_digest key = {0};
        gsp_code found = {0};
        gsp_digest_add_number(&key, (int64_t)i);
        gsp_cache_put(&cache, &key, &code);
        MUST(gsp_cache_get(&cache, &key, &found));
        gsp_code_free(&found);
    }
    gsp_code_free(&code);
    return gsp_cache_tend(&cache, GPUSPEC_CACHE_CLEAR, &(gpuspec_cache_stats){0}, err);
}

const job store_jobs[] = {
    {"bundle: variants", 1000, read_bundle, .write = write_bundle},
    {"trials: lines", 2000, read_trials,
     .pattern =
         "`{\"trial\": {\"values\": {\"n\": #}, \"verdict\": \"measured\", \"message\": \"\", "
         "\"milliseconds\": [1.5, 2.5], \"compile_seconds\": 0.1, \"content\": \"\"}}\n`"},
    {"cache: entries", 1000, fill_cache, .pattern = "`.`"},
    {0},
};
