#include "core/order.h"

#include "base/fork.h"
#include "base/neutral.h"
#include "base/options.h"
#include "compile/probe.h"
#include "config/config.h"
#include "config/fields.h"
#include "core/stored.h"

static bool choose_target(gsp_order *order, const char *arch, gpuspec_error **err) {
    bool to_launch = order->purpose <= GSP_FOR_TRIAL;
    if (arch && to_launch)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                        "a kernel is built for its device, so its variant cannot name an arch");
    const gsp_device *device =
        arch ? NULL : gsp_context_device(order->program->context, to_launch ? err : NULL);
    if (!device)
        return !to_launch && gsp_target_parse(arch ? arch : GSP_DEFAULT_ARCH, &order->target, err);
    order->target = device->target;
    order->for_device = order->purpose != GSP_FOR_CUBIN;
    return true;
}

/* A generator may read the struct itself, where a name could not win. */
static bool check_agreement(const gsp_value *members, const gsp_value *named, gpuspec_error **err) {
    for (size_t i = 0; i < named->count; i++) {
        const gsp_value *item = &named->items[i], *member = gsp_value_find(members, item->name);
        if (!member)
            continue;
        if (member->kind == GSP_RECORD && item->kind == GSP_RECORD
                ? !check_agreement(member, item, err)
                : !gsp_value_matches(item, member))
            return gsp_fail(err, GPUSPEC_ERROR_CONFIG,
                            "%s has one value in the generator's struct and another by name",
                            item->name);
    }
    return true;
}

static bool read_config(gsp_order *order, const gpuspec_variant *variant, gpuspec_error **err) {
    const gpuspec_field *fields = order->program->origin.options.fields;
    if (variant->config && !fields)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                        "%s was given a config struct, but has no field table to read it with",
                        order->program->origin.options.name);
    gsp_neutral outer = gsp_neutral_enter();
    bool read = !variant->config ||
                gsp_fields_read(&order->arena, fields, variant->config, &order->config, err);
    gsp_neutral_leave(&outer);
    read = read && (!variant->values || !order->program->origin.options.generator ||
                    check_agreement(&order->config, &variant->values->record, err));
    if (read && variant->values) {
        gsp_value named = gsp_value_copy(&order->arena, &variant->values->record);
        if (!order->arena.failed)
            order->config = gsp_value_merge(&order->arena, &order->config, &named);
    }
    return read && gsp_arena_ok(&order->arena, err);
}

bool gsp_order_init(gsp_order *order, gpuspec_program *program, const gpuspec_variant *given,
                    gsp_purpose purpose, gpuspec_error **err) {
    *order = (gsp_order){.program = program,
                         .purpose = purpose,
                         .cancel = {.parent = &program->context->interruption}};
    gpuspec_variant variant;
    if (!gsp_fork_check(err) || !GSP_OPTIONS_READ(gpuspec_variant, &variant, given, err))
        return false;
    order->kernel =
        gsp_arena_text(&order->arena, variant.kernel && *variant.kernel ? variant.kernel : NULL);
    if (!read_config(order, &variant, err) || !choose_target(order, variant.arch, err))
        return false;
    order->given = order->config;
    order->size = gsp_size_for_lookup(program, &variant.size);
    if (purpose != GSP_FOR_TRIAL && !gsp_program_results(program, &order->results, err))
        return false;
    order->stored = gsp_nearest_result(order, NULL);
    /* A callback runs now, while the caller's struct is there. */
    return !program->origin.options.generator || gsp_order_generate(order, variant.config, err);
}

void gsp_order_destroy(gsp_order *order) {
    gsp_order_drop_sources(order);
    gsp_arena_free(&order->arena);
}

const char *gsp_order_instantiation(const gsp_order *order) {
    return gsp_is_instantiation(order->kernel) ? order->kernel : NULL;
}

gsp_digest_hex gsp_order_bundle_digest(const gsp_order *order) {
    const gsp_origin *origin = &order->program->origin;
    return gsp_bundle_source_digest(origin, origin->options.generator ? order->sources->text
                                                                      : origin->options.source);
}
