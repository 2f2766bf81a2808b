/* Finds the PTX in what a program hands over as a module. */
#include "base/file.h"
#include "base/process.h"
#include "base/scratch_dir.h"
#include "emulator/driver/driver.h"

#include <dirent.h>
#include <unistd.h>

#define HOW_TO_GET_PTX                                                                             \
    "; compile with -arch=compute_80 (as -ptx or -fatbin), or add "                                \
    "-gencode arch=compute_80,code=compute_80"

enum { EXTRACTION_SECONDS = 300, PTX_ENTRY = 1 };

/* A fat binary, and each entry in it, starts with such sizes. */
typedef struct fat_header {
    char magic[4];
    uint16_t version, header_size;
    uint64_t size;
} fat_header;

typedef struct fat_entry {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
} fat_entry;

/* What nvcc puts in host objects. */
typedef struct fat_wrapper {
    char magic[4];
    uint32_t version;
    const void *fat_binary;
} fat_wrapper;

static CUresult fail(CUresult code, gpuspec_error **err, const char *reason) {
    gpuspec_error_set(err, GPUSPEC_ERROR_UNSUPPORTED, "%s", reason);
    return code;
}

static CUresult fail_machine_code(gpuspec_error **err) {
    return fail(CUDA_ERROR_NO_BINARY_FOR_GPU, err,
                "this image has only machine code, and the emulator runs PTX" HOW_TO_GET_PTX);
}

static const char *find_cuobjdump(gsp_arena *arena) {
    const char *directory = gsp_path_directory(arena, NVCC_PATH);
    const char *beside = directory ? gsp_arena_printf(arena, "%s/cuobjdump", directory) : NULL;
    if (beside && access(beside, X_OK) == 0)
        return beside;
    const char *found = gsp_path_find_program(arena, "cuobjdump");
    return found ? gsp_path_absolute(arena, found) : NULL;
}

/* Keeps the file if its target is the newest so far that the emulator runs. */
static void consider(const char *path, gsp_buffer *best, unsigned *best_target,
                     gpuspec_error **err) {
    gsp_buffer text = {0};
    gsp_ptx_module *module = gsp_file_read(path, &text, err)
                                 ? gsp_ptx_read(gsp_buffer_text(&text), text.size, err)
                                 : NULL;
    if (module && module->target_number <= GSP_EMU_ARCHITECTURE &&
        module->target_number > *best_target) {
        gsp_buffer worse = *best;
        *best = text;
        text = worse;
        *best_target = module->target_number;
    }
    gsp_ptx_free(module);
    gsp_buffer_free(&text);
}

static CUresult choose_extracted(gsp_arena *arena, const char *directory, gsp_buffer *ptx,
                                 gpuspec_error **err) {
    DIR *listing = opendir(directory);
    unsigned target = 0, count = 0;
    for (const struct dirent *entry; listing && !gsp_failed(err) && (entry = readdir(listing));) {
        if (!gsp_ends_with(entry->d_name, ".ptx"))
            continue;
        const char *path = gsp_arena_printf(arena, "%s/%s", directory, entry->d_name);
        if (gsp_arena_ok(arena, err))
            consider(path, ptx, &target, err);
        count++;
    }
    if (listing)
        closedir(listing);
    if (gsp_failed(err))
        return gsp_emu_result_of(*err);
    if (!count)
        return fail(CUDA_ERROR_INVALID_IMAGE, err, "cuobjdump cannot read this fat binary's PTX");
    return target ? CUDA_SUCCESS
                  : fail(CUDA_ERROR_NO_BINARY_FOR_GPU, err,
                         "this fat binary's PTX is all newer than sm_80" HOW_TO_GET_PTX);
}

/* The PTX is compressed in a way that NVIDIA does not document. */
static CUresult extract(gsp_arena *arena, const void *image, size_t size, gsp_buffer *ptx,
                        gpuspec_error **err) {
    const char *argv[] = {find_cuobjdump(arena), "-xptx", "all", "image.fatbin", NULL};
    if (!argv[0])
        return fail(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, err,
                    "reading a fat binary needs cuobjdump, which is neither beside " NVCC_PATH
                    " nor on PATH; PyPI has it as nvidia-cuda-cuobjdump");
    const char *directory = gsp_scratch_dir_make(arena, err);
    const char *path = directory ? gsp_arena_printf(arena, "%s/%s", directory, argv[3]) : NULL;
    gsp_process process = {argv, .directory = directory, .timeout_seconds = EXTRACTION_SECONDS};
    gsp_buffer output = {0};
    int status;
    CUresult result = CUDA_ERROR_OPERATING_SYSTEM;
    if (gsp_arena_ok(arena, err) && path && gsp_file_write(path, image, size, err) &&
        gsp_process_run(&process, &output, &status, err))
        result = choose_extracted(arena, directory, ptx, err);
    gsp_buffer_free(&output);
    gsp_scratch_dir_remove(directory);
    return result;
}

static bool has_ptx_entry(const char *entries, uint64_t size) {
    fat_entry entry;
    for (uint64_t at = 0; at + sizeof entry <= size; at += entry.header_size + entry.size) {
        memcpy(&entry, entries + at, sizeof entry);
        if (entry.kind == PTX_ENTRY)
            return true;
        if (entry.header_size < sizeof entry || entry.size > size)
            break;
    }
    return false;
}

static CUresult read_fat_binary(const char *image, size_t size, gsp_buffer *ptx,
                                gpuspec_error **err) {
    fat_header header = {0};
    memcpy(&header, image, GSP_MIN(size, sizeof header));
    if (header.header_size != sizeof header || header.size > UINT32_MAX ||
        header.size + sizeof header > size)
        return fail(CUDA_ERROR_INVALID_IMAGE, err, "this fat binary is damaged");
    if (!has_ptx_entry(image + sizeof header, header.size))
        return fail_machine_code(err);
    gsp_arena arena = {0};
    CUresult result = extract(&arena, image, sizeof header + header.size, ptx, err);
    gsp_arena_free(&arena);
    return result;
}

/* `size` is SIZE_MAX if it is not known. */
static CUresult read_image(const void *image, size_t size, gsp_buffer *ptx, gpuspec_error **err) {
    GSP_REQUIRE_VALUE(image);
    if (size == SIZE_MAX && gsp_starts_with(image, "\xb1\x43\x62\x46"))
        return read_image(((const fat_wrapper *)image)->fat_binary, size, ptx, err);
    if (gsp_starts_with(image, "\x50\xed\x55\xba"))
        return read_fat_binary(image, size, ptx, err);
    if (gsp_starts_with(image, "\177ELF"))
        return fail_machine_code(err);
    if (!strstr(image, ".version"))
        return fail(CUDA_ERROR_INVALID_IMAGE, err,
                    "this image is neither a fat binary nor PTX, which has a .version");
    gsp_buffer_puts(ptx, image);
    return gsp_buffer_ok(ptx, err) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult gsp_emu_find_ptx(gsp_image_source source, gsp_buffer *ptx, gpuspec_error **err) {
    if (!source.path)
        return read_image(source.image, SIZE_MAX, ptx, err);
    gsp_buffer image = {0};
    CUresult result = gsp_file_read(source.path, &image, err)
                          ? read_image(gsp_buffer_text(&image), image.size, ptx, err)
                          : gsp_emu_result_of(*err);
    gsp_buffer_free(&image);
    return result;
}
