/* Finds and starts gpuspec-worker, the program that works for the library in other processes. */
#ifndef GSP_BASE_HELPER_H
#define GSP_BASE_HELPER_H

#include "base/arena.h"

#include <sys/types.h>

/* The descriptors that it starts with. */
enum { GSP_WORKER_SOCKET = 3, GSP_WORKER_MEMORY };

/* `chosen` may be NULL. */
const char *gsp_helper_find(gsp_arena *arena, const char *chosen, gpuspec_error **err);
/* Returns our end of its socket, or -1. `memory` is -1, or a descriptor above those two. */
int gsp_helper_start(const char *const *argv, int memory, pid_t *child, gpuspec_error **err);

#endif
