/* The failures by cause. Those with the same reason share one entry, and the first one's log. */
#include "report/page.h"
#include "report/wording.h"

enum { MOST_REASONS = 10, LONGEST_REASON = 200, LONGEST_LOG = 6000 };

typedef struct reason {
    const char *line;
    const gpuspec_trial *first;
    size_t count;
} reason;

typedef struct cause {
    reason reasons[MOST_REASONS];
    size_t reason_count;
    size_t others;
} cause;

static void add_failure(const gsp_report *report, cause *self, const gpuspec_trial *trial) {
    const char *line = gsp_trial_reason(report->arena, trial);
    size_t i = 0;
    while (i < self->reason_count && !gsp_equal(self->reasons[i].line, line))
        i++;
    if (i < self->reason_count)
        self->reasons[i].count++;
    else if (i < MOST_REASONS)
        self->reasons[self->reason_count++] = (reason){line, trial, 1};
    else
        self->others++;
}

static void write_reason(const gsp_report *report, const reason *self) {
    gsp_arena *arena = report->arena;
    gsp_buffer_printf(report->text,
                      "<details><summary><b>%zu&times;</b> <code>%s</code></summary>\n"
                      "<p class=\"note\">%s <code>%s</code></p>\n",
                      self->count,
                      *self->line ? gsp_as_html(arena, self->line, LONGEST_REASON) : "(no message)",
                      self->count > 1 ? "First with" : "With",
                      gsp_page_escape(report, gsp_word_config(report, self->first)));
    if (*self->line)
        gsp_buffer_printf(report->text, "<pre>%s</pre>",
                          gsp_as_html(arena, self->first->message, LONGEST_LOG));
    gsp_buffer_puts(report->text, "</details>\n");
}

static void write_cause(const gsp_report *report, gpuspec_verdict verdict) {
    cause self = {0};
    for (size_t i = 0; i < report->tuning->trial_count; i++)
        if (report->tuning->trials[i]->verdict == verdict)
            add_failure(report, &self, report->tuning->trials[i]);
    gsp_buffer_printf(report->text, "<h3 class=\"cause\">%s <small>%s</small></h3>\n",
                      gpuspec_verdict_name(verdict),
                      gsp_word_tries(report->arena, report->verdict_counts[verdict]));
    for (size_t i = 0; i < self.reason_count; i++)
        write_reason(report, &self.reasons[i]);
    if (self.others)
        gsp_buffer_printf(report->text, "<p class=\"note\">And %zu with other messages.</p>\n",
                          self.others);
}

void gsp_page_failures(const gsp_report *report) {
    gsp_page_section_begin(report, "Failures",
                           gsp_phrase(report->arena, "%zu of %s gave no time that counts.",
                                      gsp_report_failure_count(report),
                                      gsp_word_tries(report->arena, report->tuning->trial_count)));
    for (gpuspec_verdict verdict = 0; verdict <= GPUSPEC_WRONG; verdict++)
        if (!gsp_verdict_is_right(verdict) && report->verdict_counts[verdict])
            write_cause(report, verdict);
    gsp_page_section_end(report);
}
