#include "generate/generate.h"

#include "base/neutral.h"
#include "generate/defines.h"
#include "generate/template.h"

/* The toolkit's larger headers, and the C ones that may come before them. */
static bool is_toolkit_header(const char *name) {
    static const char *const prefixes[] = {
        "cub/",     "cuda/",    "cuda_",   "thrust/", "cooperative_groups", "mma.h",   "stdint.h",
        "stddef.h", "limits.h", "float.h", "math.h",  "cstdint>",           "cstddef>"};
    for (size_t i = 0; i < GSP_COUNT(prefixes); i++)
        if (gsp_starts_with(name, prefixes[i]))
            return true;
    return false;
}

static const char *skip_comments(const char *text) {
    for (;;) {
        text = gsp_skip_spaces(text);
        const char *end = gsp_starts_with(text, "//")   ? strchr(text, '\n')
                          : gsp_starts_with(text, "/*") ? strstr(text + 2, "*/")
                                                        : NULL;
        if (!end)
            return text;
        text = end + (*end == '*' ? 2 : 1);
    }
}

/* The toolkit includes that open a text. Going first keeps a config's macros out of them, and lets
 * NVRTC reuse them between variants. */
static const char *leading_includes(gsp_arena *arena, const char *text) {
    gsp_buffer lines = {0};
    while (gsp_starts_with(text = skip_comments(text), "#include")) {
        const char *name = gsp_skip_spaces(text + strlen("#include"));
        size_t length = strcspn(name, ">\n");
        if (*name != '<' || name[length] != '>' || !is_toolkit_header(name + 1))
            break;
        gsp_buffer_printf(&lines, "#include %.*s>\n", (int)length, name);
        text = name + length + 1;
    }
    return gsp_arena_take(arena, &lines);
}

bool gsp_configures_toolkit(const char *name) {
    static const char *const prefixes[] = {"_",       "CUB_",        "CCCL_", "CUDA_",
                                           "THRUST_", "LIBCUDACXX_", "NDEBUG"};
    for (size_t i = 0; i < GSP_COUNT(prefixes); i++)
        if (gsp_starts_with(name, prefixes[i]))
            return true;
    return false;
}

/* Such names must come before the toolkit's headers. */
static bool configures_toolkit(const gsp_value *config) {
    for (size_t i = 0; i < config->count; i++)
        if (gsp_configures_toolkit(config->items[i].name))
            return true;
    return false;
}

static void write_variant(gpuspec_writer *writer, const void *config_struct) {
    const gsp_origin *origin = writer->source->origin;
    if (origin->options.generator) {
        gpuspec_error *failure = NULL;
        gsp_append_line_directive(&writer->marked, origin->language, origin->options.name, 1);
        origin->options.generator(writer, config_struct, origin->options.user, &failure);
        gsp_error_move(&writer->error, failure);
    } else if (origin->options.is_template) {
        gsp_run_template(writer);
    } else {
        gsp_write_plain_source(writer);
    }
    GSP_EACH_TEXT(flag, origin->options.flags)
    gsp_texts_add(&writer->flags, *flag);
}

bool gsp_generate(const gsp_origin *origin, const gsp_target *target, const gsp_value *config,
                  const void *config_struct, gsp_source *source, gpuspec_error **err) {
    *source = (gsp_source){.origin = origin, .allow_nvrtc = origin->options.allow_nvrtc};
    gpuspec_writer writer = {.source = source, .target = target, .config = {.record = *config}};
    gsp_neutral outer = gsp_neutral_enter();
    write_variant(&writer, config_struct);
    gsp_neutral_leave(&outer);
    if (!gsp_writer_finish(&writer, err))
        return false;
    bool plain = gsp_origin_is_plain(origin);
    source->preamble =
        leading_includes(&source->arena, !plain                       ? source->text
                                         : configures_toolkit(config) ? ""
                                                                      : origin->options.source);
    return gsp_arena_ok(&source->arena, err);
}

bool gsp_explore(const gsp_origin *origin, const gsp_target *target, const gsp_value *config,
                 gsp_explorer *explorer, gsp_arena *arena, gsp_value *resolved,
                 gpuspec_error **err) {
    gsp_source source = {.origin = origin};
    gpuspec_writer writer = {
        .source = &source, .target = target, .config = {.record = *config}, .explorer = explorer};
    gsp_neutral outer = gsp_neutral_enter();
    explorer->met_text = false;
    gsp_run_template(&writer);
    gsp_neutral_leave(&outer);
    if (gpuspec_error_code(writer.error) == GPUSPEC_ERROR_CANCELLED)
        gpuspec_error_clear(&writer.error);
    bool explored = gsp_writer_finish(&writer, err);
    *resolved = gsp_value_copy(arena, &source.shapes.resolved);
    gsp_source_destroy(&source);
    return explored && gsp_arena_ok(arena, err);
}

void gsp_source_destroy(gsp_source *source) {
    gsp_arena_free(&source->arena);
}

void gsp_source_add_to_digest(const gsp_source *source, gsp_digest *digest) {
    gsp_digest_add_text(digest, source->text);
    GSP_EACH_TEXT(flag, source->flags)
    gsp_digest_add_text(digest, *flag);
    for (size_t i = 0; i < source->shapes.count; i++) {
        const gsp_shape *shape = &source->shapes.items[i];
        gsp_digest_add_text(digest, shape->kernel);
        gsp_digest_add(digest, shape->extents, sizeof shape->extents);
        gsp_digest_add_number(digest, 2 * shape->shared_bytes + shape->cooperative);
    }
}
