/* Neither the driver nor our threads survive fork(), so a child must be told, not left to hang. */
#ifndef GSP_BASE_FORK_H
#define GSP_BASE_FORK_H

#include "base/error.h"

/* Written only in a new child, which has one thread. getpid() would cost a system call a launch. */
extern bool gsp_forked __attribute__((visibility("hidden")));

/* Call it before starting the driver or a thread. */
void gsp_fork_watch(void);
/* Fails in a process that was forked after gsp_fork_watch. */
static inline bool gsp_fork_check(gpuspec_error **err) {
    return !gsp_forked ||
           gsp_fail(err, GPUSPEC_ERROR_FORKED,
                    "this process was forked after its parent used the device or built in the "
                    "background, and neither survives fork(): fork first, or exec a new program");
}

#endif
