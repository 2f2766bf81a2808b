/* A growing run of bytes: text, or an array of items. Start it as {0}.
 * A failed allocation is remembered, so a run of appends needs one check at its end. */
#ifndef GSP_BASE_BUFFER_H
#define GSP_BASE_BUFFER_H

#include "base/error.h"

#include <stdarg.h>

typedef struct gsp_buffer {
    char *data; /* NULL, or followed by a zero byte */
    size_t size;
    size_t capacity;
    bool failed;
} gsp_buffer;

/* Adds `size` unwritten bytes and returns them, or NULL. */
void *gsp_buffer_extend(gsp_buffer *buffer, size_t size);
void gsp_buffer_append(gsp_buffer *buffer, const void *bytes, size_t size);
void gsp_buffer_puts(gsp_buffer *buffer, const char *text);
void gsp_buffer_putc(gsp_buffer *buffer, char c);
void gsp_buffer_printf(gsp_buffer *buffer, const char *format, ...) GSP_PRINTF(2, 3);
void gsp_buffer_vprintf(gsp_buffer *buffer, const char *format, va_list values) GSP_PRINTF(2, 0);
void gsp_buffer_truncate(gsp_buffer *buffer, size_t size);
void gsp_buffer_free(gsp_buffer *buffer);

/* Formats the variable arguments of the calling function, which follow `format`. */
#define GSP_BUFFER_FORMAT_REST(buffer, format)                                                     \
    do {                                                                                           \
        va_list rest;                                                                              \
        va_start(rest, format);                                                                    \
        gsp_buffer_vprintf(buffer, format, rest);                                                  \
        va_end(rest);                                                                              \
    } while (0)

#define GSP_BUFFER_COUNT(buffer, type) ((buffer)->size / sizeof(type))

static inline const char *gsp_buffer_text(const gsp_buffer *buffer) {
    return buffer->data ? buffer->data : "";
}

static inline bool gsp_buffer_ok(const gsp_buffer *buffer, gpuspec_error **err) {
    return !buffer->failed || gsp_fail_memory(err);
}

#endif
