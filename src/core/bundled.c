#include "core/bundled.h"

#include "generate/defines.h"

/* Higher is better, and 0 cannot run. Code for "sm_90a" runs on sm_90 alone. */
static int fitness(const gsp_bundled *bundled, const gsp_target *target) {
    int arch = gsp_arch_number(bundled->arch);
    bool runs = gsp_ends_with(bundled->arch, "a")
                    ? arch == target->arch
                    : arch <= target->arch &&
                          (!gsp_ends_with(bundled->arch, "f") || arch / 10 == target->arch / 10);
    return runs ? arch : 0;
}

bool gsp_order_defines(gsp_order *order, const gsp_bundled *bundled, gsp_digest_hex *defines,
                       gpuspec_error **err) {
    gsp_digest digest = {0};
    gsp_value config = gsp_value_merge(&order->arena, &bundled->shapes.resolved, &order->given);
    bool digested = gsp_arena_ok(&order->arena, err);
    for (size_t i = 0; digested && i < config.count; i++)
        if (gsp_text_find_word(bundled->defined, bundled->defined, config.items[i].name))
            digested = gsp_digest_defines(&(gsp_value){.count = 1, .items = &config.items[i]},
                                          &digest, err);
    *defines = gsp_digest_to_hex(&digest);
    return digested;
}

/* Of all that the program's templates make of a config. */
static bool digest_templates(gsp_order *order, const gsp_value *resolved, const gsp_value *given,
                             gsp_digest *digest, gpuspec_error **err) {
    const gsp_origin *main = &order->program->origin;
    gsp_value config = gsp_value_merge(&order->arena, resolved, given);
    bool generated = gsp_arena_ok(&order->arena, err);
    for (size_t i = 0; generated && i <= main->input_count; i++) {
        const gsp_origin *origin = gsp_origin_unit(main, i);
        gsp_source source = {0};
        if (origin && gsp_origin_is_template(origin) &&
            (generated = gsp_generate(origin, &order->target, &config, NULL, &source, err)))
            gsp_source_add_to_digest(&source, digest);
        gsp_source_destroy(&source);
    }
    return generated;
}

/* 2 and 2.0 are one value, but only generating shows whether they give one kernel. */
static bool gives_same_code(gsp_order *order, const gsp_bundled *bundled, gpuspec_error **err) {
    const gsp_value *resolved = &bundled->shapes.resolved;
    gsp_digest_hex defines;
    if (bundled->defined && !(gsp_order_defines(order, bundled, &defines, err) &&
                              gsp_equal(defines.text, bundled->defines.text)))
        return false;
    if (gsp_config_matches(&bundled->config, resolved, &order->given, gsp_value_is_alike))
        return true;
    gsp_digest theirs = {0}, ours = {0};
    gpuspec_error *error = NULL;
    bool generated = digest_templates(order, resolved, &bundled->config, &theirs, &error) &&
                     digest_templates(order, resolved, &order->given, &ours, &error);
    gsp_error_pass_on_mishap(err, error);
    return generated && gsp_digest_equal(&theirs, &ours);
}

static bool has_same_values(const gsp_order *order, const gsp_digest_hex *source,
                            const gsp_bundled *bundled) {
    return gsp_equal(bundled->source.text, source->text) &&
           gsp_config_matches(&bundled->config, &bundled->shapes.resolved, &order->given,
                              gsp_value_matches);
}

static bool suits_launch(const gsp_order *order, const gsp_bundled *bundled) {
    return !bundled->launch || gsp_equal(bundled->launch, order->program->origin.launch);
}

/* The newest architecture that runs wins, and then the nearest size. */
static bool is_better(const gsp_order *order, const gsp_bundled *a, const gsp_bundled *b) {
    int gain = fitness(a, &order->target) - (b ? fitness(b, &order->target) : 0);
    return gain > 0 ||
           (b && gain == 0 &&
            gsp_size_distance(&a->size, &order->size) < gsp_size_distance(&b->size, &order->size));
}

bool gsp_search_bundle(gsp_order *order, gsp_variant **found, const gsp_shapes **shapes,
                       gpuspec_error **err) {
    const gsp_bundle *bundle = &order->program->context->bundle;
    if (!bundle->count || order->purpose == GSP_FOR_TRIAL)
        return true;
    gsp_digest_hex source = gsp_order_bundle_digest(order);
    const gsp_bundled *best = NULL;
    for (const gsp_bundled *bundled = bundle->variants; bundled < bundle->variants + bundle->count;
         bundled++) {
        if (!has_same_values(order, &source, bundled) || !suits_launch(order, bundled) ||
            !is_better(order, bundled, best) || !gives_same_code(order, bundled, err))
            continue;
        /* Only a variant's code shows which C++ templates it has instantiated. */
        gsp_variant *variant =
            gsp_order_instantiation(order) ? gsp_variant_unbundle(order, bundled, err) : NULL;
        if (!gsp_order_instantiation(order) ||
            (variant && gsp_interface_find_entry(&variant->module.interface, order->kernel, NULL)))
            best = bundled;
        gsp_variant_release(variant);
    }
    if (!best || gsp_failed(err))
        return !gsp_failed(err);
    *shapes = &best->shapes;
    order->program->context->counters[GPUSPEC_BUNDLE_HITS]++;
    return (*found = gsp_variant_unbundle(order, best, err));
}

/* How near a bundled variant comes. */
typedef enum nearness {
    OTHER_SOURCE,
    OTHER_CONFIG,
    OTHER_TYPES,
    OTHER_LAUNCH,
    OTHER_CODE
} nearness;

static nearness measure(gsp_order *order, const gsp_digest_hex *source,
                        const gsp_bundled *bundled) {
    if (!has_same_values(order, source, bundled))
        return gsp_equal(bundled->source.text, source->text) ? OTHER_CONFIG : OTHER_SOURCE;
    if (!gives_same_code(order, bundled, NULL))
        return OTHER_TYPES;
    return suits_launch(order, bundled) ? OTHER_CODE : OTHER_LAUNCH;
}

void gsp_explain_bundle_miss(gsp_order *order, gpuspec_error **err) {
    static const char *const buts[] = {[OTHER_TYPES] =
                                           "but with numbers of other types, which give other code",
                                       [OTHER_LAUNCH] = "but tuned for another launch shape",
                                       [OTHER_CODE] = "but not this kernel for "};
    const gpuspec_context *context = order->program->context;
    gsp_digest_hex source = gsp_order_bundle_digest(order);
    nearness nearest = OTHER_SOURCE;
    for (size_t i = 0; i < context->bundle.count; i++) {
        nearness next = measure(order, &source, &context->bundle.variants[i]);
        nearest = GSP_MAX(nearest, next);
    }
    const char *name = order->program->origin.options.name;
    if (nearest > OTHER_CONFIG)
        gsp_error_prefix(err, "%s has this config of %s, %s%s, and it cannot be compiled: ",
                         context->bundle_name, name, buts[nearest],
                         nearest == OTHER_CODE ? order->target.name : "");
    else
        gsp_error_prefix(err, "%s does not have this %s of %s, and it cannot be compiled: ",
                         context->bundle_name,
                         nearest == OTHER_CONFIG ? "config" : "text, or these flags,", name);
}
