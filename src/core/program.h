#ifndef GSP_CORE_PROGRAM_H
#define GSP_CORE_PROGRAM_H

#include "core/context.h"
#include "device/variables.h"

#include <gpuspec/kernel.h>

struct gpuspec_program {
    gpuspec_context *context;
    gpuspec_program *next; /* in the context's list, under its lock */
    const gpuspec_program_options *shared_key;
    gsp_origin origin;
    gsp_variable_values variables;

    pthread_mutex_t lock;   /* for the members below, and the holds and states of what is in them */
    pthread_cond_t changed; /* a variant or a build has ended */
    gsp_map kernels;        /* by name and config */
    gsp_map variants;       /* by the key of their code, so that equal text compiles once */
    gpuspec_kernel *oldest_idle, *newest_idle;
    size_t idle_count;
    gpuspec_build *builds;
    uint64_t memory_hits;
};

#endif
