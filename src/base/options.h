/* Structs that start with their size, so that they can grow between releases. */
#ifndef GSP_BASE_OPTIONS_H
#define GSP_BASE_OPTIONS_H

#include "base/error.h"

/* Copies the caller's struct, or zeros for NULL. Members that the caller's release lacks are zero;
 * members that ours lacks must be. */
bool gsp_options_read(void *ours, size_t our_size, const void *theirs, const char *type,
                      gpuspec_error **err);
/* Fills as much of the caller's struct as both releases know. */
bool gsp_options_write(void *theirs, const void *ours, size_t our_size, const char *type,
                       gpuspec_error **err);

#define GSP_OPTIONS_READ(type, ours, theirs, err)                                                  \
    gsp_options_read(ours, sizeof(type), theirs, #type, err)
#define GSP_OPTIONS_WRITE(type, theirs, ours, err)                                                 \
    gsp_options_write(theirs, ours, sizeof(type), #type, err)

/* The first line of a public call: false if *err is set already, or `argument` is missing. */
#define GSP_GIVEN(argument, err)                                                                   \
    (!gsp_failed(err) &&                                                                           \
     ((argument) || gsp_fail(err, GPUSPEC_ERROR_USAGE, "%s: %s is NULL", __func__, #argument)))

#endif
