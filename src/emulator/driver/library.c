/* A library is PTX that belongs to no context. It becomes a module in each one that uses it. */
#include "emulator/driver/driver.h"

struct CUlib_st {
    gsp_object object;
    gsp_buffer text;
    gsp_ptx_module *ptx;
};

struct CUkern_st {
    gsp_object object;
    const char *name;
};

/* `context` may be NULL for any. */
static CUmodule find_module(CUlibrary library, CUcontext context) {
    size_t position = 0;
    for (gsp_object *object; (object = gsp_map_next(&gsp_emu.handles, &position));)
        if (object->kind == GSP_OBJECT_MODULE && ((CUmodule)object)->library == library &&
            (!context || object->owner == &context->object))
            return (CUmodule)object;
    return NULL;
}

static void release_library(void *object) {
    CUlibrary library = object;
    for (CUmodule module; (module = find_module(library, NULL));)
        gsp_object_destroy(&module->object);
    gsp_ptx_free(library->ptx);
    gsp_buffer_free(&library->text);
}

static bool list_kernels(CUlibrary library, gpuspec_error **err) {
    const gsp_ptx_module *ptx = library->ptx =
        gsp_ptx_read(library->text.data, library->text.size, err);
    for (size_t i = 0; ptx && i < ptx->function_count; i++) {
        if (!gsp_ptx_is_defined_kernel(&ptx->functions[i]))
            continue;
        CUkernel kernel = gsp_object_new(sizeof *kernel, GSP_OBJECT_KERNEL, library, NULL);
        if (!kernel)
            return gsp_fail_memory(err);
        kernel->name = ptx->functions[i].name;
    }
    return ptx != NULL;
}

static CUresult load(CUlibrary *result, gsp_image_source source, gsp_jit_options options) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_VALUE(result);
    CUlibrary library = gsp_object_new(sizeof *library, GSP_OBJECT_LIBRARY, NULL, release_library);
    GSP_REQUIRE(library, CUDA_ERROR_OUT_OF_MEMORY);
    gpuspec_error *err = NULL;
    CUresult loaded = gsp_emu_find_ptx(source, &library->text, &err);
    if (loaded == CUDA_SUCCESS && !list_kernels(library, &err))
        loaded = gsp_emu_result_of(err);
    if (loaded == CUDA_SUCCESS)
        *result = library;
    else
        gsp_object_destroy(&library->object);
    return gsp_emu_finish_loading(loaded, options, &err);
}

CUresult gsp_cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *options,
                               void **values, unsigned option_count,
                               GSP_UNUSED CUlibraryOption *hints, GSP_UNUSED void **hint_values,
                               GSP_UNUSED unsigned hint_count) {
    return load(library, (gsp_image_source){.image = image},
                (gsp_jit_options){option_count, options, values});
}

CUresult gsp_cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *options,
                                   void **values, unsigned option_count,
                                   GSP_UNUSED CUlibraryOption *hints, GSP_UNUSED void **hint_values,
                                   GSP_UNUSED unsigned hint_count) {
    return load(library, (gsp_image_source){.path = path},
                (gsp_jit_options){option_count, options, values});
}

CUresult gsp_cuLibraryUnload(CUlibrary library) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(library, LIBRARY);
    gsp_object_destroy(&library->object);
    return CUDA_SUCCESS;
}

CUresult gsp_cuLibraryGetModule(CUmodule *module, CUlibrary library) {
    GSP_ENTER(HEALTH);
    GSP_REQUIRE_HANDLE(library, LIBRARY);
    GSP_TRY(GSP_ANSWER(module, find_module(library, call.context)));
    if (*module)
        return CUDA_SUCCESS;
    gpuspec_error *err = NULL;
    CUresult result = gsp_emu_load_module(call.context, &library->text, module, &err);
    if (*module)
        (*module)->library = library;
    return gsp_emu_finish_loading(result, (gsp_jit_options){0}, &err);
}

CUresult gsp_cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(library, LIBRARY);
    GSP_REQUIRE_VALUE(name);
    for (gsp_object *owned = library->object.first_owned; owned; owned = owned->next)
        if (gsp_equal(((CUkernel)owned)->name, name))
            return GSP_ANSWER(kernel, (CUkernel)owned);
    return CUDA_ERROR_NOT_FOUND;
}

CUresult gsp_cuLibraryGetGlobal(CUdeviceptr *address, size_t *size, CUlibrary library,
                                const char *name) {
    CUmodule module;
    GSP_TRY(gsp_cuLibraryGetModule(&module, library));
    return gsp_cuModuleGetGlobal_v2(address, size, module, name);
}

CUresult gsp_cuKernelGetFunction(CUfunction *function, CUkernel kernel) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(kernel, KERNEL);
    CUmodule module;
    GSP_TRY(gsp_cuLibraryGetModule(&module, (CUlibrary)kernel->object.owner));
    return gsp_cuModuleGetFunction(function, module, kernel->name);
}

CUresult gsp_cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                                  CUdevice device) {
    GSP_REQUIRE_DEVICE(device);
    return gsp_cuFuncGetAttribute(value, attribute, (CUfunction)kernel);
}

CUresult gsp_cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                                  CUdevice device) {
    GSP_REQUIRE_DEVICE(device);
    return gsp_cuFuncSetAttribute((CUfunction)kernel, attribute, value);
}

CUresult gsp_cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device) {
    GSP_REQUIRE_DEVICE(device);
    return gsp_cuFuncSetCacheConfig((CUfunction)kernel, config);
}

#if CUDA_VERSION >= 12040
CUresult gsp_cuLibraryGetKernelCount(unsigned *count, CUlibrary library) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(library, LIBRARY);
    return GSP_ANSWER(count, gsp_object_list_owned(&library->object, NULL, 0));
}

CUresult gsp_cuLibraryEnumerateKernels(CUkernel *kernels, unsigned most, CUlibrary library) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(library, LIBRARY);
    GSP_REQUIRE_VALUE(kernels);
    gsp_object_list_owned(&library->object, kernels, most);
    return CUDA_SUCCESS;
}

CUresult gsp_cuKernelGetName(const char **name, CUkernel kernel) {
    GSP_ENTER(INIT);
    GSP_REQUIRE_HANDLE(kernel, KERNEL);
    return GSP_ANSWER(name, kernel->name);
}

CUresult gsp_cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size) {
    return gsp_cuFuncGetParamInfo((CUfunction)kernel, index, offset, size);
}
#endif
