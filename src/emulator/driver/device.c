/* The one device. */
#include "emulator/driver/driver.h"

#include <stdio.h>

#define ATTRIBUTE(name) [CU_DEVICE_ATTRIBUTE_##name]

/* Those left out, such as the limits of textures, are 0. */
static const int attributes[CU_DEVICE_ATTRIBUTE_MAX] = {
    ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR) = GSP_EMU_ARCHITECTURE / 10,
    ATTRIBUTE(COMPUTE_CAPABILITY_MINOR) = GSP_EMU_ARCHITECTURE % 10,
    ATTRIBUTE(MULTIPROCESSOR_COUNT) = GSP_EMU_MULTIPROCESSORS,
    ATTRIBUTE(WARP_SIZE) = GSP_WARP_SIZE,
    ATTRIBUTE(MAX_THREADS_PER_BLOCK) = GSP_EMU_BLOCK_THREADS,
    ATTRIBUTE(MAX_BLOCK_DIM_X) = GSP_EMU_BLOCK_THREADS,
    ATTRIBUTE(MAX_BLOCK_DIM_Y) = GSP_EMU_BLOCK_THREADS,
    ATTRIBUTE(MAX_BLOCK_DIM_Z) = GSP_EMU_BLOCK_DEPTH,
    ATTRIBUTE(MAX_GRID_DIM_X) = GSP_EMU_GRID_WIDTH,
    ATTRIBUTE(MAX_GRID_DIM_Y) = GSP_EMU_GRID_HEIGHT,
    ATTRIBUTE(MAX_GRID_DIM_Z) = GSP_EMU_GRID_HEIGHT,
    ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR) = GSP_EMU_MULTIPROCESSOR_THREADS,
    ATTRIBUTE(MAX_BLOCKS_PER_MULTIPROCESSOR) = GSP_EMU_MULTIPROCESSOR_BLOCKS,
    ATTRIBUTE(MAX_REGISTERS_PER_BLOCK) = GSP_EMU_MULTIPROCESSOR_REGISTERS,
    ATTRIBUTE(MAX_REGISTERS_PER_MULTIPROCESSOR) = GSP_EMU_MULTIPROCESSOR_REGISTERS,
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK) = GSP_EMU_DEFAULT_SHARED,
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) = GSP_EMU_OPT_IN_SHARED,
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) = GSP_EMU_MULTIPROCESSOR_SHARED,
    ATTRIBUTE(RESERVED_SHARED_MEMORY_PER_BLOCK) = GSP_EMU_RESERVED_SHARED,
    ATTRIBUTE(TOTAL_CONSTANT_MEMORY) = GSP_EMU_CONSTANT_BYTES,
    ATTRIBUTE(MAX_PITCH) = INT32_MAX,
    ATTRIBUTE(TEXTURE_ALIGNMENT) = 512,
    ATTRIBUTE(TEXTURE_PITCH_ALIGNMENT) = 32,
    ATTRIBUTE(CLOCK_RATE) = 1000000,
    ATTRIBUTE(MEMORY_CLOCK_RATE) = 1000000,
    ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH) = 128,
    ATTRIBUTE(L2_CACHE_SIZE) = 1 << 20,
    ATTRIBUTE(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO) = 2,
    ATTRIBUTE(UNIFIED_ADDRESSING) = 1,
    ATTRIBUTE(CAN_MAP_HOST_MEMORY) = 1,
    ATTRIBUTE(HOST_REGISTER_SUPPORTED) = 1,
    ATTRIBUTE(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM) = 1,
    ATTRIBUTE(MANAGED_MEMORY) = 1,
    ATTRIBUTE(CONCURRENT_MANAGED_ACCESS) = 1,
    ATTRIBUTE(MEMORY_POOLS_SUPPORTED) = 1,
    ATTRIBUTE(STREAM_PRIORITIES_SUPPORTED) = 1,
    ATTRIBUTE(COOPERATIVE_LAUNCH) = 1,
};

CUresult gsp_cuInit(unsigned flags) {
    GSP_ENTER(NOTHING);
    gsp_checks checks;
    GSP_REQUIRE_VALUE(flags == 0);
    GSP_TRY(gsp_emu_read_checks(&checks));
    gsp_emu_initialize();
    return CUDA_SUCCESS;
}

CUresult gsp_cuDriverGetVersion(int *version) {
    return GSP_ANSWER(version, CUDA_VERSION);
}

CUresult gsp_emu_check_device(CUdevice device) {
    GSP_ENTER(INIT);
    return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult gsp_cuDeviceGet(CUdevice *device, int ordinal) {
    GSP_REQUIRE_DEVICE(ordinal);
    return GSP_ANSWER(device, 0);
}

CUresult gsp_cuDeviceGetCount(int *count) {
    GSP_REQUIRE_DEVICE(0);
    return GSP_ANSWER(count, 1);
}

static CUresult answer_text(char *text, int size, CUdevice device, const char *answer) {
    GSP_REQUIRE_DEVICE(device);
    GSP_REQUIRE_VALUE(text && size > 0);
    (void)snprintf(text, (size_t)size, "%s", answer);
    return CUDA_SUCCESS;
}

CUresult gsp_cuDeviceGetName(char *name, int size, CUdevice device) {
    return answer_text(name, size, device, "gpuspec CPU emulator");
}

CUresult gsp_cuDeviceGetPCIBusId(char *id, int size, CUdevice device) {
    return answer_text(id, size, device, "0000:00:00.0");
}

CUresult gsp_cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
    return answer_text(uuid ? uuid->bytes : NULL, sizeof uuid->bytes, device, "gpuspec cpu emu");
}

CUresult gsp_cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
    GSP_REQUIRE_DEVICE(device);
    return GSP_ANSWER(bytes, gsp_emu_total_memory());
}

CUresult gsp_cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    GSP_REQUIRE_DEVICE(device);
    GSP_REQUIRE_VALUE(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
    return GSP_ANSWER(value, attributes[attribute]);
}

CUresult gsp_cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
    GSP_TRY(gsp_cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
    return gsp_cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}

CUresult gsp_cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) {
    GSP_REQUIRE_DEVICE(device | peer);
    return GSP_ANSWER(can, 0);
}
