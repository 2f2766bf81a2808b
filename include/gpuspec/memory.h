/* The few memory, stream and timing calls that a program needs to do without cuda.h.
 * What they make belongs to the caller, and mixes freely with the Runtime and Driver APIs'. */
#ifndef GPUSPEC_MEMORY_H
#define GPUSPEC_MEMORY_H

#include <gpuspec/launch.h>

/* Device memory. A size of 0 gives a valid pointer too. */
GPUSPEC_API void *gpuspec_alloc(gpuspec_context *context, size_t size, gpuspec_error **err);
/* Device memory that holds a copy of `data`. */
GPUSPEC_API void *gpuspec_upload(gpuspec_context *context, const void *data, size_t size,
                                 gpuspec_error **err);
GPUSPEC_API void gpuspec_free(gpuspec_context *context, void *pointer);

/* Memory for the work that is queued on `stream` between these two calls. They are quick, wait for
 * nothing, and can be captured in a CUDA graph. */
GPUSPEC_API void *gpuspec_alloc_async(gpuspec_context *context, size_t size, gpuspec_stream stream,
                                      gpuspec_error **err);
GPUSPEC_API void gpuspec_free_async(gpuspec_context *context, void *pointer, gpuspec_stream stream);

/* Whether a kernel can use the pointer, as a launch checks of its arguments. */
GPUSPEC_API bool gpuspec_is_reachable(gpuspec_context *context, const void *pointer);

/* Either side may be host or device memory. It follows the work on the default stream, and on
 * streams from gpuspec_stream_new, and is complete on return. */
GPUSPEC_API bool gpuspec_copy(gpuspec_context *context, void *to, const void *from, size_t size,
                              gpuspec_error **err);
/* These two are queued on `stream`. */
GPUSPEC_API bool gpuspec_copy_async(gpuspec_context *context, void *to, const void *from,
                                    size_t size, gpuspec_stream stream, gpuspec_error **err);
GPUSPEC_API bool gpuspec_fill_async(gpuspec_context *context, void *to, unsigned char byte,
                                    size_t size, gpuspec_stream stream, gpuspec_error **err);

GPUSPEC_API gpuspec_stream gpuspec_stream_new(gpuspec_context *context, gpuspec_error **err);
GPUSPEC_API void gpuspec_stream_free(gpuspec_context *context, gpuspec_stream stream);
/* Whether work on the stream may be going into a CUDA graph. */
GPUSPEC_API bool gpuspec_stream_is_capturing(gpuspec_context *context, gpuspec_stream stream);
/* Waits for the stream's work. A kernel's fault is reported here, if not sooner. */
GPUSPEC_API bool gpuspec_wait(gpuspec_context *context, gpuspec_stream stream, gpuspec_error **err);

/* The same type as cudaEvent_t and CUevent. */
typedef struct CUevent_st *gpuspec_event;

/* A new event, recorded when the stream gets here. */
GPUSPEC_API gpuspec_event gpuspec_event_record(gpuspec_context *context, gpuspec_stream stream,
                                               gpuspec_error **err);
/* Waits for `end` and returns the device's time between the two, or NaN. */
GPUSPEC_API double gpuspec_event_milliseconds(gpuspec_context *context, gpuspec_event start,
                                              gpuspec_event end, gpuspec_error **err);
GPUSPEC_API void gpuspec_event_free(gpuspec_context *context, gpuspec_event event);

#endif
