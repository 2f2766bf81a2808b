#include "ops/operation.h"

typedef struct key {
    gpuspec_sort_config options;
    bool indices;
    gpuspec_type dtype, index_type;
    int64_t length;
    bool writes_values, packed;
} key;

static const gpuspec_field fields[] = {GPUSPEC_FIELD(gpuspec_sort_config, descending),
                                       GPUSPEC_FIELD(key, indices),
                                       GPUSPEC_ENUM(key, dtype, gsp_type_names),
                                       GPUSPEC_ENUM(key, index_type, gsp_type_names),
                                       GPUSPEC_FIELD(key, length),
                                       GPUSPEC_FIELD(key, writes_values),
                                       GPUSPEC_FIELD(key, packed),
                                       GPUSPEC_END};
static const gpuspec_program_options program = GSP_SHIPPED("sort.cu.tpl", fields);

/* The outputs are the values, or the indices, or both in that order. */
static bool has_indices(const gsp_op_call *call, bool *indices, gpuspec_error **err) {
    *indices = call->output_count == 2 || call->writes_indices;
    return gsp_op_get(call, "indices", GPUSPEC_BOOL, indices, err);
}

static bool plan(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err) {
    const gpuspec_array *in = call->inputs;
    bool indices;
    if (!has_indices(call, &indices, err))
        return false;
    *result = (gpuspec_array){.type = indices ? GPUSPEC_I64 : in->type, .ndim = in->ndim};
    memcpy(result->shape, in->shape, sizeof result->shape);
    return in->ndim || gsp_op_refuse(err, "sort needs an array with at least one axis");
}

static bool run(const gsp_op_call *call, gpuspec_error **err) {
    const gpuspec_array *in = call->inputs, *values = call->outputs,
                        *indices = values + call->output_count - 1;
    key it = {*(const gpuspec_sort_config *)call->config, .dtype = in->type,
              .length = gsp_greatest(in->shape[in->ndim - 1], 1)};
    gsp_view views[3];
    bool packed[3];
    int64_t rows = gsp_batch_views((const gpuspec_array *[]){values, indices, in}, (int[]){1, 1, 1},
                                   3, views, packed, err);
    if (rows < 0 || !has_indices(call, &it.indices, err))
        return false;
    it.writes_values = call->output_count > it.indices;
    it.index_type = it.indices ? indices->type : GPUSPEC_I64;
    it.packed = packed[0] && packed[1] && packed[2];
    if ((it.writes_values &&
         !(gsp_array_check_type(values, "sort", (const gpuspec_type[]){in->type, GPUSPEC_VOID},
                                err) &&
           gsp_arrays_check_apart(values, in, true, err))) ||
        (it.indices && !(gsp_array_check_type(
                             indices, "sort",
                             (const gpuspec_type[]){GPUSPEC_I32, GPUSPEC_I64, GPUSPEC_VOID}, err) &&
                         gsp_arrays_check_apart(indices, in, false, err))))
        return false;
    const gpuspec_arg args[] = {GSP_ARG(views[0]), GSP_ARG(views[1]), GSP_ARG(views[2]),
                                GSP_ARG(rows)};
    return gsp_op_run(call,
                      &(gsp_op_launch){&program, &it, 2,
                                       GPUSPEC_SIZE(gsp_array_count(in) ? rows : 0), GSP_ARGS(args),
                                       .is_main = true},
                      err);
}

const gsp_operation gsp_sort_operation = {
    "sort", sizeof(gpuspec_sort_config), 1, 1, .takes_any_type = true, .plan = plan, .run = run};

bool gpuspec_sort(gpuspec_context *context, const gpuspec_sort_config *config,
                  const gpuspec_array *out, const gpuspec_array *indices, const gpuspec_array *in,
                  gpuspec_stream stream, gpuspec_error **err) {
    gsp_op_call *call = GSP_TYPED_CALL((out && indices ? (gpuspec_array[]){*out, *indices}
                                        : out          ? out
                                                       : indices),
                                       out && indices ? 2 : 1, in, 1);
    call->writes_indices = indices;
    return gsp_op_perform(&gsp_sort_operation, call, err);
}
