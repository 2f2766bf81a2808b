#ifndef GSP_CORE_PROGRAM_H
#define GSP_CORE_PROGRAM_H

#include "base/spin_lock.h"
#include "core/context.h"
#include "device/variables.h"
#include "store/results.h"

#include <gpuspec/kernel.h>

enum { GSP_GUESS_BITS = 9 };

struct gpuspec_program {
    gpuspec_context *context;
    gpuspec_program *next; /* in the context's list, under its lock */
    const gpuspec_program_options *shared_key;
    gsp_origin origin;
    gsp_variable_values variables;

    gsp_spin_lock kernels_lock; /* for this group of members, and the holds on kernels */
    gsp_map kernels;            /* by name and config */
    gpuspec_kernel *guesses[1 << GSP_GUESS_BITS]; /* by the trace of a key, to save hashing it */
    gpuspec_kernel *oldest_idle, *newest_idle;
    size_t idle_count;
    uint64_t memory_hits;

    pthread_mutex_t lock;   /* for this group, and the holds and states of what is in it */
    pthread_cond_t changed; /* a variant or a build has ended */
    gsp_map variants;       /* by the key of their code, so that equal text compiles once */
    gpuspec_build *builds;

    pthread_mutex_t results_lock; /* for this group, but the atomics may be read without */
    gsp_results results;          /* what they point to lives as long as the program */
    atomic_bool has_read_results;
    atomic_bool has_results;  /* or may have, after a failure to read them */
    _Atomic uint32_t tunings; /* in this process; each makes new keys for kernels */
    gsp_arena results_arena;
};

#endif
