#include "store/cache.h"

#include "base/file.h"
#include "base/pack.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const gsp_pack_format entry_format = {
    {'G', 'S', 'P', 'C', 'A', 'C', 'H', 'E'}, 1, "cache entry"};

enum { KEY_PART, PTX_PART, CUBIN_PART, PART_COUNT };

static void warn_once(gsp_cache *cache, const char *subject, const char *problem) {
    if (!atomic_exchange(&cache->warned, true))
        gsp_log_write(cache->log, GPUSPEC_LOG_WARN,
                      "kernels are not kept on disk: %s%s (GPUSPEC_CACHE_DIR names another "
                      "directory, or is \"off\")",
                      subject, problem);
}

/* Whoever can write an entry can run code on this user's GPU. */
static bool others_can_write(const struct stat *status) {
    return (status->st_uid != geteuid() && status->st_uid != 0) ||
           (status->st_mode & (S_IWGRP | S_IWOTH));
}

const char *gsp_cache_obstacle(const gsp_cache *cache) {
    struct stat status;
    if (!cache->directory || stat(cache->directory, &status) != 0)
        return NULL;
    if (others_can_write(&status))
        return "not used, since other users can write it: run chmod go-w on it";
    return access(cache->directory, W_OK) == 0 ? NULL : "read-only, so new kernels are not kept";
}

static bool is_trusted(gsp_cache *cache) {
    struct stat status;
    if (cache->absence)
        warn_once(cache, "", cache->absence);
    if (cache->trusted || !cache->directory || stat(cache->directory, &status) != 0)
        return cache->trusted;
    if (others_can_write(&status))
        warn_once(cache, cache->directory, " can be written by other users");
    else
        cache->trusted = true;
    return cache->trusted;
}

bool gsp_cache_prepare(gsp_cache *cache) {
    gpuspec_error *error = NULL;
    if (cache->directory && !gsp_directory_make(cache->directory, &error))
        warn_once(cache, "", gpuspec_error_message(error));
    gpuspec_error_clear(&error);
    return is_trusted(cache);
}

char *gsp_cache_path(const gsp_cache *cache, gsp_arena *arena, const gsp_digest *key,
                     const char *suffix) {
    return gsp_arena_printf(arena, "%s/%s%s", cache->directory, gsp_digest_to_hex(key).text,
                            suffix);
}

static bool unpack(const gsp_buffer *entry, const gsp_digest *key, gsp_code *code) {
    gsp_buffer list = {0};
    bool whole = gsp_pack_read(&entry_format, entry->data, entry->size, &list, NULL) &&
                 GSP_BUFFER_COUNT(&list, gsp_part) == PART_COUNT;
    const gsp_part *parts = (const gsp_part *)list.data;
    whole = whole && parts[KEY_PART].size == sizeof *key &&
            memcmp(parts[KEY_PART].bytes, key, sizeof *key) == 0;
    if (whole) {
        gsp_buffer_append(&code->ptx, parts[PTX_PART].bytes, parts[PTX_PART].size);
        gsp_buffer_append(&code->cubin, parts[CUBIN_PART].bytes, parts[CUBIN_PART].size);
    }
    gsp_buffer_free(&list);
    return whole && !code->ptx.failed && !code->cubin.failed;
}

bool gsp_cache_get(gsp_cache *cache, const gsp_digest *key, gsp_code *code) {
    gsp_arena arena = {0};
    gsp_buffer entry = {0};
    const char *path =
        is_trusted(cache) ? gsp_cache_path(cache, &arena, key, GSP_ENTRY_SUFFIX) : NULL;
    bool hit = path && gsp_file_read(path, &entry, NULL) && unpack(&entry, key, code);
    if (hit) /* eviction goes by this time, since access times are often not kept */
        utimensat(AT_FDCWD, path, NULL, 0);
    else
        gsp_code_free(code);
    gsp_buffer_free(&entry);
    gsp_arena_free(&arena);
    return hit;
}

void gsp_cache_put(gsp_cache *cache, const gsp_digest *key, const gsp_code *code) {
    if (!gsp_cache_prepare(cache))
        return;
    gsp_part parts[] = {[KEY_PART] = {(const char *)key, sizeof *key},
                        [PTX_PART] = gsp_part_of(&code->ptx),
                        [CUBIN_PART] = gsp_part_of(&code->cubin)};
    gsp_arena arena = {0};
    gsp_buffer entry = {0};
    gpuspec_error *error = NULL;
    gsp_pack_write(&entry, &entry_format, parts, PART_COUNT);
    const char *path = gsp_cache_path(cache, &arena, key, GSP_ENTRY_SUFFIX);
    if (gsp_arena_ok(&arena, &error) && gsp_buffer_ok(&entry, &error) &&
        gsp_file_replace(path, entry.data, entry.size, &error))
        gsp_cache_account(cache, entry.size);
    else
        warn_once(cache, "", gpuspec_error_message(error));
    gpuspec_error_clear(&error);
    gsp_buffer_free(&entry);
    gsp_arena_free(&arena);
}
