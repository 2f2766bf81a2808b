/* nvcc, and ptxas for a source that is PTX already. Both run in a private directory. nvcc hands its
 * arguments, its directory and TMPDIR to a shell, so it sees only names that we chose. */
#include "compile/backend.h"

#include "base/file.h"
#include "base/process.h"
#include "base/scratch_dir.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { QUERY_SECONDS = 60 };

#define STEM "gpuspec-kernel"
#define HEADER_DIR "gpuspec-headers"

typedef struct job {
    gsp_compilation *compilation;
    const gsp_unit *unit;
    gsp_arena arena;
    const char *directory;
    gsp_texts argv;
    gsp_texts links; /* pairs: a link's name, and the directory that it stands for */
} job;

static bool write_in(job *work, const char *name, const char *text, gpuspec_error **err) {
    const char *path = gsp_arena_printf(&work->arena, "%s/%s", work->directory, name);
    const char *parent = path ? gsp_path_directory(&work->arena, path) : NULL;
    return text && parent
               ? gsp_directory_make(parent, err) && gsp_file_write(path, text, strlen(text), err)
               : gsp_fail_memory(err);
}

static bool read_from(job *work, const char *name, gsp_buffer *contents) {
    const char *path = gsp_arena_printf(&work->arena, "%s/%s", work->directory, name);
    contents->failed |= !path;
    return !path || gsp_file_read(path, contents, NULL) || contents->failed;
}

/* `option` ends where the directory begins. */
static bool add_directory(job *work, const char *option, const char *directory,
                          gpuspec_error **err) {
    if (!gsp_is_plain_word(directory) || strchr(directory, ',')) {
        const char *name =
            gsp_arena_printf(&work->arena, "gpuspec-link-%zu-", gsp_texts_count(&work->links) / 2);
        const char *path =
            name ? gsp_arena_printf(&work->arena, "%s/%s", work->directory, name) : NULL;
        if (!path)
            return gsp_fail_memory(err);
        if (symlink(directory, path) != 0)
            return gsp_fail_errno(err, GPUSPEC_ERROR_FILE, errno, "cannot make the link %s", path);
        gsp_texts_add(&work->links, name);
        gsp_texts_add(&work->links, directory);
        directory = name;
    }
    gsp_texts_add(&work->argv, gsp_arena_printf(&work->arena, "%s%s", option, directory));
    return true;
}

static bool add_search_path(job *work, gpuspec_error **err) {
    static const char quoted_only[] = "-Xcompiler=-iquote,";
    const gsp_unit *unit = work->unit;
    const gpuspec_header *headers = unit->search.headers;
    bool added = !headers->name || (add_directory(work, quoted_only, HEADER_DIR, err) &&
                                    add_directory(work, "-I", HEADER_DIR, err));
    for (const gpuspec_header *header = headers; added && header->name; header++) {
        const char *name = gsp_arena_printf(&work->arena, HEADER_DIR "/%s", header->name);
        added = name ? write_in(work, name, header->text, err) : gsp_fail_memory(err);
    }
    /* Under -I, a math.h beside the source would hide the system's from CUDA's own headers. */
    added = added && (!unit->own_dir || add_directory(work, quoted_only, unit->own_dir, err));
    GSP_EACH_TEXT(directory, unit->include_dirs)
    added = added && add_directory(work, "-I", *directory, err);
    return added;
}

static void add_words(job *work, const char *const *words) {
    GSP_EACH_TEXT(word, words)
    gsp_texts_add(&work->argv, *word);
}

static bool prepare_nvcc(job *work, const char *arch, bool cubin, gpuspec_error **err) {
    const gsp_unit *unit = work->unit;
    const char *host_compiler = getenv("NVCC_CCBIN");
    add_words(work, (const char *[]){unit->request.toolkit->nvcc, STEM ".cu",
                                     cubin ? "-cubin" : "-ptx", cubin ? "--keep" : NULL, NULL});
    gsp_texts_add(&work->argv, gsp_arena_printf(&work->arena, "-gencode=arch=compute_%s,code=%s_%s",
                                                arch, cubin ? "sm" : "compute", arch));
    if (host_compiler && *host_compiler) /* only newer releases read it by themselves */
        add_words(work, (const char *[]){"-ccbin", host_compiler, NULL});
    add_words(work, unit->flags);
    return add_search_path(work, err) &&
           write_in(work, STEM ".cu",
                    gsp_arena_printf(&work->arena, "%s%s%s", unit->head, unit->body, unit->probes),
                    err);
}

static bool prepare_ptxas(job *work, const char *arch, gpuspec_error **err) {
    const gsp_toolkit *toolkit = work->unit->request.toolkit;
    if (!toolkit->ptxas)
        return gsp_fail(err, GPUSPEC_ERROR_TOOLKIT, "there is no ptxas beside %s", toolkit->nvcc);
    add_words(work, (const char *[]){toolkit->ptxas, STEM ".ptx", "-o", STEM ".cubin", NULL});
    gsp_texts_add(&work->argv, gsp_arena_printf(&work->arena, "-arch=sm_%s", arch));
    add_words(work, work->unit->flags);
    return write_in(work, STEM ".ptx", work->compilation->code.ptx.data, err);
}

/* Messages and line tables name the user's own directories again. */
static void restore_names(job *work, gsp_buffer *text, bool is_log) {
    const char *prefix = gsp_arena_printf(&work->arena, "%s/", work->directory);
    gsp_text_replace(text, prefix ? prefix : work->directory, "");
    gsp_text_replace(text, HEADER_DIR "/", "");
    for (size_t i = 0; i + 1 < gsp_texts_count(&work->links); i += 2)
        if (is_log || !strpbrk(gsp_texts_at(&work->links, i + 1), "\"\\\n"))
            gsp_text_replace(text, gsp_texts_at(&work->links, i),
                             gsp_texts_at(&work->links, i + 1));
}

static gsp_outcome run(job *work, bool cubin, gpuspec_error **err) {
    gsp_compilation *compilation = work->compilation;
    gsp_process process = {.argv = gsp_texts_finish(&work->argv, &work->arena),
                           .variables = (const char *[]){"TMPDIR=.", "LC_ALL=C", NULL},
                           .directory = work->directory,
                           .timeout_seconds = compilation->timeout_seconds,
                           .cancel = compilation->cancel};
    int status = 0;
    if (!gsp_arena_ok(&work->arena, err) || !gsp_buffer_ok(&work->links.items, err) ||
        !gsp_process_run(&process, &compilation->log, &status, err))
        return GSP_BROKEN;
    restore_names(work, &compilation->log, true);
    const char *log = gsp_buffer_text(&compilation->log);
    if (strstr(log, "Unsupported gpu architecture") ||
        strstr(log, "not defined for option 'gpu-name'"))
        return GSP_UNKNOWN_ARCH;
    bool succeeded = status == GSP_EXIT_UNKNOWN ? !strstr(log, "ptxas fatal") : status == 0;
    if (succeeded && work->unit->language == GSP_CUDA_C) {
        succeeded = read_from(work, STEM ".ptx", &compilation->code.ptx);
        restore_names(work, &compilation->code.ptx, false);
    }
    return succeeded && (!cubin || read_from(work, STEM ".cubin", &compilation->code.cubin))
               ? GSP_COMPILED
               : GSP_REJECTED;
}

static gsp_outcome compile(gsp_compilation *compilation, const char *arch, bool cubin,
                           gpuspec_error **err) {
    job work = {.compilation = compilation, .unit = compilation->unit};
    if (!gsp_toolkit_need_nvcc(work.unit->request.toolkit, err))
        return GSP_BROKEN;
    work.directory = gsp_scratch_dir_make(&work.arena, err);
    bool prepared =
        work.directory && (work.unit->language == GSP_PTX ? prepare_ptxas(&work, arch, err)
                                                          : prepare_nvcc(&work, arch, cubin, err));
    gsp_outcome outcome = prepared ? run(&work, cubin, err) : GSP_BROKEN;
    gsp_scratch_dir_remove(work.directory);
    gsp_buffer_free(&work.argv.items);
    gsp_buffer_free(&work.links.items);
    gsp_arena_free(&work.arena);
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
