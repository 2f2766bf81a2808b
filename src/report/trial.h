/* What the reports read from one trial. */
#ifndef GSP_REPORT_TRIAL_H
#define GSP_REPORT_TRIAL_H

#include "config/value.h"

#include <gpuspec/tune.h>

enum { GSP_VERDICT_COUNT = GPUSPEC_WRONG + 1 };

static inline bool gsp_verdict_is_right(gpuspec_verdict verdict) {
    return verdict == GPUSPEC_MEASURED || verdict == GPUSPEC_SAME_CODE;
}

/* Milliseconds, by the finals if it reached them. NaN if it has no time. */
double gsp_trial_time(const gpuspec_trial *trial);
double gsp_trial_spread(const gpuspec_trial *trial);
/* By the search, where all trials were timed alike. */
double gsp_trial_search_time(const gpuspec_trial *trial);
/* NULL if it lacks that tunable. */
const gsp_value *gsp_trial_value(const gpuspec_trial *trial, const char *name);
/* The line of its message that says most. */
const char *gsp_trial_reason(gsp_arena *arena, const gpuspec_trial *trial);

#endif
