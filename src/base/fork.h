/* Neither the driver nor our threads survive fork(), so a child must be told, not left to hang. */
#ifndef GSP_BASE_FORK_H
#define GSP_BASE_FORK_H

#include "base/error.h"

/* Call it before starting the driver or a thread. */
void gsp_fork_watch(void);
/* Fails in a process that was forked after gsp_fork_watch. */
bool gsp_fork_check(gpuspec_error **err);

#endif
