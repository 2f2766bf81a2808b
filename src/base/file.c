#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_CHUNK = 1 << 16, LARGEST_FILE = 1 << 30 };

/* The helpers return 0 or an errno value. */
static int read_all(int descriptor, gsp_buffer *contents) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    bool sized = S_ISREG(status.st_mode) && status.st_size > 0;
    size_t start = contents->size, chunk = sized ? (size_t)status.st_size : PIPE_CHUNK;
    for (;;) {
        size_t before = contents->size;
        if (chunk > LARGEST_FILE || before - start > LARGEST_FILE)
            return EFBIG;
        char *room = gsp_buffer_extend(contents, chunk);
        if (!room)
            return ENOMEM;
        ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, room, chunk));
        gsp_buffer_truncate(contents, before + (got > 0 ? (size_t)got : 0));
        if (got < 0)
            return errno;
        if (got == 0 || (sized && contents->size - start >= (size_t)status.st_size))
            return 0;
    }
}

static int write_and_close(int descriptor, const char *bytes, size_t size) {
    int problem = 0;
    while (size > 0 && !problem) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes, size));
        if (written < 0) {
            problem = errno;
        } else {
            bytes += written;
            size -= (size_t)written;
        }
    }
    /* NFS reports a full disk only here. */
    return close(descriptor) != 0 && !problem ? errno : problem;
}

bool gsp_file_read(const char *path, gsp_buffer *contents, gpuspec_error **err) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int problem = descriptor < 0 ? errno : read_all(descriptor, contents);
    if (descriptor >= 0)
        close(descriptor);
    if (problem == EFBIG)
        return gsp_fail(err, GPUSPEC_ERROR_FILE, "cannot read %s: it passes the limit of %d GiB",
                        path, LARGEST_FILE >> 30);
    return !problem || gsp_fail_errno(err, GPUSPEC_ERROR_FILE, problem, "cannot read %s", path);
}

bool gsp_file_write(const char *path, const void *bytes, size_t size, gpuspec_error **err) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    int problem = descriptor < 0 ? errno : write_and_close(descriptor, bytes, size);
    return !problem || gsp_fail_errno(err, GPUSPEC_ERROR_FILE, problem, "cannot write %s", path);
}

bool gsp_file_replace(const char *path, const void *bytes, size_t size, gpuspec_error **err) {
    gsp_buffer partial = {0};
    gsp_buffer_printf(&partial, "%s.partial-XXXXXX", path);
    if (!gsp_buffer_ok(&partial, err))
        return false;
    int descriptor = mkostemp(partial.data, O_CLOEXEC);
    int problem = descriptor < 0 ? errno : write_and_close(descriptor, bytes, size);
    if (!problem && rename(partial.data, path) != 0)
        problem = errno;
    if (problem && descriptor >= 0)
        unlink(partial.data);
    gsp_buffer_free(&partial);
    return !problem || gsp_fail_errno(err, GPUSPEC_ERROR_FILE, problem, "cannot write %s", path);
}

int gsp_file_probe(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISDIR(status.st_mode) ? ENOENT : 0;
    return errno == ENOTDIR || errno == EACCES || errno == ELOOP || errno == ENAMETOOLONG ? ENOENT
                                                                                          : errno;
}

bool gsp_file_exists(const char *path) {
    return gsp_file_probe(path) != ENOENT;
}

bool gsp_directory_make(const char *path, gpuspec_error **err) {
    if (mkdir(path, 0700) == 0 || errno == EEXIST)
        return true;
    int problem = errno;
    if (problem == ENOENT && strchr(path, '/')) {
        gsp_arena arena = {0};
        const char *parent = gsp_path_directory(&arena, path);
        bool made = parent ? gsp_directory_make(parent, err) : gsp_fail_memory(err);
        gsp_arena_free(&arena);
        if (!made)
            return false;
        problem = mkdir(path, 0700) == 0 || errno == EEXIST ? 0 : errno;
    }
    return !problem || gsp_fail_errno(err, GPUSPEC_ERROR_FILE, problem, "cannot make %s", path);
}

const char *gsp_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *gsp_path_directory(gsp_arena *arena, const char *path) {
    char *copy = gsp_arena_text(arena, path);
    return copy ? dirname(copy) : NULL;
}

char *gsp_path_absolute(gsp_arena *arena, const char *path) {
    char directory[PATH_MAX];
    if (path[0] == '/' || !getcwd(directory, sizeof directory))
        return gsp_arena_text(arena, path);
    return gsp_arena_printf(arena, "%s/%s", directory, path);
}

char *gsp_path_find_program(gsp_arena *arena, const char *name) {
    for (const char *entry = getenv("PATH"); entry && *entry;) {
        size_t length = strcspn(entry, ":");
        char *path = gsp_arena_printf(arena, "%.*s/%s", (int)length, entry, name);
        if (length && path && gsp_file_exists(path) && access(path, X_OK) == 0)
            return gsp_path_absolute(arena, path);
        entry += length + (entry[length] == ':');
    }
    return NULL;
}
