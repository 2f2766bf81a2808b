/* The parts of the HTML page. */
#ifndef GSP_REPORT_PAGE_H
#define GSP_REPORT_PAGE_H

#include "report/plot.h"

void gsp_page_style(const gsp_report *report);
void gsp_page_progress(const gsp_report *report, const gsp_scale *times);
void gsp_page_spread(const gsp_report *report, const gsp_scale *times);
void gsp_page_effects(const gsp_report *report, const gsp_scale *times);
void gsp_page_failures(const gsp_report *report);

/* Both texts are HTML. */
static inline void gsp_page_section_begin(const gsp_report *report, const char *heading,
                                          const char *note) {
    gsp_buffer_printf(report->text, "<section>\n<h2>%s</h2>\n<p class=\"note\">%s</p>\n", heading,
                      note);
}

static inline void gsp_page_section_end(const gsp_report *report) {
    gsp_buffer_puts(report->text, "</section>\n");
}

/* For any text but a log. */
static inline const char *gsp_page_escape(const gsp_report *report, const char *text) {
    enum { LONGEST = 1000 };
    return gsp_as_html(report->arena, text, LONGEST);
}

#endif
