#include "report/wording.h"

#include "config/number.h"
#include "report/json.h"

#include <inttypes.h>
#include <math.h>

static bool is_given(const char *text) {
    return text && *text;
}

static void separate(gsp_buffer *text, const char *separator) {
    gsp_buffer_puts(text, text->size ? separator : "");
}

const char *gsp_word_time(gsp_arena *arena, double milliseconds) {
    if (!isfinite(milliseconds))
        return GSP_ABSENT;
    const char *unit = milliseconds < 0.1 ? "us" : milliseconds < 1e3 ? "ms" : "s";
    double amount = milliseconds * (milliseconds < 0.1 ? 1e3 : milliseconds < 1e3 ? 1 : 1e-3);
    int decimals = amount < 1 ? 4 : amount < 10 ? 3 : amount < 100 ? 2 : 1;
    return gsp_phrase(arena, "%.*f %s", decimals, amount, unit);
}

const char *gsp_word_tries(gsp_arena *arena, size_t count) {
    return gsp_phrase(arena, "%zu %s", count, count == 1 ? "try" : "tries");
}

const char *gsp_word_value(gsp_arena *arena, const gsp_value *value) {
    if (!value)
        return GSP_ABSENT;
    if (gsp_value_has_text(value))
        return *value->text ? value->text : "\"\"";
    if (value->kind == GSP_BOOLEAN)
        return value->integer ? "true" : "false";
    if (value->kind == GSP_FLOAT && value->single)
        return gsp_phrase(arena, "%.7g", value->real);
    gsp_buffer text = {0};
    if (gsp_value_has_items(value))
        gsp_json_append(&text, gsp_report_json(arena, value));
    else
        gsp_number_print(&text, value);
    return gsp_kept(arena, &text);
}

const char *gsp_word_config(const gsp_report *report, const gpuspec_trial *trial) {
    gsp_buffer text = {0};
    for (size_t i = 0; i < report->name_count; i++) {
        const char *name = report->tuning->names[i];
        const gsp_value *value = gsp_trial_value(trial, name);
        if (!value)
            continue;
        separate(&text, " ");
        gsp_buffer_printf(&text, "%s=%s", name, gsp_word_value(report->arena, value));
    }
    return gsp_kept(report->arena, &text);
}

static double speedup(const gpuspec_tuning *tuning, const gpuspec_trial *trial) {
    return tuning->baseline ? gsp_trial_time(tuning->baseline) / gsp_trial_time(trial) : NAN;
}

const char *gsp_word_speedup(const gsp_report *report, const gpuspec_trial *trial) {
    double ratio = speedup(report->tuning, trial);
    return isfinite(ratio) ? gsp_phrase(report->arena, "%.2fx", ratio) : GSP_ABSENT;
}

const char *gsp_word_title(const gsp_report *report) {
    const char *kernel = report->tuning->kernel;
    return gsp_phrase(report->arena, "Tuning of %s", is_given(kernel) ? kernel : "a kernel");
}

const char *gsp_word_setting(const gsp_report *report) {
    const gpuspec_tuning *tuning = report->tuning;
    gsp_buffer text = {0};
    if (is_given(tuning->program))
        gsp_buffer_puts(&text, tuning->program);
    if (is_given(tuning->device)) {
        separate(&text, " on ");
        gsp_buffer_puts(&text, tuning->device);
    }
    for (int i = 0; i < GSP_MIN(tuning->size.ndim, (int)GSP_COUNT(tuning->size.extent)); i++) {
        separate(&text, i ? "x" : ", ");
        gsp_buffer_printf(&text, "%s%" PRId64, i ? "" : "size ", tuning->size.extent[i]);
    }
    return gsp_kept(report->arena, &text);
}

const char *gsp_word_outcome(const gsp_report *report) {
    const gpuspec_tuning *tuning = report->tuning;
    if (!tuning->best)
        return tuning->trial_count ? "No config gave the right answer." : "No config was tried.";
    const char *time = gsp_word_time(report->arena, gsp_trial_time(tuning->best));
    if (tuning->best == tuning->baseline)
        return gsp_phrase(report->arena, "The default config stays, at %s.%s", time,
                          tuning->finished ? " None beat it by more than the noise." : "");
    if (!isfinite(speedup(tuning, tuning->best)))
        return gsp_phrase(report->arena, "The winner takes %s.", time);
    return gsp_phrase(report->arena, "The winner takes %s, and is %s as fast as the default.", time,
                      gsp_word_speedup(report, tuning->best));
}

static void append_verdict_counts(gsp_buffer *text, const gsp_report *report) {
    size_t same = report->verdict_counts[GPUSPEC_SAME_CODE];
    size_t failed = gsp_report_failure_count(report);
    gsp_buffer_printf(text, ": %zu measured", report->verdict_counts[GPUSPEC_MEASURED]);
    if (same)
        gsp_buffer_printf(text, ", %zu with the same code", same);
    if (failed)
        gsp_buffer_printf(text, ", %zu failed", failed);
}

const char *gsp_word_effort(const gsp_report *report) {
    const gpuspec_tuning *tuning = report->tuning;
    if (tuning->recalled)
        return "This is a stored result; nothing was measured.";
    gsp_buffer text = {0};
    gsp_buffer_printf(&text, "%s in %.1f s", gsp_word_tries(report->arena, tuning->trial_count),
                      tuning->seconds);
    append_verdict_counts(&text, report);
    gsp_buffer_putc(&text, '.');
    if (tuning->earlier_count)
        gsp_buffer_printf(&text, " Earlier searches made %zu of them.", tuning->earlier_count);
    if (tuning->space_size > 1)
        gsp_buffer_printf(&text, " The space has %s%.*g configs.",
                          tuning->space_size == (double)tuning->trial_count ? "" : "about ",
                          tuning->space_size < 1e7 ? 7 : 2, round(tuning->space_size));
    if (!tuning->finished)
        gsp_buffer_puts(&text, " The search did not finish.");
    return gsp_kept(report->arena, &text);
}
