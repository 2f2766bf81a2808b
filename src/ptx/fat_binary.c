/* The entries are listed here. NVIDIA does not document their compression, so cuobjdump unpacks
 * the chosen one. */
#include "ptx/fat_binary.h"

#include "base/file.h"
#include "base/process.h"
#include "base/scratch_dir.h"

#include <unistd.h>

#define PACKED_FILE "image.fatbin"

enum { UNPACKING_SECONDS = 300, PTX_ENTRY = 1 };

typedef struct file_header {
    char magic[4];
    uint16_t version, header_size;
    uint64_t size; /* of what follows */
} file_header;

typedef struct entry_header {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size; /* of what follows the header */
    uint32_t unused[3], target;
} entry_header;

size_t gsp_fat_binary_size(const char *bytes, size_t available) {
    file_header header;
    if (available < sizeof header || !gsp_starts_with(bytes, GSP_FAT_BINARY_MAGIC))
        return 0;
    memcpy(&header, bytes, sizeof header);
    bool is_whole = header.header_size == sizeof header &&
                    header.size <= GSP_MIN(available - sizeof header, UINT32_MAX);
    return is_whole ? sizeof header + header.size : 0;
}

static const char *find_cuobjdump(gsp_arena *arena, gpuspec_error **err) {
    const char *directory = gsp_path_directory(arena, NVCC_PATH);
    const char *found = directory ? gsp_arena_printf(arena, "%s/cuobjdump", directory) : NULL;
    if (!found || access(found, X_OK) != 0)
        found = gsp_path_find_program(arena, "cuobjdump");
    if (found)
        return gsp_path_absolute(arena, found);
    gpuspec_error_set(err, GPUSPEC_ERROR_TOOLKIT,
                      "reading a fat binary needs cuobjdump, which is neither beside " NVCC_PATH
                      " nor on PATH; PyPI has it as nvidia-cuda-cuobjdump");
    return NULL;
}

static bool run_cuobjdump(const gsp_buffer *packed, gsp_buffer *listing, gpuspec_error **err) {
    gsp_arena arena = {0};
    const char *argv[] = {find_cuobjdump(&arena, err), "-ptx", PACKED_FILE, NULL};
    const char *directory = argv[0] ? gsp_scratch_dir_make(&arena, err) : NULL;
    const char *path = directory ? gsp_arena_printf(&arena, "%s/" PACKED_FILE, directory) : NULL;
    gsp_process process = {argv, .directory = directory, .timeout_seconds = UNPACKING_SECONDS};
    int status;
    bool ran = gsp_arena_ok(&arena, err) && path && gsp_buffer_ok(packed, err) &&
               gsp_file_write(path, packed->data, packed->size, err) &&
               gsp_process_run(&process, listing, &status, err);
    gsp_scratch_dir_remove(directory);
    gsp_arena_free(&arena);
    return ran;
}

static const char *unpack(const char *file, const char *entry, size_t entry_size, gsp_arena *arena,
                          gpuspec_error **err) {
    gsp_buffer packed = {0}, listing = {0};
    file_header header;
    memcpy(&header, file, sizeof header);
    header.size = entry_size;
    gsp_buffer_append(&packed, &header, sizeof header);
    gsp_buffer_append(&packed, entry, entry_size);
    const char *text = NULL;
    if (run_cuobjdump(&packed, &listing, err)) {
        /* Its exit status is 0 even when it finds nothing. */
        const char *start = strstr(gsp_buffer_text(&listing), "\n.version");
        text = start ? gsp_arena_text(arena, start + 1) : NULL;
        if (!start)
            gpuspec_error_set(err, GPUSPEC_ERROR_FILE, "cuobjdump cannot unpack its PTX: %.500s",
                              gsp_buffer_text(&listing));
    }
    gsp_buffer_free(&packed);
    gsp_buffer_free(&listing);
    return gsp_arena_ok(arena, err) ? text : NULL;
}

bool gsp_fat_binary_read(const char *bytes, size_t size, unsigned architecture, gsp_arena *arena,
                         gsp_fat_binary_ptx *ptx, gpuspec_error **err) {
    entry_header entry, best = {0};
    size_t best_at = 0;
    *ptx = (gsp_fat_binary_ptx){0};
    for (size_t at = sizeof(file_header); at + sizeof entry <= size;
         at += entry.header_size + entry.size) {
        memcpy(&entry, bytes + at, sizeof entry);
        if (entry.header_size < sizeof entry || entry.size > size ||
            entry.header_size + entry.size > size - at)
            return gsp_fail(err, GPUSPEC_ERROR_FILE, "its fat binary is damaged");
        if (entry.kind != PTX_ENTRY)
            continue;
        if (!ptx->oldest_target || entry.target < ptx->oldest_target)
            ptx->oldest_target = entry.target;
        if (entry.target <= architecture && entry.target > best.target) {
            best = entry;
            best_at = at;
        }
    }
    if (best_at)
        ptx->text = unpack(bytes, bytes + best_at, best.header_size + best.size, arena, err);
    return !best_at || ptx->text;
}
