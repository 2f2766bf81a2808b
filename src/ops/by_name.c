/* Operations and their options by name. */
#include "ops/operation.h"

#include <stdio.h>
#include <stdlib.h>

static const gsp_operation *const operations[] = {&gsp_stencil_operation,
                                                  &gsp_rank_operation,
                                                  &gsp_gemm_operation,
                                                  &gsp_solve_operation,
                                                  &gsp_constmul_operation,
                                                  &gsp_map_operation,
                                                  &gsp_reduce_operation,
                                                  &gsp_scan_operation,
                                                  &gsp_sort_operation,
                                                  &gsp_permute_operation,
                                                  NULL};

bool gsp_op_get(const gsp_op_call *call, const char *name, gpuspec_type type, void *value,
                gpuspec_error **err) {
    return !gpuspec_config_count(call->values, name) ||
           gpuspec_config_get(call->values, name, type, value, err);
}

bool gsp_op_require(const gsp_op_call *call, const char *name, gpuspec_error **err) {
    if (!gpuspec_config_count(call->values, name))
        gpuspec_error_set(err, GPUSPEC_ERROR_CONFIG,
                          "the config must set %s, to at least one value", name);
    return gpuspec_config_count(call->values, name);
}

bool gsp_op_get_type(const gsp_op_call *call, gpuspec_type *type, gpuspec_error **err) {
    const char *name = NULL;
    if (!gsp_op_get(call, "type", GPUSPEC_STRING, &name, err))
        return false;
    if (!name || (*type = gpuspec_type_named(name)))
        return true;
    gpuspec_error_set(
        err, GPUSPEC_ERROR_CONFIG,
        "type is \"%s\", but must be one of i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64 bool",
        name);
    return false;
}

static const gsp_operation *find_operation(const char *name, gpuspec_error **err) {
    for (const gsp_operation *const *operation = operations; name && *operation; operation++)
        if (strcmp(name, (*operation)->name) == 0)
            return *operation;
    char names[256] = "";
    for (const gsp_operation *const *operation = operations; *operation; operation++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? ", " : "",
                 (*operation)->name);
    gpuspec_error_set(err, GPUSPEC_ERROR_NOT_FOUND,
                      "no operation is named %s; the operations are: %s", name ? name : "NULL",
                      names);
    return NULL;
}

static bool perform_into_new_array(const gsp_operation *operation, gsp_op_call call,
                                   gpuspec_array *out, gpuspec_error **err) {
    gpuspec_array result;
    call.output_count = 0;
    if (!gsp_op_plan(operation, &call, &result, err))
        return false;
    result.data = &result; /* for now, so that its extents can be checked */
    if (!gsp_array_check(&result, "result", err))
        return false;
    result.data = gpuspec_alloc(
        call.context, (size_t)(gsp_array_count(&result) * gsp_element_size(&result)), err);
    call.outputs = &result;
    call.guesses_type = !gpuspec_config_count(call.values, "type");
    call.output_count = 1;
    if (result.data && gsp_op_perform(operation, &call, err)) {
        *out = result;
        return true;
    }
    gpuspec_free(call.context, result.data);
    return false;
}

static bool apply(const char *name, gsp_op_call call, gpuspec_array *out, gpuspec_error **err) {
    const gsp_operation *operation = err && *err ? NULL : find_operation(name, err);
    gpuspec_config *empty = call.values ? NULL : gpuspec_config_new(err);
    size_t *config = operation ? calloc(1, operation->config_size) : NULL;
    if (operation && !config)
        gpuspec_error_set(err, GPUSPEC_ERROR_MEMORY, "out of host memory");
    call.values = call.values ? call.values : empty;
    call.config = config;
    call.outputs = out;
    call.output_count = 1;
    bool applied = config && call.values && (*config = operation->config_size) &&
                   (!operation->read || operation->read(&call, config, err)) &&
                   (out && !out->data ? perform_into_new_array(operation, call, out, err)
                                      : gsp_op_perform(operation, &call, err));
    gpuspec_config_free(empty);
    free(config);
    return applied;
}

bool gpuspec_apply(gpuspec_context *context, const char *operation, const gpuspec_config *config,
                   gpuspec_array *out, const gpuspec_array *inputs, size_t input_count,
                   gpuspec_stream stream, gpuspec_error **err) {
    return apply(operation,
                 (gsp_op_call){.context = context,
                               .values = config,
                               .inputs = inputs,
                               .input_count = input_count,
                               .stream = stream},
                 out, err);
}

gpuspec_tuning *gpuspec_apply_tuned(gpuspec_context *context, const char *operation,
                                    const gpuspec_config *config, gpuspec_array *out,
                                    const gpuspec_array *inputs, size_t input_count,
                                    const gpuspec_tune_options *search, gpuspec_error **err) {
    gpuspec_tune_options options = {0};
    gpuspec_tuning *tuning = NULL;
    if (search)
        memcpy(&options, search,
               search->struct_size < sizeof options ? search->struct_size : sizeof options);
    options.struct_size = sizeof options;
    if (apply(operation,
              (gsp_op_call){.context = context,
                            .values = config,
                            .inputs = inputs,
                            .input_count = input_count,
                            .search = &options,
                            .tuning = &tuning},
              out, err) &&
        (tuning || gsp_op_refuse(err, "there is nothing to tune on, since the arrays are empty")))
        return tuning;
    gpuspec_tuning_free(tuning);
    return NULL;
}
