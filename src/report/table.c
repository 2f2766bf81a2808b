/* The closing table, for a terminal. */
#include "report/standings.h"
#include "report/wording.h"

enum { LINE_WIDTH = 100, GAP = 2, WIDEST_CAUSE = sizeof "not compiled" - 1 };

/* Names and values are never cut, since the reader needs them whole. */
static const char *whole_line(const gsp_report *report, const char *text) {
    return gsp_as_line(report->arena, text, SIZE_MAX);
}

static size_t width_of(const gsp_report *report, const char *text) {
    return gsp_character_count(whole_line(report, text));
}

static void write_spaces(const gsp_report *report, size_t count) {
    gsp_buffer_printf(report->text, "%*s", (int)count, "");
}

static void write_paragraph(const gsp_report *report, const char *text) {
    size_t column = 0;
    for (text = whole_line(report, text); *text; text += strspn(text, " ")) {
        const char *word = gsp_phrase(report->arena, "%.*s", (int)strcspn(text, " "), text);
        size_t width = gsp_character_count(word);
        bool fits = column + 1 + width <= LINE_WIDTH;
        gsp_buffer_printf(report->text, "%s%s", !column ? "" : fits ? " " : "\n", word);
        column = column && fits ? column + 1 + width : width;
        text += strcspn(text, " ");
    }
    gsp_buffer_puts(report->text, column ? "\n" : "");
}

typedef struct layout {
    size_t label_width;
    size_t widths[GSP_MOST_STANDINGS]; /* with the gap before each */
} layout;

static layout lay_out(const gsp_standings *standings) {
    layout result = {0};
    for (size_t row = 0; row < standings->row_count; row++) {
        size_t width = width_of(standings->report, gsp_standings_label(standings, row));
        result.label_width = GSP_MAX(result.label_width, width);
        for (size_t column = 0; column < standings->count; column++) {
            width = GAP + width_of(standings->report, gsp_standings_cell(standings, row, column));
            result.widths[column] = GSP_MAX(result.widths[column], width);
        }
    }
    return result;
}

static void write_columns(const gsp_standings *standings, const layout *sizes, size_t first,
                          size_t end) {
    const gsp_report *report = standings->report;
    gsp_buffer_putc(report->text, '\n');
    for (size_t row = 0; row < standings->row_count; row++) {
        const char *label = gsp_standings_label(standings, row);
        gsp_buffer_puts(report->text, whole_line(report, label));
        write_spaces(report, sizes->label_width - width_of(report, label));
        for (size_t column = first; column < end && !report->arena->failed; column++) {
            const char *cell = gsp_standings_cell(standings, row, column);
            size_t width = width_of(report, cell);
            write_spaces(report, sizes->widths[column] - GSP_MIN(width, sizes->widths[column]));
            gsp_buffer_puts(report->text, whole_line(report, cell));
        }
        gsp_buffer_putc(report->text, '\n');
    }
}

/* Columns that do not fit go on in another block. */
static void write_standings(const gsp_report *report) {
    gsp_standings standings = gsp_standings_of(report);
    layout sizes = lay_out(&standings);
    for (size_t first = 0, end; first < standings.count && !report->arena->failed; first = end) {
        size_t used = sizes.label_width + sizes.widths[first];
        for (end = first + 1; end < standings.count && used + sizes.widths[end] <= LINE_WIDTH;
             end++)
            used += sizes.widths[end];
        write_columns(&standings, &sizes, first, end);
    }
}

static const char *sample_reason(const gsp_report *report, gpuspec_verdict verdict) {
    const char *reason = "";
    for (size_t i = 0; i < report->tuning->trial_count && !*reason; i++)
        if (report->tuning->trials[i]->verdict == verdict)
            reason = gsp_trial_reason(report->arena, report->tuning->trials[i]);
    return reason;
}

static void write_failures(const gsp_report *report) {
    int digits = (int)strlen(gsp_phrase(report->arena, "%zu", gsp_report_failure_count(report)));
    for (gpuspec_verdict verdict = 0; verdict <= GPUSPEC_WRONG; verdict++) {
        if (gsp_verdict_is_right(verdict) || !report->verdict_counts[verdict])
            continue;
        const char *reason = sample_reason(report, verdict);
        const char *line =
            gsp_phrase(report->arena, "  %*zu %-*s%s", digits, report->verdict_counts[verdict],
                       *reason ? WIDEST_CAUSE + GAP : 0, gpuspec_verdict_name(verdict), reason);
        gsp_buffer_printf(report->text, "%s\n", gsp_as_line(report->arena, line, LINE_WIDTH));
    }
}

void gsp_report_table(const gsp_report *report) {
    const char *setting = gsp_word_setting(report);
    write_paragraph(report, gsp_phrase(report->arena, "%s%s%s", gsp_word_title(report),
                                       *setting ? ": " : "", setting));
    write_standings(report);
    gsp_buffer_putc(report->text, '\n');
    write_paragraph(report, gsp_word_outcome(report));
    write_paragraph(report, gsp_word_effort(report));
    write_failures(report);
}
