/* Streams and events, whose handles are the driver's. */
#include "cudart/runtime.h"

/* clang-format off */
GSP_RUNTIME_CALL(cudaStreamCreate, (cudaStream_t *stream), cuStreamCreate(stream, 0))
GSP_RUNTIME_CALL(cudaStreamCreateWithFlags, (cudaStream_t *stream, unsigned flags),
    cuStreamCreate(stream, flags))
GSP_RUNTIME_CALL(cudaStreamCreateWithPriority, (cudaStream_t *stream, unsigned flags, int priority),
    cuStreamCreateWithPriority(stream, flags, priority))
GSP_RUNTIME_CALL(cudaStreamDestroy, (cudaStream_t stream), cuStreamDestroy(stream))
GSP_RUNTIME_CALL(cudaStreamSynchronize, (cudaStream_t stream), cuStreamSynchronize(stream))
GSP_RUNTIME_CALL(cudaStreamQuery, (cudaStream_t stream), cuStreamQuery(stream))
GSP_RUNTIME_CALL(cudaStreamGetFlags, (cudaStream_t stream, unsigned *flags),
    cuStreamGetFlags(stream, flags))
GSP_RUNTIME_CALL(cudaStreamGetPriority, (cudaStream_t stream, int *priority),
    cuStreamGetPriority(stream, priority))
GSP_RUNTIME_CALL(cudaStreamGetId, (cudaStream_t stream, unsigned long long *id),
    cuStreamGetId(stream, id))
#if CUDART_VERSION >= 12080
GSP_RUNTIME_CALL(cudaStreamGetDevice, (GSP_UNUSED cudaStream_t stream, int *device),
    cuCtxGetDevice(device))
#endif
GSP_RUNTIME_CALL(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned flags),
    cuStreamWaitEvent(stream, event, flags))
GSP_RUNTIME_CALL(cudaStreamIsCapturing, (cudaStream_t stream, enum cudaStreamCaptureStatus *status),
    cuStreamIsCapturing(stream, (CUstreamCaptureStatus *)status))
GSP_RUNTIME_CALL(cudaThreadExchangeStreamCaptureMode, (enum cudaStreamCaptureMode *mode),
    cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)mode))
GSP_RUNTIME_CALL(cudaLaunchHostFunc, (cudaStream_t stream, cudaHostFn_t function, void *argument),
    cuLaunchHostFunc(stream, function, argument))
GSP_RUNTIME_CALL(cudaStreamAddCallback,
    (cudaStream_t stream, cudaStreamCallback_t callback, void *argument, unsigned flags),
    cuStreamAddCallback(stream, (CUstreamCallback)(void (*)(void))callback, argument, flags))

GSP_RUNTIME_CALL(cudaEventCreate, (cudaEvent_t *event), cuEventCreate(event, 0))
GSP_RUNTIME_CALL(cudaEventCreateWithFlags, (cudaEvent_t *event, unsigned flags),
    cuEventCreate(event, flags))
GSP_RUNTIME_CALL(cudaEventDestroy, (cudaEvent_t event), cuEventDestroy(event))
GSP_RUNTIME_CALL(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream),
    cuEventRecord(event, stream))
GSP_RUNTIME_CALL(cudaEventRecordWithFlags, (cudaEvent_t event, cudaStream_t stream, unsigned flags),
    cuEventRecordWithFlags(event, stream, flags))
GSP_RUNTIME_CALL(cudaEventSynchronize, (cudaEvent_t event), cuEventSynchronize(event))
GSP_RUNTIME_CALL(cudaEventQuery, (cudaEvent_t event), cuEventQuery(event))
GSP_RUNTIME_CALL(cudaEventElapsedTime, (float *milliseconds, cudaEvent_t start, cudaEvent_t end),
    cuEventElapsedTime(milliseconds, start, end))
/* clang-format on */
