#include "base/log.h"

#include "base/buffer.h"

#include <stdio.h>

void gsp_log_write(const gsp_log *log, gpuspec_log_level level, const char *format, ...) {
    if (level > log->level)
        return;
    gsp_buffer message = {0};
    GSP_BUFFER_FORMAT_REST(&message, format);
    const char *text = message.failed ? format : gsp_buffer_text(&message);
    if (log->function)
        log->function(log->user, level, text);
    else
        fprintf(stderr, "gpuspec: %s%s\n", level == GPUSPEC_LOG_WARN ? "warning: " : "", text);
    gsp_buffer_free(&message);
}
