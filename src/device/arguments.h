/* Checks a launch's arguments against the kernel's parameters. */
#ifndef GSP_DEVICE_ARGUMENTS_H
#define GSP_DEVICE_ARGUMENTS_H

#include "device/function.h"

enum { GSP_MOST_ARGUMENTS = 256 };

typedef struct gsp_arguments {
    void *addresses[GSP_MOST_ARGUMENTS]; /* as the driver takes them */
    uint64_t converted[GSP_MOST_ARGUMENTS];
} gsp_arguments;

/* Call it within a scope. Pointers are checked for reach only if they `will_be_used`. */
bool gsp_arguments_check(const gsp_function *function, const gpuspec_arg *args, size_t count,
                         bool will_be_used, gsp_arguments *checked, gpuspec_error **err);

#endif
