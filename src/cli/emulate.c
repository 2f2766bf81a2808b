/* gpuspec emulate: starts a program with the stand-in libraries first on its library path. */
#include "cli/cli.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* As a shell reports them. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static bool holds_stand_in(const char *base, const char *relative, char directory[PATH_MAX]) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", base, relative);
    if (!realpath(path, directory))
        return false;
    snprintf(path, sizeof path, "%s/libcuda.so.1", directory);
    return access(path, R_OK) == 0;
}

/* A build tree, or an installation that was moved, has its own copy near this program. */
static bool find_stand_in(char directory[PATH_MAX]) {
    static const char *const near[] = {"src/emulator/.libs", "../src/emulator/.libs",
                                       "../lib/gpuspec/emulator"};
    char self[PATH_MAX];
    const char *own_directory = realpath("/proc/self/exe", self) ? dirname(self) : NULL;
    for (size_t i = 0; own_directory && i < sizeof near / sizeof *near; i++)
        if (holds_stand_in(own_directory, near[i], directory))
            return true;
    return holds_stand_in(EMULATOR_DIR, ".", directory);
}

static bool prepend_to_library_path(const char *directory) {
    const char *others = getenv("LD_LIBRARY_PATH");
    char *path;
    if (asprintf(&path, "%s%s%s", directory, others && *others ? ":" : "", others ? others : "") <
        0)
        return false;
    bool set = setenv("LD_LIBRARY_PATH", path, true) == 0;
    free(path);
    return set;
}

int command_emulate(char **argv) {
    char directory[PATH_MAX];
    if (*argv && strcmp(*argv, "--") == 0)
        argv++;
    if (!*argv || **argv == '-') {
        fputs("usage: gpuspec emulate PROGRAM [ARG...]\n", stderr);
        return EXIT_USAGE;
    }
    if (!find_stand_in(directory)) {
        fputs("gpuspec: the emulator's libcuda.so.1 is not in " EMULATOR_DIR
              "; it is built only with shared libraries\n",
              stderr);
        return EXIT_FAILURE;
    }
    /* A program that also uses libgpuspec must share one emulator with it: the stand-in. */
    if (prepend_to_library_path(directory) && setenv("GPUSPEC_DEVICE", "gpu", true) == 0)
        execvp(argv[0], argv);
    int problem = errno;
    bool is_here = problem == ENOENT && !strchr(argv[0], '/') && access(argv[0], X_OK) == 0;
    fprintf(stderr, "gpuspec: cannot start %s: %s%s\n", argv[0], strerror(problem),
            is_here ? "; put ./ before a program in this directory" : "");
    return problem == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
