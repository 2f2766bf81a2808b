#include "device/module.h"

#include "device/image.h"

#include <stdlib.h>

void gsp_module_destroy(gsp_module *module) {
    while (module->loads) {
        gsp_load *load = module->loads;
        module->loads = load->next;
        gsp_device_unload(module->device, load->handle, load->context_id);
        free(load);
    }
    gsp_interface_destroy(&module->interface);
    gsp_code_free(&module->code);
}

static gsp_load *find_load(const gsp_module *module, const gsp_scope *scope) {
    gsp_load *load = module->loads;
    while (load && load->context_id != scope->context_id)
        load = load->next;
    return load;
}

bool gsp_module_is_loaded(const gsp_module *module, const gsp_scope *scope) {
    return find_load(module, scope);
}

static gsp_load *add_load(gsp_module *module, const gsp_scope *scope, gpuspec_error **err) {
    gsp_load *load = calloc(1, sizeof *load + module->interface.variable_count * sizeof(bool));
    gsp_device_unload_orphans(scope);
    if (!load || !gsp_load_image(&scope->device->driver, &module->code, &load->handle, err)) {
        gsp_error_set_no_memory(err);
        free(load);
        return NULL;
    }
    load->context_id = scope->context_id;
    load->next = module->loads;
    module->loads = load;
    module->device = scope->device;
    ++*module->load_counter;
    return load;
}

bool gsp_variable_check_size(const gsp_variable *variable, size_t size, gpuspec_error **err) {
    return size <= variable->size || gsp_fail(err, GPUSPEC_ERROR_ARGUMENT,
                                              "the variable %s holds %zu bytes, but was given %zu",
                                              variable->name, variable->size, size);
}

static bool provide(const gsp_module *module, gsp_load *load, const gsp_variable *variable,
                    CUdeviceptr *address, gpuspec_error **err) {
    const gsp_driver *driver = &module->device->driver;
    bool found = gsp_driver_ok(
        driver, driver->ModuleGetGlobal(address, &(size_t){0}, load->handle, variable->symbol),
        "find a variable", err);
    load->provided[variable - module->interface.variables] |= found;
    return found;
}

/* It has a stream of its own, since the caller's may be capturing a graph. */
static bool write_variable(const gsp_module *module, gsp_load *load, const gsp_variable *variable,
                           const void *bytes, size_t size, gpuspec_error **err) {
    const gsp_driver *driver = &module->device->driver;
    CUdeviceptr address;
    CUstream stream;
    if (!gsp_variable_check_size(variable, size, err) ||
        (load->version && !gsp_driver_ok(driver, driver->CtxSynchronize(),
                                         "wait for running kernels before a variable changes, "
                                         "which no graph capture may overlap",
                                         err)) ||
        !provide(module, load, variable, &address, err) ||
        !gsp_driver_ok(driver, driver->StreamCreate(&stream, CU_STREAM_NON_BLOCKING),
                       "make a stream", err))
        return false;
    bool written =
        gsp_driver_ok(driver, driver->MemcpyAsync(address, (CUdeviceptr)bytes, size, stream),
                      "set a variable", err) &&
        gsp_driver_ok(driver, driver->StreamSynchronize(stream), "set a variable", err);
    driver->StreamDestroy(stream);
    return written;
}

static bool update_variables(const gsp_module *module, gsp_load *load, gpuspec_error **err) {
    gsp_variable_values *values = module->values;
    bool updated = true;
    pthread_mutex_lock(&values->lock);
    for (gsp_variable_value *value = values->first; updated && value; value = value->next) {
        const gsp_variable *variable =
            gsp_interface_find_variable(&module->interface, value->name, NULL);
        size_t size = variable ? gsp_variable_value_news(value, load->version, variable->size) : 0;
        value->used |= variable != NULL;
        updated = !size || write_variable(module, load, variable, value->bytes.data, size, err);
    }
    if (updated)
        load->version = values->version;
    pthread_mutex_unlock(&values->lock);
    return updated;
}

gsp_load *gsp_module_load(gsp_module *module, const gsp_scope *scope, gpuspec_error **err) {
    const gsp_driver *driver = &scope->device->driver;
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    driver->ThreadExchangeStreamCaptureMode(&mode);
    gsp_load *load = find_load(module, scope);
    if (!load)
        load = add_load(module, scope, err);
    bool ready = load && update_variables(module, load, err);
    driver->ThreadExchangeStreamCaptureMode(&mode);
    return ready ? load : NULL;
}

void *gsp_module_variable(gsp_module *module, const gsp_scope *scope, const char *name,
                          size_t *size, gpuspec_error **err) {
    const gsp_variable *variable = gsp_interface_find_variable(&module->interface, name, err);
    gsp_load *load = variable ? gsp_module_load(module, scope, err) : NULL;
    CUdeviceptr address;
    if (!load || !provide(module, load, variable, &address, err))
        return NULL;
    if (size)
        *size = variable->size;
    return (void *)address;
}
