#include "compile/toolkit.h"

#include "base/file.h"
#include "base/text.h"
#include "compile/signal_guard.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

#if defined __aarch64__
#define TARGET_DIR "targets/sbsa-linux"
#define DEBIAN_LIB "lib/aarch64-linux-gnu"
#else
#define TARGET_DIR "targets/x86_64-linux"
#define DEBIAN_LIB "lib/x86_64-linux-gnu"
#endif

#define DEFAULT_ROOT "/usr/local/cuda"

static const char *const root_variables[] = {"CUDA_HOME", "CUDA_PATH"};

typedef struct finder {
    gsp_arena *arena;
    gpuspec_error **err;
} finder;

/* A context keeps what is found, so a passing fault must not pass for a missing file. */
static const char *look_for(const finder *find, const char *path) {
    int problem = path ? gsp_file_probe(path) : ENOENT;
    const char *found = problem ? NULL : gsp_path_absolute(find->arena, path);
    if (found && *found != '/')
        problem = errno;
    if (problem && problem != ENOENT)
        gsp_error_set_errno(find->err, GPUSPEC_ERROR_FILE, problem, "cannot look for %s", path);
    return problem ? NULL : found;
}

static const char *existing(const finder *find, const char *directory, const char *name) {
    return directory && *directory
               ? look_for(find, gsp_arena_printf(find->arena, "%s/%s", directory, name))
               : NULL;
}

static const char *find_nvcc(const finder *find, const char *chosen) {
    if (chosen && strchr(chosen, '/'))
        return look_for(find, chosen);
    if (chosen)
        return gsp_path_find_program(find->arena, chosen);
    const char *path = look_for(find, NVCC_PATH);
    for (size_t i = 0; !path && i < GSP_COUNT(root_variables); i++)
        path = existing(find, getenv(root_variables[i]), "bin/nvcc");
    return path ? path : gsp_path_find_program(find->arena, "nvcc");
}

/* nvcc looks for its parts beside the name that it was started by. A link to another program, such
 * as ccache, must keep its own name. */
static const char *follow_links(gsp_arena *arena, const char *nvcc) {
    char real[PATH_MAX];
    return nvcc && realpath(nvcc, real) && gsp_ends_with(real, "/nvcc")
               ? gsp_arena_text(arena, real)
               : nvcc;
}

static const char *find_library(const finder *find, const char *root, const char *library) {
    static const char *const directories[] = {"lib64", "lib", TARGET_DIR "/lib", DEBIAN_LIB};
    static const char *const versions[] = {".13", ".12", NULL}, *const none[] = {"", NULL};
    for (size_t i = 0; i < GSP_COUNT(directories); i++)
        GSP_EACH_TEXT(version, gsp_ends_with(library, ".so") ? versions : none) {
            const char *name =
                gsp_arena_printf(find->arena, "%s/%s%s", directories[i], library, *version);
            const char *path = name ? existing(find, root, name) : NULL;
            if (path)
                return path;
        }
    return NULL;
}

const char *gsp_toolkit_library(const gsp_toolkit *toolkit, gsp_arena *arena, const char *name) {
    return find_library(&(finder){arena, NULL}, toolkit->root, name);
}

/* The guard reads the loader's records, whose own lock ThreadSanitizer cannot see. */
static void *open_guarded(const char *path) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (library)
        gsp_guard_signals_from(library);
    pthread_mutex_unlock(&lock);
    return library;
}

bool gsp_toolkit_bind(const char *path, const gsp_entry_point *entries, void *table,
                      const char *alternative, gpuspec_error **err) {
    void *library = open_guarded(path);
    if (!library)
        return gsp_fail(err, GPUSPEC_ERROR_TOOLKIT, "cannot load %s; %s does without it", dlerror(),
                        alternative);
    for (; entries->symbol; entries++) {
        void *address = dlsym(library, entries->symbol);
        if (!address)
            return gsp_fail(err, GPUSPEC_ERROR_TOOLKIT, "%s lacks %s", path, entries->symbol);
        memcpy((char *)table + entries->offset, &address, sizeof address);
    }
    return true;
}

/* Only the name of its builtins tells NVRTC's minor version without loading it. */
static bool is_before_12_6(const finder *find, const char *nvrtc) {
    for (int minor = 0; minor < 6 && nvrtc && gsp_ends_with(nvrtc, ".12"); minor++) {
        const char *builtins = gsp_arena_printf(find->arena, "libnvrtc-builtins.so.12.%d", minor);
        if (builtins && existing(find, gsp_path_directory(find->arena, nvrtc), builtins))
            return true;
    }
    return false;
}

/* A machine may have NVRTC and no nvcc. */
static const char *find_root_of_nvrtc(const finder *find) {
    for (size_t i = 0; i < GSP_COUNT(root_variables); i++)
        if (find_library(find, getenv(root_variables[i]), "libnvrtc.so"))
            return gsp_path_absolute(find->arena, getenv(root_variables[i]));
    return DEFAULT_ROOT;
}

static const char *const *list_include_dirs(const finder *find, const char *root) {
    static const char *const markers[] = {TARGET_DIR "/include/cuda_fp16.h", "include/cuda_fp16.h"};
    gsp_arena *arena = find->arena;
    gsp_texts directories = {0};
    const char *marker = NULL;
    for (size_t i = 0; !marker && i < GSP_COUNT(markers); i++)
        marker = existing(find, root, markers[i]);
    const char *include = marker ? gsp_path_directory(arena, marker) : NULL;
    if (include) {
        gsp_texts_add(&directories, include);
        gsp_texts_add(&directories, gsp_arena_printf(arena, "%s/cccl", include));
    }
    return gsp_texts_finish(&directories, arena);
}

static void stamp_nvcc(gsp_toolkit *toolkit, const char *root) {
    gsp_arena *arena = &toolkit->arena;
    const char *chosen_host = getenv("NVCC_CCBIN");
    const char *host =
        chosen_host && strchr(chosen_host, '/')
            ? chosen_host
            : gsp_path_find_program(arena, chosen_host && *chosen_host ? chosen_host : "gcc");
    const char *parts[] = {toolkit->nvcc, toolkit->ptxas,
                           gsp_arena_printf(arena, "%s/nvvm/bin/cicc", root),
                           gsp_arena_printf(arena, "%s/bin/nvcc.profile", root), host};
    for (size_t i = 0; i < GSP_COUNT(parts); i++)
        if (parts[i])
            gsp_digest_add_file_stamp(&toolkit->nvcc_stamp, parts[i]);
}

bool gsp_toolkit_find(gsp_toolkit *toolkit, const char *chosen_nvcc, gpuspec_error **err) {
    *toolkit = (gsp_toolkit){0};
    gsp_arena *arena = &toolkit->arena;
    gpuspec_error *error = NULL;
    const finder *find = &(finder){arena, &error};
    toolkit->searched =
        chosen_nvcc
            ? gsp_arena_printf(arena, "%s, which GPUSPEC_NVCC or the context's options chose",
                               chosen_nvcc)
            : NVCC_PATH ", CUDA_HOME, CUDA_PATH and PATH";
    toolkit->nvcc = follow_links(arena, find_nvcc(find, chosen_nvcc));
    const char *bin = toolkit->nvcc ? gsp_path_directory(arena, toolkit->nvcc) : NULL;
    const char *root = bin           ? gsp_path_directory(arena, bin)
                       : chosen_nvcc ? NULL
                                     : find_root_of_nvrtc(find);
    toolkit->ptxas = existing(find, bin, "ptxas");
    toolkit->nvlink = existing(find, bin, "nvlink");
    toolkit->root = root;
    toolkit->nvrtc = find_library(find, root, "libnvrtc.so");
    toolkit->nvrtc_is_old = is_before_12_6(find, toolkit->nvrtc);
    toolkit->include_dirs = list_include_dirs(find, root);
    if (root && toolkit->nvcc)
        stamp_nvcc(toolkit, root);
    if (toolkit->nvrtc)
        gsp_digest_add_file_stamp(&toolkit->nvrtc_stamp, toolkit->nvrtc);
    if (!error && gsp_arena_ok(arena, err))
        return true;
    gsp_error_move(err, error);
    gsp_toolkit_destroy(toolkit);
    return false;
}

void gsp_toolkit_destroy(gsp_toolkit *toolkit) {
    gsp_arena_free(&toolkit->arena);
}

bool gsp_toolkit_need_nvcc(const gsp_toolkit *toolkit, gpuspec_error **err) {
    return toolkit->nvcc || gsp_fail(err, GPUSPEC_ERROR_TOOLKIT,
                                     "cannot find nvcc (tried %s): install the CUDA toolkit, or "
                                     "set GPUSPEC_NVCC to its nvcc",
                                     toolkit->searched);
}

bool gsp_toolkit_need_nvrtc(const gsp_toolkit *toolkit, gpuspec_error **err) {
    return toolkit->nvrtc ||
           gsp_fail(err, GPUSPEC_ERROR_TOOLKIT,
                    "cannot find libnvrtc in the toolkit of %s: install NVRTC there, or set "
                    "GPUSPEC_COMPILER=nvcc",
                    toolkit->nvcc ? toolkit->nvcc : "CUDA_HOME, CUDA_PATH or " DEFAULT_ROOT);
}
