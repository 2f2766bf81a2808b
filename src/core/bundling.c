/* Makes bundles: each variant is a background build, and the bytes wait for them all. */
#include "base/file.h"
#include "core/build.h"

#include "base/options.h"
#include "core/bundled.h"
#include "core/stored.h"

#include <stdlib.h>

#include <gpuspec/bundle.h>

struct gpuspec_bundle {
    gsp_buffer builds; /* of gpuspec_build pointers */
};

static size_t count_of(const gpuspec_bundle *bundle) {
    return GSP_BUFFER_COUNT(&bundle->builds, gpuspec_build *);
}

static gpuspec_build *build_at(const gpuspec_bundle *bundle, size_t index) {
    return ((gpuspec_build **)bundle->builds.data)[index];
}

gpuspec_bundle *gpuspec_bundle_new(gpuspec_error **err) {
    gpuspec_bundle *bundle = gsp_failed(err) ? NULL : calloc(1, sizeof *bundle);
    if (!bundle)
        gsp_error_set_no_memory(err);
    return bundle;
}

void gpuspec_bundle_free(gpuspec_bundle *bundle) {
    if (!bundle)
        return;
    for (size_t i = 0; i < count_of(bundle); i++)
        gpuspec_build_cancel(build_at(bundle, i));
    gsp_buffer_free(&bundle->builds);
    free(bundle);
}

static gpuspec_build *add_build(gpuspec_bundle *bundle, gpuspec_program *program,
                                const gpuspec_variant *variant, gpuspec_error **err) {
    gpuspec_build *build = gsp_build_start(program, variant, GSP_FOR_CUBIN, err);
    if (!build)
        return NULL;
    gsp_buffer_append(&bundle->builds, &build, sizeof(gpuspec_build *));
    if (gsp_buffer_ok(&bundle->builds, err))
        return build;
    gpuspec_build_cancel(build);
    return NULL;
}

/* With no size it adds one variant for each size that was tuned; the first is the largest. */
bool gpuspec_bundle_add(gpuspec_bundle *bundle, gpuspec_program *program,
                        const gpuspec_variant *given, gpuspec_error **err) {
    gpuspec_variant variant;
    const gpuspec_build *first = GSP_GIVEN(bundle, err) && GSP_GIVEN(program, err) &&
                                         GSP_OPTIONS_READ(gpuspec_variant, &variant, given, err)
                                     ? add_build(bundle, program, &variant, err)
                                     : NULL;
    if (!first || variant.size.ndim)
        return first;
    gsp_results results = first->order.results;
    const gsp_result *largest = gsp_nearest_result(&first->order, NULL);
    variant.struct_size = sizeof variant;
    for (size_t i = 0; i < results.count; i++) {
        variant.size = results.items[i].size;
        if (&results.items[i] != largest && gsp_result_suits(&results.items[i], &first->order) &&
            !add_build(bundle, program, &variant, err))
            return false;
    }
    return true;
}

static const char *list_defined(gsp_order *order) {
    gsp_buffer names = {0};
    for (size_t i = 0; i < order->source_count; i++) {
        const gsp_source *source = &order->sources[i];
        GSP_EACH_TEXT(name, source->origin && gsp_origin_is_plain(source->origin) ? source->declared
                                                                                  : NULL)
        gsp_buffer_printf(&names, "%s%s", names.size ? " " : "", *name);
    }
    return names.size || names.failed ? gsp_arena_take(&order->arena, &names) : NULL;
}

static bool collect(gpuspec_build *build, gsp_bundled *bundled, gpuspec_error **err) {
    if (!gsp_build_wait(build, err))
        return false;
    gsp_order *order = &build->order;
    const gsp_module *module = &build->variant->module;
    const char *name = order->program->origin.options.name;
    bool takes_tuned_values = order->stored && !gsp_value_is_alike(&order->config, &order->given);
    *bundled = (gsp_bundled){.name = gsp_path_name(name),
                             .source = gsp_order_bundle_digest(order),
                             .arch = order->target.name,
                             .config = order->given,
                             .size = order->stored ? order->stored->size : (gpuspec_size){0},
                             .launch = takes_tuned_values ? order->stored->launch : NULL,
                             .defined = list_defined(order),
                             .shapes = order->shapes,
                             .ptx = gsp_part_of(&module->code.ptx),
                             .cubin = gsp_part_of(&module->code.cubin)};
    if (!gsp_arena_ok(&order->arena, err) ||
        (bundled->defined && !gsp_order_defines(order, bundled, &bundled->defines, err)))
        return false;
    /* Better to learn now than on the machine with no compiler that a kernel is missing. */
    if ((!order->kernel && module->interface.entry_count) ||
        gsp_interface_find_entry(&module->interface, order->kernel, err))
        return true;
    gsp_error_prefix(err, "%s: ", name);
    return false;
}

/* A request shows its text, but not the files on disk that the text reads. */
static bool check_distinct(const gpuspec_bundle *bundle, const gsp_bundled *variants, size_t newest,
                           gpuspec_error **err) {
    const gsp_order *order = &build_at(bundle, newest)->order;
    for (size_t i = 0; i < newest; i++) {
        const gsp_order *other = &build_at(bundle, i)->order;
        gsp_digest_hex ours, theirs;
        if (other->program == order->program ||
            !gsp_equal(variants[i].source.text, variants[newest].source.text) ||
            !gsp_equal(variants[i].arch, variants[newest].arch) ||
            !gsp_equal(variants[i].defines.text, variants[newest].defines.text) ||
            !gsp_value_is_alike(&other->config, &order->config))
            continue;
        if (!gsp_order_content(order, &ours, err) || !gsp_order_content(other, &theirs, err))
            return false;
        if (!gsp_equal(ours.text, theirs.text))
            return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                            "%s and %s have the same text but read different files, so a bundle "
                            "could not tell them apart: add a comment to one",
                            other->program->origin.options.name,
                            order->program->origin.options.name);
    }
    return true;
}

void *gpuspec_bundle_bytes(gpuspec_bundle *bundle, size_t *size, gpuspec_error **err) {
    if (!GSP_GIVEN(bundle, err) || !GSP_GIVEN(size, err) || !gsp_buffer_ok(&bundle->builds, err))
        return NULL;
    gsp_buffer bytes = {0};
    gsp_bundled *variants = calloc(count_of(bundle) + 1, sizeof *variants);
    bool collected = variants || gsp_fail_memory(err);
    for (size_t i = 0; collected && i < count_of(bundle); i++)
        collected = collect(build_at(bundle, i), &variants[i], err) &&
                    check_distinct(bundle, variants, i, err);
    if (!collected || !gsp_bundle_write(variants, count_of(bundle), &bytes, err))
        gsp_buffer_free(&bytes);
    free(variants);
    *size = bytes.size;
    return bytes.data;
}
