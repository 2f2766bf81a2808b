/* Launches, and what can be asked and set of a kernel. */
#include "cudart/generated.h"

#include <limits.h>

/* The arguments of one launch may make another. */
enum { DEEPEST_NESTING = 32 };

static _Thread_local cudaLaunchConfig_t pushed[DEEPEST_NESTING];
static _Thread_local unsigned pushed_count;

/* As `address`, it takes what gsp_runtime_find_kernel does. */
static CUresult find_function(const void *address, CUfunction *function) {
    CUkernel kernel;
    GSP_TRY(gsp_runtime_find_kernel(address, &kernel));
    CUresult result = cuKernelGetFunction(function, kernel);
    return result == CUDA_ERROR_INVALID_HANDLE ? GSP_RUNTIME_ERROR(InvalidDeviceFunction) : result;
}

static CUresult launch(const cudaLaunchConfig_t *config, const void *address, void **arguments) {
    CUfunction function;
    if (!config)
        return CUDA_ERROR_INVALID_VALUE;
    GSP_TRY(find_function(address, &function));
    dim3 grid = config->gridDim, block = config->blockDim;
    unsigned shared = (unsigned)GSP_MIN(config->dynamicSmemBytes, UINT_MAX);
    CUlaunchConfig same = {grid.x,          grid.y,         grid.z,
                           block.x,         block.y,        block.z,
                           shared,          config->stream, (CUlaunchAttribute *)config->attrs,
                           config->numAttrs};
    CUresult result = cuLaunchKernelEx(&same, function, arguments, NULL);
    return result == CUDA_ERROR_INVALID_VALUE ? GSP_RUNTIME_ERROR(InvalidConfiguration) : result;
}

static CUresult launch_plainly(const void *address, dim3 grid, dim3 block, void **arguments,
                               size_t shared, cudaStream_t stream, bool is_cooperative) {
    cudaLaunchAttribute attribute = {.id = cudaLaunchAttributeCooperative,
                                     .val.cooperative = is_cooperative};
    return launch(&(cudaLaunchConfig_t){grid, block, shared, stream, &attribute, 1}, address,
                  arguments);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    if (pushed_count == DEEPEST_NESTING)
        return gsp_runtime_leave(CUDA_ERROR_OUT_OF_MEMORY);
    pushed[pushed_count++] = (cudaLaunchConfig_t){grid, block, shared, stream, NULL, 0};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       cudaStream_t *stream) {
    if (!pushed_count)
        return gsp_runtime_leave(GSP_RUNTIME_ERROR(MissingConfiguration));
    const cudaLaunchConfig_t *config = &pushed[--pushed_count];
    *grid = config->gridDim;
    *block = config->blockDim;
    *shared = config->dynamicSmemBytes;
    *stream = config->stream;
    return cudaSuccess;
}

/* The stub keeps the handle and drops the result, so errors must wait for the launch. */
cudaError_t __cudaGetKernel(const void **handle, const void *address) {
    *handle = address;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                               size_t shared, cudaStream_t stream) {
    return cudaLaunchKernel(handle, grid, block, arguments, shared, stream);
}

#define ATTRIBUTE(member, attribute)                                                               \
    GSP_ATTRIBUTE_MEMBER(struct cudaFuncAttributes, member, CU_FUNC_ATTRIBUTE_##attribute)

static CUresult describe(struct cudaFuncAttributes *description, CUfunction function) {
    static const gsp_attribute_member members[] = {
        ATTRIBUTE(sharedSizeBytes, SHARED_SIZE_BYTES),
        ATTRIBUTE(constSizeBytes, CONST_SIZE_BYTES),
        ATTRIBUTE(localSizeBytes, LOCAL_SIZE_BYTES),
        ATTRIBUTE(maxThreadsPerBlock, MAX_THREADS_PER_BLOCK),
        ATTRIBUTE(numRegs, NUM_REGS),
        ATTRIBUTE(ptxVersion, PTX_VERSION),
        ATTRIBUTE(binaryVersion, BINARY_VERSION),
        ATTRIBUTE(maxDynamicSharedSizeBytes, MAX_DYNAMIC_SHARED_SIZE_BYTES),
        ATTRIBUTE(preferredShmemCarveout, PREFERRED_SHARED_MEMORY_CARVEOUT),
    };
    if (!description)
        return CUDA_ERROR_INVALID_VALUE;
    memset(description, 0, sizeof *description);
    for (size_t i = 0; i < GSP_COUNT(members); i++) {
        int value;
        GSP_TRY(cuFuncGetAttribute(&value, (CUfunction_attribute)members[i].attribute, function));
        gsp_attribute_store(description, &members[i], value);
    }
    return CUDA_SUCCESS;
}

static CUresult enter_function(const void *address, CUfunction *function) {
    GSP_TRY(gsp_runtime_enter());
    return find_function(address, function);
}

/* The parameters have an `address`, and the expression has its `function`. */
#define FUNCTION_CALL(name, parameters, expression)                                                \
    cudaError_t name parameters {                                                                  \
        CUfunction function;                                                                       \
        CUresult found = enter_function(address, &function);                                       \
        return gsp_runtime_leave(found == CUDA_SUCCESS ? (expression) : found);                    \
    }

/* clang-format off */
GSP_RUNTIME_CALL(cudaLaunchKernelExC,
    (const cudaLaunchConfig_t *config, const void *address, void **arguments),
    launch(config, address, arguments))
GSP_RUNTIME_CALL(cudaLaunchKernel,
    (const void *address, dim3 grid, dim3 block, void **arguments, size_t shared,
     cudaStream_t stream),
    launch_plainly(address, grid, block, arguments, shared, stream, false))
GSP_RUNTIME_CALL(cudaLaunchCooperativeKernel,
    (const void *address, dim3 grid, dim3 block, void **arguments, size_t shared,
     cudaStream_t stream),
    launch_plainly(address, grid, block, arguments, shared, stream, true))

GSP_RUNTIME_CALL(cudaGetFuncBySymbol, (cudaFunction_t *function, const void *address),
    find_function(address, function))
#if CUDART_VERSION >= 12010
GSP_RUNTIME_CALL(cudaGetKernel, (cudaKernel_t *kernel, const void *address),
    gsp_runtime_find_kernel(address, kernel))
#endif
#if CUDART_VERSION >= 12040
FUNCTION_CALL(cudaFuncGetName, (const char **name, const void *address),
    cuFuncGetName(name, function))
FUNCTION_CALL(cudaFuncGetParamInfo,
    (const void *address, size_t index, size_t *offset, size_t *size),
    cuFuncGetParamInfo(function, index, offset, size))
#endif
FUNCTION_CALL(cudaFuncGetAttributes, (struct cudaFuncAttributes *description, const void *address),
    describe(description, function))
FUNCTION_CALL(cudaFuncSetAttribute,
    (const void *address, enum cudaFuncAttribute attribute, int value),
    cuFuncSetAttribute(function, (CUfunction_attribute)attribute, value))
FUNCTION_CALL(cudaFuncSetCacheConfig, (const void *address, enum cudaFuncCache config),
    cuFuncSetCacheConfig(function, (CUfunc_cache)config))

FUNCTION_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
    (int *blocks, const void *address, int threads, size_t shared),
    cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared))
FUNCTION_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
    (int *blocks, const void *address, int threads, size_t shared, unsigned flags),
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared, flags))
FUNCTION_CALL(cudaOccupancyAvailableDynamicSMemPerBlock,
    (size_t *shared, const void *address, int blocks, int threads),
    cuOccupancyAvailableDynamicSMemPerBlock(shared, function, blocks, threads))
/* clang-format on */
