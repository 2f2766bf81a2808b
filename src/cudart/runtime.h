/* A stand-in for NVIDIA's libcudart. It is a client of the Driver API like any other: it keeps only
 * what programs register, and each thread's last error. The two APIs number their errors, flags and
 * attributes alike. */
#ifndef GSP_CUDART_RUNTIME_H
#define GSP_CUDART_RUNTIME_H

#include "base/common.h"

#include <cuda.h>

#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#define GSP_EXPORTED __attribute__((visibility("default")))
#define GSP_UNUSED __attribute__((unused))

#define GSP_TRY(call)                                                                              \
    do {                                                                                           \
        CUresult tried = (call);                                                                   \
        if (tried != CUDA_SUCCESS)                                                                 \
            return tried;                                                                          \
    } while (0)

/* device.c: makes the primary context current, unless the thread has a live one. */
CUresult gsp_runtime_enter(void);
/* errors.c: keeps a failure as the thread's last error. */
cudaError_t gsp_runtime_leave(CUresult result);
/* Prints the reason, and returns `result`. */
CUresult gsp_runtime_explain(CUresult result, const char *format, ...) GSP_PRINTF(2, 3);

/* For the runtime's own errors, which the driver has no name for. */
#define GSP_RUNTIME_ERROR(name) ((CUresult)cudaError##name)

/* Defines a call as a CUresult expression, which may count on a current context. */
#define GSP_RUNTIME_CALL(name, parameters, expression)                                             \
    cudaError_t name parameters {                                                                  \
        CUresult entered = gsp_runtime_enter();                                                    \
        return gsp_runtime_leave(entered == CUDA_SUCCESS ? (expression) : entered);                \
    }

/* registry.c: resets the device, and points the program at its new managed variables. */
CUresult gsp_runtime_reset(void);
/* These take the host's address for a kernel or variable, and load its code.
 * A cudaKernel_t passes for a kernel too. */
CUresult gsp_runtime_find_kernel(const void *address, CUkernel *kernel);
CUresult gsp_runtime_find_variable(const void *address, CUdeviceptr *start, size_t *size);

/* One member of a struct that is filled from attributes: an int or a size_t. */
typedef struct gsp_attribute_member {
    size_t offset, size;
    int attribute;
} gsp_attribute_member;

#define GSP_ATTRIBUTE_MEMBER(type, member, attribute)                                              \
    { offsetof(type, member), sizeof(((type *)NULL)->member), attribute }

static inline void gsp_attribute_store(void *record, const gsp_attribute_member *member,
                                       int value) {
    size_t wide = (size_t)value;
    memcpy((char *)record + member->offset,
           member->size == sizeof value ? (const void *)&value : &wide, member->size);
}

#endif
