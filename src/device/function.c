#include "device/geometry.h"

#include <stdlib.h>

void gsp_function_destroy(gsp_function *function) {
    for (gsp_binding *binding = function->bindings, *next; binding; binding = next) {
        next = binding->next;
        free(binding);
    }
}

static gsp_binding *find_binding(const gsp_function *function, const gsp_scope *scope) {
    gsp_binding *binding = function->bindings;
    while (binding && binding->context_id != scope->context_id)
        binding = binding->next;
    return binding;
}

/* Shared memory past 48 KiB must be asked for. Asking for all of it once costs a launch nothing. */
static CUresult read_function(const gsp_device *device, CUmodule module, const char *symbol,
                              gsp_binding *binding) {
    const gsp_driver *driver = &device->driver;
    CUresult result = driver->ModuleGetFunction(&binding->handle, module, symbol);
    if (result == CUDA_SUCCESS)
        result = driver->FuncGetAttribute(&binding->max_threads,
                                          CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, binding->handle);
    if (result == CUDA_SUCCESS)
        result = driver->FuncGetAttribute(&binding->static_shared,
                                          CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, binding->handle);
    if (result == CUDA_SUCCESS)
        driver->FuncSetAttribute(binding->handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                 device->info.shared_per_block - binding->static_shared);
    if (result == CUDA_SUCCESS && device->has_clusters)
        driver->FuncSetAttribute(binding->handle,
                                 CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    return result;
}

static gsp_binding *add_binding(gsp_function *function, const gsp_load *load, gpuspec_error **err) {
    gsp_binding *binding = calloc(1, sizeof *binding);
    if (!binding || !gsp_driver_ok(&function->device->driver,
                                   read_function(function->device, load->handle,
                                                 function->entry->symbol, binding),
                                   "load the kernel", err)) {
        gsp_error_set_no_memory(err);
        free(binding);
        return NULL;
    }
    gsp_prepare_plain_geometry(function, binding);
    binding->context_id = load->context_id;
    binding->next = function->bindings;
    function->bindings = binding;
    return binding;
}

static bool check_constants(const gsp_function *function, const gsp_load *load,
                            gpuspec_error **err) {
    const gsp_interface *interface = &function->module->interface;
    for (size_t i = 0; i < interface->variable_count; i++)
        if (function->entry->reaches[i] && interface->variables[i].needs_value &&
            !load->provided[i])
            return gsp_fail(err, GPUSPEC_ERROR_ARGUMENT,
                            "%s reads the __constant__ %s, which has no value: give it an "
                            "initialiser, or call gpuspec_program_set_variable",
                            function->entry->name, interface->variables[i].name);
    return true;
}

const gsp_binding *gsp_function_bind(gsp_function *function, const gsp_scope *scope, bool to_run,
                                     gpuspec_error **err) {
    gsp_module *module = function->module;
    gsp_binding *binding = find_binding(function, scope);
    if (binding && binding->ready_version == module->values->version)
        return binding;
    pthread_mutex_lock(&module->lock);
    const gsp_load *load = gsp_module_load(module, scope, err);
    binding = load ? find_binding(function, scope) : NULL;
    if (load && !binding)
        binding = add_binding(function, load, err);
    if (binding && check_constants(function, load, to_run ? err : NULL))
        binding->ready_version = load->version;
    else if (to_run)
        binding = NULL;
    pthread_mutex_unlock(&module->lock);
    return binding;
}

CUfunction gsp_function_handle(gsp_function *function, gpuspec_error **err) {
    gsp_scope scope;
    if (!gsp_device_enter(function->device, &scope, err))
        return NULL;
    const gsp_binding *binding = gsp_function_bind(function, &scope, false, err);
    gsp_device_leave(&scope);
    return binding ? binding->handle : NULL;
}
