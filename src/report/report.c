#include "report/report.h"

#include "base/neutral.h"
#include "base/options.h"
#include "base/text.h"

static bool take_counts(gsp_report *report, gpuspec_error **err) {
    const gpuspec_tuning *tuning = report->tuning;
    GSP_EACH_TEXT(name, tuning->names) {
        report->name_count++;
    }
    for (size_t i = 0; i < tuning->trial_count; i++) {
        const gpuspec_trial *trial = tuning->trials ? tuning->trials[i] : NULL;
        if (!trial || (unsigned)trial->verdict >= GSP_VERDICT_COUNT)
            return gsp_fail(err, GPUSPEC_ERROR_USAGE, "trial %zu is NULL or has no verdict", i);
        report->verdict_counts[trial->verdict]++;
    }
    return true;
}

static bool write_format(const gsp_report *report, gpuspec_report_format format,
                         gpuspec_error **err) {
    switch (format) {
    case GPUSPEC_TABLE: gsp_report_table(report); break;
    case GPUSPEC_HTML: gsp_report_page(report); break;
    case GPUSPEC_T4: gsp_report_t4(report); break;
    default: return gsp_fail(err, GPUSPEC_ERROR_USAGE, "%d is not a report format", (int)format);
    }
    return gsp_arena_ok(report->arena, err) && gsp_buffer_ok(report->text, err);
}

char *gpuspec_tuning_report(const gpuspec_tuning *tuning, gpuspec_report_format format,
                            gpuspec_error **err) {
    if (!GSP_GIVEN(tuning, err))
        return NULL;
    gsp_buffer text = {0};
    gsp_arena arena = {0};
    gsp_report report = {.tuning = tuning, .text = &text, .arena = &arena};
    gsp_neutral outer = gsp_neutral_enter();
    if (!take_counts(&report, err) || !write_format(&report, format, err))
        gsp_buffer_free(&text);
    gsp_neutral_leave(&outer);
    gsp_arena_free(&arena);
    return text.data;
}
