/* Scales and axes for the page's charts. Positions are percentages and text keeps its own size,
 * so a chart fits any screen and stays readable. */
#ifndef GSP_REPORT_PLOT_H
#define GSP_REPORT_PLOT_H

#include "report/report.h"

typedef struct gsp_scale {
    double low, high;
    bool logarithmic;
    const char *unit; /* follows each label */
    int exponent;     /* labels are multiplied by this power of ten */
} gsp_scale;

typedef enum gsp_direction { GSP_ACROSS, GSP_UP } gsp_direction;

/* A trial's time in the search, if a logarithmic scale can show it; else NaN. */
double gsp_plotted_time(const gpuspec_trial *trial);
/* Holds every plotted time. `high` is 0 if there is none. */
gsp_scale gsp_time_scale(const gpuspec_tuning *tuning);
/* From 0 at `low` to 100 at `high`, and never outside. */
double gsp_scale_percent(const gsp_scale *scale, double value);

/* `description` is HTML, for screen readers. */
void gsp_plot_begin(const gsp_report *report, const char *description, int height);
void gsp_plot_end(const gsp_report *report);
/* Grid lines and their labels. */
void gsp_plot_axis(const gsp_report *report, const gsp_scale *scale, gsp_direction direction);
/* The path's data goes between these calls, in percentages from the top left. */
void gsp_plot_path_begin(const gsp_report *report, const char *style);
void gsp_plot_path_end(const gsp_report *report);

#endif
