#include "base/buffer.h"
#include "cudart/runtime.h"

#include <stdio.h>

static _Thread_local cudaError_t last_error;

cudaError_t gsp_runtime_leave(CUresult result) {
    if (result != CUDA_SUCCESS)
        last_error = (cudaError_t)result;
    return (cudaError_t)result;
}

CUresult gsp_runtime_explain(CUresult result, const char *format, ...) {
    gsp_buffer reason = {0};
    GSP_BUFFER_FORMAT_REST(&reason, format);
    (void)fprintf(stderr, "gpuspec emulator: %s\n", gsp_buffer_text(&reason));
    gsp_buffer_free(&reason);
    return result;
}

cudaError_t cudaPeekAtLastError(void) {
    return last_error;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error) {
#define CUDART_FUNCTION(name)
#define CUDART_ERROR(name) {name, #name},
    static const struct {
        cudaError_t error;
        const char *name;
    } names[] = {
#include "cudart_names.def"
    };
    for (size_t i = 0; i < GSP_COUNT(names); i++)
        if (names[i].error == error)
            return names[i].name;
    return "unrecognized error code";
}

const char *cudaGetErrorString(cudaError_t error) {
    const char *meaning;
    switch (error) {
    case cudaErrorInvalidConfiguration: return "invalid configuration argument";
    case cudaErrorInvalidPitchValue: return "invalid pitch argument";
    case cudaErrorInvalidSymbol: return "invalid device symbol";
    case cudaErrorInvalidMemcpyDirection: return "invalid copy direction";
    default:
        return cuGetErrorString((CUresult)error, &meaning) == CUDA_SUCCESS
                   ? meaning
                   : cudaGetErrorName(error);
    }
}
