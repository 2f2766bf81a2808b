#include "compile/compile.h"

#include "compile/backend.h"
#include "compile/declarations.h"
#include "compile/probe.h"

#include <stdio.h>
#include <stdlib.h>

enum { PTX_BANNER_SIZE = 400 };

void gsp_code_free(gsp_code *code) {
    gsp_buffer_free(&code->ptx);
    gsp_buffer_free(&code->cubin);
}

int gsp_release_in(const char *text) {
    const char *release = strstr(text, "release ");
    char *dot = NULL;
    long major = release ? strtol(release + strlen("release "), &dot, 10) : 0;
    return major > 0 && major < 100 && *dot == '.'
               ? (int)(1000 * major + 10 * (strtol(dot + 1, NULL, 10) % 100))
               : 0;
}

int gsp_code_toolkit_version(const gsp_code *code) {
    char banner[PTX_BANNER_SIZE];
    snprintf(banner, sizeof banner, "%.*s", PTX_BANNER_SIZE - 1, gsp_buffer_text(&code->ptx));
    return gsp_release_in(banner);
}

/* The log's first error, with its place written as file:line. */
static void summarise(const char *log, gsp_buffer *summary) {
    static const char *const signs[] = {": error", "; error", "error:", " fatal", "error "};
    const char *first = NULL;
    for (size_t i = 0; i < GSP_COUNT(signs); i++) {
        const char *sign = strstr(log, signs[i]);
        if (sign && (!first || (sign < first && i + 1 < GSP_COUNT(signs))))
            first = sign;
    }
    const char *line = first ? first : log;
    while (line > log && line[-1] != '\n')
        line--;
    gsp_buffer_append(summary, line, strcspn(line, "\n"));
    char *closing = summary->failed ? NULL : strstr(summary->data, "): "), *opening = closing;
    while (opening && opening > summary->data && gsp_is_digit(opening[-1]))
        opening--;
    if (opening && opening < closing && opening > summary->data && opening[-1] == '(') {
        opening[-1] = ':';
        memmove(closing, closing + 1, strlen(closing));
        summary->size--;
    }
    gsp_text_replace(summary, ", line ", ":");
    gsp_text_replace(summary, "; error   :", ": error:");
}

static void report_unknown_kernel(const gsp_unit *unit, const char *summary, gpuspec_error **err) {
    gsp_arena arena = {0};
    gsp_texts names = {0};
    gsp_buffer list = {0};
    GSP_EACH_TEXT(text, unit->includes.texts)
    gsp_list_declared_kernels(&arena, *text, &names);
    for (size_t i = 0; !names.items.failed && i < gsp_texts_count(&names); i++)
        gsp_buffer_printf(&list, "%s%s", i ? ", " : "", gsp_texts_at(&names, i));
    const char *reason = strstr(summary, ": ");
    gpuspec_error_set(err, GPUSPEC_ERROR_NOT_FOUND, "%s has no kernel %s (%s); it declares: %s",
                      unit->request.source->origin->options.name,
                      unit->request.kernel ? unit->request.kernel : "of a name that was listed",
                      reason ? reason + 2 : summary, gsp_buffer_text(&list));
    gsp_buffer_free(&list);
    gsp_buffer_free(&names.items);
    gsp_arena_free(&arena);
}

static void report_rejection(const gsp_compilation *compilation, gpuspec_error **err) {
    const char *log = gsp_buffer_text(&compilation->log);
    gsp_buffer summary = {0};
    summarise(log, &summary);
    const char *text = gsp_buffer_text(&summary);
    if (strstr(log, "unsupported GNU version") || strstr(log, "unsupported clang version") ||
        strstr(log, "Failed to preprocess host compiler"))
        gpuspec_error_set(err, GPUSPEC_ERROR_TOOLKIT,
                          "nvcc cannot use the host's C++ compiler: install one that it supports "
                          "and name it in NVCC_CCBIN, such as NVCC_CCBIN=g++-12 (%s)",
                          text);
    else if (gsp_starts_with(text, GSP_PROBE_FILE))
        report_unknown_kernel(compilation->unit, text, err);
    else
        gpuspec_error_set(err, GPUSPEC_ERROR_COMPILE, "cannot compile %s: %s",
                          compilation->unit->request.source->origin->options.name,
                          *text ? text : "the compiler failed and printed nothing");
    gsp_error_attach_log(err, log);
    gsp_buffer_free(&summary);
}

/* A GPU that is newer than the toolkit runs the PTX of the newest architecture before it. */
static gsp_outcome compile_for_older_arch(gsp_compilation *compilation, const gsp_backend *backend,
                                          gpuspec_error **err) {
    const gsp_unit_request *request = &compilation->unit->request;
    gsp_buffer archs = {0};
    int version = 0, older = 0, lowest = 0, highest = 0;
    bool listed = backend->list_archs(request->toolkit, &archs, err) &&
                  gsp_buffer_ok(&archs, err) && backend->version(request->toolkit, &version, err);
    for (size_t i = 0; listed && i < GSP_BUFFER_COUNT(&archs, int); i++) {
        int arch = ((const int *)archs.data)[i];
        older = arch < request->target->arch ? GSP_MAX(older, arch) : older;
        lowest = i ? GSP_MIN(lowest, arch) : arch;
        highest = GSP_MAX(highest, arch);
    }
    gsp_buffer_free(&archs);
    if (!older || !request->for_device) {
        gpuspec_error_set(err, GPUSPEC_ERROR_TOOLKIT,
                          "CUDA %d.%d builds for sm_%d to sm_%d, but not for %s: install %s "
                          "toolkit and set GPUSPEC_NVCC to its nvcc",
                          version / 1000, version % 1000 / 10, lowest, highest,
                          request->target->name, older ? "a newer" : "an older");
        return GSP_BROKEN;
    }
    char name[16];
    snprintf(name, sizeof name, "%d", older);
    gsp_buffer_truncate(&compilation->log, 0);
    return backend->compile(compilation, name, false, err);
}

/* ptxas refuses other bytes, even in comments. */
static void keep_ascii(gsp_buffer *ptx) {
    for (size_t i = 0; i < ptx->size; i++)
        if ((unsigned char)ptx->data[i] > '~')
            ptx->data[i] = '?';
}

bool gsp_compile(gsp_compilation *compilation, gpuspec_error **err) {
    const gsp_unit *unit = compilation->unit;
    const gsp_unit_request *request = &unit->request;
    const gsp_backend *backend =
        request->compiler == GSP_NVRTC ? &gsp_nvrtc_backend : &gsp_nvcc_backend;
    gsp_buffer *ptx = &compilation->code.ptx;
    bool is_ptx = unit->language == GSP_PTX;
    if (is_ptx) {
        gsp_buffer_puts(ptx, unit->body);
        keep_ascii(ptx);
        bool assembled = request->wants_cubin && compilation->assemble && !ptx->failed &&
                         !unit->flags[0] && request->product == GSP_WHOLE_CUBIN &&
                         compilation->assemble(compilation->user, &compilation->code);
        if (assembled || !request->wants_cubin || (request->for_device && !request->toolkit->ptxas))
            return gsp_buffer_ok(ptx, err);
    }
    gsp_outcome outcome = backend->compile(compilation, request->target->name + strlen("sm_"),
                                           request->wants_cubin, err);
    if (outcome == GSP_UNKNOWN_ARCH)
        outcome = is_ptx && request->for_device ? GSP_COMPILED
                                                : compile_for_older_arch(compilation, backend, err);
    if (outcome == GSP_REJECTED || outcome == GSP_UNKNOWN_ARCH)
        report_rejection(compilation, err);
    keep_ascii(ptx);
    return outcome == GSP_COMPILED && gsp_buffer_ok(ptx, err) &&
           gsp_buffer_ok(&compilation->code.cubin, err) &&
           (is_ptx || gsp_note_declarations(ptx, unit->includes.texts, err));
}
