/* The T4 results format, version 1.0.0, with one result on each line. */
#include "config/config.h"
#include "report/json.h"
#include "report/report.h"

#include <math.h>

static const char *invalidity(gpuspec_verdict verdict) {
    switch (verdict) {
    case GPUSPEC_MEASURED:
    case GPUSPEC_SAME_CODE: return "correct";
    case GPUSPEC_CONSTRAINED: return "constraints";
    case GPUSPEC_NOT_COMPILED: return "compile";
    case GPUSPEC_TIMED_OUT: return "timeout";
    case GPUSPEC_WRONG: return "correctness";
    default: return "runtime";
    }
}

/* These two take `item` over. A container or an item that is NULL fails the report. */
static void append(const gsp_report *report, json_t *array, json_t *item) {
    report->text->failed |= json_array_append_new(array, item) != 0;
}

static void set(const gsp_report *report, json_t *object, const char *name, json_t *item) {
    report->text->failed |= json_object_set_new(object, name, item) != 0;
}

/* Other tuners have no nested parameters, so a dotted name stays one name. */
static json_t *configuration(const gsp_report *report, gsp_arena *arena,
                             const gpuspec_trial *trial) {
    json_t *object = json_object();
    for (size_t i = 0; i < report->name_count; i++) {
        const char *name = report->tuning->names[i];
        const gsp_value *value = gsp_trial_value(trial, name);
        if (value)
            set(report, object, gsp_as_utf8(arena, name), gsp_report_json(arena, value));
    }
    return object;
}

static json_t *times(const gsp_report *report, const gpuspec_trial *trial) {
    const gpuspec_timing *timing = &trial->timing;
    json_t *runtimes = json_array();
    for (size_t i = 0; timing->samples && i < timing->count; i++)
        if (isfinite(timing->samples[i]))
            append(report, runtimes, json_real(timing->samples[i]));
    double compilation = 1e3 * trial->compile_seconds;
    return json_pack("{sf so}", "compilation_time", isfinite(compilation) ? compilation : 0,
                     "runtimes", runtimes);
}

static void add_time(const gsp_report *report, json_t *array, const char *name, double time) {
    if (isfinite(time))
        append(report, array, json_pack("{ss sf ss}", "name", name, "value", time, "unit", "ms"));
}

static json_t *measurements(const gsp_report *report, const gpuspec_trial *trial) {
    json_t *array = json_array();
    add_time(report, array, "time", gsp_trial_search_time(trial));
    if (trial->final.count)
        add_time(report, array, "final_time", gsp_trial_time(trial));
    return array;
}

static void write_result(const gsp_report *report, const gpuspec_trial *trial) {
    gsp_arena arena = {0};
    gsp_json_append(report->text,
                    json_pack("{so so ss si so s[s]}", "configuration",
                              configuration(report, &arena, trial), "times", times(report, trial),
                              "invalidity", invalidity(trial->verdict), "correctness",
                              (int)gsp_verdict_is_right(trial->verdict), "measurements",
                              measurements(report, trial), "objectives", "time"));
    report->text->failed |= arena.failed;
    gsp_arena_free(&arena);
}

static json_t *metadata(const gsp_report *report) {
    const gpuspec_tuning *tuning = report->tuning;
    gsp_arena *arena = report->arena;
    json_t *size = json_array();
    for (int i = 0; i < GSP_MIN(tuning->size.ndim, (int)GSP_COUNT(tuning->size.extent)); i++)
        append(report, size, json_integer(tuning->size.extent[i]));
    json_t *options =
        tuning->options ? gsp_report_json(arena, &tuning->options->record) : json_object();
    return json_pack("{ss ss ss ss so so}", "timeunit", "milliseconds", "program",
                     gsp_as_utf8(arena, tuning->program), "kernel",
                     gsp_as_utf8(arena, tuning->kernel), "device",
                     gsp_as_utf8(arena, tuning->device), "size", size, "options", options);
}

void gsp_report_t4(const gsp_report *report) {
    gsp_buffer_puts(report->text, "{\"schema_version\":\"1.0.0\",\n\"metadata\":");
    gsp_json_append(report->text, metadata(report));
    gsp_buffer_puts(report->text, ",\n\"results\":[");
    for (size_t i = 0; i < report->tuning->trial_count; i++) {
        gsp_buffer_puts(report->text, i ? ",\n" : "\n");
        write_result(report, report->tuning->trials[i]);
    }
    gsp_buffer_puts(report->text, "\n]}\n");
}
