/* The solver's command line. */
#ifndef WAVE_OPTIONS_H
#define WAVE_OPTIONS_H

#include "model.h"

/* A size, steps or tries of 0 are left for the program to choose by the device. */
struct options {
    struct model model;
    bool has_source;
    int steps, tries;
};

bool options_read(struct options *options, int argc, char **argv, gpuspec_error **err);

#endif
