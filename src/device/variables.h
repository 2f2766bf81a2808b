/* The values that a program has given its __constant__ and __device__ variables. */
#ifndef GSP_DEVICE_VARIABLES_H
#define GSP_DEVICE_VARIABLES_H

#include "base/buffer.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct gsp_variable_value {
    struct gsp_variable_value *next;
    uint64_t version; /* of the list, when this was last set */
    bool used;        /* by some variant */
    gsp_buffer bytes;
    char name[];
} gsp_variable_value;

typedef struct gsp_variable_values {
    pthread_mutex_t lock;
    gsp_variable_value *first;
    _Atomic uint64_t version; /* from 1 */
} gsp_variable_values;

void gsp_variable_values_init(gsp_variable_values *values);
void gsp_variable_values_destroy(gsp_variable_values *values);
/* Bytes that an earlier, longer value set are kept, as they are on the device. */
bool gsp_variable_values_set(gsp_variable_values *values, const char *name, const void *data,
                             size_t size, gpuspec_error **err);

#endif
