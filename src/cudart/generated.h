/* The calls that nvcc writes into programs. The toolkit's crt/ headers declare them only for C++.
 */
#ifndef GSP_CUDART_GENERATED_H
#define GSP_CUDART_GENERATED_H

#include "cudart/runtime.h"

/* To the program, a `void **`. */
typedef struct gsp_binary gsp_binary;

#pragma GCC visibility push(default)

gsp_binary *__cudaRegisterFatBinary(const void *wrapper);
void __cudaRegisterFatBinaryEnd(gsp_binary *binary);
void __cudaUnregisterFatBinary(gsp_binary *binary);
/* The names are followed by sizes and flags, which the PTX says too. */
void __cudaRegisterFunction(gsp_binary *binary, const void *address, const char *unused,
                            const char *name);
void __cudaRegisterVar(gsp_binary *binary, const void *address, const char *unused,
                       const char *name);
void __cudaRegisterManagedVar(gsp_binary *binary, void **pointer, const char *unused,
                              const char *name);
/* Comes before the host's first use of a managed variable. */
char __cudaInitModule(gsp_binary *binary);

/* kernel<<<...>>>(...) pushes, and the kernel's stub on the host then pops and launches. */
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       cudaStream_t *stream);
cudaError_t __cudaGetKernel(const void **handle, const void *address);
cudaError_t __cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                               size_t shared, cudaStream_t stream);

#pragma GCC visibility pop

#endif
