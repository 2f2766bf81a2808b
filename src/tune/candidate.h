/* One config on its way from values to code, which is built on a thread. */
#ifndef GSP_TUNE_CANDIDATE_H
#define GSP_TUNE_CANDIDATE_H

#include "tune/rig.h"

typedef struct gsp_candidate {
    gsp_task task; /* first, so that a task is its candidate */
    struct gsp_candidate *next;
    struct gsp_yard *yard;
    gsp_value values;
    gsp_order order;
    bool is_running; /* in a worker */
    atomic_bool is_built;
    /* These may be read once it is built. Without a kernel, the verdict and the error say why. */
    gpuspec_kernel *kernel;
    gpuspec_verdict verdict;
    gpuspec_error *error;
    gsp_buffer arguments;
    gsp_digest code; /* equal for candidates that would run alike */
    gsp_digest_hex content;
    double compile_seconds;
} gsp_candidate;

/* Where candidates are built. Only the builds' own threads share it with the caller's. */
typedef struct gsp_yard {
    gpuspec_program *program;
    const gsp_rig *rig;
    gsp_value fixed;
    int bell; /* an eventfd that rings when one is built */
    gsp_pool pool;
    gsp_candidate *first; /* in the order of their start */
    size_t count;
} gsp_yard;

bool gsp_yard_init(gsp_yard *yard, gpuspec_program *program, const gsp_rig *rig,
                   gpuspec_error **err);
void gsp_yard_destroy(gsp_yard *yard);

/* An order for these values, which must outlive it. Destroy it after a failure too. */
bool gsp_yard_order(const gsp_yard *yard, const gsp_value *values, gsp_order *order,
                    gpuspec_error **err);
/* Sets the members of the caller's struct, if there is one. */
bool gsp_yard_write_config(const gsp_yard *yard, const gsp_value *values, gpuspec_error **err);

/* Sets the members that are named back to what `original` has. */
void gsp_yard_restore_config(const gsp_yard *yard, const char *const *names,
                             const gsp_value *original);

gsp_candidate *gsp_candidate_start(gsp_yard *yard, const gsp_value *values, gpuspec_error **err);
/* Stops its build if that is running, and waits. NULL does nothing. */
void gsp_candidate_free(gsp_candidate *self);
/* Waits until a candidate is built, or the time is up. */
void gsp_yard_wait(const gsp_yard *yard, int milliseconds);
void gsp_yard_cancel_all(gsp_yard *yard);

#endif
