#include "device/variables.h"

#include <stdlib.h>

void gsp_variable_values_init(gsp_variable_values *values) {
    *values = (gsp_variable_values){.lock = PTHREAD_MUTEX_INITIALIZER, .version = 1};
}

void gsp_variable_values_destroy(gsp_variable_values *values) {
    while (values->first) {
        gsp_variable_value *value = values->first;
        values->first = value->next;
        gsp_buffer_free(&value->bytes);
        free(value);
    }
}

static gsp_variable_value *find_or_add(gsp_variable_values *values, const char *name) {
    gsp_variable_value **link = &values->first;
    while (*link && !gsp_equal((*link)->name, name))
        link = &(*link)->next;
    if (!*link && (*link = calloc(1, sizeof **link + strlen(name) + 1)))
        memcpy((*link)->name, name, strlen(name) + 1);
    return *link;
}

bool gsp_variable_values_set(gsp_variable_values *values, const char *name, const void *data,
                             size_t size, gpuspec_error **err) {
    pthread_mutex_lock(&values->lock);
    gsp_variable_value *value = find_or_add(values, name);
    bool has_room =
        value && gsp_buffer_extend(&value->bytes, size - GSP_MIN(size, value->bytes.size));
    if (has_room) {
        memcpy(value->bytes.data, data, size);
        value->version = ++values->version;
    } else if (value) {
        value->bytes.failed = false;
    }
    pthread_mutex_unlock(&values->lock);
    return has_room || gsp_fail_memory(err);
}
