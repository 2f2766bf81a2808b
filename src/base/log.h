#ifndef GSP_BASE_LOG_H
#define GSP_BASE_LOG_H

#include "base/common.h"

#include <gpuspec/context.h>

typedef struct gsp_log {
    gpuspec_log_level level;
    gpuspec_log_function *function; /* NULL for stderr */
    void *user;
} gsp_log;

void gsp_log_write(const gsp_log *log, gpuspec_log_level level, const char *format, ...)
    GSP_PRINTF(3, 4);

#endif
