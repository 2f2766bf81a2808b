#include "emulator/run/service.h"

#include "emulator/run/access.h"

#include <inttypes.h>

bool gsp_service_read_string(const gsp_service_call *call, uint64_t address, size_t most,
                             gsp_buffer *text) {
    for (size_t i = 0; i < most; i++) {
        gsp_touch touch = {GSP_PTX_GENERIC, address + i, 1, 1, .use = GSP_READ};
        const char *letter = gsp_warp_touch(call->warp, call->step, call->lane, touch);
        if (!letter || !*letter)
            return letter != NULL;
        gsp_buffer_putc(text, *letter);
    }
    return true;
}

static bool fail_assertion(gsp_service_call *call) {
    gsp_buffer condition = {0}, file = {0}, function = {0};
    if (gsp_service_read_string(call, call->arguments[0], SIZE_MAX, &condition) &&
        gsp_service_read_string(call, call->arguments[1], SIZE_MAX, &file) &&
        (!call->arguments[3] ||
         gsp_service_read_string(call, call->arguments[3], SIZE_MAX, &function)))
        gsp_warp_fault(call->warp, call->step, call->lane, CUDA_ERROR_ASSERT,
                       "%s:%u: %s: Assertion `%s` failed.", gsp_buffer_text(&file),
                       (unsigned)call->arguments[2], gsp_buffer_text(&function),
                       gsp_buffer_text(&condition));
    gsp_buffer_free(&condition);
    gsp_buffer_free(&file);
    gsp_buffer_free(&function);
    return false;
}

/* Plain malloc has no second argument, which then reads as 0. */
static bool allocate(gsp_service_call *call) {
    call->result = gsp_heap_allocate(gsp_warp_request(call->warp)->heap, call->arguments[0],
                                     call->arguments[1]);
    return true;
}

static bool release(gsp_service_call *call) {
    uint64_t address = call->arguments[0];
    if (!address || gsp_heap_release(gsp_warp_request(call->warp)->heap, address))
        return true;
    gsp_warp_fault(call->warp, call->step, call->lane, CUDA_ERROR_ILLEGAL_ADDRESS,
                   "free of 0x%" PRIx64 ", which is freed already or did not come from malloc",
                   address);
    return false;
}

const gsp_service *gsp_service_find(const char *name) {
    static const gsp_service services[] = {
        {"vprintf", false, gsp_service_print},
        {"__assertfail", false, fail_assertion},
        {"malloc", true, allocate},
        {"__nv_aligned_device_malloc_impl", true, allocate},
        {"free", true, release},
    };
    for (size_t i = 0; i < GSP_COUNT(services); i++)
        if (gsp_equal(services[i].name, name))
            return &services[i];
    return NULL;
}

bool gsp_is_device_runtime(const char *name) {
    const char *stem = name + strspn(name, "_");
    return gsp_starts_with(stem, "cuda") && stem[4] >= 'A' && stem[4] <= 'Z';
}

const gsp_step *gsp_service_run(const gsp_service *service, gsp_warp *warp, const gsp_step *step) {
    const gsp_signature *signature = step->detail->data;
    const gsp_slot *arguments = signature->slots + signature->result_count;
    GSP_EACH_LANE(lane, warp->active) {
        gsp_service_call call = {.warp = warp, .step = step, .lane = lane};
        char *frame = gsp_warp_stack(warp, lane) + warp->frame->local_start;
        size_t count =
            GSP_MIN(signature->count - signature->result_count, GSP_COUNT(call.arguments));
        for (size_t i = 0; i < count; i++)
            memcpy(&call.arguments[i], frame + arguments[i].offset,
                   GSP_MIN(arguments[i].size, sizeof(uint64_t)));
        if (!service->run(&call))
            return GSP_STOP;
        if (signature->result_count)
            memcpy(frame + signature->slots[0].offset, &call.result,
                   GSP_MIN(signature->slots[0].size, sizeof call.result));
    }
    return step + 1;
}
