#include "ops/operation.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const gsp_operation *const operations[] = {&gsp_stencil_operation, NULL};

static bool plan(const gsp_operation *operation, const gsp_op_call *call, gpuspec_array *result,
                 gpuspec_error **err) {
    if (err && *err)
        return false;
    if (call->input_count != operation->input_count)
        return gsp_op_refuse(err, "%s takes %zu input%s, but was given %zu", operation->name,
                             operation->input_count, operation->input_count == 1 ? "" : "s",
                             call->input_count);
    for (size_t i = 0; i < call->input_count; i++)
        if (!gsp_array_check(call->inputs ? &call->inputs[i] : NULL, "input", err))
            return false;
    *result = (gpuspec_array){0};
    return operation->plan(call, result, err);
}

static bool check_output(const gsp_operation *operation, const gpuspec_array *out,
                         const gpuspec_array *result, gpuspec_error **err) {
    if (!gsp_array_check(out, "output", err))
        return false;
    if (out->type != result->type || out->ndim != result->ndim)
        return gsp_op_refuse(err, "the output of %s must be %dD %s, not %dD %s", operation->name,
                             result->ndim, gpuspec_type_name(result->type), out->ndim,
                             gpuspec_type_name(out->type));
    for (int axis = 0; axis < out->ndim; axis++)
        if (out->shape[axis] != result->shape[axis])
            return gsp_op_refuse(
                err, "axis %d of the output of %s must have extent %" PRId64 ", not %" PRId64, axis,
                operation->name, result->shape[axis], out->shape[axis]);
    return true;
}

static bool check_config(const gsp_operation *operation, const gsp_op_call *call,
                         gpuspec_error **err) {
    if (call->values || (call->config && *(const size_t *)call->config == operation->config_size))
        return true;
    gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "%s needs a config whose struct_size is %zu",
                      operation->name, operation->config_size);
    return false;
}

bool gsp_op_perform(const gsp_operation *operation, const gsp_op_call *call, gpuspec_error **err) {
    gpuspec_array result;
    if (!check_config(operation, call, err) || !plan(operation, call, &result, err) ||
        !check_output(operation, call->out, &result, err))
        return false;
    gpuspec_program *program = gpuspec_program_shared(call->context, &operation->program, err);
    gpuspec_kernel *kernel =
        call->values
            ? gpuspec_kernel_get_variant(program, GPUSPEC_VARIANT(.values = call->values), err)
            : gpuspec_kernel_get(program, NULL, call->config, err);
    bool ran = kernel && operation->run(call, kernel, err);
    /* A graph may run the kernel at any later time, so it stays held. */
    if (!ran || !gpuspec_stream_is_capturing(call->context, call->stream))
        gpuspec_kernel_release(kernel);
    return ran;
}

static const gsp_operation *find_operation(const char *name, gpuspec_error **err) {
    char names[256] = "";
    for (const gsp_operation *const *operation = operations; *operation; operation++) {
        if (name && strcmp(name, (*operation)->name) == 0)
            return *operation;
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? ", " : "",
                 (*operation)->name);
    }
    gpuspec_error_set(err, GPUSPEC_ERROR_NOT_FOUND,
                      "no operation is named %s; the operations are: %s", name ? name : "NULL",
                      names);
    return NULL;
}

static bool perform_into_new_array(const gsp_operation *operation, gsp_op_call call,
                                   gpuspec_array *out, gpuspec_error **err) {
    gpuspec_array result;
    if (!plan(operation, &call, &result, err))
        return false;
    result.data = gpuspec_alloc(
        call.context, (size_t)gsp_array_count(&result) * gpuspec_type_size(result.type), err);
    call.out = &result;
    if (result.data && gsp_op_perform(operation, &call, err)) {
        *out = result;
        return true;
    }
    gpuspec_free(call.context, result.data);
    return false;
}

bool gpuspec_apply(gpuspec_context *context, const char *name, const gpuspec_config *config,
                   gpuspec_array *out, const gpuspec_array *inputs, size_t input_count,
                   gpuspec_stream stream, gpuspec_error **err) {
    const gsp_operation *operation = find_operation(name, err);
    gpuspec_config *empty = config ? NULL : gpuspec_config_new(err);
    gsp_op_call call = {context, NULL, config ? config : empty, out, inputs, input_count, stream};
    bool applied = operation && call.values &&
                   (out && !out->data ? perform_into_new_array(operation, call, out, err)
                                      : gsp_op_perform(operation, &call, err));
    gpuspec_config_free(empty);
    return applied;
}
