#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 128 };

static bool reserve(gsp_buffer *buffer, size_t more) {
    if (buffer->failed || more > SIZE_MAX / 4 - buffer->size) {
        buffer->failed = true;
        return false;
    }
    size_t needed = buffer->size + more + 1;
    if (buffer->data && needed <= buffer->capacity)
        return true;
    size_t capacity = GSP_MAX(needed, 2 * buffer->capacity + FIRST_CAPACITY);
    char *data = realloc(buffer->data, capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void *gsp_buffer_extend(gsp_buffer *buffer, size_t size) {
    if (!reserve(buffer, size))
        return NULL;
    char *added = buffer->data + buffer->size;
    buffer->size += size;
    added[size] = '\0';
    return added;
}

void gsp_buffer_append(gsp_buffer *buffer, const void *bytes, size_t size) {
    void *added = gsp_buffer_extend(buffer, size);
    if (added && size)
        memcpy(added, bytes, size);
}

void gsp_buffer_puts(gsp_buffer *buffer, const char *text) {
    gsp_buffer_append(buffer, text, strlen(text));
}

void gsp_buffer_putc(gsp_buffer *buffer, char c) {
    gsp_buffer_append(buffer, &c, 1);
}

void gsp_buffer_printf(gsp_buffer *buffer, const char *format, ...) {
    GSP_BUFFER_FORMAT_REST(buffer, format);
}

void gsp_buffer_vprintf(gsp_buffer *buffer, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, values);
    char *added = gsp_buffer_extend(buffer, length < 0 ? SIZE_MAX : (size_t)length);
    if (added)
        vsnprintf(added, (size_t)length + 1, format, again);
    va_end(again);
}

void gsp_buffer_truncate(gsp_buffer *buffer, size_t size) {
    if (size < buffer->size) {
        buffer->size = size;
        buffer->data[size] = '\0';
    }
}

void gsp_buffer_free(gsp_buffer *buffer) {
    free(buffer->data);
    *buffer = (gsp_buffer){0};
}
