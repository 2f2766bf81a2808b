/* Finds the PTX in what a program hands over as a module. */
#include "base/file.h"
#include "emulator/driver/driver.h"
#include "ptx/fat_binary.h"

#define WRAPPER_MAGIC "\xb1\x43\x62\x46"

/* What nvcc puts in host objects, as fatbinary_section.h describes it. */
typedef struct fat_wrapper {
    char magic[4];
    uint32_t version;
    const char *fat_binary;
    const char *const *linked_from; /* ends with NULL */
} fat_wrapper;

enum { DEVICE_LINKED_VERSION = 2 };

CUresult gsp_emu_image_result(const gpuspec_error *error) {
    switch (gpuspec_error_code(error)) {
    case GPUSPEC_ERROR_FILE: return CUDA_ERROR_INVALID_IMAGE;
    case GPUSPEC_ERROR_UNSUPPORTED: return CUDA_ERROR_NO_BINARY_FOR_GPU;
    case GPUSPEC_ERROR_TOOLKIT: return CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    default: return gsp_emu_result_of(error);
    }
}

/* Of an image in memory. Machine code is refused by its header, so no more of it is needed. */
static size_t size_of(const char *image) {
    enum { ELF_HEADER_SIZE = 64 };
    if (gsp_starts_with(image, GSP_FAT_BINARY_MAGIC))
        return GSP_MAX(gsp_fat_binary_size(image, SIZE_MAX), strlen(GSP_FAT_BINARY_MAGIC));
    return gsp_starts_with(image, "\177ELF") ? ELF_HEADER_SIZE : strlen(image);
}

CUresult gsp_emu_extract(gsp_image_source source, gsp_arena *arena, gsp_ptx_contents *contents,
                         gpuspec_error **err) {
    gsp_buffer file = {0};
    CUresult result;
    GSP_REQUIRE_VALUE(source.image || source.path);
    if (source.path && !gsp_file_read(source.path, &file, err)) {
        result = gsp_emu_result_of(*err);
    } else {
        const char *bytes = source.path ? gsp_buffer_text(&file) : source.image;
        size_t size = source.path ? file.size : source.size ? source.size : size_of(bytes);
        const char *name = source.path ? source.path : source.name ? source.name : "this image";
        gsp_ptx_extract(name, bytes, size, GSP_EMU_ARCHITECTURE, arena, contents, err);
        result = gsp_emu_image_result(*err);
    }
    gsp_buffer_free(&file);
    return result;
}

/* nvlink's output is machine code, but the program keeps the units that it was made from. One with
 * no PTX may be the device runtime, so it is an error only if another needs it, or all are so. */
static CUresult link_again(const char *const *fat_binaries, gsp_ptx_linker *linker, gsp_buffer *ptx,
                           gpuspec_error **err) {
    const char *lack = NULL;
    bool any_has_ptx = false;
    for (size_t i = 0; fat_binaries[i]; i++) {
        gsp_ptx_contents contents = {0};
        const char *name = gsp_arena_printf(&linker->arena, "the program's CUDA file %zu", i + 1);
        GSP_TRY(gsp_emu_extract((gsp_image_source){fat_binaries[i], .name = name}, &linker->arena,
                                &contents, err));
        contents.is_archive = contents.count && !contents.units->text;
        lack = contents.is_archive && !lack ? contents.units->lack : lack;
        any_has_ptx |= !contents.is_archive;
        GSP_REQUIRE(gsp_ptx_linker_add(linker, &contents, err), gsp_emu_image_result(*err));
    }
    if (lack && !any_has_ptx)
        gpuspec_error_set(err, GPUSPEC_ERROR_UNSUPPORTED, "%s", lack);
    else
        gsp_ptx_linker_finish(linker, ptx, err);
    return gsp_emu_image_result(*err);
}

static CUresult read_single(gsp_image_source source, gsp_arena *arena, gsp_buffer *ptx,
                            gpuspec_error **err) {
    gsp_ptx_contents contents = {0};
    GSP_TRY(gsp_emu_extract(source, arena, &contents, err));
    if (contents.is_archive || contents.count != 1)
        gpuspec_error_set(err, GPUSPEC_ERROR_FILE, "this image is not one module; link it first");
    else if (!contents.units->text)
        gpuspec_error_set(err, GPUSPEC_ERROR_UNSUPPORTED, "%s", contents.units->lack);
    else
        gsp_buffer_puts(ptx, contents.units->text);
    gsp_buffer_ok(ptx, err);
    return gsp_emu_image_result(*err);
}

CUresult gsp_emu_find_ptx(gsp_image_source source, gsp_buffer *ptx, gpuspec_error **err) {
    const fat_wrapper *wrapper =
        source.image && gsp_starts_with(source.image, WRAPPER_MAGIC) ? source.image : NULL;
    gsp_ptx_linker linker = gsp_emu_new_linker();
    if (wrapper)
        source = (gsp_image_source){wrapper->fat_binary, .name = "a CUDA file of the program"};
    CUresult result = wrapper && wrapper->version == DEVICE_LINKED_VERSION && wrapper->linked_from
                          ? link_again(wrapper->linked_from, &linker, ptx, err)
                          : read_single(source, &linker.arena, ptx, err);
    gsp_ptx_linker_free(&linker);
    return result;
}
