/* What can be asked and set of a kernel, and how many of its blocks the device would hold. */
#include "emulator/driver/driver.h"

/* Registers limit nothing here. This many would let a multiprocessor hold all its threads. */
enum { REGISTERS = GSP_EMU_MULTIPROCESSOR_REGISTERS / GSP_EMU_MULTIPROCESSOR_THREADS };

CUresult gsp_emu_resolve_function(CUfunction *function) {
    if (gsp_object_is(*function, GSP_OBJECT_KERNEL))
        GSP_TRY(gsp_cuKernelGetFunction(function, (CUkernel)*function));
    GSP_REQUIRE_HANDLE(*function, FUNCTION);
    return (*function)->program ? CUDA_SUCCESS
                                : gsp_emu_refuse(CUDA_ERROR_NOT_SUPPORTED, (*function)->refusal);
}

#define ENTER_FUNCTION(function)                                                                   \
    GSP_ENTER(INIT);                                                                               \
    GSP_TRY(gsp_emu_resolve_function(&(function)))

int gsp_emu_most_threads(CUfunction function) {
    const gsp_ptx_function *kernel = function->kernel;
    const unsigned *extents =
        kernel->max_threads[0] ? kernel->max_threads : kernel->required_threads;
    uint64_t threads = 1;
    for (size_t axis = 0; axis < 3; axis++)
        threads = GSP_MIN(threads * extents[axis], GSP_EMU_BLOCK_THREADS);
    return threads ? (int)threads : GSP_EMU_BLOCK_THREADS;
}

static int attribute_of(CUfunction function, CUfunction_attribute attribute) {
    CUmodule module = (CUmodule)function->object.owner;
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return gsp_emu_most_threads(function);
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return (int)function->program->declared_shared_bytes;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return (int)module->constant_bytes;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return (int)function->program->kernel->local_bytes;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: return REGISTERS;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION: return (int)function->kernel->target_number;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return GSP_EMU_ARCHITECTURE;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return function->most_dynamic_shared;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return function->carveout;
    default: return 0;
    }
}

CUresult gsp_cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    ENTER_FUNCTION(function);
    GSP_REQUIRE_VALUE((unsigned)attribute < CU_FUNC_ATTRIBUTE_MAX);
    return GSP_ANSWER(value, attribute_of(function, attribute));
}

CUresult gsp_cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    ENTER_FUNCTION(function);
    if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) {
        GSP_REQUIRE_VALUE(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT &&
                          value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED);
        function->carveout = value;
        return CUDA_SUCCESS;
    }
    GSP_REQUIRE_VALUE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value >= 0 &&
                      value <=
                          GSP_EMU_OPT_IN_SHARED - (int)function->program->declared_shared_bytes);
    function->most_dynamic_shared = value;
    return CUDA_SUCCESS;
}

CUresult gsp_cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
    ENTER_FUNCTION(function);
    GSP_REQUIRE_VALUE((unsigned)config <= CU_FUNC_CACHE_PREFER_EQUAL);
    return CUDA_SUCCESS;
}

CUresult gsp_cuFuncGetModule(CUmodule *module, CUfunction function) {
    ENTER_FUNCTION(function);
    return GSP_ANSWER(module, (CUmodule)function->object.owner);
}

#if CUDA_VERSION >= 12040
CUresult gsp_cuFuncGetName(const char **name, CUfunction function) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(function, FUNCTION);
    return GSP_ANSWER(name, function->kernel->name);
}

CUresult gsp_cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size) {
    ENTER_FUNCTION(function);
    const gsp_signature *signature = &function->program->kernel->signature;
    GSP_REQUIRE_VALUE(index < signature->count);
    if (size)
        *size = signature->slots[index].size;
    return GSP_ANSWER(offset, signature->slots[index].offset);
}
#endif

int gsp_emu_blocks_per_multiprocessor(CUfunction function, int threads, size_t dynamic_shared) {
    enum { SHARED_GRAIN = 128 };
    if (threads > gsp_emu_most_threads(function) ||
        dynamic_shared > (size_t)function->most_dynamic_shared)
        return 0;
    size_t shared = function->program->declared_shared_bytes + dynamic_shared;
    size_t by_shared = GSP_EMU_MULTIPROCESSOR_SHARED /
                       gsp_round_up(shared + GSP_EMU_RESERVED_SHARED, SHARED_GRAIN);
    size_t by_threads =
        GSP_EMU_MULTIPROCESSOR_THREADS / gsp_round_up((size_t)threads, GSP_WARP_SIZE);
    return (int)GSP_MIN(GSP_MIN(by_shared, by_threads), GSP_EMU_MULTIPROCESSOR_BLOCKS);
}

CUresult gsp_cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                         int threads, size_t dynamic_shared) {
    ENTER_FUNCTION(function);
    GSP_REQUIRE_VALUE(threads > 0);
    return GSP_ANSWER(blocks, gsp_emu_blocks_per_multiprocessor(function, threads, dynamic_shared));
}

CUresult gsp_cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function,
                                                                  int threads,
                                                                  size_t dynamic_shared,
                                                                  GSP_UNUSED unsigned flags) {
    return gsp_cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads,
                                                           dynamic_shared);
}

CUresult gsp_cuOccupancyMaxPotentialBlockSize(int *grid, int *block, CUfunction function,
                                              CUoccupancyB2DSize shared_for, size_t dynamic_shared,
                                              int limit) {
    ENTER_FUNCTION(function);
    GSP_REQUIRE_VALUE(grid && block && limit >= 0);
    int most = gsp_emu_most_threads(function), best_threads = 0;
    *grid = *block = 0;
    for (int threads = limit ? GSP_MIN(limit, most) : most; threads > 0;
         threads = (threads - 1) / GSP_WARP_SIZE * GSP_WARP_SIZE) {
        int blocks = gsp_emu_blocks_per_multiprocessor(
            function, threads, shared_for ? shared_for(threads) : dynamic_shared);
        if (blocks * threads > best_threads) {
            best_threads = blocks * threads;
            *grid = blocks * GSP_EMU_MULTIPROCESSORS;
            *block = threads;
        }
    }
    return CUDA_SUCCESS;
}

CUresult gsp_cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid, int *block, CUfunction function,
                                                       CUoccupancyB2DSize shared_for,
                                                       size_t dynamic_shared, int limit,
                                                       GSP_UNUSED unsigned flags) {
    return gsp_cuOccupancyMaxPotentialBlockSize(grid, block, function, shared_for, dynamic_shared,
                                                limit);
}

CUresult gsp_cuOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, CUfunction function, int blocks,
                                                     int threads) {
    ENTER_FUNCTION(function);
    GSP_REQUIRE_VALUE(blocks > 0 && threads > 0 &&
                      gsp_emu_blocks_per_multiprocessor(function, threads, 0) >= blocks);
    size_t fits = 0;
    for (size_t bit = 1 << 17; bit; bit /= 2)
        if (gsp_emu_blocks_per_multiprocessor(function, threads, fits + bit) >= blocks)
            fits += bit;
    return GSP_ANSWER(bytes, fits);
}
