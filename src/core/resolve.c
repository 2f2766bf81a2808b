/* From an order to a kernel: its module, its entry there, and its launch shape. */
#include "core/kernel.h"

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

/* Higher is better, and 0 cannot run. Code for "sm_90a" runs on sm_90 alone. */
static int fitness(const gsp_bundled *bundled, const gsp_target *target) {
    int arch = gsp_arch_number(bundled->arch);
    bool runs = gsp_ends_with(bundled->arch, "a")
                    ? arch == target->arch
                    : arch <= target->arch &&
                          (!gsp_ends_with(bundled->arch, "f") || arch / 10 == target->arch / 10);
    return runs ? arch : 0;
}

static bool is_same_variant(const gsp_order *order, const gsp_digest_hex *source,
                            const gsp_bundled *bundled) {
    return gsp_equal(bundled->source.text, source->text) &&
           gsp_config_matches(&bundled->config, &bundled->shapes.resolved, &order->given);
}

/* The newest architecture that runs wins, and then the nearest size. */
static bool is_better(const gsp_order *order, const gsp_bundled *a, const gsp_bundled *b) {
    int gain = fitness(a, &order->target) - (b ? fitness(b, &order->target) : 0);
    return gain > 0 ||
           (b && gain == 0 &&
            gsp_size_distance(&a->size, &order->size) < gsp_size_distance(&b->size, &order->size));
}

/* Sets kernel->variant and *shapes if the bundle has a fitting variant. */
static bool search_bundle(gsp_order *order, gpuspec_kernel *kernel, const gsp_shapes **shapes,
                          gpuspec_error **err) {
    const gsp_bundle *bundle = &order->program->context->bundle;
    if (!bundle->count || order->purpose == GSP_FOR_TRIAL)
        return true;
    gsp_digest_hex source = gsp_order_bundle_digest(order);
    const gsp_bundled *best = NULL;
    for (const gsp_bundled *bundled = bundle->variants; bundled < bundle->variants + bundle->count;
         bundled++) {
        if (!is_same_variant(order, &source, bundled) || !is_better(order, bundled, best))
            continue;
        /* Only a variant's code shows which C++ templates it has instantiated. */
        gsp_variant *variant =
            gsp_order_instantiation(order) ? gsp_variant_unbundle(order, bundled, err) : NULL;
        if (!gsp_order_instantiation(order) ||
            (variant && gsp_interface_find_entry(&variant->module.interface, order->kernel, NULL)))
            best = bundled;
        gsp_variant_release(variant);
    }
    if (!best)
        return !gsp_failed(err);
    *shapes = &best->shapes;
    order->program->context->counters[GPUSPEC_BUNDLE_HITS]++;
    return (kernel->variant = gsp_variant_unbundle(order, best, err));
}

static void explain_bundle_miss(const gsp_order *order, gpuspec_error **err) {
    const gpuspec_context *context = order->program->context;
    gsp_digest_hex source = gsp_order_bundle_digest(order);
    bool has_source = false, has_config = false;
    for (size_t i = 0; i < context->bundle.count; i++) {
        has_source |= gsp_equal(context->bundle.variants[i].source.text, source.text);
        has_config |= is_same_variant(order, &source, &context->bundle.variants[i]);
    }
    const char *name = order->program->origin.options.name;
    if (has_config)
        gsp_error_prefix(
            err,
            "%s has this config of %s, but not this kernel for %s, and it cannot be compiled: ",
            context->bundle_name, name, order->target.name);
    else
        gsp_error_prefix(err, "%s does not have this %s of %s, and it cannot be compiled: ",
                         context->bundle_name, has_source ? "config" : "text, or these flags,",
                         name);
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
    return gsp_evaluate_shape(&order->program->origin, &order->config, shapes,
                              &kernel->function.shape, err);
}

static bool fill_kernel(gsp_order *order, gpuspec_kernel *kernel, gpuspec_error **err) {
    gpuspec_context *context = order->program->context;
    const gsp_shapes *shapes = &order->shapes;
    gsp_dump_config(order);
    if (!search_bundle(order, kernel, &shapes, err))
        return false;
    bool bundled = kernel->variant;
    if (!bundled &&
        !(kernel->variant = gsp_variant_obtain(order, gsp_order_instantiation(order), err))) {
        if (context->bundle_name && err && gpuspec_error_code(*err) == GPUSPEC_ERROR_TOOLKIT)
            explain_bundle_miss(order, err);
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
