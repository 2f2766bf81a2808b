#include "compile/link.h"

#include "base/demangle.h"
#include "ptx/link.h"

static void append_text(gsp_buffer *list, const char *text) {
    gsp_buffer_append(list, text ? text : "", text ? strlen(text) + 1 : 1);
}

bool gsp_list_embedded_ptx(const gsp_input *input, const gsp_target *target, gsp_buffer *list,
                           gpuspec_error **err) {
    gsp_arena arena = {0};
    gsp_ptx_contents contents;
    bool extracted = gsp_ptx_extract(input->name, input->bytes, input->size, (unsigned)target->arch,
                                     &arena, &contents, err);
    for (size_t i = 0; extracted && i < contents.count; i++) {
        append_text(list, contents.units[i].name);
        append_text(list, contents.units[i].text);
        append_text(list, contents.units[i].lack);
    }
    gsp_buffer_putc(list, '\0');
    gsp_arena_free(&arena);
    return extracted && gsp_buffer_ok(list, err);
}

static void demangle_quoted(const char *log, gsp_buffer *text) {
    gsp_arena arena = {0};
    for (const char *quote; (quote = strstr(log, "'_Z"));) {
        size_t length = gsp_word_length(++quote);
        const char *symbol = gsp_arena_copy(&arena, quote, length);
        const char *name = symbol ? gsp_demangle(&arena, symbol) : NULL;
        gsp_buffer_printf(text, "%.*s%s", (int)(quote - log), log, name ? name : "");
        log = quote + (name ? length : 0);
    }
    gsp_buffer_puts(text, log);
    gsp_arena_free(&arena);
}

void gsp_report_link_failure(const char *program, const char *log, gpuspec_error **err) {
    gsp_buffer text = {0};
    demangle_quoted(log, &text);
    const char *all = gsp_buffer_text(&text), *sign = strstr(all, "error");
    const char *colon = strstr(sign ? sign : all, ": "), *reason = colon ? colon + 2 : all;
    gpuspec_error_set(err, GPUSPEC_ERROR_COMPILE, "cannot link %s: %.*s", program,
                      (int)strcspn(reason, "\n"), reason);
    gsp_error_attach_log(err, all);
    gsp_buffer_free(&text);
}

static bool is_from_device_runtime(const char *function) {
    return gsp_starts_with(function, "cuda") || gsp_starts_with(function, "__cuda");
}

/* What the driver or the device runtime may define. The toolkit's linker has the last word. */
static bool is_built_in(const char *function) {
    return is_from_device_runtime(function) || gsp_starts_with(function, "__") ||
           gsp_equal(function, "vprintf") || gsp_equal(function, "malloc") ||
           gsp_equal(function, "free");
}

/* Units with no PTX are left to the toolkit's linker, if one follows. */
static bool add_input(gsp_ptx_linker *linker, const gsp_link_input *input, bool has_linker,
                      gpuspec_error **err) {
    gsp_buffer units = {0};
    const char *at = gsp_buffer_text(input->ptx);
    if (input->is_source)
        gsp_buffer_append(&units, &(gsp_ptx_unit){.name = input->name, .text = at},
                          sizeof(gsp_ptx_unit));
    linker->is_partial |= !input->ptx->size;
    while (!input->is_source && *at) {
        const char *text = gsp_next_text(at), *lack = gsp_next_text(text);
        if (*text || !has_linker)
            gsp_buffer_append(&units, &(gsp_ptx_unit){at, *text ? text : NULL, lack},
                              sizeof(gsp_ptx_unit));
        else
            linker->is_partial = true;
        at = gsp_next_text(lack);
    }
    gsp_ptx_contents contents = {(const gsp_ptx_unit *)units.data,
                                 GSP_BUFFER_COUNT(&units, gsp_ptx_unit),
                                 gsp_ends_with(input->name, ".a")};
    bool added = gsp_buffer_ok(&units, err) && gsp_ptx_linker_add(linker, &contents, err);
    gsp_buffer_free(&units);
    return added;
}

static void append_units(const gsp_ptx_linker *linker, gsp_buffer *ptx) {
    gsp_buffer_putc(ptx, '\0');
    for (size_t i = 0; i < gsp_ptx_linker_count(linker); i++) {
        const gsp_ptx_part *part = &gsp_ptx_linker_parts(linker)[i];
        if (part->is_linked) {
            append_text(ptx, part->unit.name);
            append_text(ptx, part->unit.text);
        }
    }
}

static bool link_ptx(gsp_link *link, bool has_linker, gpuspec_error **err) {
    gsp_ptx_linker linker = {.architecture = (unsigned)link->target->arch,
                             .is_built_in = is_built_in};
    bool linked = true;
    for (size_t i = 0; linked && i < link->input_count; i++)
        linked = add_input(&linker, &link->inputs[i], has_linker, err);
    link->is_partial = linker.is_partial;
    linked = linked && gsp_ptx_linker_finish(&linker, &link->code.ptx, err);
    if (linked && !link->for_emulator && (link->for_bundle || !has_linker))
        append_units(&linker, &link->code.ptx);
    if (!linked)
        gsp_error_prefix(err, "cannot link %s: ", link->name);
    gsp_ptx_linker_free(&linker);
    return linked && gsp_buffer_ok(&link->code.ptx, err);
}

static bool wants_device_runtime(const char *log) {
    static const char sign[] = "reference to '";
    for (const char *at = log; (at = strstr(at, sign));)
        if (is_from_device_runtime(at += strlen(sign)))
            return true;
    return false;
}

/* The device runtime is large, so it is added only when a first try misses it. */
static bool link_machine_code(gsp_link *link, gpuspec_error **err) {
    bool (*run)(gsp_link *, const char *, gpuspec_error **) =
        link->lto_library ? gsp_run_nvjitlink : gsp_run_nvlink;
    gsp_arena arena = {0};
    bool linked = run(link, NULL, err);
    if (!linked && wants_device_runtime(gsp_buffer_text(&link->log))) {
        const char *runtime = gsp_toolkit_library(link->toolkit, &arena, "libcudadevrt.a");
        gsp_buffer_truncate(&link->log, 0);
        linked = runtime
                     ? run(link, runtime, err)
                     : gsp_fail(err, GPUSPEC_ERROR_TOOLKIT,
                                "%s needs libcudadevrt.a, which is not among the libraries of %s",
                                link->name, link->toolkit->root);
    }
    if (!linked)
        gsp_report_link_failure(link->name, gsp_buffer_text(&link->log), err);
    gsp_arena_free(&arena);
    return linked && gsp_buffer_ok(&link->code.cubin, err);
}

bool gsp_link_units(gsp_link *link, gpuspec_error **err) {
    bool has_linker = !link->for_emulator && (link->lto_library || link->toolkit->nvlink);
    for (size_t i = 0; i < link->input_count; i++)
        has_linker &= link->inputs[i].size > 0;
    return link_ptx(link, has_linker, err) && (!has_linker || link_machine_code(link, err));
}
