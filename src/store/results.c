#include "store/results.h"

#include "base/file.h"
#include "base/text.h"
#include "config/json.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define ENDING ".json"

static double log_extent(const gpuspec_size *size, int axis) {
    return axis < size->ndim && size->extent[axis] > 1 ? log((double)size->extent[axis]) : 0;
}

double gsp_size_distance(const gpuspec_size *stored, const gpuspec_size *wanted) {
    double distance = 0;
    for (int axis = 0; axis < 3; axis++)
        distance += wanted->ndim ? fabs(log_extent(stored, axis) - log_extent(wanted, axis))
                                 : -log_extent(stored, axis);
    return distance;
}

json_t *gsp_size_to_json(const gpuspec_size *size) {
    static const char *const forms[] = {"[]", "[I]", "[II]", "[III]"};
    return json_pack(forms[size->ndim], (json_int_t)size->extent[0], (json_int_t)size->extent[1],
                     (json_int_t)size->extent[2]);
}

bool gsp_size_from_json(const json_t *json, gpuspec_size *size) {
    *size = (gpuspec_size){.ndim = (int)GSP_MIN(json_array_size(json), 3)};
    for (int axis = 0; axis < size->ndim; axis++) {
        const json_t *extent = json_array_get(json, (size_t)axis);
        if (!json_is_integer(extent) || (size->extent[axis] = json_integer_value(extent)) < 0)
            return false;
    }
    return !json || (json_is_array(json) && json_array_size(json) <= 3);
}

const char *gsp_result_stem(gsp_arena *arena, const char *directory, const gsp_result *result) {
    gsp_buffer identity = {0};
    gsp_digest digest = {0};
    gsp_json_append(&identity, json_pack("[ssoo]", result->device, result->kernel_as_asked,
                                         gsp_json_from_value(&result->options),
                                         gsp_size_to_json(&result->size)));
    gsp_buffer_puts(&identity, result->launch);
    gsp_digest_add_text(&digest, identity.data);
    arena->failed |= identity.failed;
    gsp_buffer_free(&identity);
    return gsp_arena_printf(arena, "%s/%s", directory, gsp_digest_to_hex(&digest).text);
}

#define TIMED_FORM "{s:o, s:F, s:F}"
#define RESULT_FORM                                                                                \
    "{s:i, s:s, s:s, s:s, s:s, s:s, s:b, s:o, s:o, s:o, s:o, s:o, s:s, s:{s:s, s:b, s:b, s:F, "    \
    "s:I}, s?s}"

static json_t *timed_to_json(const gsp_timed_values *timed) {
    return json_pack("{s:o, s:f, s:f}", "values",
                     gsp_json_with_suffixes(&timed->values, GSP_ALL_SUFFIXES), "milliseconds",
                     timed->milliseconds, "spread", timed->spread);
}

static json_t *to_json(const gsp_result *it) {
    json_t *search = json_pack("{s:s, s:b, s:b, s:f, s:I}", "key", it->search, "finished",
                               it->finished, "complete", it->complete, "seconds",
                               it->budget_seconds, "tries", (json_int_t)it->budget_tries);
    return json_pack("{s:i, s:s, s:s, s:s, s:s, s:s, s:b, s:o, s:o, s:o, s:o, s:o, s:s, s:o, s:s}",
                     "format", GSP_RESULT_FORMAT, "program", it->program, "device", it->device,
                     "arch", it->arch, "kernel", it->kernel, "asked_as", it->kernel_as_asked,
                     "only_kernel", it->only_kernel, "size", gsp_size_to_json(&it->size), "best",
                     timed_to_json(&it->best), "default", timed_to_json(&it->baseline), "options",
                     gsp_json_from_value(&it->options), "implied",
                     gsp_json_from_value(&it->implied), "content", it->content, "search", search,
                     "launch", it->launch);
}

bool gsp_result_write(const char *stem, const gsp_result *result, gpuspec_error **err) {
    gsp_buffer text = {0}, path = {0};
    gsp_json_append_indented(&text, to_json(result));
    gsp_buffer_putc(&text, '\n');
    gsp_buffer_printf(&path, "%s" ENDING, stem);
    bool written =
        (!text.failed ||
         gsp_fail(err, GPUSPEC_ERROR_CONFIG, "a name or string is not UTF-8, or memory ran out")) &&
        gsp_buffer_ok(&path, err) && gsp_file_replace(path.data, text.data, text.size, err);
    gsp_buffer_free(&text);
    gsp_buffer_free(&path);
    return written;
}

static bool timed_from_json(gsp_arena *arena, json_t *json, gsp_timed_values *timed) {
    json_t *values;
    return json_unpack(json, TIMED_FORM, "values", &values, "milliseconds", &timed->milliseconds,
                       "spread", &timed->spread) == 0 &&
           gsp_json_to_record(arena, values, &timed->values);
}

static bool from_json(gsp_arena *arena, json_t *json, gsp_result *it) {
    int format, only_kernel, finished, complete;
    json_int_t tries;
    json_t *size, *best, *baseline, *options, *implied;
    it->launch = "";
    if (json_unpack(json, RESULT_FORM, "format", &format, "program", &it->program, "device",
                    &it->device, "arch", &it->arch, "kernel", &it->kernel, "asked_as",
                    &it->kernel_as_asked, "only_kernel", &only_kernel, "size", &size, "best", &best,
                    "default", &baseline, "options", &options, "implied", &implied, "content",
                    &it->content, "search", "key", &it->search, "finished", &finished, "complete",
                    &complete, "seconds", &it->budget_seconds, "tries", &tries, "launch",
                    &it->launch) != 0)
        return false;
    const char **texts[] = {&it->program,         &it->device,  &it->arch,   &it->kernel,
                            &it->kernel_as_asked, &it->content, &it->search, &it->launch};
    for (size_t i = 0; i < GSP_COUNT(texts); i++)
        *texts[i] = gsp_arena_text(arena, *texts[i]);
    it->only_kernel = only_kernel;
    it->finished = finished;
    it->complete = complete;
    it->budget_tries = tries;
    return gsp_size_from_json(size, &it->size) && timed_from_json(arena, best, &it->best) &&
           timed_from_json(arena, baseline, &it->baseline) &&
           gsp_json_to_record(arena, options, &it->options) &&
           gsp_json_to_record(arena, implied, &it->implied);
}

static bool read_file(gsp_arena *arena, const char *path, gsp_result *result, gpuspec_error **err) {
    gsp_arena scratch = {0};
    json_error_t problem;
    const char *text = gsp_text_read(&scratch, path, err);
    json_t *json = text ? gsp_json_load(text, &problem) : NULL;
    json_int_t format = json_integer_value(json_object_get(json, "format"));
    bool read =
        text &&
        (json || (gsp_json_had_memory(err) && gsp_fail(err, GPUSPEC_ERROR_FILE, "%s:%d: %s", path,
                                                       problem.line, problem.text))) &&
        (format <= GSP_RESULT_FORMAT ||
         gsp_fail(err, GPUSPEC_ERROR_UNSUPPORTED,
                  "%s has format %lld, and libgpuspec " PACKAGE_VERSION
                  " reads format %d: upgrade libgpuspec",
                  path, (long long)format, GSP_RESULT_FORMAT)) &&
        ((format > 0 && from_json(arena, json, result)) ||
         (gsp_json_had_memory(err) &&
          gsp_fail(err, GPUSPEC_ERROR_FILE, "%s is not a tuning result", path))) &&
        gsp_arena_ok(arena, err);
    json_decref(json);
    gsp_arena_free(&scratch);
    return read;
}

bool gsp_result_read(gsp_arena *arena, const char *stem, gsp_result *result, gpuspec_error **err) {
    const char *path = gsp_arena_printf(arena, "%s" ENDING, stem);
    return gsp_arena_ok(arena, err) && gsp_file_exists(path) && read_file(arena, path, result, err);
}

static int is_result(const struct dirent *entry) {
    return entry->d_name[0] != '.' && gsp_ends_with(entry->d_name, ENDING);
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static void report_unlisted(gsp_arena *arena, const char *directory, const gsp_log *log) {
    char reason[128];
    if (errno == ENOMEM)
        arena->failed = true;
    else if (errno != ENOENT && errno != ENOTDIR)
        gsp_log_write(log, GPUSPEC_LOG_WARN, "no tuning result is used: cannot list %s: %s",
                      directory, strerror_r(errno, reason, sizeof reason));
}

gsp_results gsp_results_read_all(gsp_arena *arena, const char *directory, const gsp_log *log) {
    struct dirent **entries;
    int count = scandir(directory, &entries, is_result, compare_entries);
    if (count < 0) {
        report_unlisted(arena, directory, log);
        return (gsp_results){0};
    }
    gsp_result *items = gsp_arena_alloc(arena, (size_t)count, sizeof *items);
    gsp_results results = {items, 0};
    for (int i = 0; i < count; i++) {
        gpuspec_error *error = NULL;
        const char *path = gsp_arena_printf(arena, "%s/%s", directory, entries[i]->d_name);
        results.count += items && path && read_file(arena, path, &items[results.count], &error);
        if (gpuspec_error_code(error) == GPUSPEC_ERROR_MEMORY)
            arena->failed = true;
        else if (error)
            gsp_log_write(log, GPUSPEC_LOG_WARN, "a tuning result is not used: %s",
                          gpuspec_error_message(error));
        gpuspec_error_clear(&error);
        free(entries[i]);
    }
    free(entries);
    return results;
}
