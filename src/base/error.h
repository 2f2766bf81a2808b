#ifndef GSP_BASE_ERROR_H
#define GSP_BASE_ERROR_H

#include "base/common.h"

#include <gpuspec/error.h>

/* Sets *err and is false, so that a failure is one `return` statement. */
#define gsp_fail(...) (gpuspec_error_set(__VA_ARGS__), false)
#define gsp_fail_memory(err) (gsp_error_set_no_memory(err), false)
/* As gsp_fail, with ": " and the text of `number` after the message. */
#define gsp_fail_errno(...) (gsp_error_set_errno(__VA_ARGS__), false)

void gsp_error_set_no_memory(gpuspec_error **err);
void gsp_error_set_errno(gpuspec_error **err, gpuspec_status code, int number, const char *format,
                         ...) GSP_PRINTF(4, 5);

static inline bool gsp_failed(gpuspec_error *const *err) {
    return err && *err;
}

/* These change an error that is set. */
void gsp_error_attach_log(gpuspec_error **err, const char *log);
void gsp_error_prefix(gpuspec_error **err, const char *format, ...) GSP_PRINTF(2, 3);

/* Sets *err to a copy, for an error that several callers wait for. */
void gsp_error_copy(gpuspec_error **err, const gpuspec_error *original);
/* Sets *err to `error` and takes it over. */
void gsp_error_move(gpuspec_error **err, gpuspec_error *error);

/* Memory or a file failed, which says nothing of the input. */
static inline bool gsp_is_mishap(const gpuspec_error *error) {
    return gpuspec_error_code(error) == GPUSPEC_ERROR_MEMORY ||
           gpuspec_error_code(error) == GPUSPEC_ERROR_FILE;
}

/* Takes `error` over. True if it is a mishap, which goes to *err; any other is dropped. */
static inline bool gsp_error_pass_on_mishap(gpuspec_error **err, gpuspec_error *error) {
    bool is_mishap = gsp_is_mishap(error);
    gsp_error_move(is_mishap ? err : NULL, error);
    return is_mishap;
}

#endif
