/* Memory, streams and events: each call is one or two of the driver's, within a context. */
#include "core/context.h"

#include "base/options.h"

#include <gpuspec/memory.h>
#include <math.h>

static const gsp_driver *enter(gpuspec_context *context, gsp_scope *scope, gpuspec_error **err) {
    gsp_device *device = GSP_GIVEN(context, err) ? gsp_context_device(context, err) : NULL;
    return device && gsp_device_enter(device, scope, err) ? &device->driver : NULL;
}

static bool leave(const gsp_scope *scope, CUresult result, const char *doing, gpuspec_error **err) {
    bool succeeded = gsp_driver_ok(&scope->device->driver, result, doing, err);
    gsp_device_leave(scope);
    return succeeded;
}

static void *allocate(gpuspec_context *context, size_t size, const gpuspec_stream *stream,
                      gpuspec_error **err) {
    gsp_scope scope;
    const gsp_driver *driver = enter(context, &scope, err);
    if (!driver)
        return NULL;
    CUdeviceptr address = 0;
    CUresult result = stream ? gsp_device_alloc_async(&scope, &address, GSP_MAX(size, 1), *stream)
                             : driver->MemAlloc(&address, GSP_MAX(size, 1));
    if (result != CUDA_SUCCESS)
        gsp_driver_report(driver, result, err, "cannot allocate %zu bytes on the device", size);
    gsp_device_leave(&scope);
    return result == CUDA_SUCCESS ? (void *)address : NULL;
}

void *gpuspec_alloc(gpuspec_context *context, size_t size, gpuspec_error **err) {
    return allocate(context, size, NULL, err);
}

void *gpuspec_alloc_async(gpuspec_context *context, size_t size, gpuspec_stream stream,
                          gpuspec_error **err) {
    return allocate(context, size, &stream, err);
}

void gpuspec_free_async(gpuspec_context *context, void *pointer, gpuspec_stream stream) {
    gsp_scope scope;
    const gsp_driver *driver = pointer ? enter(context, &scope, NULL) : NULL;
    if (driver)
        leave(&scope, driver->MemFreeAsync((CUdeviceptr)pointer, stream), "", NULL);
}

bool gpuspec_is_reachable(gpuspec_context *context, const void *pointer) {
    gsp_scope scope;
    if (!enter(context, &scope, NULL))
        return false;
    bool reachable = scope.device->reaches_host_memory ||
                     gsp_device_knows_address(scope.device, (CUdeviceptr)pointer);
    gsp_device_leave(&scope);
    return reachable;
}

void *gpuspec_upload(gpuspec_context *context, const void *data, size_t size, gpuspec_error **err) {
    void *copy = gpuspec_alloc(context, size, err);
    if (!copy || gpuspec_copy(context, copy, data, size, err))
        return copy;
    gpuspec_free(context, copy);
    return NULL;
}

void gpuspec_free(gpuspec_context *context, void *pointer) {
    gsp_scope scope;
    const gsp_driver *driver = pointer ? enter(context, &scope, NULL) : NULL;
    if (driver)
        leave(&scope, driver->MemFree((CUdeviceptr)pointer), "", NULL);
}

bool gpuspec_copy(gpuspec_context *context, void *to, const void *from, size_t size,
                  gpuspec_error **err) {
    return gpuspec_copy_async(context, to, from, size, NULL, err) &&
           gpuspec_wait(context, NULL, err);
}

bool gpuspec_copy_async(gpuspec_context *context, void *to, const void *from, size_t size,
                        gpuspec_stream stream, gpuspec_error **err) {
    gsp_scope scope;
    const gsp_driver *driver =
        !size || (GSP_GIVEN(to, err) && GSP_GIVEN(from, err)) ? enter(context, &scope, err) : NULL;
    return driver &&
           leave(&scope,
                 size ? driver->MemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, size, stream)
                      : CUDA_SUCCESS,
                 "copy", err);
}

bool gpuspec_fill_async(gpuspec_context *context, void *to, unsigned char byte, size_t size,
                        gpuspec_stream stream, gpuspec_error **err) {
    gsp_scope scope;
    const gsp_driver *driver = enter(context, &scope, err);
    return driver &&
           leave(&scope,
                 size ? driver->MemsetD8Async((CUdeviceptr)to, byte, size, stream) : CUDA_SUCCESS,
                 "fill memory", err);
}

gpuspec_stream gpuspec_stream_new(gpuspec_context *context, gpuspec_error **err) {
    gsp_scope scope;
    CUstream stream = NULL;
    const gsp_driver *driver = enter(context, &scope, err);
    return driver && leave(&scope, driver->StreamCreate(&stream, CU_STREAM_DEFAULT),
                           "make a stream", err)
               ? stream
               : NULL;
}

void gpuspec_stream_free(gpuspec_context *context, gpuspec_stream stream) {
    gsp_scope scope;
    const gsp_driver *driver = stream ? enter(context, &scope, NULL) : NULL;
    if (driver)
        leave(&scope, driver->StreamDestroy(stream), "", NULL);
}

bool gpuspec_stream_is_capturing(gpuspec_context *context, gpuspec_stream stream) {
    gsp_scope scope;
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    const gsp_driver *driver = enter(context, &scope, NULL);
    return driver && leave(&scope, driver->StreamIsCapturing(stream, &status), "", NULL) &&
           status != CU_STREAM_CAPTURE_STATUS_NONE;
}

bool gpuspec_wait(gpuspec_context *context, gpuspec_stream stream, gpuspec_error **err) {
    gsp_scope scope;
    const gsp_driver *driver = enter(context, &scope, err);
    return driver &&
           leave(&scope, driver->StreamSynchronize(stream), "finish the device's work", err);
}

gpuspec_event gpuspec_event_record(gpuspec_context *context, gpuspec_stream stream,
                                   gpuspec_error **err) {
    gsp_scope scope;
    const gsp_driver *driver = enter(context, &scope, err);
    if (!driver)
        return NULL;
    CUevent event = NULL;
    CUresult result = driver->EventCreate(&event, CU_EVENT_DEFAULT);
    if (result == CUDA_SUCCESS && (result = driver->EventRecord(event, stream)) != CUDA_SUCCESS)
        driver->EventDestroy(event);
    return leave(&scope, result, "record an event", err) ? event : NULL;
}

double gpuspec_event_milliseconds(gpuspec_context *context, gpuspec_event start, gpuspec_event end,
                                  gpuspec_error **err) {
    gsp_scope scope;
    const gsp_driver *driver =
        GSP_GIVEN(start, err) && GSP_GIVEN(end, err) ? enter(context, &scope, err) : NULL;
    if (!driver)
        return NAN;
    float milliseconds = NAN;
    CUresult result = driver->EventSynchronize(end);
    if (result == CUDA_SUCCESS)
        result = driver->EventElapsedTime(&milliseconds, start, end);
    return leave(&scope, result, "time the device's work", err) ? milliseconds : NAN;
}

void gpuspec_event_free(gpuspec_context *context, gpuspec_event event) {
    gsp_scope scope;
    const gsp_driver *driver = event ? enter(context, &scope, NULL) : NULL;
    if (driver)
        leave(&scope, driver->EventDestroy(event), "", NULL);
}
