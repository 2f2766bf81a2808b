/* The report as one HTML page. */
#include "report/standings.h"
#include "report/wording.h"

void gsp_report_page(const gsp_report *report) {
    gsp_buffer table = {0};
    gsp_report plain = *report;
    plain.text = &table;
    gsp_report_table(&plain);
    gsp_buffer_printf(
        report->text,
        "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>%s</title>\n<pre>%s</pre>\n",
        gsp_as_html(report->arena, gsp_word_title(report), SIZE_MAX),
        gsp_as_html(report->arena, gsp_kept(report->arena, &table), SIZE_MAX));
}
