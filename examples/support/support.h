/* What the wave solver and the filter share. As in the library, a call does nothing if *err is set.
 */
#ifndef EXAMPLES_SUPPORT_H
#define EXAMPLES_SUPPORT_H

#include <gpuspec.h>

/* Zeroed host memory. Release it with free(). */
void *host_alloc(size_t size, gpuspec_error **err);

/* The value of option `name`, or `least` with an error. */
int whole_number(const char *name, const char *text, int least, int most, gpuspec_error **err);

/* Waits for the default stream, and gives the device's time since `start`, which it frees. */
double milliseconds_since(gpuspec_context *gs, gpuspec_event start, gpuspec_error **err);

/* Prints and clears the error, if there is one, and gives the exit status. */
int exit_status(const char *program, gpuspec_error **err);

#endif
