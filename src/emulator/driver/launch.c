/* As on a GPU, a launch that faults still succeeds, and the calls after it report the fault. */
#include "base/demangle.h"
#include "emulator/driver/driver.h"

#include <stdlib.h>

/* Cooperative groups keep their barrier here, after a word that holds the size. */
enum { WORKSPACE_SIZE = 32 };

GSP_PRINTF(2, 3) static CUresult refuse_shape(CUfunction function, const char *format, ...) {
    gsp_arena arena = {0};
    gsp_buffer shape = {0};
    GSP_BUFFER_FORMAT_REST(&shape, format);
    const char *name = gsp_demangle(&arena, function->kernel->name);
    gsp_emu_explain(CUDA_ERROR_INVALID_VALUE, "%s cannot have %s",
                    name ? name : function->kernel->name, gsp_buffer_text(&shape));
    gsp_buffer_free(&shape);
    gsp_arena_free(&arena);
    return CUDA_ERROR_INVALID_VALUE;
}

static CUresult check_shape(CUfunction function, const gsp_grid_request *request) {
    const unsigned *grid = request->grid, *block = request->block;
    const unsigned *required = function->kernel->required_threads;
    uint64_t threads = (uint64_t)block[0] * block[1] * block[2];
    if (!grid[0] || !grid[1] || !grid[2] || grid[0] > GSP_EMU_GRID_WIDTH ||
        GSP_MAX(grid[1], grid[2]) > GSP_EMU_GRID_HEIGHT)
        return refuse_shape(function, "a grid of (%u,%u,%u)", grid[0], grid[1], grid[2]);
    if (!threads || GSP_MAX(block[0], block[1]) > GSP_EMU_BLOCK_THREADS ||
        block[2] > GSP_EMU_BLOCK_DEPTH || threads > (uint64_t)gsp_emu_most_threads(function) ||
        (required[0] && memcmp(required, block, sizeof request->block) != 0))
        return refuse_shape(function, "a block of (%u,%u,%u)", block[0], block[1], block[2]);
    if (request->dynamic_shared_bytes > (unsigned)function->most_dynamic_shared)
        return refuse_shape(function,
                            "%u bytes of dynamic shared memory while its "
                            "MAX_DYNAMIC_SHARED_SIZE_BYTES is %d",
                            request->dynamic_shared_bytes, function->most_dynamic_shared);
    return CUDA_SUCCESS;
}

static CUresult prepare_cooperation(CUcontext context, CUfunction function,
                                    gsp_grid_request *request) {
    const unsigned *grid = request->grid, *block = request->block;
    int resident = GSP_EMU_MULTIPROCESSORS * gsp_emu_blocks_per_multiprocessor(
                                                 function, (int)(block[0] * block[1] * block[2]),
                                                 request->dynamic_shared_bytes);
    GSP_REQUIRE((uint64_t)grid[0] * grid[1] * grid[2] <= (uint64_t)resident,
                CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
    if (!context->workspace) {
        gsp_region wanted = {
            .size = WORKSPACE_SIZE, .owner = context, .variable = "the grid's barrier"};
        const gsp_region *region = gsp_regions_allocate(&gsp_emu.regions, wanted, false);
        GSP_REQUIRE(region, CUDA_ERROR_OUT_OF_MEMORY);
        context->workspace = region->start;
    }
    request->workspace = context->workspace;
    *(uint32_t *)memset((void *)context->workspace, 0, WORKSPACE_SIZE) = WORKSPACE_SIZE;
    return CUDA_SUCCESS;
}

static CUresult copy_packed_arguments(const gsp_emu_program *program, void **extra,
                                      char *parameters) {
    const void *packed = NULL;
    const size_t *size = NULL;
    for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
            packed = extra[1];
        else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
            size = extra[1];
        else
            return CUDA_ERROR_INVALID_VALUE;
    }
    GSP_REQUIRE_VALUE(packed && size && *size >= program->parameter_bytes);
    memcpy(parameters, packed, program->parameter_bytes);
    return CUDA_SUCCESS;
}

static CUresult copy_arguments(const gsp_emu_program *program, void **arguments, void **extra,
                               char *parameters) {
    const gsp_signature *signature = &program->kernel->signature;
    GSP_REQUIRE_VALUE(!arguments || !extra);
    if (extra && signature->count)
        return copy_packed_arguments(program, extra, parameters);
    for (size_t i = 0; i < signature->count; i++) {
        GSP_REQUIRE_VALUE(arguments && arguments[i]);
        memcpy(parameters + signature->slots[i].offset, arguments[i], signature->slots[i].size);
    }
    return CUDA_SUCCESS;
}

static CUresult run(CUcontext context, gsp_grid_request *request, void **arguments, void **extra) {
    request->parameters = calloc(request->program->parameter_bytes + 1, 1);
    GSP_REQUIRE(request->parameters, CUDA_ERROR_OUT_OF_MEMORY);
    CUresult result = copy_arguments(request->program, arguments, extra, request->parameters);
    if (result == CUDA_SUCCESS)
        context->fault = gsp_grid_run(request, &context->report);
    if (context->fault == CUDA_ERROR_OUT_OF_MEMORY) { /* as on a GPU, the context lives on */
        context->fault = CUDA_SUCCESS;
        result = gsp_emu_refuse(CUDA_ERROR_OUT_OF_MEMORY,
                                "the host ran out of memory for the kernel's threads");
    }
    if (context->fault != CUDA_SUCCESS)
        gsp_emu_explain(context->fault, "%s", gsp_buffer_text(&context->report));
    free(request->parameters);
    return result;
}

static CUresult read_attributes(const CUlaunchConfig *config, bool *is_cooperative) {
    GSP_REQUIRE_VALUE(config->attrs || !config->numAttrs);
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const CUlaunchAttributeValue *value = &config->attrs[i].value;
        if (config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
            *is_cooperative = value->cooperative;
        if (config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION &&
            (value->clusterDim.x | value->clusterDim.y | value->clusterDim.z) > 1)
            return gsp_emu_refuse(CUDA_ERROR_NOT_SUPPORTED,
                                  "clusters need sm_90, and the emulator presents sm_80");
    }
    return CUDA_SUCCESS;
}

CUresult gsp_cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                              void **extra) {
    GSP_REQUIRE_VALUE(config);
    GSP_ENTER_STREAM(config->hStream);
    CUcontext context = call.context;
    GSP_TRY(gsp_emu_resolve_function(&function));
    GSP_REQUIRE(function->object.owner->owner == &context->object, CUDA_ERROR_INVALID_HANDLE);
    gsp_grid_request request = {function->program,
                                {config->gridDimX, config->gridDimY, config->gridDimZ},
                                {config->blockDimX, config->blockDimY, config->blockDimZ},
                                config->sharedMemBytes,
                                .serial = ++context->launch_count,
                                .checks = context->checks,
                                .regions = &gsp_emu.regions,
                                .heap = &context->heap};
    bool is_cooperative = false;
    GSP_TRY(read_attributes(config, &is_cooperative));
    GSP_TRY(check_shape(function, &request));
    if (is_cooperative)
        GSP_TRY(prepare_cooperation(context, function, &request));
    GSP_REQUIRE(
        !function->program->uses_heap ||
            gsp_heap_reserve(&context->heap, &gsp_emu.regions, context, context->checks.unwritten),
        CUDA_ERROR_OUT_OF_MEMORY);
    return run(context, &request, arguments, extra);
}

CUresult gsp_cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                            unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                            CUstream stream, void **arguments, void **extra) {
    CUlaunchConfig config = {grid_x,  grid_y, grid_z, block_x, block_y,
                             block_z, shared, stream, NULL,    0};
    return gsp_cuLaunchKernelEx(&config, function, arguments, extra);
}

CUresult gsp_cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                       unsigned grid_z, unsigned block_x, unsigned block_y,
                                       unsigned block_z, unsigned shared, CUstream stream,
                                       void **arguments) {
    CUlaunchAttribute cooperative = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    CUlaunchConfig config = {grid_x,  grid_y, grid_z, block_x,      block_y,
                             block_z, shared, stream, &cooperative, 1};
    return gsp_cuLaunchKernelEx(&config, function, arguments, NULL);
}
