/* Generates each unit of an order, and gives each only the part of the config that it can read, so
 * that a change recompiles only the units that it concerns. */
#include "core/order.h"

#include "compile/includes.h"
#include "core/names.h"
#include "core/stored.h"

static bool may_read(const gsp_origin *origin, const gsp_includes *includes, const char *name) {
    GSP_EACH_TEXT(flag, origin->options.flags)
    if (strstr(*flag, name))
        return true;
    GSP_EACH_TEXT(text, includes->texts)
    if (strstr(*text, name) || strstr(*text, "##"))
        return true;
    return includes->computed || gsp_configures_toolkit(name);
}

/* Finds what `text` includes under the flags. */
static bool scan(gsp_arena *arena, const gsp_origin *origin, const char *const *given_flags,
                 const char *text, gsp_includes *includes, gpuspec_error **err) {
    gsp_flags flags = {0};
    bool scanned = gsp_flags_add(&flags, arena, given_flags, err);
    GSP_EACH_TEXT(directory, origin->options.include_dirs)
    gsp_texts_add(&flags.include_dirs, *directory);
    gsp_buffer_append(&flags.include_dirs.items, flags.system_dirs.items.data,
                      flags.system_dirs.items.size);
    gsp_buffer whole = {0};
    gsp_flags_append_prologue(&flags, &whole);
    gsp_buffer_puts(&whole, text);
    scanned = scanned && gsp_flags_ok(&flags, err);
    gsp_search_path path = {origin->options.headers, gsp_texts_finish(&flags.include_dirs, arena),
                            NULL};
    text = gsp_arena_take(arena, &whole);
    scanned =
        scanned && gsp_arena_ok(arena, err) && gsp_find_includes(arena, text, &path, includes, err);
    includes->computed |= flags.hides_inputs;
    gsp_flags_free(&flags);
    return scanned;
}

static bool narrow_config(gsp_order *order, const gsp_origin *origin, gsp_value *config,
                          gpuspec_error **err) {
    gsp_includes includes = {0};
    gsp_value *items = gsp_arena_alloc(&order->arena, order->config.count, sizeof *items);
    if (!scan(&order->arena, origin, origin->options.flags, origin->options.source, &includes, err))
        return false;
    *config = (gsp_value){.items = items};
    for (size_t i = 0; origin->language == GSP_CUDA_C && i < order->config.count; i++) {
        const gsp_value *item = &order->config.items[i];
        if (may_read(origin, &includes, item->name) ||
            (origin == &order->program->origin && gsp_starts_with(item->name, "block_size_")))
            items[config->count++] = *item;
    }
    return true;
}

bool gsp_order_content(const gsp_order *order, gsp_digest_hex *content, gpuspec_error **err) {
    gsp_digest digest = {0};
    gsp_arena arena = {0};
    bool known = true;
    for (size_t i = 0; known && i < order->source_count; i++) {
        const gsp_source *source = &order->sources[i];
        gsp_includes includes = {0};
        if (!source->origin ||
            !(known = scan(&arena, source->origin, source->flags, source->text, &includes, err)))
            continue;
        gsp_digest_add(&digest, &source->files, sizeof source->files);
        /* A checkout on another system may have other line endings. */
        GSP_EACH_TEXT(text, includes.texts)
        gsp_digest_add_text(&digest, gsp_text_clean(&arena, *text, strlen(*text), "", NULL));
    }
    known = known && gsp_arena_ok(&arena, err);
    gsp_arena_free(&arena);
    *content = gsp_digest_to_hex(&digest);
    return known;
}

/* Adds the names that the unit reads to `declared`. */
static bool generate_unit(gsp_order *order, const gsp_origin *origin, const void *config_struct,
                          gsp_source *source, gsp_texts *declared, gpuspec_error **err) {
    gsp_value config = order->config;
    bool plain = gsp_origin_is_plain(origin);
    if ((plain && order->program->origin.input_count &&
         !narrow_config(order, origin, &config, err)) ||
        !gsp_generate(origin, &order->target, &config, config_struct, source, err))
        return false;
    GSP_EACH_TEXT(name, source->declared)
    gsp_texts_add(declared, *name);
    return true;
}

/* The main unit's come first, and so win. */
static void gather_shapes(gsp_order *order) {
    gsp_buffer items = {0};
    order->shapes = (gsp_shapes){0};
    for (const gsp_source *source = order->sources; source < order->sources + order->source_count;
         source++) {
        gsp_buffer_append(&items, source->shapes.items, source->shapes.count * sizeof(gsp_shape));
        order->shapes.resolved =
            gsp_value_merge(&order->arena, &source->shapes.resolved, &order->shapes.resolved);
    }
    order->shapes.count = GSP_BUFFER_COUNT(&items, gsp_shape);
    order->shapes.items = gsp_arena_take(&order->arena, &items);
}

void gsp_order_drop_sources(gsp_order *order) {
    while (order->source_count)
        gsp_source_destroy(&order->sources[--order->source_count]);
}

static bool generate_all(gsp_order *order, const void *config_struct, gpuspec_error **err) {
    const gsp_origin *main = &order->program->origin;
    gsp_texts declared = {0};

    order->sources = gsp_arena_alloc(&order->arena, 1 + main->input_count, sizeof(gsp_source));
    bool generated = gsp_arena_ok(&order->arena, err);
    for (size_t i = 0; generated && i <= main->input_count; i++) {
        const gsp_origin *origin = gsp_origin_unit(main, i);
        order->source_count++;
        generated = !origin ||
                    generate_unit(order, origin, config_struct, &order->sources[i], &declared, err);
    }
    generated = generated && gsp_buffer_ok(&declared.items, err) &&
                gsp_check_config_names(main, &order->config, &declared, err);
    gsp_buffer_free(&declared.items);
    if (generated)
        gather_shapes(order);
    else
        gsp_order_drop_sources(order);
    return generated && gsp_arena_ok(&order->arena, err);
}

/* A result is stale if a file that the source reads has changed since. */
static bool generate_with_stored(gsp_order *order, const void *config_struct, gpuspec_error **err) {
    const gsp_value *best = &order->stored->best.values;
    gsp_digest_hex content;
    gpuspec_error *error = NULL;
    order->config = gsp_value_merge(&order->arena, best, &order->given);
    if (generate_all(order, config_struct, &error) && gsp_order_content(order, &content, &error) &&
        gsp_equal(content.text, order->stored->content)) {
        order->shapes.resolved = gsp_value_merge(&order->arena, best, &order->shapes.resolved);
        return gsp_arena_ok(&order->arena, err);
    }
    gsp_order_drop_sources(order);
    if (gsp_error_pass_on_mishap(err, error))
        return false;
    gsp_log_write(&order->program->context->settings.log, GPUSPEC_LOG_INFO,
                  "a tuning result of %s is not used, since it was for another text",
                  order->program->origin.options.name);
    order->config = order->given;
    order->stored = gsp_nearest_result(order, order->stored);
    return gsp_order_generate(order, config_struct, err);
}

bool gsp_order_generate(gsp_order *order, const void *config_struct, gpuspec_error **err) {
    return order->source_count ||
           (order->stored ? generate_with_stored : generate_all)(order, config_struct, err);
}
