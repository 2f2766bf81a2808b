/* NVRTC, made to take the sources and flags that nvcc takes. */
#include "compile/backend.h"

#include "base/embedded.h"
#include "base/scratch_dir.h"
#include "compile/redirect.h"
#include "generate/writer.h"

#include <fcntl.h>

enum { FIRST_WITH_MINIMAL = 12040, FIRST_WITH_CACHE = 12090 };

#define END_OF_HEADERS "#pragma nv_hdrstop\n"
/* Beside a text with a bare name lies the current directory, and beside this nothing. */
#define NOWHERE "/dev/null"

typedef struct job {
    gsp_compilation *compilation;
    const gsp_unit *unit;
    gsp_nvrtc nvrtc;
    gsp_arena arena;
    gsp_redirected texts;
    gsp_nvrtc_call call;
} job;

static bool is_one_of(const char *flag, const char *const *prefixes) {
    GSP_EACH_TEXT(prefix, prefixes)
    if (gsp_starts_with(flag, *prefix))
        return true;
    return false;
}

static bool reaches_preprocessor(const char *flag) {
    for (; (flag = strpbrk(flag, "=,")); flag++)
        if (flag[1] == '-' && flag[2] && strchr("DUI", flag[2]))
            return true;
    return false;
}

/* NVRTC has no host side to set, and wants each value joined to its flag. */
static bool add_flags(job *work, gpuspec_error **err) {
    static const char *const host_only[] = {"-O0",
                                            "-O1",
                                            "-O2",
                                            "-O3",
                                            "-Xcompiler",
                                            "--compiler-options",
                                            "-ccbin",
                                            "--expt-",
                                            "-expt-",
                                            "--extended-lambda",
                                            "-extended-lambda",
                                            NULL};
    GSP_EACH_TEXT(flag, work->unit->flags) {
        bool has_value =
            flag[1] && !strchr(*flag, '=') &&
            (*flag[1] != '-' || gsp_starts_with(*flag, "-X") || gsp_ends_with(*flag, "-options"));
        const char *joined =
            has_value ? gsp_arena_printf(&work->arena, "%s=%s", flag[0], flag[1]) : *flag;
        if (!is_one_of(*flag, host_only))
            gsp_texts_add(&work->call.options, joined);
        else if (joined && reaches_preprocessor(joined))
            return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                            "NVRTC has no host compiler to take %s: give -D, -U or -I by itself",
                            joined);
        flag += has_value;
    }
    return true;
}

static void add_directories(job *work, const char *const *directories) {
    GSP_EACH_TEXT(directory, directories)
    gsp_texts_add(&work->call.options,
                  gsp_arena_printf(&work->arena, "--include-path=%s", *directory));
}

static void add_headers(job *work, const gpuspec_header *headers) {
    for (; headers->name; headers++)
        if (!gsp_texts_contain(&work->call.header_names, headers->name)) {
            gsp_texts_add(&work->call.header_names, headers->name);
            gsp_texts_add(&work->call.header_texts, headers->text);
        }
}

static void add_users_headers(job *work, const gpuspec_header *headers) {
    for (; headers->name; headers++) {
        gpuspec_header pair[3] = {*headers};
        if (*headers->name != '/') {
            gsp_buffer text = {0};
            gsp_append_line_directive(&text, GSP_CUDA_C, headers->name, 1);
            gsp_buffer_puts(&text, headers->text);
            pair[1] = (gpuspec_header){gsp_arena_printf(&work->arena, NOWHERE "/%s", headers->name),
                                       gsp_arena_take(&work->arena, &text)};
            pair[0].text =
                gsp_arena_printf(&work->arena, "#include \"" NOWHERE "/%s\"\n", headers->name);
        }
        add_headers(work, pair);
    }
}

/* Textures, surfaces and the device runtime take a sixth of a small compile just to declare. */
static bool may_use_runtime(const gsp_unit *unit) {
    static const char *const signs[] = {"#include", "# ",   "##",   "tex",
                                        "surf",     "cuda", "CUDA", "<<<"};
    for (size_t i = 0; i < GSP_COUNT(signs); i++)
        if (strstr(unit->request.source->text, signs[i]))
            return true;
    return unit->flags[0] || unit->has_prologue;
}

static bool prepare(job *work, const char *arch, bool cubin, gpuspec_error **err) {
    const gsp_unit *unit = work->unit;
    gsp_texts_add(&work->call.options,
                  gsp_arena_printf(&work->arena, "-arch=%s_%s", cubin ? "sm" : "compute", arch));
    gsp_texts_add(&work->call.options, "-default-device");
    gsp_texts_add(&work->call.options,
                  "--modify-stack-limit=false"); /* which is the whole process's */
    if (unit->request.product != GSP_WHOLE_CUBIN)
        gsp_texts_add(&work->call.options, "-rdc=true");
    /* Its own cache would start the driver, which a later fork() does not survive. */
    if (work->nvrtc.version >= FIRST_WITH_CACHE)
        gsp_texts_add(&work->call.options, "--no-cache");
    if (work->nvrtc.version >= FIRST_WITH_MINIMAL && !may_use_runtime(unit))
        gsp_texts_add(&work->call.options, "-minimal");
    if (!add_flags(work, err) || !gsp_redirect_includes(&work->arena, unit, &work->texts, err))
        return false;
    work->call.name = gsp_arena_printf(&work->arena, "%s/gpuspec-kernel.cu",
                                       unit->own_dir ? unit->own_dir : NOWHERE);
    if (unit->includes.computed)
        add_directories(work, (const char *[]){unit->own_dir, NULL});
    add_directories(work, unit->include_dirs);
    add_directories(work, unit->search.toolkit_dirs);
    add_users_headers(work, work->texts.headers);
    add_headers(work, gsp_nvrtc_headers);
    return true;
}

/* `pch_option` may be NULL. Returns NVRTC's result. */
static int run(job *work, const char *text, const char *pch_option) {
    gsp_compilation *compilation = work->compilation;
    gsp_nvrtc_call *call = &work->call;
    const gsp_nvrtc_output output = {&compilation->log, &compilation->code.ptx,
                                     &compilation->code.cubin};
    call->text = text;
    if (work->arena.failed || !gsp_nvrtc_call_is_whole(call))
        return GSP_NVRTC_OUT_OF_MEMORY;
    if (!pch_option)
        return gsp_nvrtc_farm_run(compilation->farm, &work->nvrtc, call, &output);
    /* A precompiled header is good in this process only. */
    size_t options_size = call->options.items.size;
    gsp_texts_add(&call->options, pch_option);
    gsp_texts_add(&call->options, "--pch-messages=false");
    int result = gsp_nvrtc_run(&work->nvrtc, call, &output);
    gsp_buffer_truncate(&call->options.items, options_size);
    return result;
}

/* The C headers are too small to gain. */
static bool key_precompiled(job *work, gsp_digest *key) {
    const gsp_unit *unit = work->unit;
    gsp_includes includes;
    if (work->nvrtc.version < GSP_NVRTC_WITH_PCH ||
        !(strstr(unit->head, "<cu") || strstr(unit->head, "<coop") ||
          strstr(unit->head, "<thrust") || strstr(unit->head, "<mma")) ||
        !gsp_find_includes(&work->arena, unit->head, &unit->search, &includes, NULL) ||
        includes.computed || work->call.options.items.failed)
        return false;
    *key = includes.digest;
    gsp_digest_add_text(key, work->call.name);
    for (size_t i = 0; i < gsp_texts_count(&work->call.options); i++)
        gsp_digest_add_text(key, gsp_texts_at(&work->call.options, i));
    return true;
}

/* From the includes alone, so that an error in one variant's text cannot spoil it for the rest. */
static int precompile(job *work, const gsp_digest *key) {
    const char *directory = gsp_scratch_dir_make(&work->arena, NULL);
    const char *path =
        directory ? gsp_arena_printf(&work->arena, "%s/headers.pch", directory) : NULL;
    const char *option = path ? gsp_arena_printf(&work->arena, "--create-pch=%s", path) : NULL;
    const char *text = gsp_arena_printf(
        &work->arena, "%s" END_OF_HEADERS "\ntypedef int gpuspec_unused;\n", work->unit->head);
    int descriptor = option && run(work, text, option) == GSP_NVRTC_SUCCESS
                         ? open(path, O_RDONLY | O_CLOEXEC)
                         : -1;
    descriptor = descriptor >= 0 ? descriptor : GSP_NOT_PRECOMPILED;
    gsp_precompiled_deliver(work->compilation->precompiled, key, descriptor);
    gsp_scratch_dir_remove(directory);

    return descriptor;
}

static int run_with_precompiled(job *work) {
    const gsp_unit *unit = work->unit;
    gsp_digest key;
    int header = key_precompiled(work, &key)
                     ? gsp_precompiled_claim(work->compilation->precompiled, &key)
                     : GSP_NOT_PRECOMPILED;
    if (header == GSP_PRECOMPILE_IT)
        header = precompile(work, &key);
    const char *text = gsp_arena_printf(&work->arena, "%s%s%s%s", unit->head,
                                        header == GSP_NOT_PRECOMPILED ? "" : END_OF_HEADERS,
                                        work->texts.body, unit->probes);
    if (header == GSP_NOT_PRECOMPILED)
        return run(work, text, NULL);
    int result =
        run(work, text, gsp_arena_printf(&work->arena, "--use-pch=/proc/self/fd/%d", header));
    /* A full disk must not fail a good source. */
    const char *log = gsp_buffer_text(&work->compilation->log);
    return result != GSP_NVRTC_SUCCESS && (strcasestr(log, "pch") || strstr(log, "precompiled"))
               ? run(work, text, NULL)
               : result;
}

static gsp_outcome compile(gsp_compilation *compilation, const char *arch, bool cubin,
                           gpuspec_error **err) {
    job work = {.compilation = compilation, .unit = compilation->unit};
    if (!gsp_nvrtc_open(work.unit->request.toolkit, &work.nvrtc, err) ||
        !prepare(&work, arch, cubin, err)) {
        gsp_nvrtc_call_free(&work.call);
        gsp_arena_free(&work.arena);
        return GSP_BROKEN;
    }
    int result = run_with_precompiled(&work);
    /* NVRTC gives PTX or LTO input, never both. */
    work.call.makes_lto = cubin && work.unit->request.product == GSP_LTO_INPUT;
    if (result == GSP_NVRTC_SUCCESS && work.call.makes_lto) {
        gsp_texts_add(&work.call.options, "-dlto");
        result = run_with_precompiled(&work);
    }
    gsp_nvrtc_call_free(&work.call);
    gsp_arena_free(&work.arena);
    if (result == GSP_NVRTC_OUT_OF_MEMORY) {
        gsp_error_set_no_memory(err);
        return GSP_BROKEN;
    }
    if (result == GSP_NVRTC_INVALID_OPTION &&
        strstr(gsp_buffer_text(&compilation->log), "--gpu-architecture"))
        return GSP_UNKNOWN_ARCH;
    return result == GSP_NVRTC_SUCCESS ? GSP_COMPILED : GSP_REJECTED;
}

static bool list_archs(const gsp_toolkit *toolkit, gsp_buffer *archs, gpuspec_error **err) {
    gsp_nvrtc nvrtc;
    int count = 0;
    if (!gsp_nvrtc_open(toolkit, &nvrtc, err))
        return false;
    nvrtc.GetNumSupportedArchs(&count);
    int *room = gsp_buffer_extend(archs, (size_t)count * sizeof *room);
    if (room)
        nvrtc.GetSupportedArchs(room);
    return true;
}

static bool version(const gsp_toolkit *toolkit, int *number, gpuspec_error **err) {
    gsp_nvrtc nvrtc = {0};
    bool opened = gsp_nvrtc_open(toolkit, &nvrtc, err);
    *number = nvrtc.version;
    return opened;
}

const gsp_backend gsp_nvrtc_backend = {compile, list_archs, version};
