/* A report in the making, and its formats. A failure stays in `text` or `arena`. */
#ifndef GSP_REPORT_REPORT_H
#define GSP_REPORT_REPORT_H

#include "report/printable.h"
#include "report/trial.h"

typedef struct gsp_report {
    const gpuspec_tuning *tuning;
    size_t name_count;
    size_t verdict_counts[GSP_VERDICT_COUNT];
    gsp_buffer *text;
    gsp_arena *arena;
} gsp_report;

void gsp_report_table(const gsp_report *report);
void gsp_report_page(const gsp_report *report);
void gsp_report_t4(const gsp_report *report);

static inline size_t gsp_report_failure_count(const gsp_report *report) {
    return report->tuning->trial_count - report->verdict_counts[GPUSPEC_MEASURED] -
           report->verdict_counts[GPUSPEC_SAME_CODE];
}

#endif
