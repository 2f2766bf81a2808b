#include "store/bundle.h"

#include "base/text.h"
#include "config/json.h"
#include "store/results.h"

#include <errno.h>
#include <stdio.h>

static const gsp_pack_format bundle_format = {
    {'G', 'S', 'P', 'B', 'U', 'N', 'D', 'L'}, 1, "bundle"};

gsp_digest_hex gsp_bundle_source_digest(const gsp_origin *origin, const char *text) {
    gsp_digest digest = {0};
    gsp_digest_add_text(&digest, text);
    GSP_EACH_TEXT(flag, origin->options.flags)
    gsp_digest_add_text(&digest, *flag);
    for (const gpuspec_header *header = origin->options.headers; header->name; header++) {
        gsp_digest_add_text(&digest, header->name);
        gsp_digest_add_text(&digest, header->text);
    }
    for (size_t i = 0; i < origin->input_count; i++)
        gsp_digest_add(&digest, &origin->inputs[i].digest, sizeof digest);
    return gsp_digest_to_hex(&digest);
}

/* Takes `item` over, and gives NULL once anything has failed. */
static json_t *appended(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *shape_to_json(const gsp_shape *shape) {
    json_t *json = json_pack("{s:s?, s:I, s:b}", "kernel", shape->kernel, "shared",
                             (json_int_t)shape->shared_bytes, "cooperative", shape->cooperative);
    for (gsp_shape_part part = 0; part < GSP_SHAPE_PARTS; part++) {
        const int64_t *extents = shape->extents[part];
        if (json_object_set_new(json, gsp_shape_part_name(part),
                                json_pack("[III]", (json_int_t)extents[0], (json_int_t)extents[1],
                                          (json_int_t)extents[2])) != 0) {
            json_decref(json);
            return NULL;
        }
    }
    return json;
}

static json_t *variant_to_json(const gsp_bundled *variant, size_t first_part) {
    json_t *shapes = json_array();
    for (size_t i = 0; i < variant->shapes.count; i++)
        shapes = appended(shapes, shape_to_json(&variant->shapes.items[i]));
    return json_pack("{s:o, s:s, s:s, s:s, s:o, s:o, s:o, s:I, s:I, s:s*, s:s*, s:s*}", "size",
                     gsp_size_to_json(&variant->size), "name", variant->name, "source",
                     variant->source.text, "arch", variant->arch, "config",
                     gsp_json_from_value(&variant->config), "resolved",
                     gsp_json_with_suffixes(&variant->shapes.resolved, GSP_ALL_SUFFIXES), "shapes",
                     shapes, "ptx", (json_int_t)first_part, "cubin", (json_int_t)first_part + 1,
                     "launch", variant->launch, "defines",
                     variant->defined ? variant->defines.text : NULL, "defined", variant->defined);
}

bool gsp_bundle_write(const gsp_bundled *variants, size_t count, gsp_buffer *bytes,
                      gpuspec_error **err) {
    gsp_buffer index = {0}, parts = {0};
    errno = 0;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = appended(list, variant_to_json(&variants[i], 1 + 2 * i));
    gsp_json_append(&index, json_pack("{s:o}", "variants", list));
    gsp_parts_add(&parts, index.data, index.size);
    for (size_t i = 0; i < count; i++)
        gsp_buffer_append(&parts, (gsp_part[]){variants[i].ptx, variants[i].cubin},
                          2 * sizeof(gsp_part));
    bool listed = (!index.failed ||
                   (gsp_json_had_memory(err) &&
                    gsp_fail(err, GPUSPEC_ERROR_CONFIG,
                             "cannot write the bundle's index: a name or string is not UTF-8"))) &&
                  gsp_buffer_ok(&parts, err);
    if (listed)
        gsp_pack_write(bytes, &bundle_format, (const gsp_part *)parts.data, 1 + 2 * count);
    gsp_buffer_free(&index);
    gsp_buffer_free(&parts);
    return listed && gsp_buffer_ok(bytes, err);
}

/* The range that a template's launch{} can give. */
static bool is_within(json_int_t number, json_int_t lowest) {
    return number >= lowest && number <= INT32_MAX;
}

static bool shape_from_json(gsp_arena *arena, json_t *json, gsp_shape *shape) {
    json_int_t shared, x, y, z;
    int cooperative;
    if (json_unpack(json, "{s:I, s:b}", "shared", &shared, "cooperative", &cooperative) != 0 ||
        !is_within(shared, 0))
        return false;
    *shape = (gsp_shape){
        .kernel = gsp_arena_text(arena, json_string_value(json_object_get(json, "kernel"))),
        .shared_bytes = shared,
        .cooperative = cooperative};
    for (gsp_shape_part part = 0; part < GSP_SHAPE_PARTS; part++) {
        if (json_unpack(json, "{s:[III]}", gsp_shape_part_name(part), &x, &y, &z) != 0 ||
            ((x || y || z) && !(is_within(x, 1) && is_within(y, 1) && is_within(z, 1))))
            return false;
        memcpy(shape->extents[part], (int64_t[]){x, y, z}, sizeof shape->extents[part]);
    }
    return true;
}

static bool part_at(const gsp_buffer *parts, json_int_t index, gsp_part *part) {
    bool there = parts->data && index > 0 && (size_t)index < GSP_BUFFER_COUNT(parts, gsp_part);
    if (there)
        *part = ((const gsp_part *)parts->data)[index];
    return there;
}

static bool variant_from_json(gsp_arena *arena, json_t *json, const gsp_buffer *parts,
                              gsp_bundled *variant) {
    const char *name, *source, *arch, *launch = NULL, *defined = NULL, *defines = "";
    json_t *config, *resolved, *list;
    json_int_t ptx, cubin;
    if (json_unpack(json, "{s:s, s:s, s:s, s:o, s:o, s:o, s:I, s:I, s?s, s?s, s?s}", "name", &name,
                    "source", &source, "arch", &arch, "config", &config, "resolved", &resolved,
                    "shapes", &list, "ptx", &ptx, "cubin", &cubin, "launch", &launch, "defines",
                    &defines, "defined", &defined) != 0)
        return false;
    variant->name = gsp_arena_text(arena, name);
    variant->arch = gsp_arena_text(arena, arch);
    snprintf(variant->source.text, sizeof variant->source.text, "%s", source);
    snprintf(variant->defines.text, sizeof variant->defines.text, "%s", defines);
    variant->defined = gsp_arena_text(arena, defined);
    variant->launch = gsp_arena_text(arena, launch);
    gsp_shape *shapes = gsp_arena_alloc(arena, json_array_size(list), sizeof *shapes);
    variant->shapes = (gsp_shapes){.items = shapes, .count = json_array_size(list)};
    for (size_t i = 0; i < variant->shapes.count; i++)
        if (!shapes || !shape_from_json(arena, json_array_get(list, i), &shapes[i]))
            return false;
    return json_is_array(list) &&
           gsp_size_from_json(json_object_get(json, "size"), &variant->size) &&
           part_at(parts, ptx, &variant->ptx) && part_at(parts, cubin, &variant->cubin) &&
           gsp_json_to_record(arena, config, &variant->config) &&
           gsp_json_to_record(arena, resolved, &variant->shapes.resolved);
}

static bool read_index(gsp_bundle *bundle, const gsp_buffer *parts, gpuspec_error **err) {
    const gsp_part *text = (const gsp_part *)parts->data;
    json_t *index = text ? gsp_json_load(text->bytes, NULL) : NULL,
           *list = json_object_get(index, "variants");
    gsp_bundled *variants =
        gsp_arena_alloc(&bundle->arena, json_array_size(list), sizeof *variants);
    bool read = variants && json_is_array(list);
    for (size_t i = 0; read && i < json_array_size(list); i++) {
        read = variant_from_json(&bundle->arena, json_array_get(list, i), parts, &variants[i]);
        if (variants[i].size.ndim)
            gsp_buffer_append(&bundle->tuned_sizes, &variants[i].size, sizeof(gpuspec_size));
    }
    if (!read && text)
        gsp_json_had_memory(err);
    bundle->variants = variants;
    bundle->count = read ? json_array_size(list) : 0;
    json_decref(index);
    return read;
}

bool gsp_bundle_read(gsp_bundle *bundle, gpuspec_error **err) {
    gsp_buffer parts = {0};
    bool unpacked =
        gsp_buffer_ok(&bundle->bytes, err) &&
        gsp_pack_read(&bundle_format, bundle->bytes.data, bundle->bytes.size, &parts, err);
    bool read = unpacked && read_index(bundle, &parts, err);
    gsp_buffer_free(&parts);
    return gsp_arena_ok(&bundle->arena, err) && gsp_buffer_ok(&bundle->tuned_sizes, err) &&
           (read || gsp_fail(err, GPUSPEC_ERROR_FILE, "the bundle's index is damaged"));
}

void gsp_bundle_destroy(gsp_bundle *bundle) {
    gsp_buffer_free(&bundle->bytes);
    gsp_buffer_free(&bundle->tuned_sizes);
    gsp_arena_free(&bundle->arena);
}
