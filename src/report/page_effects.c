/* A box plot for each tunable. */
#include "report/effect.h"
#include "report/page.h"
#include "report/wording.h"

enum { ROW_HEIGHT = 22, BOX_HEIGHT = 12, LONGEST_LABEL = 12 };

static const char *word_level(gsp_arena *arena, const gsp_level *level) {
    if (!level->first)
        return "(not used)";
    const char *first = gsp_word_value(arena, level->first);
    return level->first == level->last
               ? first
               : gsp_phrase(arena, "%s\xe2\x80\x93%s", first, gsp_word_value(arena, level->last));
}

static void write_labels(const gsp_report *report, const gsp_level *level, int y) {
    gsp_arena *arena = report->arena;
    const char *label = word_level(arena, level);
    gsp_buffer_printf(report->text, "<title>%s: best %s, median %s, %s</title>",
                      gsp_page_escape(report, label), gsp_word_time(arena, level->fastest),
                      gsp_word_time(arena, level->median), gsp_word_tries(arena, level->count));
    gsp_buffer_printf(report->text, "<text class=\"left\" x=\"-8\" y=\"%d\">%s</text>", y,
                      gsp_as_html(arena, label, LONGEST_LABEL));
}

static void write_box(const gsp_report *report, const gsp_scale *times, const gsp_level *level,
                      int y) {
    double fastest = gsp_scale_percent(times, level->fastest);
    double lower = gsp_scale_percent(times, level->lower_quartile);
    double median = gsp_scale_percent(times, level->median);
    int top = y - BOX_HEIGHT / 2;
    gsp_buffer_printf(report->text, "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"%d\" y2=\"%d\"/>",
                      fastest, gsp_scale_percent(times, level->slowest), y, y);
    gsp_buffer_printf(
        report->text, "<rect x=\"%.1f%%\" width=\"%.1f%%\" y=\"%d\" height=\"%d\" rx=\"2\"/>",
        lower, gsp_scale_percent(times, level->upper_quartile) - lower, top, BOX_HEIGHT);
    gsp_buffer_printf(report->text,
                      "<line class=\"median\" x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"%d\" y2=\"%d\"/>",
                      median, median, top, top + BOX_HEIGHT);
    gsp_buffer_printf(report->text, "<circle cx=\"%.1f%%\" cy=\"%d\" r=\"3.5\"/>", fastest, y);
}

static void write_effect(const gsp_report *report, const gsp_scale *times,
                         const gsp_effect *effect) {
    const char *name = gsp_page_escape(report, effect->name);
    gsp_buffer_printf(report->text, "<div><h3>%s <small>%.2fx</small></h3>\n", name,
                      effect->strength);
    gsp_plot_begin(report, gsp_phrase(report->arena, "Times by %s", name),
                   (int)effect->level_count * ROW_HEIGHT);
    gsp_plot_axis(report, times, GSP_ACROSS);
    for (int i = 0; i < (int)effect->level_count; i++) {
        const gsp_level *level = &effect->levels[i];
        int y = i * ROW_HEIGHT + ROW_HEIGHT / 2;
        gsp_buffer_printf(report->text, "<g class=\"box%s\">", level->has_winner ? " best" : "");
        write_labels(report, level, y);
        write_box(report, times, level, y);
        gsp_buffer_puts(report->text, "</g>\n");
    }
    gsp_plot_end(report);
    gsp_buffer_puts(report->text, "</div>\n");
}

void gsp_page_effects(const gsp_report *report, const gsp_scale *times) {
    const gsp_effect *effects = report->name_count ? gsp_effects_of(report) : NULL;
    if (!effects)
        return;
    gsp_page_section_begin(
        report, "Effect of each parameter",
        "For each value, the dot is the best time found, and the box holds the middle half of the "
        "times. The <span class=\"best\">winner's value</span> is marked. The factor is how much "
        "slower the worst value's dot is than the best's; a value that was rarely tried may look "
        "worse than it is.");
    gsp_buffer_puts(report->text, "<div class=\"effects\">\n");
    for (size_t i = 0; i < report->name_count; i++)
        write_effect(report, times, &effects[i]);
    gsp_buffer_puts(report->text, "</div>\n");
    gsp_page_section_end(report);
}
