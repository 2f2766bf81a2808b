/* One tuning, built by hand. Each test is its own process, so it starts empty in each. */
#ifndef TESTS_REPORT_TUNINGS_H
#define TESTS_REPORT_TUNINGS_H

#include "base/arena.h"
#include "support/library.h"

#include <gpuspec/tune.h>

extern gpuspec_tuning tuning;

/* Each takes its values as JSON. Times are in milliseconds. */
gpuspec_trial *add_measured(const char *values, double time);
gpuspec_trial *add_finalist(const char *values, double time, double final_time);
gpuspec_trial *add_failed(const char *values, gpuspec_verdict verdict, const char *message);

/* A default, a winner, another finalist, a loser, a duplicate and three failures. */
void add_small_search(void);
/* Every tenth fails, each with its own long log. */
void add_large_search(int count);
/* Puts the text in every place that the user or a compiler fills. */
void add_search_with_text(const char *text);

/* It lives until the test ends. */
const char *report(gpuspec_report_format format);
int occurrences(const char *text, const char *part);

#endif
