#ifndef GSP_BASE_THREAD_H
#define GSP_BASE_THREAD_H

#include "base/common.h"

#include <pthread.h>

/* The cores that this process may use, by its affinity mask and its container's quota. */
unsigned gsp_usable_cores(void);
/* Starts a thread that takes none of the host program's signals. */
bool gsp_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
