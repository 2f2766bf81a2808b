/* From an order to a kernel: its module, its entry there, and its launch shape. */
#include "core/kernel.h"

#include "core/bundled.h"

#include <stdlib.h>

void gsp_kernel_free(gpuspec_kernel *kernel) {
    if (!kernel)
        return;
    kernel->program->context->counters[GPUSPEC_KERNELS_IN_MEMORY]--;
    gsp_function_destroy(&kernel->function);
    gsp_variant_release(kernel->typed_variant);
    gsp_variant_release(kernel->variant);
    gsp_buffer_free(&kernel->key);
    free(kernel);
}

/* A kernel whose name a macro made, or in a namespace, has no probe unless it is asked for. */
static bool learn_types(gsp_order *order, gpuspec_kernel *kernel, gpuspec_error **err) {
    const gsp_entry *entry = kernel->function.entry;
    if (entry->typed || !entry->parameter_count || order->program->origin.language == GSP_PTX)
        return true;
    kernel->typed_variant =
        gsp_variant_obtain(order, order->kernel ? order->kernel : entry->symbol, err);
    const gsp_entry *typed =
        kernel->typed_variant
            ? gsp_interface_find_entry(&kernel->typed_variant->module.interface, entry->symbol, err)
            : NULL;
    if (typed && typed->parameter_count == entry->parameter_count)
        kernel->function.parameters = typed->parameters;
    return typed;
}

/* Not as a string. `text` may be NULL. */
static bool names_in_code(const char *text, const char *name) {
    for (const char *at = text; at && (at = gsp_text_find_word(text, at, name)); at++)
        if (at == text || !strchr("'\"", at[-1]))
            return true;
    return false;
}

static bool names_a_kernel(const gsp_order *order, const gsp_interface *interface,
                           const char *name) {
    for (size_t i = 0; i < interface->entry_count; i++)
        if (gsp_entry_answers_to(&interface->entries[i], name))
            return true;
    /* A C++ template is no entry until it is asked for, and a kernel may be left to other configs.
     */
    for (const gsp_source *source = order->sources; source < order->sources + order->source_count;
         source++)
        if (source->origin && (names_in_code(source->text, name) ||
                               names_in_code(source->origin->options.source, name)))
            return true;
    return !gsp_is_identifier(name);
}

/* For a kernel with no launch{} of its own: one that names nothing was probably meant for it. */
static bool check_strays(const gsp_order *order, const gpuspec_kernel *kernel, bool has_fallback,
                         gpuspec_error **err) {
    const gsp_interface *interface = &kernel->variant->module.interface;
    const char *name = kernel->function.entry->name;
    for (size_t i = 0; i < order->shapes.count; i++) {
        gsp_suggestion near = {.wanted = order->shapes.items[i].kernel};
        if (!near.wanted || names_a_kernel(order, interface, near.wanted))
            continue;
        gsp_suggestion_offer(&near, name);
        if (near.best || (!has_fallback && interface->entry_count == 1))
            return gsp_fail(err, GPUSPEC_ERROR_TEMPLATE,
                            "%s has a launch{} for %s, which is no kernel, and none for %s",
                            order->program->origin.options.name, near.wanted, name);
    }
    return true;
}

static bool choose_shape(const gsp_order *order, const gsp_shapes *shapes, gpuspec_kernel *kernel,
                         gpuspec_error **err) {
    const gsp_interface *interface = &kernel->variant->module.interface;
    const gsp_entry *entry = kernel->function.entry;
    int best = 0;
    for (const gsp_shape *shape = shapes->items;
         shapes->count && shape < shapes->items + shapes->count; shape++) {
        int closeness = !shape->kernel                                                      ? 1
                        : gsp_interface_find_entry(interface, shape->kernel, NULL) == entry ? 3
                        : gsp_entry_answers_to(entry, shape->kernel)                        ? 2
                                                                                            : 0;
        if (closeness > best) {
            best = closeness;
            kernel->function.shape = *shape;
        }
    }
    kernel->function.shape.kernel = NULL;
    return (best > 1 || check_strays(order, kernel, best, err)) &&
           gsp_evaluate_shape(&order->program->origin, &order->config, shapes,
                              &kernel->function.shape, err);
}

static bool fill_kernel(gsp_order *order, gpuspec_kernel *kernel, gpuspec_error **err) {
    gpuspec_context *context = order->program->context;
    const gsp_shapes *shapes = &order->shapes;
    gsp_dump_config(order);
    if (!gsp_search_bundle(order, &kernel->variant, &shapes, err))
        return false;
    bool bundled = kernel->variant;
    if (!bundled &&
        !(kernel->variant = gsp_variant_obtain(order, gsp_order_instantiation(order), err))) {
        if (context->bundle_name && err && gpuspec_error_code(*err) == GPUSPEC_ERROR_TOOLKIT)
            gsp_explain_bundle_miss(order, err);
        return false;
    }
    gsp_module *module = &kernel->variant->module;
    const gsp_entry *entry = gsp_interface_find_entry(&module->interface, order->kernel, err);
    if (!entry) {
        gsp_error_prefix(err, "%s: ", order->program->origin.options.name);
        return false;
    }
    kernel->function = (gsp_function){.device = &context->device,
                                      .module = module,
                                      .entry = entry,
                                      .parameters = entry->parameters};
    return (bundled || learn_types(order, kernel, err)) && choose_shape(order, shapes, kernel, err);
}

gpuspec_kernel *gsp_kernel_resolve(gsp_order *order, gpuspec_error **err) {
    gpuspec_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) {
        gsp_error_set_no_memory(err);
        return NULL;
    }
    kernel->program = order->program;
    order->program->context->counters[GPUSPEC_KERNELS_IN_MEMORY]++;
    if (fill_kernel(order, kernel, err))
        return kernel;
    gsp_kernel_free(kernel);
    return NULL;
}

gpuspec_kernel *gsp_kernel_load(gsp_order *order, gpuspec_kernel *kernel, gpuspec_error **err) {
    gpuspec_error *error = NULL;
    if (!kernel || gsp_function_handle(&kernel->function, &error))
        return kernel;
    gpuspec_status code = gpuspec_error_code(error);
    bool suspect = kernel->variant->from_disk && !order->skips_disk &&
                   (code == GPUSPEC_ERROR_DEVICE || code == GPUSPEC_ERROR_COMPILE);
    if (suspect)
        gsp_variant_retire(kernel->variant);
    gsp_kernel_free(kernel);
    gsp_error_move(suspect ? NULL : err, error);
    order->skips_disk = true;
    return suspect ? gsp_kernel_load(order, gsp_kernel_resolve(order, err), err) : NULL;
}
