/* Streams and events. All work is done by the time it is queued, so there is nothing to wait for.
 */
#include "base/clock.h"
#include "emulator/driver/driver.h"

struct CUstream_st {
    gsp_object object;
    unsigned flags;
    int priority;
};

struct CUevent_st {
    gsp_object object;
    unsigned flags;
    bool is_recorded;
    double seconds;
};

CUresult gsp_cuStreamCreateWithPriority(CUstream *result, unsigned flags, int priority) {
    GSP_ENTER(HEALTH);
    GSP_REQUIRE_VALUE(result && flags <= CU_STREAM_NON_BLOCKING);
    CUstream stream = gsp_object_new(sizeof *stream, GSP_OBJECT_STREAM, call.context, NULL);
    GSP_REQUIRE(stream, CUDA_ERROR_OUT_OF_MEMORY);
    stream->flags = flags;
    stream->priority = GSP_MAX(GSP_MIN(priority, 0), GSP_EMU_GREATEST_PRIORITY);
    return GSP_ANSWER(result, stream);
}

CUresult gsp_cuStreamCreate(CUstream *stream, unsigned flags) {
    return gsp_cuStreamCreateWithPriority(stream, flags, 0);
}

CUresult gsp_cuStreamDestroy_v2(CUstream stream) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(stream, STREAM);
    gsp_object_destroy(&stream->object);
    return CUDA_SUCCESS;
}

CUresult gsp_cuStreamSynchronize(CUstream stream) {
    GSP_ENTER_STREAM(stream);
    return CUDA_SUCCESS;
}

CUresult gsp_cuStreamQuery(CUstream stream) {
    return gsp_cuStreamSynchronize(stream);
}

/* The default streams have no object, so this describes them too. */
static CUresult describe(CUstream stream, struct CUstream_st *description) {
    GSP_ENTER_WITH(GSP_NEEDS_CONTEXT, stream);
    struct CUstream_st implicit = {
        .object = {.id = call.context->object.id, .owner = &call.context->object}};
    *description = gsp_object_is(stream, GSP_OBJECT_STREAM) ? *stream : implicit;
    return CUDA_SUCCESS;
}

#define DEFINE_GETTER(name, Pointer, value)                                                        \
    CUresult gsp_##name(CUstream handle, Pointer result) {                                         \
        struct CUstream_st stream;                                                                 \
        GSP_TRY(describe(handle, &stream));                                                        \
        return GSP_ANSWER(result, value);                                                          \
    }

DEFINE_GETTER(cuStreamGetFlags, unsigned *, stream.flags)
DEFINE_GETTER(cuStreamGetPriority, int *, stream.priority)
DEFINE_GETTER(cuStreamGetId, unsigned long long *, stream.object.id)
DEFINE_GETTER(cuStreamGetCtx, CUcontext *, (CUcontext)stream.object.owner)
DEFINE_GETTER(cuStreamIsCapturing, CUstreamCaptureStatus *, CU_STREAM_CAPTURE_STATUS_NONE)

CUresult gsp_cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
    static _Thread_local CUstreamCaptureMode current;
    GSP_REQUIRE_VALUE(mode && (unsigned)*mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    CUstreamCaptureMode previous = current;
    current = *mode;
    return GSP_ANSWER(mode, previous);
}

/* The program's functions run without the lock, since they may wait for its other threads. */
CUresult gsp_cuLaunchHostFunc(CUstream stream, CUhostFn function, void *argument) {
    GSP_TRY(gsp_cuStreamSynchronize(stream));
    GSP_REQUIRE_VALUE(function);
    function(argument);
    return CUDA_SUCCESS;
}

CUresult gsp_cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *argument,
                                 unsigned flags) {
    struct CUstream_st description;
    GSP_TRY(describe(stream, &description));
    GSP_REQUIRE_VALUE(callback && flags == 0);
    callback(stream, gsp_cuStreamSynchronize(stream), argument);
    return CUDA_SUCCESS;
}

CUresult gsp_cuStreamWaitEvent(CUstream stream, CUevent event, GSP_UNUSED unsigned flags) {
    GSP_ENTER_STREAM(stream);
    GSP_REQUIRE_HANDLE(event, EVENT);
    return CUDA_SUCCESS;
}

CUresult gsp_cuEventCreate(CUevent *result, unsigned flags) {
    GSP_ENTER(HEALTH);
    GSP_REQUIRE_VALUE(result && flags < 2 * CU_EVENT_INTERPROCESS);
    CUevent event = gsp_object_new(sizeof *event, GSP_OBJECT_EVENT, call.context, NULL);
    GSP_REQUIRE(event, CUDA_ERROR_OUT_OF_MEMORY);
    event->flags = flags;
    return GSP_ANSWER(result, event);
}

CUresult gsp_cuEventDestroy_v2(CUevent event) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(event, EVENT);
    gsp_object_destroy(&event->object);
    return CUDA_SUCCESS;
}

CUresult gsp_cuEventRecord(CUevent event, CUstream stream) {
    GSP_ENTER_STREAM(stream);
    GSP_REQUIRE_HANDLE(event, EVENT);
    event->is_recorded = true;
    event->seconds = gsp_now();
    return CUDA_SUCCESS;
}

CUresult gsp_cuEventRecordWithFlags(CUevent event, CUstream stream, GSP_UNUSED unsigned flags) {
    return gsp_cuEventRecord(event, stream);
}

CUresult gsp_cuEventSynchronize(CUevent event) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(event, EVENT);
    return ((CUcontext)event->object.owner)->fault;
}

static CUresult check_timed(CUevent event) {
    GSP_TRY(gsp_cuEventSynchronize(event));
    GSP_REQUIRE(event->is_recorded && !(event->flags & CU_EVENT_DISABLE_TIMING),
                CUDA_ERROR_INVALID_HANDLE);
    return CUDA_SUCCESS;
}

CUresult gsp_cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    GSP_ENTER(INIT);
    GSP_TRY(check_timed(start));
    GSP_TRY(check_timed(end));
    return GSP_ANSWER(milliseconds, (float)(1e3 * (end->seconds - start->seconds)));
}
