/* The Driver API calls that the emulator has. cuFoo is implemented as gsp_cuFoo.
 *
 *     CALL(name)         exported under that name
 *     STREAM(name)       also as name_ptsz, for programs with a default stream for each thread
 *     BLOCKING(name)     also as name_ptds, likewise
 *     ALIAS(name, same)  a version whose differences make none here */
#ifndef GSP_EMULATOR_DRIVER_CALLS_H
#define GSP_EMULATOR_DRIVER_CALLS_H

#include <cuda.h>

/* clang-format off */
#define GSP_DRIVER_CALLS(CALL, STREAM, BLOCKING, ALIAS)                                            \
    /* lookup.c and errors.c */                                                                    \
    CALL(cuGetProcAddress) CALL(cuGetProcAddress_v2) CALL(cuGetErrorName) CALL(cuGetErrorString)   \
    /* device.c */                                                                                 \
    CALL(cuInit) CALL(cuDriverGetVersion) CALL(cuDeviceGet) CALL(cuDeviceGetCount)                 \
    CALL(cuDeviceGetName) CALL(cuDeviceGetUuid) ALIAS(cuDeviceGetUuid_v2, cuDeviceGetUuid)         \
    CALL(cuDeviceTotalMem_v2) CALL(cuDeviceGetAttribute) CALL(cuDeviceComputeCapability)           \
    CALL(cuDeviceGetPCIBusId) CALL(cuDeviceCanAccessPeer)                                          \
    /* context.c */                                                                                \
    CALL(cuDevicePrimaryCtxRetain) CALL(cuDevicePrimaryCtxGetState)                                \
    CALL(cuDevicePrimaryCtxRelease_v2) CALL(cuDevicePrimaryCtxReset_v2)                            \
    CALL(cuDevicePrimaryCtxSetFlags_v2)                                                            \
    ALIAS(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease_v2)                                 \
    ALIAS(cuDevicePrimaryCtxReset, cuDevicePrimaryCtxReset_v2)                                     \
    ALIAS(cuDevicePrimaryCtxSetFlags, cuDevicePrimaryCtxSetFlags_v2)                               \
    CALL(cuCtxCreate_v2) CALL(cuCtxCreate_v3) CALL(cuCtxDestroy_v2) CALL(cuCtxGetCurrent)          \
    CALL(cuCtxSetCurrent) CALL(cuCtxPushCurrent_v2) CALL(cuCtxPopCurrent_v2) CALL(cuCtxGetDevice)  \
    CALL(cuCtxGetFlags) CALL(cuCtxGetId) CALL(cuCtxSynchronize) CALL(cuCtxGetLimit)                \
    CALL(cuCtxSetLimit) CALL(cuCtxGetCacheConfig) CALL(cuCtxSetCacheConfig)                        \
    CALL(cuCtxGetApiVersion) CALL(cuCtxGetStreamPriorityRange)                                     \
    GSP_CALLS_SINCE_12_5(CALL) GSP_CALLS_SINCE_13_0(CALL)                                          \
    /* module.c */                                                                                 \
    CALL(cuModuleLoad) CALL(cuModuleLoadData) ALIAS(cuModuleLoadFatBinary, cuModuleLoadData)       \
    CALL(cuModuleLoadDataEx) CALL(cuModuleUnload) CALL(cuModuleGetLoadingMode)                     \
    CALL(cuModuleGetFunction) CALL(cuModuleGetGlobal_v2) GSP_CALLS_SINCE_12_4(CALL)                \
    /* link.c */                                                                                   \
    CALL(cuLinkCreate_v2) CALL(cuLinkAddData_v2) CALL(cuLinkAddFile_v2) CALL(cuLinkComplete)       \
    CALL(cuLinkDestroy)                                                                            \
    /* library.c */                                                                                \
    CALL(cuLibraryLoadData) CALL(cuLibraryLoadFromFile) CALL(cuLibraryUnload)                      \
    CALL(cuLibraryGetKernel) CALL(cuLibraryGetModule) CALL(cuLibraryGetGlobal)                     \
    ALIAS(cuLibraryGetManaged, cuLibraryGetGlobal) CALL(cuKernelGetFunction)                       \
    CALL(cuKernelGetAttribute) CALL(cuKernelSetAttribute) CALL(cuKernelSetCacheConfig)             \
    /* function.c */                                                                               \
    CALL(cuFuncGetAttribute) CALL(cuFuncSetAttribute) CALL(cuFuncSetCacheConfig)                   \
    CALL(cuFuncGetModule) CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor)                        \
    CALL(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)                                     \
    CALL(cuOccupancyMaxPotentialBlockSize) CALL(cuOccupancyMaxPotentialBlockSizeWithFlags)         \
    CALL(cuOccupancyAvailableDynamicSMemPerBlock)                                                  \
    /* launch.c */                                                                                 \
    STREAM(cuLaunchKernel) STREAM(cuLaunchKernelEx) STREAM(cuLaunchCooperativeKernel)              \
    /* allocation.c */                                                                             \
    CALL(cuMemGetInfo_v2) CALL(cuMemAlloc_v2) CALL(cuMemAllocPitch_v2) CALL(cuMemAllocManaged)     \
    CALL(cuMemAllocHost_v2) CALL(cuMemHostAlloc) STREAM(cuMemAllocAsync) CALL(cuMemFree_v2)        \
    CALL(cuMemFreeHost) STREAM(cuMemFreeAsync) CALL(cuMemHostRegister_v2)                          \
    CALL(cuMemHostUnregister) CALL(cuMemHostGetDevicePointer_v2) CALL(cuMemHostGetFlags)           \
    CALL(cuMemGetAddressRange_v2) CALL(cuPointerGetAttribute) CALL(cuPointerGetAttributes)         \
    CALL(cuMemAdvise) STREAM(cuMemPrefetchAsync) STREAM(cuStreamAttachMemAsync)                    \
    GSP_CALLS_SINCE_12_2(CALL, STREAM)                                                             \
    /* copy.c */                                                                                   \
    BLOCKING(cuMemcpy) STREAM(cuMemcpyAsync) BLOCKING(cuMemcpyHtoD_v2)                             \
    STREAM(cuMemcpyHtoDAsync_v2) BLOCKING(cuMemcpyDtoH_v2) STREAM(cuMemcpyDtoHAsync_v2)            \
    BLOCKING(cuMemcpyDtoD_v2) STREAM(cuMemcpyDtoDAsync_v2) BLOCKING(cuMemcpyPeer)                  \
    STREAM(cuMemcpyPeerAsync) BLOCKING(cuMemcpy2D_v2) BLOCKING(cuMemcpy2DUnaligned_v2)             \
    STREAM(cuMemcpy2DAsync_v2) BLOCKING(cuMemcpy3D_v2) STREAM(cuMemcpy3DAsync_v2)                  \
    BLOCKING(cuMemsetD8_v2) BLOCKING(cuMemsetD16_v2) BLOCKING(cuMemsetD32_v2)                      \
    BLOCKING(cuMemsetD2D8_v2) BLOCKING(cuMemsetD2D16_v2) BLOCKING(cuMemsetD2D32_v2)                \
    STREAM(cuMemsetD8Async) STREAM(cuMemsetD16Async) STREAM(cuMemsetD32Async)                      \
    STREAM(cuMemsetD2D8Async) STREAM(cuMemsetD2D16Async) STREAM(cuMemsetD2D32Async)                \
    /* stream.c */                                                                                 \
    CALL(cuStreamCreate) CALL(cuStreamCreateWithPriority) CALL(cuStreamDestroy_v2)                 \
    STREAM(cuStreamSynchronize) STREAM(cuStreamQuery) STREAM(cuStreamGetFlags)                     \
    STREAM(cuStreamGetPriority) STREAM(cuStreamGetId) STREAM(cuStreamGetCtx)                       \
    STREAM(cuStreamWaitEvent) STREAM(cuStreamIsCapturing) STREAM(cuStreamAddCallback)              \
    STREAM(cuLaunchHostFunc) CALL(cuThreadExchangeStreamCaptureMode) CALL(cuEventCreate)           \
    CALL(cuEventDestroy_v2) STREAM(cuEventRecord) STREAM(cuEventRecordWithFlags)                   \
    CALL(cuEventSynchronize) ALIAS(cuEventQuery, cuEventSynchronize) CALL(cuEventElapsedTime)      \
    ALIAS(cuEventElapsedTime_v2, cuEventElapsedTime)

#if CUDA_VERSION >= 12020
#define GSP_CALLS_SINCE_12_2(CALL, STREAM) CALL(cuMemAdvise_v2) STREAM(cuMemPrefetchAsync_v2)
#else
#define GSP_CALLS_SINCE_12_2(CALL, STREAM)
#endif

#if CUDA_VERSION >= 12040
#define GSP_CALLS_SINCE_12_4(CALL)                                                                 \
    CALL(cuModuleGetFunctionCount) CALL(cuModuleEnumerateFunctions) CALL(cuLibraryGetKernelCount)  \
    CALL(cuLibraryEnumerateKernels) CALL(cuFuncGetName) CALL(cuKernelGetName)                      \
    CALL(cuFuncGetParamInfo) CALL(cuKernelGetParamInfo)
#else
#define GSP_CALLS_SINCE_12_4(CALL)
#endif

#if CUDA_VERSION >= 12050
#define GSP_CALLS_SINCE_12_5(CALL) CALL(cuCtxCreate_v4)
#else
#define GSP_CALLS_SINCE_12_5(CALL)
#endif

#if CUDA_VERSION >= 13000
#define GSP_CALLS_SINCE_13_0(CALL) CALL(cuCtxGetDevice_v2) CALL(cuCtxSynchronize_v2)
#else
#define GSP_CALLS_SINCE_13_0(CALL)
#endif
/* clang-format on */

#define GSP_DECLARE_CALL(name) __typeof__(name) gsp_##name;
#define GSP_DECLARE_NOTHING(name, same)
GSP_DRIVER_CALLS(GSP_DECLARE_CALL, GSP_DECLARE_CALL, GSP_DECLARE_CALL, GSP_DECLARE_NOTHING)

const char *gsp_gpuspecEmulatorFault(void);

/* Applies the includer's GSP_EXPORT(name, implementation) to every exported name. */
#define GSP_EXPORT_CALL(name) GSP_EXPORT(name, gsp_##name)
#define GSP_EXPORT_STREAM(name) GSP_EXPORT_CALL(name) GSP_EXPORT(name##_ptsz, gsp_##name)
#define GSP_EXPORT_BLOCKING(name) GSP_EXPORT_CALL(name) GSP_EXPORT(name##_ptds, gsp_##name)
#define GSP_EXPORT_ALIAS(name, same) GSP_EXPORT(name, gsp_##same)
#define GSP_ALL_EXPORTS                                                                            \
    GSP_EXPORT_CALL(gpuspecEmulatorFault)                                                          \
    GSP_DRIVER_CALLS(GSP_EXPORT_CALL, GSP_EXPORT_STREAM, GSP_EXPORT_BLOCKING, GSP_EXPORT_ALIAS)

#endif
