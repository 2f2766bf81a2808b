/* Calls and the stack. Arguments and results pass through each lane's local memory. */
#include "emulator/run/handlers.h"
#include "emulator/run/service.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEEPEST_CALL = 4096 };

static const gsp_step *fault_overflow(gsp_warp *warp, const gsp_step *step) {
    return gsp_warp_fault(warp, step, gsp_first_lane(warp->active), CUDA_ERROR_ILLEGAL_ADDRESS,
                          "stack overflow: a thread has %d KiB of local memory and %d nested calls",
                          GSP_EMU_LOCAL_BYTES >> 10, DEEPEST_CALL);
}

static bool fail_memory(gsp_warp *warp) {
    gsp_grid_fail_memory(warp->worker->grid);
    warp->state = GSP_WARP_DONE;
    return false;
}

static bool reserve_stack(gsp_warp *warp, const gsp_step *step, uint64_t size) {
    if (size <= warp->local_stride && warp->local)
        return true;
    if (size > GSP_EMU_LOCAL_BYTES) {
        fault_overflow(warp, step);
        return false;
    }
    /* An odd number of cache lines keeps the lanes' stacks out of one another's cache sets. */
    size_t stride = gsp_round_up(GSP_MAX(size, (size_t)2 * warp->local_stride), GSP_CACHE_LINE) |
                    GSP_CACHE_LINE;
    char *grown = gsp_worker_allocate(warp->worker, stride * GSP_WARP_SIZE);
    if (!grown)
        return fail_memory(warp);
    for (unsigned lane = 0; warp->local && lane < GSP_WARP_SIZE; lane++)
        memcpy(grown + lane * stride, gsp_warp_stack(warp, lane), warp->local_stride);
    warp->local = grown;
    warp->local_stride = (uint32_t)stride;
    return true;
}

static bool place_on_stack(gsp_warp *warp, gsp_frame *frame) {
    uint32_t top = 0;
    if (frame->caller)
        GSP_EACH_LANE(lane, warp->active)
            top = GSP_MAX(top, warp->stack_top[lane]);
    uint64_t start = gsp_round_up(top, frame->routine->local_alignment);
    uint64_t end = start + frame->routine->local_bytes;
    if (end > GSP_EMU_LOCAL_BYTES || frame->depth > DEEPEST_CALL) {
        fault_overflow(warp, frame->call);
        return false;
    }
    frame->local_start = (uint32_t)start;
    frame->local_end = (uint32_t)end;
    memcpy(frame->caller_stack_top, warp->stack_top, sizeof warp->stack_top);
    GSP_EACH_LANE(lane, warp->active)
        warp->stack_top[lane] = frame->local_end;
    return reserve_stack(warp, frame->call, end);
}

gsp_frame *gsp_warp_push_frame(gsp_warp *warp, const gsp_routine *routine, const gsp_step *call) {
    gsp_frame **spare = &warp->worker->spare_frames[routine->number], *frame = *spare;
    if (!frame)
        frame = gsp_worker_allocate(warp->worker, sizeof *frame + routine->register_bytes);
    if (!frame) {
        fail_memory(warp);
        return NULL;
    }
    *spare = frame->caller;
    frame->caller = warp->frame;
    frame->routine = routine;
    frame->call = call;
    frame->lanes = warp->active;
    frame->depth = warp->frame ? warp->frame->depth + 1 : 0;
    return !gsp_warp_request(warp)->program->uses_stack || place_on_stack(warp, frame) ? frame
                                                                                       : NULL;
}

/* The running lanes leave the frame, which is spare once all have. Returns the caller's. */
static gsp_frame *leave_frame(gsp_warp *warp, gsp_frame *frame) {
    gsp_frame *caller = frame->caller;
    frame->lanes &= ~warp->active;
    if (!frame->lanes) {
        gsp_frame **spare = &warp->worker->spare_frames[frame->routine->number];
        frame->caller = *spare;
        *spare = frame;
    }
    return caller;
}

static void copy_slot(const gsp_warp *warp, uint32_t to, uint32_t from, uint32_t size) {
    GSP_EACH_LANE(lane, warp->active) {
        char *stack = gsp_warp_stack(warp, lane);
        /* The usual sizes are worth copying in line. */
        if (size == 4)
            memcpy(stack + to, stack + from, 4);
        else if (size == 8)
            memcpy(stack + to, stack + from, 8);
        else
            memcpy(stack + to, stack + from, size);
    }
}

/* Arguments go to the callee, and results to the caller. */
static void pass_values(const gsp_warp *warp, const gsp_frame *callee, bool results) {
    const gsp_signature *given = callee->call->detail->data, *own = &callee->routine->signature;
    size_t end = results ? own->result_count : own->count;
    for (size_t i = results ? 0 : own->result_count; i < end; i++) {
        uint32_t outer = callee->caller->local_start + given->slots[i].offset;
        uint32_t inner = callee->local_start + own->slots[i].offset;
        copy_slot(warp, results ? outer : inner, results ? inner : outer,
                  GSP_MIN(given->slots[i].size, own->slots[i].size));
    }
}

static int compare_address(const void *address, const void *routine) {
    uint64_t a = *(const uint64_t *)address, b = (*(const gsp_routine *const *)routine)->address;
    return (a > b) - (a < b);
}

static const gsp_routine *find_callee(gsp_warp *warp, const gsp_step *step, uint64_t address) {
    const gsp_emu_program *program = gsp_warp_request(warp)->program;
    const gsp_signature *given = step->detail->data;
    const gsp_routine **found = bsearch(&address, program->routines, program->routine_count,
                                        sizeof(gsp_routine *), compare_address);
    const gsp_routine *callee = found ? *found : NULL;
    unsigned lane = gsp_first_lane(warp->active);
    if (!callee || callee == program->kernel)
        gsp_warp_fault(warp, step, lane, CUDA_ERROR_INVALID_PC,
                       "call of 0x%" PRIx64 ", which is no device function of this module",
                       address);
    else if (given->count != callee->signature.count ||
             given->result_count != callee->signature.result_count)
        gsp_warp_fault(warp, step, lane, CUDA_ERROR_INVALID_PC,
                       "call of %s through a pointer to a function of another type",
                       callee->function->name);
    else
        return callee;
    return NULL;
}

const gsp_step *gsp_run_call(gsp_warp *warp, const gsp_step *step) {
    const uint64_t *addresses = gsp_operand(warp, step, 0);
    uint64_t address = addresses[gsp_first_lane(warp->active)];
    gsp_lanes elsewhere = 0;
    GSP_EACH_LANE(lane, warp->active)
        elsewhere |= (gsp_lanes)(addresses[lane] != address) << lane;
    if (elsewhere) {
        gsp_warp_park(warp, step, elsewhere, GSP_READY);
        warp->active &= ~elsewhere;
        warp->limit = step;
    }
    const gsp_routine *callee = find_callee(warp, step, address);
    if (callee && callee->service)
        return gsp_service_run(callee->service, warp, step);
    gsp_frame *frame = callee ? gsp_warp_push_frame(warp, callee, step) : NULL;
    if (!frame)
        return GSP_STOP;
    pass_values(warp, frame, false);
    gsp_warp_use_frame(warp, frame);
    warp->limit = GSP_STOP;
    return --warp->budget > 0 ? callee->steps : gsp_warp_pause(warp, callee->steps);
}

const gsp_step *gsp_run_return(gsp_warp *warp, const gsp_step *step) {
    gsp_frame *frame = warp->frame;
    (void)step;
    pass_values(warp, frame, true);
    GSP_EACH_LANE(lane, warp->active)
        warp->stack_top[lane] = frame->caller_stack_top[lane];
    warp->frame = leave_frame(warp, frame);
    gsp_warp_park(warp, frame->call + 1, warp->active, GSP_READY);
    return GSP_STOP;
}

const gsp_step *gsp_run_exit(gsp_warp *warp, const gsp_step *step) {
    (void)step;
    for (gsp_frame *frame = warp->frame; frame;)
        frame = leave_frame(warp, frame);
    warp->alive &= ~warp->active;
    if (!warp->alive)
        gsp_block_retire_warp(warp);
    return GSP_STOP;
}

const gsp_step *gsp_run_frame_start(gsp_warp *warp, const gsp_step *step) {
    /* As the first step of a call, it finds no other lanes' values in the frame. */
    uint32_t *address = gsp_words(warp, step, 0), start = warp->frame->local_start;
    for (unsigned lane = 0; lane < GSP_WARP_SIZE; lane++)
        address[lane] = start;
    return step + 1;
}

const gsp_step *gsp_run_alloca(gsp_warp *warp, const gsp_step *step) {
    GSP_EACH_LANE(lane, warp->active) {
        uint64_t start = gsp_round_up(warp->stack_top[lane], step->immediate);
        uint64_t size = gsp_get(warp, step, 1, lane);
        if (size > GSP_EMU_LOCAL_BYTES || start + size > GSP_EMU_LOCAL_BYTES)
            return fault_overflow(warp, step);
        if (!reserve_stack(warp, step, start + size))
            return GSP_STOP;
        warp->stack_top[lane] = (uint32_t)(start + size);
        gsp_put(warp, step, 0, lane, start);
    }
    return step + 1;
}

const gsp_step *gsp_run_stack_save(gsp_warp *warp, const gsp_step *step) {
    GSP_EACH_LANE(lane, warp->active)
        gsp_put(warp, step, 0, lane, warp->stack_top[lane]);
    return step + 1;
}

const gsp_step *gsp_run_stack_restore(gsp_warp *warp, const gsp_step *step) {
    GSP_EACH_LANE(lane, warp->active) {
        uint64_t top = gsp_get(warp, step, 0, lane);
        if (top < warp->frame->local_end || top > warp->stack_top[lane])
            return gsp_warp_fault(warp, step, lane, CUDA_ERROR_ILLEGAL_ADDRESS,
                                  "0x%" PRIx64 " is no stack pointer that this call saved", top);
        warp->stack_top[lane] = (uint32_t)top;
    }
    return step + 1;
}
