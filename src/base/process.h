/* Runs a program to its end, with no shell. */
#ifndef GSP_BASE_PROCESS_H
#define GSP_BASE_PROCESS_H

#include "base/buffer.h"
#include "base/cancel.h"

#include <sys/types.h>

typedef struct gsp_process {
    const char *const *argv;      /* argv[0] is a path; NULL ends the list */
    const char *const *variables; /* NULL, or "NAME=value" changes to the environment */
    const char *directory;        /* NULL keeps ours */
    double timeout_seconds;
    const gsp_cancel *cancel; /* may be NULL */
} gsp_process;

/* For a program that keeps running: its output is dropped, and it gets `passed` as descriptors 3
 * and 4. Theirs must be higher. */
bool gsp_process_start(const char *const *argv, const int passed[2], pid_t *child,
                       gpuspec_error **err);
/* Kills it with all that it started, and waits. */
void gsp_process_stop(pid_t child);

/* A program that ignores SIGCHLD cannot learn how its children ended. */
enum { GSP_EXIT_UNKNOWN = -1 };
/* Returns the exit status. */
int gsp_process_wait(pid_t child);

/* Appends the program's stdout and stderr to `output`. True if it ran and ended by itself; a
 * signal gives the status 128 plus its number. Whatever it started is stopped with it. */
bool gsp_process_run(const gsp_process *process, gsp_buffer *output, int *exit_status,
                     gpuspec_error **err);

#endif
