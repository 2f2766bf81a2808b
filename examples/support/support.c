#include "support.h"

#include <stdio.h>
#include <stdlib.h>

void *host_alloc(size_t size, gpuspec_error **err) {
    void *memory = *err ? NULL : calloc(1, size);
    if (!memory)
        gpuspec_error_set(err, GPUSPEC_ERROR_MEMORY, "no host memory for %zu bytes", size);
    return memory;
}

int whole_number(const char *name, const char *text, int least, int most, gpuspec_error **err) {
    int value = 0;
    if (gpuspec_type_parse(GPUSPEC_I32, text, &value, NULL) && value >= least && value <= most)
        return value;
    gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "%s takes a whole number from %d to %d, not '%s'",
                      name, least, most, text);
    return least;
}

double milliseconds_since(gpuspec_context *gs, gpuspec_event start, gpuspec_error **err) {
    gpuspec_event end = gpuspec_event_record(gs, NULL, err);
    double milliseconds = gpuspec_event_milliseconds(gs, start, end, err);
    gpuspec_event_free(gs, start);
    gpuspec_event_free(gs, end);
    return milliseconds;
}

int exit_status(const char *program, gpuspec_error **err) {
    if (!*err)
        return EXIT_SUCCESS;
    int status = gpuspec_error_code(*err) == GPUSPEC_ERROR_USAGE ? 2 : EXIT_FAILURE;
    fflush(stdout);
    fprintf(stderr, "%s: %s\n%s", program, gpuspec_error_message(*err), gpuspec_error_log(*err));
    gpuspec_error_clear(err);
    return status;
}
