/* The chart of every try, and of the best so far. */
#include "report/page.h"

#include <math.h>

/* One dot stands for all in its cell, which bounds the size of the page. */
enum { COLUMNS = 160, ROWS = 60, MANY_DOTS = 1000, HEIGHT = 260 };

typedef struct chart {
    const gsp_report *report;
    const gsp_scale *times;
    gsp_scale course;
    bool by_seconds;
} chart;

/* Trials of earlier searches have no moment in this one, so then tries are counted. */
static chart chart_of(const gsp_report *report, const gsp_scale *times) {
    const gpuspec_tuning *tuning = report->tuning;
    double last = tuning->trials[tuning->trial_count - 1]->ended_seconds;
    bool by_seconds = !tuning->earlier_count && last > 1e-6 && last < 1e12;
    gsp_scale seconds = {.high = last, .unit = " s"};
    gsp_scale tries = {.high = GSP_MAX((double)tuning->trial_count, 4), .unit = ""};
    return (chart){report, times, by_seconds ? seconds : tries, by_seconds};
}

static double x_of(const chart *self, size_t index) {
    double ended = self->report->tuning->trials[index]->ended_seconds;
    return gsp_scale_percent(&self->course, self->by_seconds ? ended : (double)index + 1);
}

static double y_of(const chart *self, double time) {
    return 100 - gsp_scale_percent(self->times, time);
}

static void write_dots(const chart *self) {
    const gpuspec_tuning *tuning = self->report->tuning;
    bool taken[COLUMNS + 1][ROWS + 1] = {0};
    gsp_plot_path_begin(self->report, tuning->trial_count > MANY_DOTS ? "dots many" : "dots");
    for (size_t i = 0; i < tuning->trial_count; i++) {
        double time = gsp_plotted_time(tuning->trials[i]), x = x_of(self, i), y = y_of(self, time);
        bool *cell = &taken[(int)(x * COLUMNS / 100)][(int)(y * ROWS / 100)];
        if (isnan(time) || *cell)
            continue;
        *cell = true;
        gsp_buffer_printf(self->report->text, "M%.1f %.1fh0", x, y);
    }
    gsp_plot_path_end(self->report);
}

static void write_best_so_far(const chart *self) {
    const gpuspec_tuning *tuning = self->report->tuning;
    double lowest = -1;
    gsp_plot_path_begin(self->report, "best");
    for (size_t i = 0; i < tuning->trial_count; i++) {
        double time = gsp_plotted_time(tuning->trials[i]), y = round(10 * y_of(self, time)) / 10;
        if (isnan(time) || y <= lowest)
            continue;
        gsp_buffer_printf(self->report->text, lowest < 0 ? "M%.1f %.1f" : "H%.1fV%.1f",
                          x_of(self, i), y);
        lowest = y;
    }
    gsp_buffer_printf(self->report->text, "H%.1f", x_of(self, tuning->trial_count - 1));
    gsp_plot_path_end(self->report);
}

void gsp_page_progress(const gsp_report *report, const gsp_scale *times) {
    chart self = chart_of(report, times);
    double default_time = gsp_plotted_time(report->tuning->baseline);
    gsp_page_section_begin(
        report, "Best so far",
        gsp_phrase(report->arena,
                   "Each dot is a config's time, against the %s. The <span class=\"best\">solid "
                   "line</span> is the best so far%s.",
                   self.by_seconds ? "seconds of searching" : "number of tries",
                   isnan(default_time)
                       ? ""
                       : ", and the <span class=\"default\">dashed line</span> the default"));
    gsp_plot_begin(report, "The best time so far in the search", HEIGHT);
    gsp_plot_axis(report, times, GSP_UP);
    gsp_plot_axis(report, &self.course, GSP_ACROSS);
    write_dots(&self);
    if (!isnan(default_time))
        gsp_buffer_printf(report->text,
                          "<line class=\"default\" x2=\"100%%\" y1=\"%.1f%%\" y2=\"%.1f%%\"/>\n",
                          y_of(&self, default_time), y_of(&self, default_time));
    write_best_so_far(&self);
    gsp_plot_end(report);
    gsp_page_section_end(report);
}
