/* The values that a program has given its __constant__ and __device__ variables. */
#ifndef GSP_DEVICE_VARIABLES_H
#define GSP_DEVICE_VARIABLES_H

#include "base/buffer.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct gsp_variable_value {
    struct gsp_variable_value *next;
    bool used; /* by some variant */
    gsp_buffer bytes;
    gsp_buffer writes; /* those that no later one has covered, so each is shorter than the last */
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
/* How much has changed since that version of the list, for a variable that holds `room` bytes. Only
 * the newest write can pass the room. The caller holds the lock. */
size_t gsp_variable_value_news(const gsp_variable_value *value, uint64_t version, size_t room);

#endif
