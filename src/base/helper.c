#include "base/helper.h"

#include "base/file.h"
#include "base/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#define HELPER_NAME "gpuspec-worker"

/* The one beside the library comes first, so that an installation can move. */
const char *gsp_helper_find(gsp_arena *arena, const char *chosen, gpuspec_error **err) {
    static const char installed[] = HELPER_DIR "/" HELPER_NAME;
    Dl_info library;
    const char *directory =
        dladdr(installed, &library) && strstr(library.dli_fname, "libgpuspec.so")
            ? gsp_path_directory(arena, library.dli_fname)
            : NULL;
    const char *beside =
        directory ? gsp_arena_printf(arena, "%s/%s/" HELPER_NAME, directory,
                                     gsp_ends_with(directory, "/.libs") ? ".." : "gpuspec")
                  : NULL;
    const char *path = chosen ? chosen : beside && gsp_file_exists(beside) ? beside : installed;
    if (gsp_file_exists(path))
        return path;
    gpuspec_error_set(
        err, GPUSPEC_ERROR_FILE,
        "the tuner's helper %s is missing: run make install, or name it in GPUSPEC_WORKER", path);
    return NULL;
}

int gsp_helper_start(const char *const *argv, int memory, pid_t *child, gpuspec_error **err) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        gsp_error_set_errno(err, GPUSPEC_ERROR_FILE, errno, "cannot start %s", argv[0]);
        return -1;
    }
    int theirs = fcntl(ends[1], F_DUPFD_CLOEXEC, GSP_WORKER_MEMORY + 1);
    bool started =
        gsp_process_start(argv, (int[]){theirs, memory < 0 ? theirs : memory}, child, err);
    close(theirs);
    close(ends[1]);
    if (!started)
        close(ends[0]);
    return started ? ends[0] : -1;
}
