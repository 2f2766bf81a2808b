/* The one device, and its primary context. */
#include "cudart/runtime.h"

/* No thread lets go of the context, so only a reset ends it. */
static CUresult use_device(int device) {
    CUcontext primary;
    GSP_TRY(cuInit(0));
    GSP_TRY(cuDevicePrimaryCtxRetain(&primary, device));
    return cuCtxSetCurrent(primary);
}

CUresult gsp_runtime_enter(void) {
    unsigned flags;
    return cuCtxGetFlags(&flags) == CUDA_SUCCESS ? CUDA_SUCCESS : use_device(0);
}

static CUresult answer(int *result, int value) {
    if (!result)
        return CUDA_ERROR_INVALID_VALUE;
    *result = value;
    return CUDA_SUCCESS;
}

#define PROPERTY(member, attribute)                                                                \
    GSP_ATTRIBUTE_MEMBER(struct cudaDeviceProp, member, CU_DEVICE_ATTRIBUTE_##attribute)

/* The emulator's other attributes are 0. */
static const gsp_attribute_member properties[] = {
    PROPERTY(major, COMPUTE_CAPABILITY_MAJOR),
    PROPERTY(minor, COMPUTE_CAPABILITY_MINOR),
    PROPERTY(multiProcessorCount, MULTIPROCESSOR_COUNT),
    PROPERTY(warpSize, WARP_SIZE),
    PROPERTY(maxThreadsPerBlock, MAX_THREADS_PER_BLOCK),
    PROPERTY(maxThreadsDim[0], MAX_BLOCK_DIM_X),
    PROPERTY(maxThreadsDim[1], MAX_BLOCK_DIM_Y),
    PROPERTY(maxThreadsDim[2], MAX_BLOCK_DIM_Z),
    PROPERTY(maxGridSize[0], MAX_GRID_DIM_X),
    PROPERTY(maxGridSize[1], MAX_GRID_DIM_Y),
    PROPERTY(maxGridSize[2], MAX_GRID_DIM_Z),
    PROPERTY(maxThreadsPerMultiProcessor, MAX_THREADS_PER_MULTIPROCESSOR),
    PROPERTY(maxBlocksPerMultiProcessor, MAX_BLOCKS_PER_MULTIPROCESSOR),
    PROPERTY(regsPerBlock, MAX_REGISTERS_PER_BLOCK),
    PROPERTY(regsPerMultiprocessor, MAX_REGISTERS_PER_MULTIPROCESSOR),
    PROPERTY(sharedMemPerBlock, MAX_SHARED_MEMORY_PER_BLOCK),
    PROPERTY(sharedMemPerBlockOptin, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
    PROPERTY(sharedMemPerMultiprocessor, MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
    PROPERTY(reservedSharedMemPerBlock, RESERVED_SHARED_MEMORY_PER_BLOCK),
    PROPERTY(totalConstMem, TOTAL_CONSTANT_MEMORY),
    PROPERTY(memPitch, MAX_PITCH),
    PROPERTY(textureAlignment, TEXTURE_ALIGNMENT),
    PROPERTY(texturePitchAlignment, TEXTURE_PITCH_ALIGNMENT),
    PROPERTY(memoryBusWidth, GLOBAL_MEMORY_BUS_WIDTH),
    PROPERTY(l2CacheSize, L2_CACHE_SIZE),
    PROPERTY(unifiedAddressing, UNIFIED_ADDRESSING),
    PROPERTY(canMapHostMemory, CAN_MAP_HOST_MEMORY),
    PROPERTY(hostRegisterSupported, HOST_REGISTER_SUPPORTED),
    PROPERTY(canUseHostPointerForRegisteredMem, CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM),
    PROPERTY(managedMemory, MANAGED_MEMORY),
    PROPERTY(concurrentManagedAccess, CONCURRENT_MANAGED_ACCESS),
    PROPERTY(memoryPoolsSupported, MEMORY_POOLS_SUPPORTED),
    PROPERTY(streamPrioritiesSupported, STREAM_PRIORITIES_SUPPORTED),
    PROPERTY(cooperativeLaunch, COOPERATIVE_LAUNCH),
#if CUDART_VERSION < 13000
    PROPERTY(clockRate, CLOCK_RATE),
    PROPERTY(memoryClockRate, MEMORY_CLOCK_RATE),
    PROPERTY(singleToDoublePrecisionPerfRatio, SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO),
#endif
};

static CUresult describe(struct cudaDeviceProp *description, int device) {
    if (!description)
        return CUDA_ERROR_INVALID_VALUE;
    memset(description, 0, sizeof *description);
    GSP_TRY(cuDeviceGetName(description->name, sizeof description->name, device));
    GSP_TRY(cuDeviceGetUuid(&description->uuid, device));
    for (size_t i = 0; i < GSP_COUNT(properties); i++) {
        int value;
        GSP_TRY(cuDeviceGetAttribute(&value, (CUdevice_attribute)properties[i].attribute, device));
        gsp_attribute_store(description, &properties[i], value);
    }
    return cuDeviceTotalMem(&description->totalGlobalMem, device);
}

static CUresult find_entry_point(const char *name, void **address, int version,
                                 unsigned long long flags,
                                 enum cudaDriverEntryPointQueryResult *status) {
    return cuGetProcAddress(name, address, version, flags,
                            (CUdriverProcAddressQueryResult *)status);
}

/* From cuda_profiler_api.h, which not every toolkit has. There is no profiler to tell. */
GSP_EXPORTED cudaError_t cudaProfilerStart(void);
GSP_EXPORTED cudaError_t cudaProfilerStop(void);

/* clang-format off */
GSP_RUNTIME_CALL(cudaProfilerStart, (void), CUDA_SUCCESS)
GSP_RUNTIME_CALL(cudaProfilerStop, (void), CUDA_SUCCESS)

GSP_RUNTIME_CALL(cudaRuntimeGetVersion, (int *version), answer(version, CUDART_VERSION))
GSP_RUNTIME_CALL(cudaDriverGetVersion, (int *version), cuDriverGetVersion(version))
GSP_RUNTIME_CALL(cudaGetDriverEntryPoint,
    (const char *name, void **address, unsigned long long flags,
     enum cudaDriverEntryPointQueryResult *status),
    find_entry_point(name, address, CUDART_VERSION, flags, status))
#if CUDART_VERSION >= 12050
GSP_RUNTIME_CALL(cudaGetDriverEntryPointByVersion,
    (const char *name, void **address, unsigned version, unsigned long long flags,
     enum cudaDriverEntryPointQueryResult *status),
    find_entry_point(name, address, (int)version, flags, status))
#endif

GSP_RUNTIME_CALL(cudaGetDeviceCount, (int *count), cuDeviceGetCount(count))
GSP_RUNTIME_CALL(cudaGetDevice, (int *device), cuCtxGetDevice(device))
GSP_RUNTIME_CALL(cudaSetDevice, (int device), use_device(device))
GSP_RUNTIME_CALL(cudaChooseDevice, (int *device, GSP_UNUSED const struct cudaDeviceProp *wanted),
    cuDeviceGet(device, 0))
GSP_RUNTIME_CALL(cudaInitDevice, (int device, unsigned device_flags, unsigned flags),
    flags & cudaInitDeviceFlagsAreValid ? cuDevicePrimaryCtxSetFlags(device, device_flags)
                                        : cuDeviceGet(&device, device))
GSP_RUNTIME_CALL(cudaSetDeviceFlags, (unsigned flags), cuDevicePrimaryCtxSetFlags(0, flags))
GSP_RUNTIME_CALL(cudaGetDeviceFlags, (unsigned *flags), cuCtxGetFlags(flags))
GSP_RUNTIME_CALL(cudaDeviceSynchronize, (void), cuCtxSynchronize())
GSP_RUNTIME_CALL(cudaDeviceReset, (void), gsp_runtime_reset())

GSP_RUNTIME_CALL(cudaGetDeviceProperties, (struct cudaDeviceProp *description, int device),
    describe(description, device))
GSP_RUNTIME_CALL(cudaDeviceGetAttribute, (int *value, enum cudaDeviceAttr attribute, int device),
    cuDeviceGetAttribute(value, (CUdevice_attribute)attribute, device))
GSP_RUNTIME_CALL(cudaDeviceGetPCIBusId, (char *id, int size, int device),
    cuDeviceGetPCIBusId(id, size, device))
GSP_RUNTIME_CALL(cudaDeviceCanAccessPeer, (int *can, int device, int peer),
    cuDeviceCanAccessPeer(can, device, peer))
GSP_RUNTIME_CALL(cudaDeviceGetLimit, (size_t *value, enum cudaLimit limit),
    cuCtxGetLimit(value, (CUlimit)limit))
GSP_RUNTIME_CALL(cudaDeviceSetLimit, (enum cudaLimit limit, size_t value),
    cuCtxSetLimit((CUlimit)limit, value))
GSP_RUNTIME_CALL(cudaDeviceGetCacheConfig, (enum cudaFuncCache *config),
    cuCtxGetCacheConfig((CUfunc_cache *)config))
GSP_RUNTIME_CALL(cudaDeviceSetCacheConfig, (enum cudaFuncCache config),
    cuCtxSetCacheConfig((CUfunc_cache)config))
GSP_RUNTIME_CALL(cudaDeviceGetStreamPriorityRange, (int *least, int *greatest),
    cuCtxGetStreamPriorityRange(least, greatest))
/* clang-format on */
