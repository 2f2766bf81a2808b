/* File operations, and the starting of a program. */
#include "faults/injector.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdarg.h>
#include <sys/stat.h>

static bool fails(void) {
    return fault_strikes(FAULT_FILE);
}

WRAP(int, open, (const char *path, int flags, ...)) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return fails() ? -1 : __real_open(path, flags, mode);
}

/* Linux frees the descriptor even then. */
WRAP(int, close, (int file)) {
    int result = __real_close(file);
    return fails() ? -1 : result;
}

WRAP(ssize_t, read, (int file, void *bytes, size_t size)) {
    return fails() ? -1 : __real_read(file, bytes, size);
}

WRAP(ssize_t, write, (int file, const void *bytes, size_t size)) {
    return fails() ? -1 : __real_write(file, bytes, size);
}

WRAP(int, stat, (const char *path, struct stat *status)) {
    return fails() ? -1 : __real_stat(path, status);
}

WRAP(int, fstat, (int file, struct stat *status)) {
    return fails() ? -1 : __real_fstat(file, status);
}

WRAP(int, fstatat, (int directory, const char *name, struct stat *status, int flags)) {
    return fails() ? -1 : __real_fstatat(directory, name, status, flags);
}

WRAP(int, access, (const char *path, int mode)) {
    return fails() ? -1 : __real_access(path, mode);
}

WRAP(char *, realpath, (const char *path, char *real)) {
    return fails() ? NULL : __real_realpath(path, real);
}

WRAP(char *, getcwd, (char *path, size_t size)) {
    return fails() ? NULL : __real_getcwd(path, size);
}

WRAP(int, utimensat, (int directory, const char *name, const struct timespec *times, int flags)) {
    return fails() ? -1 : __real_utimensat(directory, name, times, flags);
}

WRAP(int, rename, (const char *from, const char *to)) {
    return fails() ? -1 : __real_rename(from, to);
}

WRAP(int, symlink, (const char *target, const char *path)) {
    return fails() ? -1 : __real_symlink(target, path);
}

WRAP(int, mkdir, (const char *path, mode_t mode)) {
    return fails() ? -1 : __real_mkdir(path, mode);
}

WRAP(char *, mkdtemp, (char *pattern)) {
    return fails() ? NULL : __real_mkdtemp(pattern);
}

WRAP(int, mkostemp, (char *pattern, int flags)) {
    return fails() ? -1 : __real_mkostemp(pattern, flags);
}

WRAP(int, unlink, (const char *path)) {
    return fault_spares_a_file() ? -1 : __real_unlink(path);
}

WRAP(int, remove, (const char *path)) {
    return fault_spares_a_file() ? -1 : __real_remove(path);
}

typedef int visitor(const char *, const struct stat *, int, struct FTW *);

WRAP(int, nftw, (const char *path, visitor *visit, int descriptors, int flags)) {
    return fault_spares_a_file() ? -1 : __real_nftw(path, visit, descriptors, flags);
}

WRAP(DIR *, opendir, (const char *path)) {
    return fails() ? NULL : __real_opendir(path);
}

WRAP(struct dirent *, readdir, (DIR * directory)) {
    return fails() ? NULL : __real_readdir(directory);
}

typedef int filter(const struct dirent *);
typedef int order(const struct dirent **, const struct dirent **);

WRAP(int, scandir, (const char *path, struct dirent ***list, filter *keep, order *compare)) {
    int count = fails() ? -1 : __real_scandir(path, list, keep, compare);
    for (int i = 0; i < count; i++)
        adopt_block((*list)[i]);
    if (count >= 0)
        adopt_block(*list);
    return count;
}

WRAP(int, pipe2, (int ends[2], int flags)) {
    return fails() ? -1 : __real_pipe2(ends, flags);
}

WRAP(int, eventfd, (unsigned count, int flags)) {
    return fails() ? -1 : __real_eventfd(count, flags);
}

typedef char *const *words;

WRAP(int, posix_spawn,
     (pid_t * child, const char *path, const posix_spawn_file_actions_t *actions,
      const posix_spawnattr_t *attributes, words arguments, words variables)) {
    return fails() ? errno
                   : __real_posix_spawn(child, path, actions, attributes, arguments, variables);
}

WRAP(void *, dlopen, (const char *path, int flags)) {
    return __real_dlopen(fails() ? "/dev/null/library.so" : path, flags);
}
