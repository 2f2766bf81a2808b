/* The lock, the table of live handles, and what every call checks first. */
#include "emulator/driver/driver.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

gsp_emu_driver gsp_emu;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_initialized;
static _Thread_local unsigned lock_depth;
static _Thread_local const char *last_refusal;

/* As with a GPU, a child cannot go on with its parent's device: another thread may have held the
 * lock, in the middle of a kernel. */
static atomic_bool is_forked;
static pthread_once_t watching_forks = PTHREAD_ONCE_INIT;

static void note_fork(void) {
    if (pthread_mutex_trylock(&lock) != 0) {
        atomic_store(&is_forked, true);
        return;
    }
    atomic_store(&is_forked, is_initialized);
    pthread_mutex_unlock(&lock);
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

void gsp_emu_initialize(void) {
    is_initialized = true;
}

static CUresult check_needs(gsp_need need, CUstream stream, CUcontext context) {
    GSP_REQUIRE(need < GSP_NEEDS_INIT || is_initialized, CUDA_ERROR_NOT_INITIALIZED);
    if (need < GSP_NEEDS_CONTEXT)
        return CUDA_SUCCESS;
    GSP_REQUIRE(context, CUDA_ERROR_INVALID_CONTEXT);
    GSP_REQUIRE(gsp_object_is(context, GSP_OBJECT_CONTEXT) && context->is_active,
                CUDA_ERROR_CONTEXT_IS_DESTROYED);
    if (stream && stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD)
        GSP_REQUIRE_HANDLE(stream, STREAM);
    return need == GSP_NEEDS_HEALTH ? context->fault : CUDA_SUCCESS;
}

gsp_call_scope gsp_emu_enter(gsp_need need, CUstream stream) {
    pthread_once(&watching_forks, watch_forks);
    if (atomic_load(&is_forked))
        return (gsp_call_scope){.result = CUDA_ERROR_NOT_INITIALIZED};
    if (lock_depth++ == 0) {
        pthread_mutex_lock(&lock);
        last_refusal = NULL;
    }
    CUcontext context = gsp_emu_current_context();
    return (gsp_call_scope){check_needs(need, stream, context), true, context};
}

void gsp_emu_leave(const gsp_call_scope *scope) {
    if (scope->is_locked && --lock_depth == 0)
        pthread_mutex_unlock(&lock);
}

void *gsp_object_new(size_t size, gsp_object_kind kind, void *owner, void (*release)(void *)) {
    gsp_object *object = calloc(1, size);
    if (!object)
        return NULL;
    *object = (gsp_object){object, kind, ++gsp_emu.last_id, release, .owner = owner};
    if (!gsp_map_put(&gsp_emu.handles, &object->self, sizeof(void *), object)) {
        free(object);
        return NULL;
    }
    if (owner) {
        object->next = object->owner->first_owned;
        if (object->next)
            object->next->previous = object;
        object->owner->first_owned = object;
    }
    return object;
}

bool gsp_object_is(const void *handle, gsp_object_kind kind) {
    const gsp_object *object = gsp_map_get(&gsp_emu.handles, &handle, sizeof handle);
    return object && object->kind == kind;
}

unsigned gsp_object_list_owned(const gsp_object *object, void *handles, unsigned most) {
    unsigned count = 0;
    for (const gsp_object *owned = object->first_owned; owned; owned = owned->next, count++)
        if (count < most)
            memcpy((void **)handles + count, &owned->self, sizeof(void *));
    return count;
}

void gsp_object_destroy_owned(gsp_object *object) {
    for (gsp_object *owned = object->first_owned, *next; owned; owned = next) {
        next = owned->next;
        gsp_object_destroy(owned);
    }
    gsp_regions_release_owned(&gsp_emu.regions, object);
}

void gsp_object_destroy(gsp_object *object) {
    if (object->kind <= GSP_OBJECT_MODULE || object->first_owned)
        gsp_object_destroy_owned(object);
    if (object->release)
        object->release(object);
    if (object->next)
        object->next->previous = object->previous;
    if (object->owner)
        *(object->previous ? &object->previous->next : &object->owner->first_owned) = object->next;
    gsp_map_remove(&gsp_emu.handles, &object->self, sizeof(void *));
    free(object);
}

CUresult gsp_emu_explain(CUresult code, const char *format, ...) {
    if (!gsp_emu.prints_reports)
        return code;
    gsp_buffer reason = {0};
    GSP_BUFFER_FORMAT_REST(&reason, format);
    (void)fprintf(stderr, "gpuspec emulator: %s\n", gsp_buffer_text(&reason));
    gsp_buffer_free(&reason);
    return code;
}

CUresult gsp_emu_refuse(CUresult code, const char *reason) {
    last_refusal = reason;
    return gsp_emu_explain(code, "%s", reason);
}

const char *gsp_gpuspecEmulatorFault(void) {
    const char *refusal = last_refusal;
    gsp_call_scope call = gsp_emu_enter(GSP_NEEDS_CONTEXT, NULL);
    bool has_fault = call.result == CUDA_SUCCESS && call.context->fault != CUDA_SUCCESS;
    const char *report = has_fault ? gsp_buffer_text(&call.context->report) : refusal;
    last_refusal = refusal;
    gsp_emu_leave(&call);
    return report;
}
