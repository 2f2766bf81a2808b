#include "core/variant.h"

#include <stdlib.h>

/* The caller holds the program's lock. */
static void unlist(gsp_variant *variant) {
    if (variant->listed)
        gsp_map_remove(&variant->program->variants, &variant->key, sizeof variant->key);
    variant->listed = false;
}

void gsp_variant_retire(gsp_variant *variant) {
    pthread_mutex_lock(&variant->program->lock);
    unlist(variant);
    pthread_mutex_unlock(&variant->program->lock);
}

void gsp_variant_release(gsp_variant *variant) {
    if (!variant)
        return;
    gpuspec_program *program = variant->program;
    pthread_mutex_lock(&program->lock);
    bool last = --variant->holds == 0;
    if (last)
        unlist(variant);
    pthread_mutex_unlock(&program->lock);
    if (!last)
        return;
    for (size_t i = 0; i < GSP_BUFFER_COUNT(&variant->parts, gsp_variant *); i++)
        gsp_variant_release(((gsp_variant **)variant->parts.data)[i]);
    gsp_buffer_free(&variant->parts);
    gsp_module_destroy(&variant->module);
    gpuspec_error_clear(&variant->error);
    free(variant);
}

static gsp_variant *add_variant(gpuspec_program *program, const gsp_digest *key) {
    gsp_variant *variant = malloc(sizeof *variant);
    if (!variant)
        return NULL;
    *variant = (gsp_variant){.program = program,
                             .key = *key,
                             .listed = true,
                             .module = {.values = &program->variables,
                                        .load_counter = &program->context->counters[GPUSPEC_LOADS],
                                        .lock = PTHREAD_MUTEX_INITIALIZER}};
    if (gsp_map_put(&program->variants, &variant->key, sizeof variant->key, variant))
        return variant;
    free(variant);
    return NULL;
}

/* Returns a hold on a variant that is ready, or on a new one that the caller must make and end. */
static gsp_variant *claim(gsp_order *order, const gsp_digest *key, bool *is_new,
                          gpuspec_error **err) {
    gpuspec_program *program = order->program;
    pthread_mutex_lock(&program->lock);
    gsp_variant *variant = gsp_map_get(&program->variants, key, sizeof *key);
    *is_new = !variant;
    if (variant || (variant = add_variant(program, key)))
        variant->holds++;
    while (!*is_new && !variant->ended && !gsp_cancelled(&order->cancel))
        pthread_cond_wait(&program->changed, &program->lock);
    bool ended = variant && variant->ended;
    pthread_mutex_unlock(&program->lock);
    if (variant && (*is_new || (ended && !variant->error)))
        return variant;
    /* That its maker gave up is no reason for this order to fail. */
    bool try_again = ended && gpuspec_error_code(variant->error) == GPUSPEC_ERROR_CANCELLED &&
                     !gsp_cancelled(&order->cancel);
    if (!variant)
        gsp_error_set_no_memory(err);
    else if (!ended)
        gpuspec_error_set(err, GPUSPEC_ERROR_CANCELLED, "the build was cancelled");
    else if (!try_again)
        gsp_error_copy(err, variant->error);
    gsp_variant_release(variant);
    return try_again ? claim(order, key, is_new, err) : NULL;
}

/* Call it with the code filled in, or the error set. A failure is not kept, so it can be mended. */
static gsp_variant *end(gsp_variant *variant, bool is_part, gpuspec_error **err) {
    gpuspec_program *program = variant->program;
    gsp_module *module = &variant->module;
    const char *ptx = gsp_buffer_text(&module->code.ptx);
    bool ready =
        !variant->error && gsp_buffer_ok(&module->code.ptx, &variant->error) &&
        gsp_buffer_ok(&module->code.cubin, &variant->error) &&
        (is_part || gsp_interface_read(&module->interface, ptx, strlen(ptx), &variant->error));
    pthread_mutex_lock(&program->lock);
    variant->ended = true;
    if (!ready)
        unlist(variant);
    pthread_cond_broadcast(&program->changed);
    pthread_mutex_unlock(&program->lock);
    if (ready)
        return variant;
    gsp_error_copy(err, variant->error);
    gsp_variant_release(variant);
    return NULL;
}

gsp_variant *gsp_variant_of_job(const gsp_job *job, bool is_part, gpuspec_error **err) {
    bool is_new = false;
    gsp_digest key = job->key;
    gsp_digest_add_number(&key, is_part);
    gsp_variant *variant = claim(job->order, &key, &is_new, err);
    if (!variant || !is_new)
        return variant;
    gsp_job_run(job, &variant->module.code, &variant->from_disk, &variant->error);
    if (job->holds) {
        variant->parts = *job->holds;
        *job->holds = (gsp_buffer){0};
    }
    return end(variant, is_part, err);
}

gsp_variant *gsp_variant_obtain(gsp_order *order, const char *probed, gpuspec_error **err) {
    if (!gsp_order_generate(order, NULL, err))
        return NULL;
    bool is_linked = gsp_order_needs_link(order);
    if (is_linked && order->purpose != GSP_FOR_TEXT)
        return gsp_variant_link(order, probed, err);
    gsp_unit unit;
    gsp_variant *variant = NULL;
    if (gsp_order_unit(order, order->sources, probed,
                       is_linked ? GSP_RELOCATABLE_CUBIN : GSP_WHOLE_CUBIN, &unit, err)) {
        gsp_job job = gsp_compile_job(order, &unit);
        variant = gsp_variant_of_job(&job, false, err);
    }
    gsp_unit_destroy(&unit);
    return variant;
}

gsp_variant *gsp_variant_unbundle(gsp_order *order, const gsp_bundled *bundled,
                                  gpuspec_error **err) {
    gpuspec_context *context = order->program->context;
    gsp_digest key = {0};
    gsp_digest_add_number(&key, bundled - context->bundle.variants);
    bool is_new;
    gsp_variant *variant = claim(order, &key, &is_new, err);
    if (!variant || !is_new)
        return variant;
    gsp_buffer_append(&variant->module.code.ptx, bundled->ptx.bytes, bundled->ptx.size);
    if (!context->device.info.emulated && !context->settings.loads_ptx)
        gsp_buffer_append(&variant->module.code.cubin, bundled->cubin.bytes, bundled->cubin.size);

    return end(variant, false, err);
}

bool gsp_variants_hold_all(gpuspec_program *program, gsp_held_variants *held, gpuspec_error **err) {
    pthread_mutex_lock(&program->lock);
    *held =
        (gsp_held_variants){.items = calloc(program->variants.count + 1, sizeof(gsp_variant *))};
    size_t position = 0;
    for (gsp_variant *variant;
         held->items && (variant = gsp_map_next(&program->variants, &position));)
        if (variant->ended) {
            variant->holds++;
            held->items[held->count++] = variant;
        }
    pthread_mutex_unlock(&program->lock);
    return held->items || gsp_fail_memory(err);
}

void gsp_variants_release_all(gsp_held_variants *held) {
    for (size_t i = 0; i < held->count; i++)
        gsp_variant_release(held->items[i]);
    free(held->items);
}
