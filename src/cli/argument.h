/* One ARG of gpuspec run. */
#ifndef GSP_CLI_ARGUMENT_H
#define GSP_CLI_ARGUMENT_H

#include "cli/npy.h"

typedef struct argument {
    char *text;           /* a copy, cut up for the three below; each is NULL if it has no part */
    const char *variable; /* var: */
    const char *input, *output;
    host_array array; /* only `type` for a number */
    uint64_t number;
    void *device_data;
    output_file file;
} argument;

/* Start it as {0}, and free it after a failure too. */
bool argument_parse(argument *arg, const char *text, gpuspec_error **err);
/* Gives an array its device memory: the input's values, or zeros. */
bool argument_upload(argument *arg, gpuspec_context *context, gpuspec_error **err);
/* `data` holds the pointer that an array is passed as. */
gpuspec_arg argument_for_launch(const argument *arg, const void *data);
void argument_free(argument *arg, gpuspec_context *context);

#endif
