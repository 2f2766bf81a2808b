/* Code that the tuner sent, loaded and launched. */
#include "tune/worker/worker.h"

enum { OWN_BLOCK = 256, OWN_BLOCKS_PER_SM = 8 };

void relocate(const worker *self, char *bytes, size_t size) {
    for (uint64_t word, at = 0; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        const gsp_region *region = gsp_find_region(self->regions, self->region_count, word);
        if (region)
            word = (uintptr_t)self->work + region->offset + (word - region->address);
        memcpy(bytes + at, &word, sizeof word);
    }
}

bool module_open(worker *self, gsp_module *module, gsp_variable_values *variables, gsp_part ptx,
                 gsp_part cubin, gpuspec_error **err) {
    *module = (gsp_module){.values = variables,
                           .load_counter = &self->context->counters[GPUSPEC_LOADS],
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    gsp_buffer_append(&module->code.ptx, ptx.bytes, ptx.size);
    gsp_buffer_append(&module->code.cubin, cubin.bytes, cubin.size);
    return gsp_buffer_ok(&module->code.ptx, err) && gsp_buffer_ok(&module->code.cubin, err) &&
           gsp_interface_read(&module->interface, ptx.bytes, strlen(ptx.bytes), err);
}

bool function_open(worker *self, gsp_function *function, gsp_module *module, const char *symbol,
                   gpuspec_error **err) {
    const gsp_entry *entry = gsp_interface_find_entry(&module->interface, symbol, err);
    if (entry)
        *function = (gsp_function){.device = self->device,
                                   .module = module,
                                   .entry = entry,
                                   .parameters = entry->parameters};
    return entry;
}

bool image_open(worker *self, image *it, const gsp_part *parts, gpuspec_error **err) {
    *it = (image){0};
    if (!module_open(self, &it->module, &self->variables, parts[GSP_PTX_PART],
                     parts[GSP_CUBIN_PART], err) ||
        !function_open(self, &it->function, &it->module, parts[GSP_SYMBOL_PART].bytes, err))
        return false;
    memcpy(&it->function.shape, parts[GSP_SHAPE_PART].bytes, sizeof it->function.shape);
    char *at = (char *)parts[GSP_ARGUMENTS_PART].bytes, *end = at + parts[GSP_ARGUMENTS_PART].size;
    for (gsp_argument_head head; at < end; at += gsp_round_up(head.size, sizeof head)) {
        memcpy(&head, at, sizeof head);
        at += sizeof head;
        if (head.may_hold_pointers)
            relocate(self, at, head.size);
        gsp_buffer_append(&it->args,
                          &(gpuspec_arg){GPUSPEC_ARG_UNCHECKED, GPUSPEC_VOID, head.size, at},
                          sizeof(gpuspec_arg));
    }
    return gsp_buffer_ok(&it->args, err);
}

void image_close(image *it) {
    gsp_function_destroy(&it->function);
    gsp_module_destroy(&it->module);
    gsp_buffer_free(&it->args);
}

bool image_launch(const worker *self, image *it, gpuspec_error **err) {
    gpuspec_launch_options options = self->setup->launch;
    options.stream = NULL;
    return !gsp_failed(err) &&
           gsp_function_launch(&it->function, &options, (const gpuspec_arg *)it->args.data,
                               GSP_BUFFER_COUNT(&it->args, gpuspec_arg), err);
}

bool launch_own(const worker *self, gsp_function *function, uint64_t count,
                const gpuspec_tune_options *with, gpuspec_error **err) {
    int64_t blocks = GSP_MIN((int64_t)count / OWN_BLOCK + 1,
                             (int64_t)OWN_BLOCKS_PER_SM * self->device->info.sm_count);
    return !gsp_failed(err) &&
           gsp_function_launch(function,
                               GPUSPEC_LAUNCH_OPTIONS(.grid = {blocks}, .block = {OWN_BLOCK}),
                               with->args, with->arg_count, err);
}
