/* A kernel whose tunables choose how fast it is and how it goes wrong. */
#ifndef TESTS_TUNE_SUPPORT_H
#define TESTS_TUNE_SUPPORT_H

#include "support/library.h"

#include <gpuspec/tune.h>

enum { COUNT = 300 };

/* y = 2 x + 1. `waste` makes it slower. `head` declares the tunables, among them `flaw`. */
gpuspec_program *doubler(const char *head);
/* Device arrays that live until the test ends. `y` holds the right answer already. */
extern float *x, *y;
extern bool gives_answers;
/* Fills in the launch, arguments and buffers of the doubler, where `options` has none. */
gpuspec_tuning *tune_doubler(gpuspec_program *program, const gpuspec_tune_options *given);

const char *values_of(const gpuspec_trial *trial);
const gpuspec_trial *trial_with(const gpuspec_tuning *tuning, const char *values);
size_t count_verdicts(const gpuspec_tuning *tuning, gpuspec_verdict verdict);

#endif
