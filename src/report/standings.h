/* The winner, the finalists and the default as a grid of texts. Each config is a column, so that
 * the width does not grow with the number of tunables. */
#ifndef GSP_REPORT_STANDINGS_H
#define GSP_REPORT_STANDINGS_H

#include "report/report.h"

enum { GSP_MOST_STANDINGS = 32 };

/* One row for each tunable follows these. */
enum { GSP_ROW_PLACE, GSP_ROW_TIME, GSP_ROW_SPREAD, GSP_ROW_SPEEDUP, GSP_FIGURE_ROWS };

typedef struct gsp_standings {
    const gsp_report *report;
    const gpuspec_trial *trials[GSP_MOST_STANDINGS]; /* the winner, then by time */
    size_t count, row_count;
} gsp_standings;

gsp_standings gsp_standings_of(const gsp_report *report);
const char *gsp_standings_label(const gsp_standings *standings, size_t row);
const char *gsp_standings_cell(const gsp_standings *standings, size_t row, size_t column);

#endif
