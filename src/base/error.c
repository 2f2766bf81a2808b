#include "base/error.h"

#include "base/buffer.h"

#include <errno.h>
#include <stdlib.h>

struct gpuspec_error {
    gpuspec_status code;
    const char *message; /* both texts follow the struct in its allocation */
    const char *log;
};

/* Reporting that memory ran out must need none. */
static const gpuspec_error no_memory = {GPUSPEC_ERROR_MEMORY, "out of host memory", ""};

static gpuspec_error *error_new(gpuspec_status code, const char *message, const char *log) {
    size_t message_size = strlen(message) + 1, log_size = strlen(log) + 1;
    gpuspec_error *error = malloc(sizeof *error + message_size + log_size);
    if (!error)
        return (gpuspec_error *)&no_memory;
    char *texts = (char *)(error + 1);
    error->code = code;
    error->message = memcpy(texts, message, message_size);
    error->log = memcpy(texts + message_size, log, log_size);
    return error;
}

/* Frees `message`. */
static void replace(gpuspec_error **err, gpuspec_status code, gsp_buffer *message,
                    const char *log) {
    gpuspec_error *error = message->failed ? (gpuspec_error *)&no_memory
                                           : error_new(code, gsp_buffer_text(message), log);
    gsp_buffer_free(message);
    gpuspec_error_clear(err);
    *err = error;
}

gpuspec_status gpuspec_error_code(const gpuspec_error *error) {
    return error ? error->code : GPUSPEC_OK;
}

const char *gpuspec_error_message(const gpuspec_error *error) {
    return error ? error->message : "";
}

const char *gpuspec_error_log(const gpuspec_error *error) {
    return error ? error->log : "";
}

void gpuspec_error_clear(gpuspec_error **err) {
    if (!err)
        return;
    if (*err != &no_memory)
        free(*err);
    *err = NULL;
}

void gpuspec_error_set(gpuspec_error **err, gpuspec_status code, const char *format, ...) {
    if (!err || *err)
        return;
    gsp_buffer message = {0};
    GSP_BUFFER_FORMAT_REST(&message, format);
    replace(err, code, &message, "");
}

void gsp_error_set_no_memory(gpuspec_error **err) {
    if (err && !*err)
        *err = (gpuspec_error *)&no_memory;
}

void gsp_error_set_errno(gpuspec_error **err, gpuspec_status code, int number, const char *format,
                         ...) {
    if (!err || *err)
        return;
    char reason[128];
    gsp_buffer message = {0};
    GSP_BUFFER_FORMAT_REST(&message, format);
    gsp_buffer_printf(&message, ": %s", strerror_r(number, reason, sizeof reason));
    replace(err, number == ENOMEM ? GPUSPEC_ERROR_MEMORY : code, &message, "");
}

void gsp_error_attach_log(gpuspec_error **err, const char *log) {
    if (!gsp_failed(err))
        return;
    gsp_buffer message = {0};
    gsp_buffer_puts(&message, (*err)->message);
    replace(err, (*err)->code, &message, log);
}

void gsp_error_prefix(gpuspec_error **err, const char *format, ...) {
    if (!gsp_failed(err))
        return;
    gsp_buffer message = {0};
    GSP_BUFFER_FORMAT_REST(&message, format);
    gsp_buffer_puts(&message, (*err)->message);
    replace(err, (*err)->code, &message, (*err)->log);
}

void gsp_error_copy(gpuspec_error **err, const gpuspec_error *original) {
    if (err && !*err)
        *err = error_new(original->code, original->message, original->log);
}

void gsp_error_move(gpuspec_error **err, gpuspec_error *error) {
    if (err && !*err)
        *err = error;
    else
        gpuspec_error_clear(&error);
}
