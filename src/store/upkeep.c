/* Keeps the cache under its caps. Listing a full cache takes as long as a compile, so each writer
 * appends its file's size to a ledger, and lists the directory only when that says a cap is passed.
 */
#include "store/cache.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define LEDGER_NAME "gpuspec-ledger"

enum { ABANDONED_SECONDS = 600, KEY_LENGTH = 2 * sizeof(gsp_digest) };

typedef struct cached_file {
    const char *name;
    uint64_t size;
    struct timespec used;
} cached_file;

typedef enum file_role { FOREIGN, KEPT, TEMPORARY } file_role;

static file_role role_of(const char *name) {
    bool keyed = strspn(name, "0123456789abcdef") == KEY_LENGTH;
    const char *suffix = keyed ? name + KEY_LENGTH : "";
    if (gsp_equal(suffix, GSP_ENTRY_SUFFIX) || gsp_equal(suffix, ".gpuspec.cu") ||
        gsp_equal(suffix, ".gpuspec.ptx"))
        return KEPT;
    bool partial = (keyed || gsp_starts_with(name, LEDGER_NAME)) && strstr(name, ".partial-");
    return partial || gsp_equal(suffix, GSP_LEASE_SUFFIX) ? TEMPORARY : FOREIGN;
}

static void list_files(DIR *directory, bool sweep, gsp_arena *arena, gsp_buffer *files) {
    for (const struct dirent *entry; (entry = readdir(directory));) {
        struct stat status;
        file_role role = role_of(entry->d_name);
        if (role == FOREIGN ||
            fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (role == KEPT)
            gsp_buffer_append(files,
                              &(cached_file){gsp_arena_text(arena, entry->d_name),
                                             (uint64_t)status.st_size, status.st_mtim},
                              sizeof(cached_file));
        else if (sweep && time(NULL) - status.st_mtime > ABANDONED_SECONDS)
            unlinkat(dirfd(directory), entry->d_name, 0);
    }
}

static int newest_first(const void *a, const void *b) {
    struct timespec x = ((const cached_file *)a)->used, y = ((const cached_file *)b)->used;
    return x.tv_sec != y.tv_sec ? (x.tv_sec < y.tv_sec) - (x.tv_sec > y.tv_sec)
                                : (x.tv_nsec < y.tv_nsec) - (x.tv_nsec > y.tv_nsec);
}

static char *ledger_path(const gsp_cache *cache, gsp_arena *arena) {
    return gsp_arena_printf(arena, "%s/" LEDGER_NAME, cache->directory);
}

static bool over_caps(const gsp_cache *cache, uint64_t files, uint64_t bytes) {
    return files > cache->max_files || bytes > cache->max_bytes;
}

/* Removes the oldest, and leaves a tenth of each cap free so that this is not needed again soon. */
static bool remove_oldest(const gsp_cache *cache, DIR *directory, const cached_file *files,
                          bool all, gpuspec_cache_stats *stats, gpuspec_error **err) {
    uint64_t most_files = all ? 0 : cache->max_files - cache->max_files / 10,
             most_bytes = cache->max_bytes - cache->max_bytes / 10;
    for (; stats->files > most_files || stats->bytes > most_bytes; stats->removed_files++) {
        const cached_file *oldest = &files[stats->files - 1];
        if (unlinkat(dirfd(directory), oldest->name, 0) != 0 && errno != ENOENT)
            return gsp_fail_errno(err, GPUSPEC_ERROR_FILE, errno, "cannot remove %s/%s",
                                  cache->directory, oldest->name);
        stats->files--;
        stats->bytes -= oldest->size;
    }
    return true;
}

static void rewrite_ledger(const gsp_cache *cache, gsp_arena *arena, const cached_file *files,
                           size_t count) {
    uint64_t *sizes = gsp_arena_alloc(arena, count, sizeof *sizes);
    const char *path = ledger_path(cache, arena);
    for (size_t i = 0; sizes && i < count; i++)
        sizes[i] = files[i].size;
    if (path && !count)
        unlink(path);
    else if (path && sizes)
        gsp_file_replace(path, sizes, count * sizeof *sizes, NULL);
}

bool gsp_cache_tend(gsp_cache *cache, gpuspec_cache_action action, gpuspec_cache_stats *stats,
                    gpuspec_error **err) {
    *stats = (gpuspec_cache_stats){.directory = cache->directory,
                                   .max_files = cache->max_files,
                                   .max_bytes = cache->max_bytes};
    if (!cache->directory)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE, "there is no disk cache: %s",
                        cache->absence ? cache->absence : "it is turned off");
    DIR *directory = opendir(cache->directory);
    if (!directory)
        return errno == ENOENT ||
               gsp_fail_errno(err, GPUSPEC_ERROR_FILE, errno, "cannot list %s", cache->directory);
    gsp_arena arena = {0};
    gsp_buffer list = {0};
    list_files(directory, action != GPUSPEC_CACHE_STATS, &arena, &list);
    bool tended = gsp_buffer_ok(&list, err) && gsp_arena_ok(&arena, err);
    cached_file *files = (cached_file *)list.data;
    for (; stats->files < GSP_BUFFER_COUNT(&list, cached_file); stats->files++)
        stats->bytes += files[stats->files].size;
    if (tended && action != GPUSPEC_CACHE_STATS) {
        if (files &&
            (action == GPUSPEC_CACHE_CLEAR || over_caps(cache, stats->files, stats->bytes))) {
            qsort(files, stats->files, sizeof *files, newest_first);
            tended =
                remove_oldest(cache, directory, files, action == GPUSPEC_CACHE_CLEAR, stats, err);
        }
        rewrite_ledger(cache, &arena, files, stats->files);
    }
    closedir(directory);
    gsp_buffer_free(&list);
    gsp_arena_free(&arena);
    return tended;
}

/* False if there is no ledger, which then says nothing of the files that are there. */
static bool append_to_ledger(const char *path, uint64_t size) {
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    bool written = descriptor >= 0 && write(descriptor, &size, sizeof size) == sizeof size;
    if (descriptor >= 0)
        close(descriptor);
    return written;
}

void gsp_cache_account(gsp_cache *cache, uint64_t size) {
    gsp_arena arena = {0};
    gsp_buffer ledger = {0};
    const char *path = ledger_path(cache, &arena);
    bool known = path && append_to_ledger(path, size) && gsp_file_read(path, &ledger, NULL);
    uint64_t files = GSP_BUFFER_COUNT(&ledger, uint64_t), bytes = 0;
    for (size_t i = 0; i < files; i++)
        bytes += ((const uint64_t *)ledger.data)[i];
    if (!known || over_caps(cache, files, bytes))
        gsp_cache_tend(cache, GPUSPEC_CACHE_PRUNE, &(gpuspec_cache_stats){0}, NULL);
    gsp_buffer_free(&ledger);
    gsp_arena_free(&arena);
}
