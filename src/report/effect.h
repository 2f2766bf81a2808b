/* How the times differ between the values of one tunable. */
#ifndef GSP_REPORT_EFFECT_H
#define GSP_REPORT_EFFECT_H

#include "report/report.h"

enum { GSP_MOST_LEVELS = 16 };

/* The times with one value, or with a run of neighbouring values if there are too many. */
typedef struct gsp_level {
    const gsp_value *first, *last; /* NULL for the trials that lack the tunable */
    size_t count;
    double fastest, lower_quartile, median, upper_quartile, slowest;
    bool has_winner;
} gsp_level;

typedef struct gsp_effect {
    const char *name;
    size_t position; /* among the tuning's names */
    gsp_level levels[GSP_MOST_LEVELS];
    size_t level_count;
    double strength; /* the best time of the worst level, over that of the best level */
} gsp_effect;

/* One for each tunable, the strongest first. NULL when memory runs out. */
const gsp_effect *gsp_effects_of(const gsp_report *report);

#endif
