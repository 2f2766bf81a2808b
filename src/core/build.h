/* An order that runs on the context's threads. */
#ifndef GSP_CORE_BUILD_H
#define GSP_CORE_BUILD_H

#include "core/kernel.h"

struct gpuspec_build {
    gsp_task task;                  /* first, so that a task is its build */
    gpuspec_build *previous, *next; /* in the program's list */
    gsp_order order;
    gsp_buffer key;
    bool done, abandoned;
    gpuspec_error *error;
    gpuspec_kernel *listed; /* a hold, if the program had the kernel already */
    gpuspec_kernel *resolved;
    gsp_variant *variant; /* for a purpose other than launch */
};

gpuspec_build *gsp_build_start(gpuspec_program *program, const gpuspec_variant *variant,
                               gsp_purpose purpose, gpuspec_error **err);
/* The results are then the caller's to read, until gpuspec_build_cancel frees the build. */
bool gsp_build_wait(gpuspec_build *build, gpuspec_error **err);
/* Cancels all of a program's builds, and waits for those that are running. */
void gsp_builds_end(gpuspec_program *program);

#endif
