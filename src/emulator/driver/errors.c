#include "emulator/driver/driver.h"

static const char *name_of(CUresult result) {
#define CUDA_FUNCTION(name)
#define CUDA_RESULT(name) {name, #name},
    static const struct {
        CUresult result;
        const char *name;
    } names[] = {
#include "cuda_names.def"
    };
    for (size_t i = 0; i < GSP_COUNT(names); i++)
        if (names[i].result == result)
            return names[i].name;
    return NULL;
}

/* A result that the emulator never gives is described by its name. */
static const char *meaning_of(CUresult result) {
    switch (result) {
    case CUDA_SUCCESS: return "no error";
    case CUDA_ERROR_INVALID_VALUE: return "invalid argument";
    case CUDA_ERROR_OUT_OF_MEMORY: return "out of memory";
    case CUDA_ERROR_NOT_INITIALIZED:
        return "cuInit was not called, or the process was forked since";
    case CUDA_ERROR_INVALID_DEVICE: return "invalid device ordinal";
    case CUDA_ERROR_INVALID_IMAGE: return "the image is neither PTX nor a fat binary";
    case CUDA_ERROR_INVALID_CONTEXT: return "no valid context";
    case CUDA_ERROR_CONTEXT_IS_DESTROYED: return "the current context has been destroyed";
    case CUDA_ERROR_NO_BINARY_FOR_GPU: return "the image has no PTX for sm_80 or older";
    case CUDA_ERROR_INVALID_PTX: return "the PTX is not valid";
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
        return "cuobjdump, which reads fat binaries, is missing";
    case CUDA_ERROR_UNSUPPORTED_LIMIT: return "no such limit";
    case CUDA_ERROR_FILE_NOT_FOUND: return "file not found";
    case CUDA_ERROR_INVALID_HANDLE: return "invalid handle";
    case CUDA_ERROR_NOT_FOUND: return "nothing has that name or address";
    case CUDA_ERROR_ILLEGAL_ADDRESS: return "a kernel made an illegal memory access";
    case CUDA_ERROR_MISALIGNED_ADDRESS: return "a kernel used a misaligned address";
    case CUDA_ERROR_INVALID_ADDRESS_SPACE: return "a kernel used memory in a way its space forbids";
    case CUDA_ERROR_ILLEGAL_INSTRUCTION: return "a kernel ran an instruction with illegal operands";
    case CUDA_ERROR_INVALID_PC: return "a kernel called a bad function pointer";
    case CUDA_ERROR_ASSERT: return "an assertion failed in a kernel";
    case CUDA_ERROR_LAUNCH_FAILED: return "a kernel trapped, deadlocked or failed a check";
    case CUDA_ERROR_LAUNCH_TIMEOUT: return "a kernel ran past its timeout";
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE: return "too many blocks for a cooperative launch";
    case CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED: return "the memory is registered already";
    case CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED: return "the memory is not registered";
    case CUDA_ERROR_NOT_SUPPORTED: return "not supported by the emulator";
    default: return name_of(result);
    }
}

CUresult gsp_cuGetErrorName(CUresult result, const char **name) {
    GSP_TRY(GSP_ANSWER(name, name_of(result)));
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult gsp_cuGetErrorString(CUresult result, const char **meaning) {
    GSP_TRY(GSP_ANSWER(meaning, meaning_of(result)));
    return *meaning ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
