/* A recorded search space, read from the CSV format of docs/search.md. A failure ends the program.
 */
#ifndef BENCH_SEARCH_RECORDING_H
#define BENCH_SEARCH_RECORDING_H

#include <gpuspec/search.h>

enum { MOST_AXES = 32 };

typedef struct recorded_row {
    uint32_t point[MOST_AXES];
    double cost; /* NaN: it failed */
} recorded_row;

typedef struct recording {
    size_t axis_count;
    gpuspec_axis axes[MOST_AXES];
    recorded_row *rows; /* sorted by point */
    size_t row_count;
    double optimum;
} recording;

recording recording_read(const char *path);
/* NULL for a point that breaks a constraint. */
const recorded_row *recording_find(const recording *space, const uint32_t *point);
void recording_free(recording *space);

#endif
