#include "core/build.h"

#include "base/fork.h"
#include "base/options.h"

#include <stdlib.h>

/* It leaves the list last, since that lets the program be freed. */
static void free_build(gpuspec_build *build) {
    gpuspec_program *program = build->order.program;
    gpuspec_kernel_release(build->listed);
    gsp_kernel_free(build->resolved);
    gsp_variant_release(build->variant);
    gpuspec_error_clear(&build->error);
    gsp_buffer_free(&build->key);
    gsp_order_destroy(&build->order);
    pthread_mutex_lock(&program->lock);
    *(build->previous ? &build->previous->next : &program->builds) = build->next;
    if (build->next)
        build->next->previous = build->previous;
    pthread_cond_broadcast(&program->changed);
    pthread_mutex_unlock(&program->lock);
    free(build);
}

static void run(gsp_task *task) {
    gpuspec_build *build = (gpuspec_build *)task;
    gsp_order *order = &build->order;
    gpuspec_program *program = order->program;
    if (order->purpose == GSP_FOR_LAUNCH)
        build->resolved = gsp_kernel_resolve(order, &build->error);
    else
        build->variant = gsp_variant_obtain(order, gsp_order_instantiation(order), &build->error);
    pthread_mutex_lock(&program->lock);
    bool abandoned = build->abandoned;
    build->done = true;
    pthread_cond_broadcast(&program->changed);
    pthread_mutex_unlock(&program->lock);
    if (abandoned)
        free_build(build);
}

static bool begin(gpuspec_build *build, gpuspec_program *program, const gpuspec_variant *variant,
                  gsp_purpose purpose, gpuspec_error **err) {
    if (purpose == GSP_FOR_LAUNCH) {
        if (!gsp_kernel_key(program, variant, &build->key, err))
            return false;
        build->listed = gsp_kernel_find(program, gsp_buffer_text(&build->key), build->key.size);
        build->done = build->listed;
    }
    return build->done || (gsp_order_init(&build->order, program, variant, purpose, err) &&
                           gsp_pool_submit(&program->context->pool, &build->task, err));
}

gpuspec_build *gsp_build_start(gpuspec_program *program, const gpuspec_variant *variant,
                               gsp_purpose purpose, gpuspec_error **err) {
    gpuspec_build *build = gsp_fork_check(err) ? malloc(sizeof *build) : NULL;
    if (!build) {
        gsp_error_set_no_memory(err);
        return NULL;
    }
    pthread_mutex_lock(&program->lock);
    *build = (gpuspec_build){
        .task = {.run = run}, .next = program->builds, .order = {.program = program}};
    if (build->next)
        build->next->previous = build;
    program->builds = build;
    pthread_mutex_unlock(&program->lock);
    if (begin(build, program, variant, purpose, err))
        return build;
    free_build(build);
    return NULL;
}

gpuspec_build *gpuspec_build_start(gpuspec_program *program, const gpuspec_variant *variant,
                                   gpuspec_error **err) {
    return GSP_GIVEN(program, err) ? gsp_build_start(program, variant, GSP_FOR_LAUNCH, err) : NULL;
}

bool gpuspec_build_done(gpuspec_build *build) {
    if (!build || !gsp_fork_check(NULL))
        return true;
    pthread_mutex_lock(&build->order.program->lock);
    bool done = build->done;
    pthread_mutex_unlock(&build->order.program->lock);
    return done;
}

bool gsp_build_wait(gpuspec_build *build, gpuspec_error **err) {
    gpuspec_program *program = build->order.program;
    if (!gsp_fork_check(err))
        return false;
    pthread_mutex_lock(&program->lock);
    while (!build->done)
        pthread_cond_wait(&program->changed, &program->lock);
    pthread_mutex_unlock(&program->lock);
    if (build->error)
        gsp_error_copy(err, build->error);
    return !build->error;
}

gpuspec_kernel *gpuspec_build_finish(gpuspec_build *build, gpuspec_error **err) {
    gpuspec_kernel *kernel = NULL;
    if (GSP_GIVEN(build, err) && gsp_build_wait(build, err)) {
        kernel = build->listed
                     ? build->listed
                     : gsp_kernel_list(gsp_kernel_load(&build->order, build->resolved, err),
                                       &build->key, err);
        build->listed = build->resolved = NULL;
    }
    gpuspec_build_cancel(build);
    return kernel;
}

/* True if the caller is to free it; otherwise its thread will. The caller holds the program's lock.
 */
static bool abandon(gpuspec_build *build) {
    gpuspec_program *program = build->order.program;
    build->abandoned = true;
    build->order.cancel.requested = true;
    pthread_cond_broadcast(&program->changed);
    return build->done || gsp_pool_withdraw(&program->context->pool, &build->task);
}

void gpuspec_build_cancel(gpuspec_build *build) {
    if (!build || !gsp_fork_check(NULL))
        return;
    gpuspec_program *program = build->order.program;
    pthread_mutex_lock(&program->lock);
    bool ours = abandon(build);
    pthread_mutex_unlock(&program->lock);
    if (ours)
        free_build(build);
}

void gsp_builds_end(gpuspec_program *program) {
    pthread_mutex_lock(&program->lock);
    while (program->builds) {
        gpuspec_build *build = program->builds;
        while (build && (build->abandoned || !abandon(build)))
            build = build->next;
        if (!build) {
            pthread_cond_wait(&program->changed, &program->lock);
            continue;
        }
        pthread_mutex_unlock(&program->lock);
        free_build(build);
        pthread_mutex_lock(&program->lock);
    }
    pthread_mutex_unlock(&program->lock);
}
