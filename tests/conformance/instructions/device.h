#ifndef TESTS_CONFORMANCE_DEVICE_H
#define TESTS_CONFORMANCE_DEVICE_H

#include "conformance/instructions/trial.h"

/* Runs the form's kernel and fills the outputs, or appends the reason why not. */
bool device_run_trial(const char *ptx, trial *t, gsp_buffer *complaint);

#endif
