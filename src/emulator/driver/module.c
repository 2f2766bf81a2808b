/* Modules. Every kernel is decoded as its module loads, so that is where wrong PTX is reported. */
#include "emulator/driver/driver.h"
#include "emulator/environment.h"

#include <stdio.h>

/* Each module's functions have addresses of their own, which no memory has. */
#define FIRST_FUNCTION_ADDRESS (UINT64_C(0x7e00) << 48)

static void release_module(void *object) {
    CUmodule module = object;
    gsp_map_free(&module->unit.placements);
    gsp_arena_free(&module->arena);
    gsp_ptx_free(module->unit.ptx);
}

static bool check_target(const gsp_ptx_module *ptx, gpuspec_error **err) {
    if (ptx->target_number > GSP_EMU_ARCHITECTURE)
        return gsp_fail(err, GPUSPEC_ERROR_COMPILE,
                        "this PTX is for %s, and the emulator presents sm_%d; compile with "
                        "-arch=compute_%d",
                        ptx->target, GSP_EMU_ARCHITECTURE, GSP_EMU_ARCHITECTURE);
    return ptx->address_bits == 64 ||
           gsp_fail(err, GPUSPEC_ERROR_COMPILE, "this PTX needs `.address_size 64`");
}

static bool read_unit(CUmodule module, const gsp_buffer *text, gpuspec_error **err) {
    gsp_unit *unit = &module->unit;
    const gsp_ptx_module *ptx = unit->ptx = gsp_ptx_read(text->data, text->size, err);
    if (!ptx || !check_target(ptx, err))
        return false;
    unit->bodies = gsp_arena_alloc(&module->arena, ptx->function_count, sizeof *unit->bodies);
    module->functions = gsp_arena_alloc(&module->arena, ptx->function_count, sizeof(CUfunction));
    if (!gsp_arena_ok(&module->arena, err))
        return false;
    for (size_t i = 0; i < ptx->function_count; i++)
        if (ptx->functions[i].is_defined &&
            !gsp_ptx_read_body(ptx, &ptx->functions[i], text->data, text->size, &module->arena,
                               &unit->bodies[i], err))
            return false;
    return true;
}

/* A kernel that the emulator refuses leaves the others usable. */
static bool decode_kernel(CUmodule module, size_t index, gpuspec_error **err) {
    CUfunction function = gsp_object_new(sizeof *function, GSP_OBJECT_FUNCTION, module, NULL);
    gpuspec_error *problem = NULL;
    if (!function)
        return gsp_fail_memory(err);
    module->functions[index] = function;
    function->kernel = &module->unit.ptx->functions[index];
    function->carveout = CU_SHAREDMEM_CARVEOUT_DEFAULT;
    function->program =
        gsp_decode_kernel(&module->unit, function->kernel, &module->arena, &problem);
    if (function->program)
        function->most_dynamic_shared =
            GSP_EMU_DEFAULT_SHARED - (int)function->program->declared_shared_bytes;
    if (gpuspec_error_code(problem) == GPUSPEC_ERROR_UNSUPPORTED) {
        function->refusal = gsp_arena_text(&module->arena, gpuspec_error_message(problem));
        gpuspec_error_clear(&problem);
    }
    if (problem)
        gsp_error_move(err, problem);
    return !problem && gsp_arena_ok(&module->arena, err);
}

static bool decode_kernels(CUmodule module, gpuspec_error **err) {
    const gsp_ptx_module *ptx = module->unit.ptx;
    const char *refusal = NULL;
    bool any_runs = false;
    for (size_t i = 0; i < ptx->function_count; i++) {
        if (!gsp_ptx_is_defined_kernel(&ptx->functions[i]))
            continue;
        if (!decode_kernel(module, i, err))
            return false;
        any_runs |= module->functions[i]->program != NULL;
        refusal = refusal ? refusal : module->functions[i]->refusal;
    }
    return any_runs || !refusal || gsp_fail(err, GPUSPEC_ERROR_UNSUPPORTED, "%s", refusal);
}

CUresult gsp_emu_result_of(const gpuspec_error *error) {
    switch (gpuspec_error_code(error)) {
    case GPUSPEC_OK: return CUDA_SUCCESS;
    case GPUSPEC_ERROR_MEMORY: return CUDA_ERROR_OUT_OF_MEMORY;
    case GPUSPEC_ERROR_FILE: return CUDA_ERROR_FILE_NOT_FOUND;
    case GPUSPEC_ERROR_UNSUPPORTED: return CUDA_ERROR_NOT_SUPPORTED;
    default: return CUDA_ERROR_INVALID_PTX;
    }
}

CUresult gsp_emu_load_module(CUcontext context, const gsp_buffer *ptx, CUmodule *result,
                             gpuspec_error **err) {
    CUmodule module = gsp_object_new(sizeof *module, GSP_OBJECT_MODULE, context, release_module);
    GSP_REQUIRE(module, CUDA_ERROR_OUT_OF_MEMORY);
    module->unit.first_function_address = FIRST_FUNCTION_ADDRESS | (module->object.id & 0xffff)
                                                                       << 32;

    gsp_host_environment host;
    gsp_host_environment_set_aside(&host);
    if (read_unit(module, ptx, err) && gsp_emu_place_variables(module, err) &&
        decode_kernels(module, err))
        *result = module;
    else
        gsp_object_destroy(&module->object);
    gsp_host_environment_restore(&host);
    return gsp_emu_result_of(*err);
}

void **gsp_emu_find_option(gsp_jit_options options, CUjit_option name) {
    for (unsigned i = 0; options.names && options.values && i < options.count; i++)
        if (options.names[i] == name)
            return &options.values[i];
    return NULL;
}

static void write_log(gsp_jit_options options, CUjit_option buffer_name, CUjit_option size_name,
                      const char *text) {
    void **buffer = gsp_emu_find_option(options, buffer_name),
         **size = gsp_emu_find_option(options, size_name);
    size_t room = size ? (unsigned)(uintptr_t)*size : 0;
    if (!buffer || !*buffer || !room)
        return;
    (void)snprintf(*buffer, room, "%s", text);
    *size = (void *)strlen(*buffer);
}

CUresult gsp_emu_finish_loading(CUresult result, gsp_jit_options options, gpuspec_error **err) {
    write_log(options, CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
    write_log(options, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
              gpuspec_error_message(*err));
    if (*err)
        gsp_emu_explain(result, "%s", gpuspec_error_message(*err));
    gpuspec_error_clear(err);
    return result;
}

static CUresult load(CUmodule *module, gsp_image_source source, gsp_jit_options options) {
    GSP_ENTER(HEALTH);
    GSP_REQUIRE_VALUE(module);
    gsp_buffer ptx = {0};
    gpuspec_error *err = NULL;
    CUresult result = gsp_emu_find_ptx(source, &ptx, &err);
    if (result == CUDA_SUCCESS)
        result = gsp_emu_load_module(call.context, &ptx, module, &err);
    gsp_buffer_free(&ptx);
    return gsp_emu_finish_loading(result, options, &err);
}

CUresult gsp_cuModuleLoad(CUmodule *module, const char *path) {
    return load(module, (gsp_image_source){.path = path}, (gsp_jit_options){0});
}

CUresult gsp_cuModuleLoadData(CUmodule *module, const void *image) {
    return gsp_cuModuleLoadDataEx(module, image, 0, NULL, NULL);
}

CUresult gsp_cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned option_count,
                                CUjit_option *options, void **values) {
    return load(module, (gsp_image_source){.image = image},
                (gsp_jit_options){option_count, options, values});
}

CUresult gsp_cuModuleUnload(CUmodule module) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(module, MODULE);
    GSP_REQUIRE(!module->library, CUDA_ERROR_NOT_PERMITTED);
    gsp_object_destroy(&module->object);
    return CUDA_SUCCESS;
}

CUresult gsp_cuModuleGetLoadingMode(CUmoduleLoadingMode *mode) {
    return GSP_ANSWER(mode, CU_MODULE_EAGER_LOADING);
}

CUresult gsp_cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(module, MODULE);
    GSP_REQUIRE_VALUE(name);
    const gsp_ptx_symbol *symbol = gsp_ptx_find(module->unit.ptx, name);
    GSP_REQUIRE(symbol && symbol->is_function && module->functions[symbol->index],
                CUDA_ERROR_NOT_FOUND);
    return GSP_ANSWER(function, module->functions[symbol->index]);
}

CUresult gsp_cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *size, CUmodule module,
                                  const char *name) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(module, MODULE);
    GSP_REQUIRE_VALUE(name && (address || size));
    const gsp_placement *placement =
        gsp_unit_placement(&module->unit, gsp_ptx_find_variable(module->unit.ptx, name));
    GSP_REQUIRE(placement, CUDA_ERROR_NOT_FOUND);
    if (address)
        *address = placement->storage;
    if (size)
        *size = placement->variable->size;
    return CUDA_SUCCESS;
}

#if CUDA_VERSION >= 12040
CUresult gsp_cuModuleGetFunctionCount(unsigned *count, CUmodule module) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(module, MODULE);
    return GSP_ANSWER(count, gsp_object_list_owned(&module->object, NULL, 0));
}

CUresult gsp_cuModuleEnumerateFunctions(CUfunction *functions, unsigned most, CUmodule module) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(module, MODULE);
    GSP_REQUIRE_VALUE(functions);
    gsp_object_list_owned(&module->object, functions, most);
    return CUDA_SUCCESS;
}
#endif
