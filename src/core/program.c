#include "core/program.h"

#include "base/fork.h"
#include "base/options.h"
#include "core/build.h"
#include "core/kernel.h"

#include <stdlib.h>

static gpuspec_program *make_program(gpuspec_context *context,
                                     const gpuspec_program_options *options, gpuspec_error **err) {
    const gpuspec_context_options *limits = &context->settings.options;
    gpuspec_program *program = malloc(sizeof *program);
    if (!program) {
        gsp_error_set_no_memory(err);
        return NULL;
    }
    *program = (gpuspec_program){.context = context,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .changed = PTHREAD_COND_INITIALIZER,
                                 .results_lock = PTHREAD_MUTEX_INITIALIZER};
    gsp_variable_values_init(&program->variables);
    if (!gsp_origin_init(
            &program->origin, options,
            (gsp_limits){limits->template_seconds, limits->template_memory, limits->source_bytes},
            err)) {
        gsp_origin_destroy(&program->origin);
        free(program);
        return NULL;
    }
    program->next = context->programs;
    context->programs = program;
    return program;
}

static bool lock_programs(gpuspec_context *context, gpuspec_error **err) {
    return gsp_fork_check(err) && pthread_mutex_lock(&context->programs_lock) == 0;
}

gpuspec_program *gpuspec_program_new(gpuspec_context *context,
                                     const gpuspec_program_options *options, gpuspec_error **err) {
    if (!GSP_GIVEN(context, err) || !GSP_GIVEN(options, err) || !lock_programs(context, err))
        return NULL;
    gpuspec_program *program = make_program(context, options, err);
    pthread_mutex_unlock(&context->programs_lock);
    return program;
}

gpuspec_program *gpuspec_program_shared(gpuspec_context *context,
                                        const gpuspec_program_options *options,
                                        gpuspec_error **err) {
    if (!GSP_GIVEN(context, err) || !GSP_GIVEN(options, err) || !lock_programs(context, err))
        return NULL;
    gpuspec_program *program = gsp_map_get(&context->shared_programs, &options, sizeof(void *));
    if (!program && (program = make_program(context, options, err))) {
        program->shared_key = options;
        if (!gsp_map_put(&context->shared_programs, &program->shared_key, sizeof(void *),
                         program)) {
            gsp_error_set_no_memory(err);
            program = NULL;
        }
    }
    pthread_mutex_unlock(&context->programs_lock);
    return program;
}

static void leave_context(gpuspec_program *program) {
    gpuspec_context *context = program->context;
    pthread_mutex_lock(&context->programs_lock);
    gpuspec_program **link = &context->programs;
    while (*link != program)
        link = &(*link)->next;
    *link = program->next;
    gsp_map_remove(&context->shared_programs, &program->shared_key, sizeof(void *));
    context->counters[GPUSPEC_MEMORY_HITS] += program->memory_hits;
    pthread_mutex_unlock(&context->programs_lock);
}

/* A misspelt name would otherwise pass in silence. */
static void warn_of_unused_variables(const gpuspec_program *program) {
    for (const gsp_variable_value *value = program->variables.first;
         value && program->kernels.count; value = value->next)
        if (!value->used)
            gsp_log_write(&program->context->settings.log, GPUSPEC_LOG_WARN,
                          "%s was set, but no variant of %s had such a variable", value->name,
                          program->origin.options.name);
}

void gpuspec_program_free(gpuspec_program *program) {
    if (!program || !gsp_fork_check(NULL))
        return;
    gsp_builds_end(program);
    leave_context(program);
    warn_of_unused_variables(program);
    size_t position = 0;
    for (gpuspec_kernel *kernel; (kernel = gsp_map_next(&program->kernels, &position));)
        gsp_kernel_free(kernel);
    gsp_map_free(&program->kernels);
    gsp_map_free(&program->variants);
    gsp_arena_free(&program->results_arena);
    gsp_variable_values_destroy(&program->variables);
    gsp_origin_destroy(&program->origin);
    free(program);
}

static bool check_sizes(const gsp_held_variants *held, const char *name, size_t size,
                        gpuspec_error **err) {
    for (size_t i = 0; i < held->count; i++) {
        const gsp_variable *variable =
            gsp_interface_find_variable(&held->items[i]->module.interface, name, NULL);
        if (variable && !gsp_variable_check_size(variable, size, err))
            return false;
    }
    return true;
}

/* A graph that was captured earlier must see the value too, so this cannot wait for a launch.
 * Loads in other CUDA contexts do wait for one. */
static bool update_loads(gpuspec_program *program, const gsp_held_variants *held,
                         gpuspec_error **err) {
    gsp_scope scope;
    if (!held->count || !program->context->has_device)
        return true;
    if (!gsp_device_enter(&program->context->device, &scope, err))
        return false;
    bool updated = true;
    for (size_t i = 0; updated && i < held->count; i++) {
        gsp_module *module = &held->items[i]->module;
        pthread_mutex_lock(&module->lock);
        updated = !gsp_module_is_loaded(module, &scope) || gsp_module_load(module, &scope, err);
        pthread_mutex_unlock(&module->lock);
    }
    gsp_device_leave(&scope);
    return updated;
}

bool gpuspec_program_set_variable(gpuspec_program *program, const char *name, const void *data,
                                  size_t size, gpuspec_error **err) {
    gsp_held_variants held;
    if (!GSP_GIVEN(program, err) || !GSP_GIVEN(name, err) || !GSP_GIVEN(data, err) ||
        !gsp_fork_check(err) || !gsp_variants_hold_all(program, &held, err))
        return false;
    bool set = check_sizes(&held, name, size, err) &&
               gsp_variable_values_set(&program->variables, name, data, size, err) &&
               update_loads(program, &held, err);
    gsp_variants_release_all(&held);
    return set;
}

static bool append_output(gsp_order *order, gpuspec_format format, gsp_buffer *output,
                          gpuspec_error **err) {
    if (format == GPUSPEC_SOURCE) {
        bool generated = gsp_order_generate(order, NULL, err);
        gsp_buffer_puts(output, generated ? order->sources->text : "");
        return generated;
    }
    if (format > GPUSPEC_CUBIN)
        return gsp_order_library(order, format, output, err);
    gsp_variant *variant = gsp_variant_obtain(order, gsp_order_instantiation(order), err);
    if (!variant)
        return false;
    const gsp_buffer *code =
        format == GPUSPEC_PTX ? &variant->module.code.ptx : &variant->module.code.cubin;
    bool found =
        !order->kernel || gsp_interface_find_entry(&variant->module.interface, order->kernel, err);
    found = found && (code->size || gsp_fail(err, GPUSPEC_ERROR_TOOLKIT,
                                             "linking a cubin needs the toolkit's nvlink"));
    gsp_buffer_append(output, code->data, code->size);
    gsp_variant_release(variant);
    return found;
}

char *gpuspec_program_output(gpuspec_program *program, const gpuspec_variant *variant,
                             gpuspec_format format, size_t *size, gpuspec_error **err) {
    if (!GSP_GIVEN(program, err))
        return NULL;
    gsp_order order;
    gsp_buffer output = {0};
    bool made = gsp_order_init(&order, program, variant,
                               format >= GPUSPEC_CUBIN ? GSP_FOR_CUBIN : GSP_FOR_TEXT, err) &&
                append_output(&order, format, &output, err) && gsp_buffer_ok(&output, err);
    gsp_order_destroy(&order);
    if (!made)
        gsp_buffer_free(&output);
    if (size)
        *size = output.size;
    return output.data;
}
