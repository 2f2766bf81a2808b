/* The worker processes, as the tuner sees them. */
#ifndef GSP_TUNE_CREW_H
#define GSP_TUNE_CREW_H

#include "tune/candidate.h"

#include <poll.h>
#include <sys/types.h>

typedef enum gsp_worker_state {
    GSP_ABSENT,
    GSP_STARTING,
    GSP_IDLE,
    GSP_BUSY,
    GSP_DISMISSED
} gsp_worker_state;

typedef struct gsp_worker {
    gsp_worker_state state;
    const gsp_rig *rig;
    int device, socket;
    pid_t process;
    double since, limit_seconds;
    gsp_candidate *candidate; /* the tuner's note of what it runs */
} gsp_worker;

typedef struct gsp_crew {
    gpuspec_program *program;
    const gsp_rig *rig;
    const char *path;
    gpuspec_kernel *checker;
    gsp_worker *workers;
    size_t count;
    struct pollfd *watches;
    gsp_arena arena;
} gsp_crew;

/* It starts none yet. Destroy it after a failure too. */
bool gsp_crew_init(gsp_crew *crew, gpuspec_program *program, const gsp_rig *rig,
                   gpuspec_error **err);
void gsp_crew_destroy(gsp_crew *crew);
/* Waits until a worker has something to say, the bell rings, or the time is up. */
void gsp_crew_wait(gsp_crew *crew, int bell, int milliseconds);

bool gsp_worker_start(gsp_crew *crew, gsp_worker *worker, gpuspec_error **err);
void gsp_worker_stop(gsp_worker *worker);
/* For an idle worker. */
void gsp_worker_ask(gsp_worker *worker, const gsp_request *request,
                    gsp_candidate *const *candidates, size_t count, double limit_seconds);
/* True once a busy worker's request has ended, in any way; a failure of the whole is in the
 * outcome of the image that was at work. A worker that cannot start is an error. */
bool gsp_worker_poll(gsp_worker *worker, gsp_outcome_of_run *outcomes, size_t count,
                     gpuspec_error **err);

#endif
