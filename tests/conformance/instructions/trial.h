/* Runs forms on the device, each in a module of its own, so that one failure hides no other. */
#ifndef TESTS_CONFORMANCE_TRIAL_H
#define TESTS_CONFORMANCE_TRIAL_H

#include "conformance/instructions/form.h"

typedef struct trial {
    form form;
    case_row *inputs;
    case_row *outputs; /* every NaN of a float output has all its bits set */
} trial;

/* Appends to `complaint` if the outputs are wrong. */
typedef void trial_judge(const trial *t, void *context, gsp_buffer *complaint);

/* Runs and judges each form of the patterns, which NULL ends. Complaints go to stderr, and their
 * number is returned. */
int trials_run(const char *const *patterns, trial_judge *judge, void *context);

void trial_describe_case(const trial *t, int index, gsp_buffer *text);
/* Where the directory that the environment variable names keeps this form's file, or NULL. */
const char *trial_file(gsp_arena *arena, const form *f, const char *variable, const char *suffix);

#endif
