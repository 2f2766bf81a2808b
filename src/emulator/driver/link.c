/* The device linker. Its image is one PTX text, so it loads in any process. */
#include "emulator/driver/driver.h"
#include "emulator/run/service.h"

struct CUlinkState_st {
    gsp_object object;
    gsp_ptx_linker linker;
    gsp_jit_options options; /* the caller's, which outlive the state */
    void *log_sizes[2];      /* as they were first, since each call overwrites them */
    gsp_buffer image;
    unsigned input_count;
};

static const CUjit_option log_size_names[] = {CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
                                              CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};

/* A kernel that uses the device runtime links, and is refused as it loads. */
static bool is_built_in(const char *function) {
    return gsp_service_find(function) || gsp_is_device_runtime(function);
}

gsp_ptx_linker gsp_emu_new_linker(void) {
    return (gsp_ptx_linker){GSP_EMU_ARCHITECTURE, .is_built_in = is_built_in};
}

static void release_state(void *object) {
    CUlinkState state = object;
    gsp_ptx_linker_free(&state->linker);
    gsp_buffer_free(&state->image);
}

CUresult gsp_cuLinkCreate_v2(unsigned option_count, CUjit_option *options, void **values,
                             CUlinkState *result) {
    GSP_ENTER(CONTEXT);
    GSP_REQUIRE_VALUE(result && (!option_count || (options && values)));
    CUlinkState state = gsp_object_new(sizeof *state, GSP_OBJECT_LINK, NULL, release_state);
    GSP_REQUIRE(state, CUDA_ERROR_OUT_OF_MEMORY);
    state->linker = gsp_emu_new_linker();
    state->options = (gsp_jit_options){option_count, options, values};
    for (size_t i = 0; i < GSP_COUNT(log_size_names); i++) {
        void **size = gsp_emu_find_option(state->options, log_size_names[i]);
        state->log_sizes[i] = size ? *size : NULL;
    }
    return GSP_ANSWER(result, state);
}

static CUresult finish_call(CUlinkState state, CUresult result, gpuspec_error **err) {
    for (size_t i = 0; i < GSP_COUNT(log_size_names); i++) {
        void **size = gsp_emu_find_option(state->options, log_size_names[i]);
        if (size)
            *size = state->log_sizes[i];
    }
    return gsp_emu_finish_loading(result, state->options, err);
}

static bool is_device_runtime_library(const char *name) {
    return name && gsp_ends_with(name, "libcudadevrt.a");
}

static CUresult add(CUlinkState state, CUjitInputType type, gsp_image_source source) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(state, LINK);
    GSP_REQUIRE_VALUE((unsigned)type < CU_JIT_NUM_INPUT_TYPES && !state->image.size);
    gsp_arena *arena = &state->linker.arena;
    gsp_ptx_contents contents;
    gpuspec_error *err = NULL;
    state->input_count++;
    if (!source.name || !*source.name)
        source.name = gsp_arena_printf(arena, "input %u", state->input_count);
    if (is_device_runtime_library(source.name))
        return CUDA_SUCCESS;
    CUresult result = gsp_emu_extract(source, arena, &contents, &err);
    if (result == CUDA_SUCCESS && !gsp_ptx_linker_add(&state->linker, &contents, &err))
        result = gsp_emu_image_result(err);
    return finish_call(state, result, &err);
}

CUresult gsp_cuLinkAddData_v2(CUlinkState state, CUjitInputType type, void *data, size_t size,
                              const char *name, GSP_UNUSED unsigned option_count,
                              GSP_UNUSED CUjit_option *options, GSP_UNUSED void **values) {
    GSP_REQUIRE_VALUE(data && size);
    return add(state, type, (gsp_image_source){data, .size = size, .name = name});
}

CUresult gsp_cuLinkAddFile_v2(CUlinkState state, CUjitInputType type, const char *path,
                              GSP_UNUSED unsigned option_count, GSP_UNUSED CUjit_option *options,
                              GSP_UNUSED void **values) {
    GSP_REQUIRE_VALUE(path);
    return add(state, type, (gsp_image_source){.path = path, .name = path});
}

CUresult gsp_cuLinkComplete(CUlinkState state, void **image, size_t *size) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(state, LINK);
    gpuspec_error *err = NULL;
    if (!state->image.size && !gsp_ptx_linker_finish(&state->linker, &state->image, &err))
        gsp_buffer_free(&state->image);
    if (image)
        *image = state->image.data;
    if (size)
        *size = err ? 0 : state->image.size + 1;
    return finish_call(state, gsp_emu_result_of(err), &err);
}

CUresult gsp_cuLinkDestroy(CUlinkState state) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(state, LINK);
    gsp_object_destroy(&state->object);
    return CUDA_SUCCESS;
}
