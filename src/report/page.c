/* The report as one HTML page: its frame, its summary and its finalists. */
#include "report/page.h"

#include "config/config.h"
#include "report/standings.h"
#include "report/wording.h"

static void write_element(const gsp_report *report, const char *tag, const char *text) {
    gsp_buffer_printf(report->text, "<%s>%s</%.*s>", tag, gsp_page_escape(report, text),
                      (int)strcspn(tag, " "), tag);
}

static void write_head(const gsp_report *report) {
    gsp_buffer_puts(report->text,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    write_element(report, "title", gsp_word_title(report));
    gsp_page_style(report);
    gsp_buffer_puts(report->text, "</head>\n");
}

static void write_figure(const gsp_report *report, const char *label, const char *figure) {
    if (gsp_equal(figure, GSP_ABSENT))
        return;
    gsp_buffer_puts(report->text, "<div>");
    write_element(report, "dt", label);
    write_element(report, "dd", figure);
    gsp_buffer_puts(report->text, "</div>\n");
}

static void write_figures(const gsp_report *report) {
    const gpuspec_tuning *tuning = report->tuning;
    gsp_arena *arena = report->arena;
    gsp_buffer_puts(report->text, "<dl class=\"figures\">\n");
    write_figure(report, "Winner", gsp_word_time(arena, gsp_trial_time(tuning->best)));
    if (tuning->baseline)
        write_figure(report, "Default", gsp_word_time(arena, gsp_trial_time(tuning->baseline)));
    write_figure(report, "Speed-up", gsp_word_speedup(report, tuning->best));
    if (!tuning->recalled)
        write_figure(report, "Tries", gsp_phrase(arena, "%zu", tuning->trial_count));
    gsp_buffer_puts(report->text, "</dl>\n");
}

static void write_setting(const gsp_report *report, const char *name, const gsp_value *value) {
    if (!value)
        return;
    gsp_buffer_printf(report->text, "<code>%s=", gsp_page_escape(report, name));
    write_element(report, "b", gsp_word_value(report->arena, value));
    gsp_buffer_puts(report->text, "</code>\n");
}

static void write_winning_values(const gsp_report *report) {
    const gpuspec_tuning *tuning = report->tuning;
    gsp_buffer_puts(report->text, "<p class=\"values\">\n");
    for (size_t i = 0; i < report->name_count; i++)
        write_setting(report, tuning->names[i], gsp_trial_value(tuning->best, tuning->names[i]));
    gsp_buffer_puts(report->text, "</p>\n");
}

static void write_fixed_values(const gsp_report *report) {
    const gpuspec_config *options = report->tuning->options;
    if (!options || !options->record.count)
        return;
    gsp_buffer_puts(report->text, "<p class=\"values note\">Fixed:\n");
    for (size_t i = 0; i < options->record.count; i++)
        write_setting(report, options->record.items[i].name, &options->record.items[i]);
    gsp_buffer_puts(report->text, "</p>\n");
}

static void write_summary(const gsp_report *report) {
    write_element(report, "h1", gsp_word_title(report));
    write_element(report, "p class=\"note\"", gsp_word_setting(report));
    gsp_buffer_puts(report->text, "\n<section>\n");
    if (report->tuning->best)
        write_figures(report);
    write_element(report, "p", gsp_word_outcome(report));
    if (report->tuning->best)
        write_winning_values(report);
    write_fixed_values(report);
    write_element(report, "p class=\"note\"", gsp_word_effort(report));
    gsp_page_section_end(report);
}

static void write_standings_row(const gsp_standings *standings, size_t row) {
    const gsp_report *report = standings->report;
    gsp_buffer_puts(report->text, row == GSP_FIGURE_ROWS ? "<tr class=\"rule\">" : "<tr>");
    write_element(report, "th scope=\"row\"", gsp_standings_label(standings, row));
    const char *first = gsp_standings_cell(standings, row, 0);
    for (size_t column = 0; column < standings->count; column++) {
        const char *cell = gsp_standings_cell(standings, row, column);
        bool repeats = row >= GSP_FIGURE_ROWS && column && gsp_equal(cell, first);
        const char *tag = repeats ? "td class=\"same\"" : "td";
        write_element(report, row == GSP_ROW_PLACE ? "th scope=\"col\"" : tag, cell);
    }
    gsp_buffer_puts(report->text, "</tr>\n");
}

static void write_standings(const gsp_report *report) {
    gsp_standings standings = gsp_standings_of(report);
    gsp_page_section_begin(report, "Finalists",
                           "Median times, and the spread between their quartiles. Values that "
                           "differ from the winner's stand out.");
    gsp_buffer_puts(report->text, "<div class=\"wide\"><table>\n");
    for (size_t row = 0; row < standings.row_count; row++)
        write_standings_row(&standings, row);
    gsp_buffer_puts(report->text, "</table></div>\n");
    gsp_page_section_end(report);
}

static void write_charts(const gsp_report *report) {
    gsp_scale times = gsp_time_scale(report->tuning);
    if (report->tuning->recalled || report->tuning->trial_count < 2 || times.high == 0)
        return;
    gsp_page_progress(report, &times);
    gsp_page_spread(report, &times);
    gsp_page_effects(report, &times);
}

void gsp_report_page(const gsp_report *report) {
    write_head(report);
    gsp_buffer_puts(report->text, "<body>\n<main>\n");
    write_summary(report);
    if (report->tuning->best)
        write_standings(report);
    write_charts(report);
    if (gsp_report_failure_count(report))
        gsp_page_failures(report);
    gsp_buffer_puts(report->text, "</main>\n</body>\n</html>\n");
}
