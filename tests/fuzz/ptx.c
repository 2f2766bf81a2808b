/* PTX and its containers: the reader, the linker, and the emulator. */
#include "fuzz/readers.h"

#include "compile/interface.h"
#include "emulator/driver/driver.h"

#include <stdlib.h>

enum { DATA_BYTES = 1 << 16, MOST_PARAMETERS = 64 };

static CUcontext open_emulator(void) {
    CUcontext context;
    MUST(gsp_cuInit(0) == CUDA_SUCCESS && gsp_cuCtxCreate_v2(&context, 0, 0) == CUDA_SUCCESS);
    return context;
}

static CUmodule load(CUcontext context, const gsp_buffer *text, gpuspec_error **err) {
    CUmodule module = NULL;
    MUST((gsp_emu_load_module(context, text, &module, err) == CUDA_SUCCESS) == (module != NULL));
    return module;
}

bool read_ptx(const char *bytes, size_t size, gpuspec_error **err) {
    gsp_buffer text = {0};
    gsp_interface interface;
    gsp_buffer_append(&text, bytes, size);
    if (gsp_interface_read(&interface, text.data, text.size, err)) {
        CUcontext context = open_emulator();
        load(context, &text, err);
        MUST(gsp_cuCtxDestroy_v2(context) == CUDA_SUCCESS);
    }
    gsp_interface_destroy(&interface);
    gsp_buffer_free(&text);
    return !*err;
}

/* Every parameter, however large, is filled with the address of some memory. */
static void run_kernels(CUmodule module, size_t first) {
    static CUdeviceptr filler[1 << 12];
    void *arguments[MOST_PARAMETERS];
    CUdeviceptr data;
    MUST(gsp_cuMemAlloc_v2(&data, DATA_BYTES) == CUDA_SUCCESS &&
         gsp_cuMemsetD8_v2(data, 0, DATA_BYTES) == CUDA_SUCCESS);
    for (size_t i = 0; i < GSP_COUNT(filler); i++) {
        filler[i] = data;
        arguments[i % MOST_PARAMETERS] = filler;
    }
    size_t count = module->unit.ptx->function_count;
    for (size_t i = 0; i < count && gsp_cuCtxSynchronize() == CUDA_SUCCESS; i++) {
        CUfunction function = module->functions[(first + i) % count];
        if (function && function->kernel->parameter_count <= MOST_PARAMETERS)
            gsp_cuLaunchKernel(function, 2, 1, 1, 64, 1, 1, 1024, NULL, arguments, NULL);
    }
}

/* A form feed starts another unit, which is linked if it is wanted, as from an archive. */
static bool link_units(char *units, gsp_buffer *text, gpuspec_error **err) {
    gsp_ptx_linker linker = gsp_emu_new_linker();
    for (const char *unit; !*err && (unit = strsep(&units, "\f"));) {
        gsp_ptx_contents contents = {&(gsp_ptx_unit){"unit", .text = unit}, 1,
                                     .is_archive = gsp_ptx_linker_count(&linker) > 0};
        gsp_ptx_linker_add(&linker, &contents, err);
    }
    bool linked = !*err && gsp_ptx_linker_finish(&linker, text, err);
    gsp_ptx_linker_free(&linker);
    return linked;
}

bool read_kernel(const char *bytes, size_t size, gpuspec_error **err) {
    gsp_buffer units = {0}, text = {0};
    gsp_buffer_append(&units, bytes, size);
    setenv("GPUSPEC_CHECK", size % 2 ? "timeout=0.01" : "all,timeout=0.01", true);
    if (link_units(units.data, &text, err)) {
        CUcontext context = open_emulator();
        CUmodule module = load(context, &text, err);
        /* A fault ends the runs, so they start from a kernel that varies with the input. */
        if (module)
            run_kernels(module, size);
        MUST(gsp_cuCtxDestroy_v2(context) == CUDA_SUCCESS);
    }
    gsp_buffer_free(&units);
    gsp_buffer_free(&text);
    return !*err;
}

/* No PTX suits architecture 0, so none goes to cuobjdump, which is not ours to fuzz. */
bool read_container(const char *bytes, size_t size, gpuspec_error **err) {
    gsp_arena arena = {0};
    gsp_ptx_contents contents;
    bool read = gsp_ptx_extract("input", bytes, size, 0, &arena, &contents, err);
    for (size_t i = 0; read && i < contents.count; i++)
        MUST(contents.units[i].name && !contents.units[i].text != !contents.units[i].lack);
    gsp_arena_free(&arena);
    return read;
}
