#include "report/plot.h"

#include <math.h>

enum { MOST_TICKS = 6 };

double gsp_plotted_time(const gpuspec_trial *trial) {
    double time = trial ? gsp_trial_search_time(trial) : NAN;
    return time > 1e-12 && time < 1e12 ? time : NAN;
}

gsp_scale gsp_time_scale(const gpuspec_tuning *tuning) {
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < tuning->trial_count; i++) {
        low = fmin(low, gsp_plotted_time(tuning->trials[i]));
        high = fmax(high, gsp_plotted_time(tuning->trials[i]));
    }
    double margin = high > 0 ? fmax(pow(high / low, 0.04), 1.02) : 1;
    gsp_scale scale = {low / margin, high * margin, .logarithmic = true};
    scale.exponent = high < 0.1 ? 3 : low < 1e3 ? 0 : -3;
    scale.unit = scale.exponent > 0 ? " us" : scale.exponent < 0 ? " s" : " ms";
    return scale;
}

double gsp_scale_percent(const gsp_scale *scale, double value) {
    double share = scale->logarithmic ? log(value / scale->low) / log(scale->high / scale->low)
                                      : (value - scale->low) / (scale->high - scale->low);
    return 100 * fmin(fmax(share, 0), 1);
}

void gsp_plot_begin(const gsp_report *report, const char *description, int height) {
    gsp_buffer_printf(report->text,
                      "<div class=\"plot\"><svg role=\"img\" aria-label=\"%s\" width=\"100%%\" "
                      "height=\"%d\">\n",
                      description, height);
}

void gsp_plot_end(const gsp_report *report) {
    gsp_buffer_puts(report->text, "</svg></div>\n");
}

void gsp_plot_path_begin(const gsp_report *report, const char *style) {
    gsp_buffer_printf(report->text,
                      "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\">"
                      "<path class=\"%s\" d=\"",
                      style);
}

void gsp_plot_path_end(const gsp_report *report) {
    gsp_buffer_puts(report->text, "\"/></svg>\n");
}

/* The numbers ..., 0.5, 1, 2, 5, 10, ..., of which 1 has the index 0. */
static double round_number(int index) {
    static const double leads[] = {1, 2, 5};
    int decade = (int)floor(index / 3.);
    return leads[index - 3 * decade] * pow(10, decade);
}

static int round_index_from(double value) {
    int index = 3 * (int)floor(log10(value));
    while (round_number(index) < value)
        index++;
    return index;
}

static void write_tick(const gsp_report *report, const gsp_scale *scale, gsp_direction direction,
                       double value) {
    double at = gsp_scale_percent(scale, value);
    if (direction == GSP_UP)
        gsp_buffer_printf(report->text,
                          "<line x2=\"100%%\" y1=\"%.1f%%\" y2=\"%.1f%%\"/>"
                          "<text class=\"left\" x=\"-8\" y=\"%.1f%%\">",
                          100 - at, 100 - at, 100 - at);
    else
        gsp_buffer_printf(report->text,
                          "<line y2=\"100%%\" x1=\"%.1f%%\" x2=\"%.1f%%\"/>"
                          "<text class=\"below\" x=\"%.1f%%\" y=\"100%%\" dy=\"17\">",
                          at, at, at);
    gsp_buffer_printf(report->text, "%g%s</text>\n", value * pow(10, scale->exponent), scale->unit);
}

void gsp_plot_axis(const gsp_report *report, const gsp_scale *scale, gsp_direction direction) {
    /* Labels side by side need more room than labels above each other. */
    int most = direction == GSP_UP ? MOST_TICKS : MOST_TICKS - 2;
    if (scale->logarithmic && scale->high > 5 * scale->low) {
        int first = round_index_from(scale->low), end = round_index_from(scale->high);
        int stride = (end - first + most - 1) / most;
        stride = stride > 2 ? (int)gsp_round_up((size_t)stride, 3) : stride; /* whole decades */
        for (int index = first; index < end; index++)
            if (index % stride == 0)
                write_tick(report, scale, direction, round_number(index));
        return;
    }
    double step = round_number(round_index_from((scale->high - scale->low) / most));
    for (int i = (int)ceil(scale->low / step); i * step <= scale->high; i++)
        write_tick(report, scale, direction, i * step);
}
