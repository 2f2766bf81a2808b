/* nvcc, and ptxas for a source that is PTX already. */
#include "compile/backend.h"

#include "base/process.h"
#include "compile/redirect.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { QUERY_SECONDS = 60 };

#define STEM "gpuspec-kernel"
#define HEADER_DIR "gpuspec-headers"

/* How nvcc makes each product, and the kinds of code that go into it. */
static const struct recipe {
    const char *flags[4], *codes[4], *file;
} recipes[] =
    {
        [GSP_WHOLE_CUBIN] = {{"-cubin"}, {"sm"}, STEM ".cubin"},
        [GSP_RELOCATABLE_CUBIN] = {{"-cubin"}, {"sm"}, STEM ".cubin"},
        [GSP_LTO_INPUT] = {{"-fatbin"}, {"compute", "lto"}, STEM ".fatbin"},
        [GSP_HOST_OBJECT] = {{"-c", "-Xcompiler=-fPIC"}, {"sm", "compute", "lto"}, STEM ".o"},
},
  ptx_only = {{"-ptx"}, {"compute"}, NULL};

typedef struct job {
    gsp_compilation *compilation;
    const gsp_unit *unit;
    const struct recipe *recipe;
    gsp_workshop shop;
    gsp_texts links; /* pairs: a link's name, and the directory that it stands for */
} job;

static bool write_text(job *work, const char *name, const char *text, gpuspec_error **err) {
    return gsp_workshop_write(&work->shop, name, text, text ? strlen(text) : 0, err);
}

/* `option` ends where the directory begins. */
static bool add_directory(job *work, const char *option, const char *directory,
                          gpuspec_error **err) {
    if (!gsp_is_plain_word(directory) || strchr(directory, ',')) {
        const char *name = gsp_arena_printf(&work->shop.arena, "gpuspec-link-%zu-",
                                            gsp_texts_count(&work->links) / 2);
        const char *path = gsp_workshop_path(&work->shop, name);
        if (!path)
            return gsp_fail_memory(err);
        if (symlink(directory, path) != 0)
            return gsp_fail_errno(err, GPUSPEC_ERROR_FILE, errno, "cannot make the link %s", path);
        gsp_texts_add(&work->links, name);
        gsp_texts_add(&work->links, directory);
        directory = name;
    }
    gsp_workshop_addf(&work->shop, "%s%s", option, directory);
    return gsp_buffer_ok(&work->links.items, err);
}

#define QUOTED_ONLY "-Xcompiler=-iquote,"

static bool add_headers(job *work, const gpuspec_header *headers, gpuspec_error **err) {
    bool added = !headers->name || (add_directory(work, QUOTED_ONLY, HEADER_DIR, err) &&
                                    add_directory(work, "-I", HEADER_DIR, err));
    for (; added && headers->name; headers++)
        added =
            write_text(work, gsp_arena_printf(&work->shop.arena, HEADER_DIR "/%s", headers->name),
                       headers->text, err);
    return added;
}

static bool add_search_path(job *work, const gpuspec_header *headers, gpuspec_error **err) {
    const gsp_unit *unit = work->unit;
    bool added = add_headers(work, headers, err);
    /* Under -I, a math.h beside the source would hide the system's from CUDA's own headers. */
    added = added && (!unit->own_dir || add_directory(work, QUOTED_ONLY, unit->own_dir, err));
    GSP_EACH_TEXT(directory, unit->include_dirs)
    added = added && add_directory(work, "-I", *directory, err);
    return added;
}

static void start_nvcc(job *work, const char *input, const char *arch) {
    gsp_workshop *shop = &work->shop;
    const char *host_compiler = getenv("NVCC_CCBIN");
    gsp_workshop_add(shop, (const char *[]){work->unit->request.toolkit->nvcc, input,
                                            work->recipe->file ? "--keep" : NULL, NULL});
    gsp_workshop_add(shop, work->recipe->flags);
    if (work->unit->request.product != GSP_WHOLE_CUBIN)
        gsp_texts_add(&shop->argv, "-rdc=true");
    GSP_EACH_TEXT(code, work->recipe->codes)
    if (work->unit->language == GSP_CUDA_C || !gsp_equal(*code, "lto"))
        gsp_workshop_addf(shop, "-gencode=arch=compute_%s,code=%s_%s", arch, *code, arch);
    if (host_compiler && *host_compiler) /* only newer releases read it by themselves */
        gsp_workshop_add(shop, (const char *[]){"-ccbin", host_compiler, NULL});
}

static bool prepare_cuda_c(job *work, const char *arch, gpuspec_error **err) {
    const gsp_unit *unit = work->unit;
    start_nvcc(work, STEM ".cu", arch);
    gsp_workshop_add(&work->shop, unit->flags);
    gsp_redirected texts;
    return gsp_redirect_includes(&work->shop.arena, unit, &texts, err) &&
           add_search_path(work, texts.headers, err) &&
           write_text(
               work, STEM ".cu",
               gsp_arena_printf(&work->shop.arena, "%s%s%s", unit->head, texts.body, unit->probes),
               err);
}

static bool prepare_ptx(job *work, const char *arch, gpuspec_error **err) {
    const gsp_unit_request *request = &work->unit->request;
    gsp_workshop *shop = &work->shop;
    if (!request->toolkit->ptxas)
        return gsp_fail(err, GPUSPEC_ERROR_TOOLKIT, "there is no ptxas beside %s",
                        request->toolkit->nvcc);
    if (request->product == GSP_HOST_OBJECT) {
        start_nvcc(work, STEM ".ptx", arch);
        GSP_EACH_TEXT(flag, work->unit->flags)
        gsp_workshop_addf(shop, "-Xptxas=%s", *flag);
    } else {
        gsp_workshop_add(shop,
                         (const char *[]){request->toolkit->ptxas, STEM ".ptx", "-o", STEM ".cubin",
                                          request->product == GSP_WHOLE_CUBIN ? NULL : "-c", NULL});
        gsp_workshop_addf(shop, "-arch=sm_%s", arch);
        gsp_workshop_add(shop, work->unit->flags);
    }
    /* Some releases of CUDA 12 drop the first line of the PTX that they put in an object. */
    return write_text(
        work, STEM ".ptx",
        gsp_arena_printf(&shop->arena, "\n%s", gsp_buffer_text(&work->compilation->code.ptx)), err);
}

/* Messages and line tables name the user's own directories again. */
static void restore_names(job *work, gsp_buffer *text, bool is_log) {
    const char *prefix = gsp_workshop_path(&work->shop, "");
    gsp_text_replace(text, prefix ? prefix : work->shop.directory, "");
    gsp_text_replace(text, HEADER_DIR "/", "");
    for (size_t i = 0; i + 1 < gsp_texts_count(&work->links); i += 2)
        if (is_log || !strpbrk(gsp_texts_at(&work->links, i + 1), "\"\\\n"))
            gsp_text_replace(text, gsp_texts_at(&work->links, i),
                             gsp_texts_at(&work->links, i + 1));
}

static bool collect(job *work, gpuspec_error **err) {
    gsp_code *code = &work->compilation->code;
    if (work->unit->language == GSP_CUDA_C) {
        if (!gsp_workshop_read(&work->shop, STEM ".ptx", &code->ptx, err))
            return false;
        restore_names(work, &code->ptx, false);
    }
    return !work->recipe->file ||
           gsp_workshop_read(&work->shop, work->recipe->file, &code->cubin, err);
}

static gsp_outcome run(job *work, gpuspec_error **err) {
    gsp_compilation *compilation = work->compilation;
    gpuspec_error *error = NULL;
    bool succeeded =
        gsp_workshop_run(&work->shop, compilation->patience, &compilation->log, &error) &&
        collect(work, &error);
    if (error) {
        gsp_error_move(err, error);
        return GSP_BROKEN;
    }
    restore_names(work, &compilation->log, true);
    const char *log = gsp_buffer_text(&compilation->log);
    if (strstr(log, "Unsupported gpu architecture") ||
        strstr(log, "not defined for option 'gpu-name'"))
        return GSP_UNKNOWN_ARCH;
    return succeeded ? GSP_COMPILED : GSP_REJECTED;
}

static gsp_outcome compile(gsp_compilation *compilation, const char *arch, bool cubin,
                           gpuspec_error **err) {
    const gsp_unit *unit = compilation->unit;
    job work = {.compilation = compilation,
                .unit = unit,
                .recipe = cubin ? &recipes[unit->request.product] : &ptx_only};
    bool prepared = gsp_toolkit_need_nvcc(unit->request.toolkit, err) &&
                    gsp_workshop_open(&work.shop, err) &&
                    (unit->language == GSP_PTX ? prepare_ptx : prepare_cuda_c)(&work, arch, err);
    gsp_outcome outcome = prepared ? run(&work, err) : GSP_BROKEN;
    gsp_workshop_close(&work.shop);
    gsp_buffer_free(&work.links.items);
    return outcome;
}

static bool ask(const gsp_toolkit *toolkit, const char *question, gsp_buffer *answer,
                gpuspec_error **err) {
    gsp_process process = {.argv = (const char *[]){toolkit->nvcc, question, NULL},
                           .timeout_seconds = QUERY_SECONDS};
    int status;
    return gsp_toolkit_need_nvcc(toolkit, err) && gsp_process_run(&process, answer, &status, err);
}

static bool list_archs(const gsp_toolkit *toolkit, gsp_buffer *archs, gpuspec_error **err) {
    gsp_buffer answer = {0};
    bool asked = ask(toolkit, "--list-gpu-arch", &answer, err);
    for (const char *at = gsp_buffer_text(&answer); (at = strstr(at, "compute_")); at++)
        gsp_buffer_append(archs, &(int){(int)strtol(at + strlen("compute_"), NULL, 10)},
                          sizeof(int));
    gsp_buffer_free(&answer);
    return asked;
}

static bool version(const gsp_toolkit *toolkit, int *number, gpuspec_error **err) {
    gsp_buffer answer = {0};
    bool known =
        ask(toolkit, "--version", &answer, err) &&
        ((*number = gsp_release_in(gsp_buffer_text(&answer))) ||
         gsp_fail(err, GPUSPEC_ERROR_TOOLKIT, "%s does not answer as nvcc does", toolkit->nvcc));
    gsp_buffer_free(&answer);
    return known;
}

const gsp_backend gsp_nvcc_backend = {compile, list_archs, version};
