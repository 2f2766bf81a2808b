#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PARTIAL_NAME ".gpuspec-XXXXXX"

enum { MOST_LINKS = 40 };

/* Never freed, since a signal handler on any thread may be reading the list. */
typedef struct partial_file {
    struct partial_file *next;
    char path[];
} partial_file;

static _Atomic(partial_file *) partial_files;

void output_remove_partial_files(void) {
    for (const partial_file *partial = partial_files; partial; partial = partial->next)
        unlink(partial->path);
}

static int directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static bool refuse(const output_file *file, gpuspec_error **err) {
    return fail(err, GPUSPEC_ERROR_FILE, "cannot write %s: %s", file->name, strerror(errno));
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* realpath would refuse a link to a file that is yet to be made. */
static char *follow_links(const char *name) {
    char *path = strdup(name), link[PATH_MAX];
    ssize_t length;
    for (int links = 0; path && (length = readlink(path, link, sizeof link)) > 0; links++) {
        char *next;
        errno = ELOOP;
        if (links == MOST_LINKS ||
            asprintf(&next, "%.*s%.*s", *link == '/' ? 0 : directory_length(path), path,
                     (int)length, link) < 0)
            next = NULL;
        free(path);
        path = next;
    }
    return path;
}

/* A link keeps pointing at the file, and the file keeps its permissions. */
static int open_partial(output_file *file, const struct stat *old) {
    if ((old && access(file->name, W_OK) != 0) || !(file->target = follow_links(file->name)))
        return -1;
    partial_file *partial = malloc(sizeof *partial + strlen(file->target) + sizeof PARTIAL_NAME);
    if (!partial)
        return -1;
    sprintf(partial->path, "%.*s" PARTIAL_NAME, directory_length(file->target), file->target);
    int descriptor = mkostemp(partial->path, O_CLOEXEC);
    if (descriptor < 0) {
        free(partial);
        return -1;
    }
    partial->next = partial_files;
    partial_files = partial;
    file->partial = partial->path;
    fchmod(descriptor, old ? old->st_mode & 0777 : default_mode());
    return descriptor;
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Replacing the file behind /dev/stdout would lose what is in it, and what is yet to be printed. */
static int stream_into(const struct stat *file) {
    struct stat behind;
    fflush(stdout);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (fstat(stream, &behind) == 0 && is_same_file(&behind, file))
            return stream;
    return -1;
}

/* Returns the file's name within `path`, which it cuts. NULL if the directory is not there. */
static const char *locate(char *path, struct stat *directory) {
    char *slash = path ? strrchr(path, '/') : NULL;
    if (slash)
        *slash = '\0';
    if (!path || stat(!slash ? "." : *path ? path : "/", directory) != 0)
        return NULL;
    return slash ? slash + 1 : path;
}

bool output_paths_meet(const char *a, const char *b) {
    char *paths[] = {follow_links(a), follow_links(b)};
    struct stat directories[2];
    const char *names[] = {locate(paths[0], &directories[0]), locate(paths[1], &directories[1])};
    bool meet = names[0] && names[1] && strcmp(names[0], names[1]) == 0 &&
                is_same_file(&directories[0], &directories[1]);
    free(paths[0]);
    free(paths[1]);
    return meet;
}

bool output_open(output_file *file, const char *path, gpuspec_error **err) {
    struct stat old;
    if (*err)
        return false;
    bool exists = stat(path, &old) == 0;
    file->name = path;
    int stream = exists ? stream_into(&old) : -1;
    file->descriptor = stream >= 0                       ? fcntl(stream, F_DUPFD_CLOEXEC, 0)
                       : exists && !S_ISREG(old.st_mode) ? open(path, O_WRONLY | O_CLOEXEC)
                                                         : open_partial(file, exists ? &old : NULL);
    file->open = file->descriptor >= 0;
    return file->open || refuse(file, err);
}

bool output_write(output_file *file, const void *bytes, size_t size, gpuspec_error **err) {
    for (size_t done = 0; !*err && done < size;) {
        ssize_t written = write(file->descriptor, (const char *)bytes + done, size - done);
        if (written < 0)
            return refuse(file, err);
        done += (size_t)written;
    }
    return !*err;
}

bool output_close(output_file *file, gpuspec_error **err) {
    bool closed = !file->open || close(file->descriptor) == 0 || refuse(file, err);
    file->open = false;
    return closed && !*err;
}

bool output_finish(output_file *file, gpuspec_error **err) {
    if (was_signalled())
        gpuspec_error_set(err, GPUSPEC_ERROR_CANCELLED, "interrupted");
    bool placed = output_close(file, err) &&
                  (!file->partial || rename(file->partial, file->target) == 0 || refuse(file, err));
    if (!placed && file->partial)
        unlink(file->partial);
    free(file->target);
    *file = (output_file){0};
    return placed;
}

bool output_save(const char *path, const void *bytes, size_t size, gpuspec_error **err) {
    output_file file = {0};
    output_open(&file, path, err);
    output_write(&file, bytes, size, err);
    return output_finish(&file, err);
}
