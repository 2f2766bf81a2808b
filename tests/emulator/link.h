#ifndef TESTS_EMULATOR_LINK_H
#define TESTS_EMULATOR_LINK_H

#include "emulator/support.h"

typedef struct linker {
    CUlinkState state;
    error_log log;
} linker;

void linker_open(linker *self);
/* Destroys the state. Gives a copy of the image, or NULL. */
const char *linker_finish(linker *self);
/* Finishes, and gives the word that `kernel` of the image writes. */
uint32_t linker_run(linker *self);

#endif
