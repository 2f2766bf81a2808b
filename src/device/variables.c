#include "device/variables.h"

#include <stdlib.h>

typedef struct write_record {
    uint64_t version;
    size_t size;
} write_record;

void gsp_variable_values_init(gsp_variable_values *values) {
    *values = (gsp_variable_values){.lock = PTHREAD_MUTEX_INITIALIZER, .version = 1};
}

void gsp_variable_values_destroy(gsp_variable_values *values) {
    while (values->first) {
        gsp_variable_value *value = values->first;
        values->first = value->next;
        gsp_buffer_free(&value->bytes);
        gsp_buffer_free(&value->writes);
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

static bool note_write(gsp_variable_value *value, write_record newest) {
    write_record *writes = (write_record *)value->writes.data;
    size_t count = GSP_BUFFER_COUNT(&value->writes, write_record);
    while (count && writes[count - 1].size <= newest.size)
        count--;
    gsp_buffer_truncate(&value->writes, count * sizeof newest);
    gsp_buffer_append(&value->writes, &newest, sizeof newest);
    return !value->writes.failed;
}

bool gsp_variable_values_set(gsp_variable_values *values, const char *name, const void *data,
                             size_t size, gpuspec_error **err) {
    pthread_mutex_lock(&values->lock);
    gsp_variable_value *value = find_or_add(values, name);
    bool has_room = value &&
                    gsp_buffer_extend(&value->bytes, size - GSP_MIN(size, value->bytes.size)) &&
                    note_write(value, (write_record){++values->version, size});
    if (has_room)
        memcpy(value->bytes.data, data, size);
    else if (value)
        value->bytes.failed = value->writes.failed = false;
    pthread_mutex_unlock(&values->lock);
    return has_room || gsp_fail_memory(err);
}

size_t gsp_variable_value_news(const gsp_variable_value *value, uint64_t version, size_t room) {
    const write_record *writes = (const write_record *)value->writes.data;
    size_t count = GSP_BUFFER_COUNT(&value->writes, write_record);
    for (size_t i = 0; i < count; i++)
        if (writes[i].version > version)
            return GSP_MAX(GSP_MIN(writes[i].size, room), writes[count - 1].size);
    return 0;
}
