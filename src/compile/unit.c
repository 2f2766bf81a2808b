#include "compile/unit.h"

#include "base/embedded.h"
#include "base/file.h"
#include "compile/probe.h"
#include "generate/writer.h"

#include <stdlib.h>

/* What nvcc and the host's preprocessor read from the environment. */
static const char *const flag_variables[] = {
    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "INCLUDES",  "SYSTEM_INCLUDES",
    "CUDAFE_FLAGS",       "PTXAS_FLAGS",       "NVVM_FLAGS"};
static const char *const path_variables[] = {"CPATH", "CPLUS_INCLUDE_PATH"};

static gsp_compiler choose_compiler(const gsp_unit_request *request) {
    if (request->source->origin->language == GSP_PTX || request->product == GSP_HOST_OBJECT)
        return GSP_NVCC;
    if (request->compiler != GSP_ANY_COMPILER)
        return request->compiler;
    const gsp_toolkit *toolkit = request->toolkit;
    bool nvrtc_serves = toolkit->nvrtc && !(toolkit->nvrtc_is_old && toolkit->nvcc);
    return request->source->allow_nvrtc && nvrtc_serves ? GSP_NVRTC : GSP_NVCC;
}

static void observe_environment(gsp_unit *unit, gsp_flags *flags) {
    for (size_t i = 0; i < GSP_COUNT(flag_variables); i++) {
        const char *line = getenv(flag_variables[i]);
        gsp_digest_add_text(&unit->key, line);
        if (line)
            gsp_flags_observe(flags, &unit->arena, line);
    }
    for (size_t i = 0; i < GSP_COUNT(path_variables); i++) {
        char *list = gsp_arena_text(&unit->arena, getenv(path_variables[i])), *rest = NULL;
        gsp_digest_add_text(&unit->key, list);
        for (char *entry = list ? strtok_r(list, ":", &rest) : NULL; entry;
             entry = strtok_r(NULL, ":", &rest))
            gsp_texts_add(&flags->include_dirs, entry);
    }
}

static void sort_directories(gsp_unit *unit, gsp_flags *flags) {
    gsp_texts *all = &flags->include_dirs;
    const gpuspec_program_options *options = &unit->request.source->origin->options;
    unit->own_dir = options->path ? options->include_dirs[0] : NULL;
    GSP_EACH_TEXT(directory, options->include_dirs + !!unit->own_dir)
    gsp_texts_add(all, *directory);
    gsp_buffer_append(&all->items, flags->system_dirs.items.data, flags->system_dirs.items.size);
    gsp_texts given = {0};
    gsp_buffer_append(&given.items, all->items.data, all->items.size);
    unit->include_dirs = gsp_texts_finish(&given, &unit->arena);
    if (unit->request.compiler == GSP_NVCC)
        observe_environment(unit, flags);
    if (unit->own_dir)
        gsp_texts_add(all, unit->own_dir);
    unit->search = (gsp_search_path){options->headers, gsp_texts_finish(all, &unit->arena),
                                     unit->request.toolkit->include_dirs};
}

static void append_kept_text(gsp_unit *unit, gsp_buffer *body) {
    const char *text = unit->request.source->text;
    gsp_digest digest = {0};
    gsp_digest_add_text(&digest, text);
    unit->kept_path =
        gsp_arena_printf(&unit->arena, "%s/%s.gpuspec.%s", unit->request.keep_dir,
                         gsp_digest_to_hex(&digest).text, unit->language == GSP_PTX ? "ptx" : "cu");
    if (unit->kept_path)
        gsp_append_line_directive(body, unit->language, unit->kept_path, 1);
    gsp_buffer_puts(body, text);
}

/* The driver and nvJitLink take text for PTX only if no #line comes before its .version. */
static void open_with_version(gsp_buffer *body) {
    const char *text = gsp_buffer_text(body), *version = text;
    while (version && (*(version += strspn(version, " \t\r\n")) == '#' || *version == '/')) {
        const char *end = gsp_starts_with(version, "/*") ? "*/" : "\n";
        version = strstr(version + 1, end);
        version = version ? version + strlen(end) : NULL;
    }
    if (!version || !gsp_starts_with(version, ".version"))
        return;
    const char *rest = gsp_skip_spaces(version + strlen(".version"));
    rest += strspn(rest, "0123456789.");
    gsp_buffer moved = {0};
    gsp_buffer_printf(&moved, "%.*s\n%.*s%s", (int)(rest - version), version, (int)(version - text),
                      text, rest);
    moved.failed |= body->failed;
    gsp_buffer_free(body);
    *body = moved;
}

/* A user's header with a name like the toolkit's must see the config, so the preamble ends there.
 */
static const char *toolkit_preamble(gsp_unit *unit) {
    const char *preamble = unit->request.source->preamble, *end = preamble;
    for (gsp_directive at = {0}; gsp_next_directive(end, &at); at = (gsp_directive){0}) {
        const char *name = gsp_arena_copy(&unit->arena, at.opening + 1, at.length);
        if (!name || gsp_is_users_header(&unit->search, name))
            break;
        end = at.opening + at.length + strlen("<>\n");
    }
    return gsp_arena_copy(&unit->arena, preamble, (size_t)(end - preamble));
}

static void write_text(gsp_unit *unit, gsp_flags *flags) {
    const gsp_source *source = unit->request.source;
    bool asked_for_lines = flags->line_info || source->origin->options.line_info;
    gsp_buffer body = {0};
    gsp_flags_append_prologue(flags, &body);
    unit->has_prologue = body.size;
    /* A flag's macro or header may be meant for the toolkit's headers, so none may pass it. */
    unit->head = unit->language == GSP_PTX || unit->has_prologue ? "" : toolkit_preamble(unit);
    if (unit->language == GSP_PTX)
        gsp_buffer_truncate(&body, 0);
    if (asked_for_lines && unit->request.keep_dir)
        append_kept_text(unit, &body);
    else
        gsp_buffer_puts(&body, source->marked);
    gsp_buffer_puts(&body, source->epilogue ? source->epilogue : "");
    if (unit->language == GSP_PTX)
        open_with_version(&body);
    if (!flags->line_info && (asked_for_lines || unit->request.wants_lines))
        gsp_texts_add(&flags->plain, "-lineinfo");
    unit->body = gsp_arena_take(&unit->arena, &body);
}

static bool add_probes(gsp_unit *unit, gpuspec_error **err) {
    const gsp_source *source = unit->request.source;
    gsp_texts names = {0};
    GSP_EACH_TEXT(name, source->origin->options.kernels)
    if (!gsp_texts_contain(&names, *name))
        gsp_texts_add(&names, *name);
    for (size_t i = 0; i < source->shapes.count; i++) {
        const char *name = source->shapes.items[i].kernel;
        if (gsp_is_instantiation(name) && !gsp_texts_contain(&names, name))
            gsp_texts_add(&names, name);
    }
    GSP_EACH_TEXT(text, unit->includes.texts)
    if (strstr(*text, "\"C\""))
        gsp_list_declared_kernels(&unit->arena, *text, &names);
    if (unit->request.kernel && !gsp_texts_contain(&names, unit->request.kernel))
        gsp_texts_add(&names, unit->request.kernel);
    bool checked = gsp_buffer_ok(&names.items, err);
    for (size_t i = 0; checked && i < gsp_texts_count(&names); i++)
        checked = gsp_check_kernel_name(gsp_texts_at(&names, i), err);
    gsp_buffer probes = {0};
    if (checked)
        gsp_append_probes(&probes, &names);
    unit->probes = gsp_arena_take(&unit->arena, &probes);
    gsp_buffer_free(&names.items);
    return checked;
}

static void finish_key(gsp_unit *unit) {
    const gsp_unit_request *request = &unit->request;
    gsp_digest *key = &unit->key;
    int64_t choices[] = {unit->language, request->compiler, request->product, request->wants_cubin,
                         request->for_device};
    gsp_digest_add_text(key, PACKAGE_VERSION);
    gsp_digest_add(key, choices, sizeof choices);
    gsp_digest_add(key,
                   request->compiler == GSP_NVRTC ? &request->toolkit->nvrtc_stamp
                                                  : &request->toolkit->nvcc_stamp,
                   sizeof(gsp_digest));
    gsp_digest_add_text(key, request->target->name);
    gsp_digest_add_text(key, unit->head);
    gsp_digest_add_text(key, unit->probes);
    gsp_digest_add(key, &unit->includes.digest, sizeof(gsp_digest));
    /* The digest has the headers in one order, but this directory comes first for some. */
    gsp_digest_add_text(key, unit->includes.files->path ? unit->own_dir : NULL);
    GSP_EACH_TEXT(flag, unit->flags)
    gsp_digest_add_text(key, *flag);
    for (const gpuspec_header *header = gsp_nvrtc_headers;
         request->compiler == GSP_NVRTC && header->name; header++)
        gsp_digest_add_text(key, header->text);
}

bool gsp_unit_prepare(gsp_unit *unit, const gsp_unit_request *request, gpuspec_error **err) {
    *unit = (gsp_unit){
        .request = *request, .language = request->source->origin->language, .probes = ""};
    unit->request.compiler = choose_compiler(request);
    gsp_flags flags = {0};
    bool sorted = gsp_flags_add(&flags, &unit->arena, request->source->flags, err);
    sort_directories(unit, &flags);
    write_text(unit, &flags);
    unit->flags = gsp_texts_finish(&flags.plain, &unit->arena);
    sorted = sorted && gsp_flags_ok(&flags, err) && gsp_arena_ok(&unit->arena, err);
    gsp_flags_free(&flags);
    if (!sorted ||
        !gsp_find_includes(&unit->arena, unit->body, &unit->search, &unit->includes, err) ||
        (unit->language == GSP_CUDA_C && !add_probes(unit, err)) ||
        !gsp_arena_ok(&unit->arena, err))
        return false;
    unit->key_is_complete = !flags.hides_inputs && !unit->includes.computed;
    finish_key(unit);
    return true;
}

void gsp_unit_destroy(gsp_unit *unit) {
    gsp_arena_free(&unit->arena);
}

bool gsp_unit_is_current(const gsp_unit *unit) {
    gsp_arena arena = {0};
    gsp_includes now;
    bool current = gsp_find_includes(&arena, unit->body, &unit->search, &now, NULL) &&
                   gsp_digest_equal(&now.digest, &unit->includes.digest);
    gsp_arena_free(&arena);
    return current;
}
