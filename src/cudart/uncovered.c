/* Every other function of cuda_runtime_api.h, so that any program starts. The definitions are weak,
 * and those of the other files win. */
#include "cudart/runtime.h"

/* The symbol is named apart from the function, which does not have the header's parameters. */
#define CUDART_ERROR(name)
#define CUDART_FUNCTION(name)                                                                      \
    __attribute__((weak)) GSP_EXPORTED cudaError_t uncovered_##name(void) __asm__(#name);          \
    cudaError_t uncovered_##name(void) {                                                           \
        return gsp_runtime_leave(                                                                  \
            gsp_runtime_explain(CUDA_ERROR_NOT_SUPPORTED, "%s is not supported", #name));          \
    }
#include "cudart_names.def"
