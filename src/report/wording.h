/* The phrases that the table and the page share. They are not yet safe to print. */
#ifndef GSP_REPORT_WORDING_H
#define GSP_REPORT_WORDING_H

#include "report/report.h"

/* For a value or a figure that is missing. */
#define GSP_ABSENT "-"

/* "1.234 ms", in the unit that suits it. */
const char *gsp_word_time(gsp_arena *arena, double milliseconds);
/* "1 try", "2 tries". */
const char *gsp_word_tries(gsp_arena *arena, size_t count);
const char *gsp_word_value(gsp_arena *arena, const gsp_value *value);
/* "block=128 items=4". */
const char *gsp_word_config(const gsp_report *report, const gpuspec_trial *trial);
/* "2.50x", over the default config. */
const char *gsp_word_speedup(const gsp_report *report, const gpuspec_trial *trial);

const char *gsp_word_title(const gsp_report *report);
/* The program, the device and the size. */
const char *gsp_word_setting(const gsp_report *report);
/* Sentences on who won, and on how much was tried. */
const char *gsp_word_outcome(const gsp_report *report);
const char *gsp_word_effort(const gsp_report *report);

#endif
