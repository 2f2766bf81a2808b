#include "generate/origin.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/options.h"
#include "base/text.h"
#include "config/fields.h"
#include "config/size_limit.h"

static const char *const *copy_texts(gsp_arena *arena, const char *const *texts) {
    gsp_texts copies = {0};
    GSP_EACH_TEXT(text, texts)
    gsp_texts_add(&copies, gsp_arena_text(arena, *text));
    return gsp_texts_finish(&copies, arena);
}

static const char *const *list_directories(gsp_arena *arena, const gpuspec_program_options *given) {
    gsp_texts directories = {0};
    const char *own = given->path ? gsp_path_directory(arena, given->path) : NULL;
    if (own)
        gsp_texts_add(&directories, gsp_path_absolute(arena, own));
    GSP_EACH_TEXT(directory, given->include_dirs)
    gsp_texts_add(&directories, gsp_path_absolute(arena, *directory));
    return gsp_texts_finish(&directories, arena);
}

/* nvcc gets these as files in its private directory, which no name may leave. */
static bool is_header_name(const char *name) {
    return *name && *name != '/' && !strstr(name, "../") && !gsp_ends_with(name, "/");
}

static bool copy_headers(gsp_arena *arena, const gpuspec_header **headers, gpuspec_error **err) {
    size_t count = 0;
    while (*headers && (*headers)[count].name)
        count++;
    gpuspec_header *copies = gsp_arena_alloc(arena, count + 1, sizeof *copies);
    for (size_t i = 0; copies && i < count; i++) {
        const gpuspec_header *header = &(*headers)[i];
        const char *misuse = !is_header_name(header->name) ? "needs a relative name with no \"..\""
                             : !header->text               ? "has no text"
                             : gsp_header_find(copies, header->name) ? "is listed twice"
                                                                     : NULL;
        if (misuse)
            return gsp_fail(err, GPUSPEC_ERROR_USAGE, "the header \"%s\" %s", header->name, misuse);
        copies[i].name = gsp_arena_text(arena, header->name);
        copies[i].text =
            gsp_text_clean(arena, header->text, strlen(header->text), header->name, err);
    }
    *headers = copies;
    return gsp_arena_ok(arena, err);
}

const char *gsp_source_file_read(gsp_arena *arena, const char *path, gpuspec_error **err) {
    return gsp_text_read_up_to(arena, path, GSP_LARGEST_SOURCE, "a source", err);
}

static bool read_source(gsp_arena *arena, gpuspec_program_options *options, gpuspec_error **err) {
    if (!!options->path + !!options->source + !!options->shipped + !!options->generator != 1)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                        "a program needs exactly one of path, source, shipped and generator");
    if (options->path)
        options->source = gsp_source_file_read(arena, options->path, err);
    else if (options->source)
        options->source =
            gsp_text_clean(arena, options->source, strlen(options->source), options->name, err);
    else if (options->shipped &&
             !(options->source = gsp_header_find(gsp_shipped_templates, options->shipped)))
        return gsp_fail(err, GPUSPEC_ERROR_NOT_FOUND, "no shipped template is named %s",
                        options->shipped);
    return options->source || options->generator;
}

gsp_language gsp_language_of(const char *name) {
    return gsp_has_ending(name, ".ptx") || gsp_has_ending(name, ".ptx.tpl") ? GSP_PTX : GSP_CUDA_C;
}

static const char *join_launch(gsp_arena *arena, const gpuspec_program_options *options) {
    const char *parts[] = {options->block, options->tile, options->grid, options->shared};
    gsp_buffer text = {0};
    for (size_t i = 0; i < GSP_COUNT(parts); i++)
        gsp_buffer_printf(&text, "%s;", parts[i] ? parts[i] : "");
    if (text.size == GSP_COUNT(parts))
        gsp_buffer_truncate(&text, 0);
    return gsp_arena_take(arena, &text);
}

bool gsp_origin_init(gsp_origin *origin, const gpuspec_program_options *options, gsp_limits limits,
                     gpuspec_error **err) {
    *origin = (gsp_origin){.limits = limits};
    gpuspec_program_options *own = &origin->options;
    gsp_arena *arena = &origin->arena;
    if (!GSP_OPTIONS_READ(gpuspec_program_options, own, options, err))
        return false;
    if (!own->name)
        own->name = own->path ? own->path : own->shipped ? own->shipped : "source.cu";
    own->is_template |= gsp_has_ending(own->name, ".tpl");
    origin->language = gsp_language_of(own->name);
    const gpuspec_program_options given = *own;
    own->link = NULL;
    own->include_dirs = list_directories(arena, own);
    own->flags = copy_texts(arena, own->flags);
    own->kernels = copy_texts(arena, own->kernels);
    const char **texts[] = {&own->name, &own->path, &own->shipped, &own->block,
                            &own->tile, &own->grid, &own->shared};
    for (size_t i = 0; i < GSP_COUNT(texts); i++)
        *texts[i] = gsp_arena_text(arena, *texts[i]);
    origin->launch = join_launch(arena, own);
    return gsp_arena_ok(arena, err) && read_source(arena, own, err) &&
           copy_headers(arena, &own->headers, err) &&
           (!own->fields || gsp_fields_check(own->fields, err)) &&
           gsp_origin_read_inputs(origin, &given, err);
}

void gsp_origin_destroy(gsp_origin *origin) {
    for (size_t i = 0; i < origin->input_count; i++)
        if (origin->inputs[i].origin)
            gsp_origin_destroy(origin->inputs[i].origin);
    gsp_arena_free(&origin->arena);
}

bool gsp_origin_takes_defines(const gsp_origin *main) {
    for (size_t i = 0; i <= main->input_count; i++) {
        const gsp_origin *unit = gsp_origin_unit(main, i);
        if (unit && gsp_origin_is_plain(unit) && unit->language == GSP_CUDA_C)
            return true;
    }
    return false;
}
