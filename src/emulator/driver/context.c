#include "emulator/driver/driver.h"

enum { DEEPEST_STACK = 64 };

static _Thread_local CUcontext stack[DEEPEST_STACK];
static _Thread_local unsigned stack_depth;

/* Its handle outlives a reset. */
static CUcontext primary;
static unsigned primary_users;

CUcontext gsp_emu_current_context(void) {
    return stack_depth ? stack[stack_depth - 1] : NULL;
}

static CUresult activate(CUcontext context) {
    GSP_TRY(gsp_emu_read_checks(&context->checks));
    gsp_heap_init(&context->heap);
    context->limits[CU_LIMIT_STACK_SIZE] = 1 << 10;
    context->limits[CU_LIMIT_PRINTF_FIFO_SIZE] = 1 << 20;
    context->limits[CU_LIMIT_MALLOC_HEAP_SIZE] = context->heap.limit;
    context->is_active = true;
    return CUDA_SUCCESS;
}

static void deactivate(void *object) {
    CUcontext context = object;
    if (!context->is_active)
        return;
    gsp_object_destroy_owned(&context->object);
    gsp_heap_destroy(&context->heap);
    gsp_buffer_free(&context->report);
    *context = (struct CUctx_st){.object = context->object, .flags = context->flags};
    context->object.id = ++gsp_emu.last_id;
}

static CUcontext new_context(void) {
    return gsp_object_new(sizeof(struct CUctx_st), GSP_OBJECT_CONTEXT, NULL, deactivate);
}

static CUresult find_primary(CUdevice device) {
    GSP_REQUIRE_DEVICE(device);
    primary = primary ? primary : new_context();
    return primary ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult gsp_cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    GSP_ENTER(INIT);
    GSP_TRY(find_primary(device));
    GSP_REQUIRE_VALUE(context);
    if (!primary->is_active)
        GSP_TRY(activate(primary));
    primary_users++;
    return GSP_ANSWER(context, primary);
}

CUresult gsp_cuDevicePrimaryCtxRelease_v2(CUdevice device) {
    GSP_ENTER(INIT);
    GSP_TRY(find_primary(device));
    GSP_REQUIRE(primary_users, CUDA_ERROR_INVALID_CONTEXT);
    if (--primary_users == 0)
        deactivate(primary);
    return CUDA_SUCCESS;
}

CUresult gsp_cuDevicePrimaryCtxReset_v2(CUdevice device) {
    GSP_ENTER(INIT);
    GSP_TRY(find_primary(device));
    deactivate(primary);
    return CUDA_SUCCESS;
}

CUresult gsp_cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *is_active) {
    GSP_ENTER(INIT);
    GSP_TRY(find_primary(device));
    GSP_TRY(GSP_ANSWER(flags, primary->flags));
    return GSP_ANSWER(is_active, primary->is_active);
}

CUresult gsp_cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags) {
    GSP_ENTER(INIT);
    GSP_TRY(find_primary(device));
    GSP_REQUIRE_VALUE(flags <= CU_CTX_FLAGS_MASK);
    primary->flags = flags;
    return CUDA_SUCCESS;
}

CUresult gsp_cuCtxCreate_v2(CUcontext *result, unsigned flags, CUdevice device) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_DEVICE(device);
    GSP_REQUIRE_VALUE(result && flags <= CU_CTX_FLAGS_MASK);
    GSP_REQUIRE(stack_depth < DEEPEST_STACK, CUDA_ERROR_OUT_OF_MEMORY);
    CUcontext context = new_context();
    GSP_REQUIRE(context, CUDA_ERROR_OUT_OF_MEMORY);
    context->flags = flags;
    CUresult activated = activate(context);
    if (activated == CUDA_SUCCESS)
        *result = stack[stack_depth++] = context;
    else
        gsp_object_destroy(&context->object);
    return activated;
}

CUresult gsp_cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities, int count,
                            unsigned flags, CUdevice device) {
    GSP_REQUIRE(!affinities || !count, CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY);
    return gsp_cuCtxCreate_v2(context, flags, device);
}

#if CUDA_VERSION >= 12050
CUresult gsp_cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *options, unsigned flags,
                            CUdevice device) {
    return gsp_cuCtxCreate_v3(context, options ? options->execAffinityParams : NULL,
                              options ? options->numExecAffinityParams : 0, flags, device);
}
#endif

static CUresult check_context(CUcontext context) {
    return gsp_object_is(context, GSP_OBJECT_CONTEXT) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

/* NULL stands for the current one. */
static CUresult find_active(CUcontext *context) {
    *context = *context ? *context : gsp_emu_current_context();
    GSP_REQUIRE(*context, CUDA_ERROR_INVALID_CONTEXT);
    GSP_REQUIRE(check_context(*context) == CUDA_SUCCESS && (*context)->is_active,
                CUDA_ERROR_CONTEXT_IS_DESTROYED);
    return CUDA_SUCCESS;
}

CUresult gsp_cuCtxDestroy_v2(CUcontext context) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_VALUE(context);
    GSP_TRY(check_context(context));
    GSP_REQUIRE(context != primary, CUDA_ERROR_INVALID_CONTEXT);
    stack_depth -= context == call.context;
    gsp_object_destroy(&context->object);
    return CUDA_SUCCESS;
}

CUresult gsp_cuCtxGetCurrent(CUcontext *context) {
    GSP_ENTER(INIT);
    return GSP_ANSWER(context, call.context);
}

CUresult gsp_cuCtxPushCurrent_v2(CUcontext context) {
    GSP_ENTER(INIT);
    GSP_TRY(check_context(context));
    GSP_REQUIRE(stack_depth < DEEPEST_STACK, CUDA_ERROR_OUT_OF_MEMORY);
    stack[stack_depth++] = context;
    return CUDA_SUCCESS;
}

CUresult gsp_cuCtxPopCurrent_v2(CUcontext *context) {
    GSP_ENTER(INIT);
    GSP_REQUIRE(stack_depth, CUDA_ERROR_INVALID_CONTEXT);
    stack_depth--;
    if (context)
        *context = call.context;
    return CUDA_SUCCESS;
}

CUresult gsp_cuCtxSetCurrent(CUcontext context) {
    GSP_ENTER(INIT);
    if (context)
        GSP_TRY(check_context(context));
    stack_depth -= stack_depth > 0;
    return context ? gsp_cuCtxPushCurrent_v2(context) : CUDA_SUCCESS;
}

CUresult gsp_cuCtxGetDevice(CUdevice *device) {
    GSP_ENTER(INIT);
    GSP_TRY(check_context(call.context));
    return GSP_ANSWER(device, 0);
}

CUresult gsp_cuCtxGetFlags(unsigned *flags) {
    GSP_ENTER(CONTEXT);
    return GSP_ANSWER(flags, call.context->flags);
}

CUresult gsp_cuCtxGetId(CUcontext context, unsigned long long *id) {
    GSP_ENTER(INIT);
    GSP_TRY(find_active(&context));
    return GSP_ANSWER(id, context->object.id);
}

CUresult gsp_cuCtxGetApiVersion(CUcontext context, unsigned *version) {
    enum { VERSION_OF_64_BIT_POINTERS = 3020 };
    GSP_ENTER(INIT);
    GSP_TRY(find_active(&context));
    return GSP_ANSWER(version, VERSION_OF_64_BIT_POINTERS);
}

CUresult gsp_cuCtxSynchronize(void) {
    GSP_ENTER(HEALTH);
    return CUDA_SUCCESS;
}

#if CUDA_VERSION >= 13000
CUresult gsp_cuCtxGetDevice_v2(CUdevice *device, CUcontext context) {
    GSP_ENTER(INIT);
    GSP_TRY(check_context(context ? context : call.context));
    return GSP_ANSWER(device, 0);
}

CUresult gsp_cuCtxSynchronize_v2(CUcontext context) {
    GSP_ENTER(INIT);
    GSP_TRY(find_active(&context));
    return context->fault;
}
#endif

CUresult gsp_cuCtxGetLimit(size_t *value, CUlimit limit) {
    GSP_ENTER(HEALTH);
    GSP_REQUIRE((unsigned)limit < CU_LIMIT_MAX, CUDA_ERROR_UNSUPPORTED_LIMIT);
    return GSP_ANSWER(value, call.context->limits[limit]);
}

/* Only the heap's has an effect: stacks and printed text grow as they need. */
CUresult gsp_cuCtxSetLimit(CUlimit limit, size_t value) {
    GSP_ENTER(HEALTH);
    GSP_REQUIRE((unsigned)limit < CU_LIMIT_MAX, CUDA_ERROR_UNSUPPORTED_LIMIT);
    GSP_REQUIRE_VALUE(limit != CU_LIMIT_STACK_SIZE || value <= GSP_EMU_LOCAL_BYTES);
    if (limit == CU_LIMIT_MALLOC_HEAP_SIZE) {
        GSP_REQUIRE_VALUE(!call.context->heap.range.size);
        GSP_REQUIRE(value <= gsp_emu_total_memory(), CUDA_ERROR_OUT_OF_MEMORY);
        call.context->heap.limit = value;
    }
    call.context->limits[limit] = value;
    return CUDA_SUCCESS;
}

CUresult gsp_cuCtxGetCacheConfig(CUfunc_cache *config) {
    GSP_ENTER(HEALTH);
    return GSP_ANSWER(config, call.context->cache_config);
}

CUresult gsp_cuCtxSetCacheConfig(CUfunc_cache config) {
    GSP_ENTER(HEALTH);
    GSP_REQUIRE_VALUE((unsigned)config <= CU_FUNC_CACHE_PREFER_EQUAL);
    call.context->cache_config = config;
    return CUDA_SUCCESS;
}

CUresult gsp_cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    GSP_ENTER(CONTEXT);
    if (least)
        *least = 0;
    if (greatest)
        *greatest = GSP_EMU_GREATEST_PRIORITY;
    return CUDA_SUCCESS;
}
