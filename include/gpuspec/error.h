/* Errors.
 *
 * A call that can fail takes `gpuspec_error **err` and returns false or NULL. Start with
 * `gpuspec_error *err = NULL`. A call handed an error that is already set does nothing, so a run of
 * calls needs one check. `err` itself may be NULL, and the details are then lost.
 * The caller owns an error, which never changes and may be read from any thread. */
#ifndef GPUSPEC_ERROR_H
#define GPUSPEC_ERROR_H

#ifdef __cplusplus
#define GPUSPEC_API extern "C" __attribute__((visibility("default")))
#else
#define GPUSPEC_API __attribute__((visibility("default")))
#endif

typedef enum gpuspec_status {
    GPUSPEC_OK,
    GPUSPEC_ERROR_USAGE,       /* a call's own arguments, options or environment are wrong */
    GPUSPEC_ERROR_MEMORY,      /* host or device memory ran out */
    GPUSPEC_ERROR_FILE,        /* a file cannot be read or written, or is damaged */
    GPUSPEC_ERROR_CONFIG,      /* a config value is missing, unknown or unfit */
    GPUSPEC_ERROR_TEMPLATE,    /* a template or generator failed */
    GPUSPEC_ERROR_LIMIT,       /* a limit of time, size or hardware was passed */
    GPUSPEC_ERROR_TOOLKIT,     /* no compiler, or one that cannot serve */
    GPUSPEC_ERROR_COMPILE,     /* the source or PTX is wrong; see the log */
    GPUSPEC_ERROR_NOT_FOUND,   /* no kernel or variable has that name */
    GPUSPEC_ERROR_NO_DEVICE,   /* no driver, or no such GPU */
    GPUSPEC_ERROR_ARGUMENT,    /* launch arguments do not suit the kernel */
    GPUSPEC_ERROR_DEVICE,      /* the driver refused, or a kernel faulted */
    GPUSPEC_ERROR_UNSUPPORTED, /* this device cannot do that */
    GPUSPEC_ERROR_FORKED,      /* the process was forked after the device was used */
    GPUSPEC_ERROR_CANCELLED    /* the build was cancelled */
} gpuspec_status;

typedef struct gpuspec_error gpuspec_error;

/* GPUSPEC_OK for NULL. */
GPUSPEC_API gpuspec_status gpuspec_error_code(const gpuspec_error *error);
/* The cause and, where there is one, the remedy. "" for NULL. */
GPUSPEC_API const char *gpuspec_error_message(const gpuspec_error *error);
/* All that the compiler or driver printed, or "". */
GPUSPEC_API const char *gpuspec_error_log(const gpuspec_error *error);
/* Frees *err, if set, and makes it NULL for the next run of calls. */
GPUSPEC_API void gpuspec_error_clear(gpuspec_error **err);
/* Sets *err unless it is set already: for generators, and for libraries built on this one. */
GPUSPEC_API void gpuspec_error_set(gpuspec_error **err, gpuspec_status code, const char *format,
                                   ...) __attribute__((format(printf, 3, 4)));

#endif
