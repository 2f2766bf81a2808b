/* The units that a program links with its own source. */
#include "generate/origin.h"

#include "base/file.h"

static bool is_compiled(const char *name) {
    static const char *const endings[] = {".o", ".a", ".cubin", ".fatbin"};
    for (size_t i = 0; i < GSP_COUNT(endings); i++)
        if (gsp_ends_with(name, endings[i]))
            return true;
    return false;
}

static bool read_compiled(gsp_arena *arena, const gpuspec_unit *unit, gsp_input *input,
                          gpuspec_error **err) {
    gsp_buffer bytes = {0};
    gsp_buffer_append(&bytes, unit->data, unit->data ? unit->size : 0);
    bool read = unit->data || gsp_file_read(unit->name, &bytes, err);
    input->size = bytes.size;
    input->bytes = gsp_arena_take(arena, &bytes);
    return read && (input->size || gsp_fail(err, GPUSPEC_ERROR_FILE, "%s is empty", unit->name));
}

static bool read_source(gsp_origin *main, const gpuspec_program_options *given,
                        const gpuspec_unit *unit, gsp_input *input, gpuspec_error **err) {
    gsp_arena *arena = &main->arena;
    const char *text =
        unit->data && unit->size ? gsp_arena_copy(arena, unit->data, unit->size) : unit->data;
    /* PTX goes to ptxas, which knows none of nvcc's flags. */
    bool same_tool = gsp_language_of(unit->name) == main->language;
    if (!gsp_arena_ok(arena, err) ||
        !(input->origin = gsp_arena_alloc(arena, 1, sizeof *input->origin)) ||
        !gsp_origin_init(
            input->origin,
            GPUSPEC_PROGRAM(.path = text ? NULL : unit->name, .source = text, .name = unit->name,
                            .headers = given->headers, .include_dirs = given->include_dirs,
                            .flags = same_tool ? given->flags : NULL,
                            .allow_nvrtc = given->allow_nvrtc, .line_info = given->line_info),
            main->limits, err))
        return false;
    input->bytes = input->origin->options.source;
    input->size = strlen(input->bytes);
    return true;
}

bool gsp_origin_read_inputs(gsp_origin *origin, const gpuspec_program_options *given,
                            gpuspec_error **err) {
    size_t count = 0;
    while (given->link && given->link[count].name)
        count++;
    if (count && !(origin->inputs = gsp_arena_alloc(&origin->arena, count, sizeof(gsp_input))))
        return gsp_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const gpuspec_unit *unit = &given->link[i];
        gsp_input *input = &origin->inputs[origin->input_count++];
        input->name = gsp_arena_text(&origin->arena, unit->name);
        bool read = is_compiled(unit->name) ? read_compiled(&origin->arena, unit, input, err)
                                            : read_source(origin, given, unit, input, err);
        if (!gsp_arena_ok(&origin->arena, err) || !read)
            return false;
        gsp_digest_add(&input->digest, input->bytes, input->size);
    }
    return true;
}
