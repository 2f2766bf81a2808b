/* The histogram of all times. */
#include "report/page.h"

#include <math.h>

enum { BINS = 50, HEIGHT = 170, NEAR_PERCENT = 10 };

typedef struct histogram {
    size_t bins[BINS];
    size_t tallest, total;
    size_t near_fastest;
} histogram;

static histogram count_times(const gpuspec_tuning *tuning, const gsp_scale *times) {
    histogram counts = {0};
    double fastest = INFINITY;
    for (size_t i = 0; i < tuning->trial_count; i++)
        fastest = fmin(fastest, gsp_plotted_time(tuning->trials[i]));
    for (size_t i = 0; i < tuning->trial_count; i++) {
        double time = gsp_plotted_time(tuning->trials[i]);
        if (isnan(time))
            continue;
        int bin = (int)fmin(gsp_scale_percent(times, time) * BINS / 100, BINS - 1);
        counts.bins[bin]++;
        counts.tallest = GSP_MAX(counts.tallest, counts.bins[bin]);
        counts.total++;
        counts.near_fastest += time <= fastest * (1 + NEAR_PERCENT / 100.);
    }
    return counts;
}

static void write_bars(const gsp_report *report, const histogram *counts, const gsp_scale *up) {
    const double width = 100. / BINS, gap = 0.12 * width, least_visible = 1;
    for (int bin = 0; bin < BINS; bin++) {
        double height = fmax(gsp_scale_percent(up, (double)counts->bins[bin]), least_visible);
        if (counts->bins[bin])
            gsp_buffer_printf(report->text,
                              "<rect x=\"%.2f%%\" y=\"%.1f%%\" width=\"%.2f%%\" height=\"%.1f%%\">"
                              "<title>%zu</title></rect>\n",
                              bin * width + gap / 2, 100 - height, width - gap, height,
                              counts->bins[bin]);
    }
}

/* Its label points away from the other marker, so that the two never meet. */
static void write_marker(const gsp_report *report, const gsp_scale *times, bool of_winner) {
    double winner = gsp_plotted_time(report->tuning->best);
    double baseline = gsp_plotted_time(report->tuning->baseline);
    double time = of_winner ? winner : baseline, x = gsp_scale_percent(times, time);
    if (isnan(time))
        return;
    const char *style = of_winner ? "best" : "default";
    const char *anchor = of_winner != (baseline < winner) ? "end" : x < 90 ? "start" : "middle";
    gsp_buffer_printf(report->text,
                      "<line class=\"%s\" x1=\"%.1f%%\" x2=\"%.1f%%\" y2=\"100%%\"/>"
                      "<text class=\"%s\" text-anchor=\"%s\" x=\"%.1f%%\" y=\"-6\">%s</text>\n",
                      style, x, x, style, anchor, x, of_winner ? "winner" : "default");
}

void gsp_page_spread(const gsp_report *report, const gsp_scale *times) {
    const gpuspec_tuning *tuning = report->tuning;
    histogram counts = count_times(tuning, times);
    gsp_scale up = {.high = fmax((double)counts.tallest, 4), .unit = ""};
    gsp_page_section_begin(report, "Spread of times",
                           gsp_phrase(report->arena,
                                      "The number of configs by time, on a logarithmic scale. "
                                      "Within %d%% of the fastest: %zu of %zu.",
                                      NEAR_PERCENT, counts.near_fastest, counts.total));
    gsp_plot_begin(report, "A histogram of the times", HEIGHT);
    gsp_plot_axis(report, &up, GSP_UP);
    gsp_plot_axis(report, times, GSP_ACROSS);
    write_bars(report, &counts, &up);
    write_marker(report, times, true);
    write_marker(report, times, false);
    gsp_plot_end(report);
    gsp_page_section_end(report);
}
