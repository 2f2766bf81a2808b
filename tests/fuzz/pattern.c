#include "fuzz/pattern.h"

static void append_numbered(gsp_buffer *text, const char *part, const char *end, size_t number) {
    for (const char *mark; (mark = memchr(part, '#', (size_t)(end - part))); part = mark + 1)
        gsp_buffer_printf(text, "%.*s%zu", (int)(mark - part), part, number);
    gsp_buffer_append(text, part, (size_t)(end - part));
}

void expand(gsp_buffer *text, const char *pattern, size_t count) {
    for (bool repeats = false; *pattern; repeats = !repeats) {
        const char *end = strchrnul(pattern, '`');
        if (!repeats)
            gsp_buffer_append(text, pattern, (size_t)(end - pattern));
        for (size_t number = 0; repeats && number < count; number++)
            append_numbered(text, pattern, end, number);
        pattern = end + (*end != '\0');
    }
}
