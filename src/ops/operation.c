#include "ops/operation.h"

#include <inttypes.h>
#include <stdlib.h>

const gpuspec_enumerator gsp_type_names[] = {{"bool", GPUSPEC_BOOL}, {"i8", GPUSPEC_I8},
                                             {"u8", GPUSPEC_U8},     {"i16", GPUSPEC_I16},
                                             {"u16", GPUSPEC_U16},   {"i32", GPUSPEC_I32},
                                             {"u32", GPUSPEC_U32},   {"i64", GPUSPEC_I64},
                                             {"u64", GPUSPEC_U64},   {"f16", GPUSPEC_F16},
                                             {"bf16", GPUSPEC_BF16}, {"f32", GPUSPEC_F32},
                                             {"f64", GPUSPEC_F64},   {NULL, 0}};

const gpuspec_enumerator gsp_border_names[] = {
    {"reflect", GPUSPEC_REFLECT}, {"constant", GPUSPEC_CONSTANT}, {"nearest", GPUSPEC_NEAREST},
    {"mirror", GPUSPEC_MIRROR},   {"wrap", GPUSPEC_WRAP},         {NULL, 0}};

static bool check_array(const gsp_op_call *call, const gpuspec_array *array, const char *role,
                        bool may_be_value, gpuspec_error **err) {
    if (!array)
        return gsp_op_refuse(err, "the %s is NULL", role);
    if (!gsp_array_check(array, role, err))
        return false;
    if (array->by_value)
        return may_be_value || gsp_op_refuse(err, "this %s cannot be passed by value", role);
    return !gsp_array_count(array) || gpuspec_is_reachable(call->context, array->data) ||
           (gpuspec_context_device(call->context, err) &&
            gsp_op_refuse(
                err, "the %s lies in host memory that the device cannot reach, or in freed memory",
                role));
}

bool gsp_op_plan(const gsp_operation *operation, const gsp_op_call *call, gpuspec_array *result,
                 gpuspec_error **err) {
    if (err && *err)
        return false;
    if (!call->config || *(const size_t *)call->config != operation->config_size) {
        gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "%s needs a config whose struct_size is %zu",
                          operation->name, operation->config_size);
        return false;
    }
    if (call->input_count < operation->fewest_inputs || call->input_count > operation->most_inputs)
        return gsp_op_refuse(err, "%s takes %s%zu input%s, but was given %zu", operation->name,
                             operation->fewest_inputs == operation->most_inputs ? ""
                             : call->input_count < operation->fewest_inputs     ? "at least "
                                                                                : "at most ",
                             call->input_count < operation->fewest_inputs ? operation->fewest_inputs
                                                                          : operation->most_inputs,
                             operation->most_inputs == 1 ? "" : "s", call->input_count);
    for (size_t i = 0; i < call->input_count; i++)
        if (!check_array(call, call->inputs ? &call->inputs[i] : NULL, "input",
                         operation->takes_values, err))
            return false;
    *result = (gpuspec_array){0};
    return operation->plan(call, result, err);
}

static bool check_output(const gsp_operation *operation, const gpuspec_array *out,
                         const gpuspec_array *result, gpuspec_error **err) {
    gpuspec_type type = operation->takes_any_type ? out->type : result->type;
    if (out->type != type || out->ndim != result->ndim)
        return gsp_op_refuse(err, "the output of %s must be %dD %s, not %dD %s", operation->name,
                             result->ndim, gpuspec_type_name(type), out->ndim,
                             gpuspec_type_name(out->type));
    for (int axis = 0; axis < out->ndim; axis++)
        if (out->shape[axis] != result->shape[axis])
            return gsp_op_refuse(
                err, "axis %d of the output of %s must have extent %" PRId64 ", not %" PRId64, axis,
                operation->name, result->shape[axis], out->shape[axis]);
    return !gsp_array_overlaps_itself(out) ||
           gsp_op_refuse(err, "the elements of the output of %s overlap each other",
                         operation->name);
}

bool gsp_op_perform(const gsp_operation *operation, const gsp_op_call *call, gpuspec_error **err) {
    gpuspec_array result;
    if ((err && *err) ||
        (call->output_count - 1 >= GPUSPEC_MOST_OUTPUTS &&
         !gsp_op_refuse(err, "%s needs 1 to %d outputs", operation->name, GPUSPEC_MOST_OUTPUTS)))
        return false;
    for (size_t i = 0; i < call->output_count; i++)
        if (!check_array(call, call->outputs ? &call->outputs[i] : NULL, "output", false, err))
            return false;
    if (!gsp_op_plan(operation, call, &result, err))
        return false;
    for (size_t i = 0; i < call->output_count; i++) {
        if (!check_output(operation, &call->outputs[i], &result, err))
            return false;
        for (size_t other = 0; other < i; other++)
            if (!gsp_arrays_check_apart(&call->outputs[i], &call->outputs[other], false, err))
                return false;
    }
    return operation->run(call, err);
}

static bool check_names(const gsp_op_call *call, const gsp_op_launch *launch, gpuspec_error **err) {
    for (const gpuspec_field *field = launch->program->fields + launch->first_derived; field->name;
         field++)
        if (gpuspec_config_count(call->values, field->name)) {
            gpuspec_error_set(err, GPUSPEC_ERROR_CONFIG,
                              "%s follows from the arrays, and cannot be set", field->name);
            return false;
        }
    return true;
}

static bool tune(const gsp_op_call *call, const gsp_op_launch *launch, gpuspec_program *program,
                 const gpuspec_launch_options *shape, gpuspec_error **err) {
    gpuspec_buffer buffers[GSP_MOST_OPERANDS + 2] = {{0}}, *next = buffers;
    for (size_t i = 0; i < call->input_count; i++)
        if (!call->inputs[i].by_value && call->inputs[i].data)
            *next++ = gsp_array_buffer(&call->inputs[i], GPUSPEC_INPUT);
    for (size_t i = 0; i < call->output_count; i++)
        if (call->outputs[i].data)
            *next++ = gsp_array_buffer(&call->outputs[i], GPUSPEC_OUTPUT);
    for (size_t i = 0; i < 2 && launch->results[i].data; i++)
        *next++ = launch->results[i];
    *next = launch->scratch;
    gpuspec_tune_options options = *call->search;
    options.config = launch->key;
    options.values = call->values;
    options.launch = shape;
    options.args = launch->args;
    options.arg_count = launch->arg_count;
    options.buffers = buffers;
    return (*call->tuning = gpuspec_tune(program, &options, err));
}

/* Tuning may store nothing, so its winner is named outright. */
static gpuspec_kernel *get_winner(const gsp_op_call *call, const gsp_op_launch *launch,
                                  gpuspec_program *program, gpuspec_error **err) {
    gpuspec_config *values = gpuspec_config_new(err);
    char *texts[] = {gpuspec_config_to_json(call->values, err),
                     gpuspec_config_to_json((*call->tuning)->best->values, err)};
    for (size_t i = 0; i < 2; i++) {
        gpuspec_config_add_json(values, texts[i], err);
        free(texts[i]);
    }
    gpuspec_kernel *kernel = gpuspec_kernel_get_variant(
        program, GPUSPEC_VARIANT(.config = launch->key, .values = values), err);
    gpuspec_config_free(values);
    return kernel;
}

bool gsp_op_run(const gsp_op_call *call, const gsp_op_launch *launch, gpuspec_error **err) {
    const gpuspec_launch_options shape = {
        .struct_size = sizeof shape, .size = launch->size, .stream = call->stream};
    gpuspec_program *program = gpuspec_program_shared(call->context, launch->program, err);
    gpuspec_kernel *kernel = NULL;
    if (!call->values)
        kernel = gpuspec_kernel_get_sized(program, NULL, launch->key, &launch->size, err);
    else if (check_names(call, launch, err) && call->search && launch->is_main)
        kernel = tune(call, launch, program, &shape, err) ? get_winner(call, launch, program, err)
                                                          : NULL;
    else
        kernel = gpuspec_kernel_get_variant(
            program,
            GPUSPEC_VARIANT(.config = launch->key, .values = call->values, .size = launch->size),
            err);
    bool ran = kernel && gpuspec_launch(kernel, &shape, launch->args, launch->arg_count, err);
    /* A graph may run the kernel at any later time, so it stays held. */
    if (!ran || !gpuspec_stream_is_capturing(call->context, call->stream))
        gpuspec_kernel_release(kernel);
    return ran;
}
