#include "ops/operation.h"

typedef struct key {
    const double *matrix;
    int ndim, shape[2];
    gpuspec_type dtype;
    int64_t depth;
} key;

static const gpuspec_field fields[] = {GPUSPEC_SHAPED(key, matrix, shape, ndim),
                                       GPUSPEC_ENUM(key, dtype, gsp_type_names),
                                       GPUSPEC_FIELD(key, depth), GPUSPEC_END};
static const gpuspec_program_options program = GSP_SHIPPED("constmul.ptx.tpl", fields);

/* The matrix by name replaces one with as many rows and no columns. */
static bool read_options(const gsp_op_call *call, void *config, gpuspec_error **err) {
    ((gpuspec_constmul_config *)config)->shape[0] =
        (int)gpuspec_config_count(call->values, "matrix");
    return gsp_op_require(call, "matrix", err);
}

static bool has_packed_rows(const gpuspec_array *array, gpuspec_error **err) {
    return (array->ndim == 2 && (array->shape[1] <= 1 || gsp_array_stride(array, 1) == 1)) ||
           gsp_op_refuse(err,
                         "constmul takes 2D arrays with the elements of each row side by side");
}

static bool plan(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err) {
    const gpuspec_array *in = call->inputs;
    *result = (gpuspec_array){
        .type = in->type,
        .ndim = 2,
        .shape = {((const gpuspec_constmul_config *)call->config)->shape[0], in->shape[1]}};
    return gsp_array_check_type(in, "constmul", gsp_real_types, err) && has_packed_rows(in, err);
}

static bool run(const gsp_op_call *call, gpuspec_error **err) {
    const gpuspec_constmul_config *config = call->config;
    const gpuspec_array *out = call->outputs, *in = call->inputs;
    key it = {config->matrix, 2, {config->shape[0], config->shape[1]}, in->type, in->shape[0]};
    int64_t out_pitch = gsp_array_stride(out, 0), in_pitch = gsp_array_stride(in, 0);
    const gpuspec_arg args[] = {GSP_ARG(out->data), GSP_ARG(in->data), GSP_ARG(in->shape[1]),
                                GSP_ARG(out_pitch), GSP_ARG(in_pitch)};
    return has_packed_rows(out, err) && gsp_arrays_check_apart(out, in, false, err) &&
           gsp_op_run(call,
                      &(gsp_op_launch){&program, &it, 1, GPUSPEC_SIZE(in->shape[1]), GSP_ARGS(args),
                                       .is_main = true},
                      err);
}

const gsp_operation gsp_constmul_operation = {
    "constmul", sizeof(gpuspec_constmul_config), 1, 1, .read = read_options, .plan = plan,
    .run = run};

bool gpuspec_constmul(gpuspec_context *context, const gpuspec_constmul_config *config,
                      const gpuspec_array *out, const gpuspec_array *in, gpuspec_stream stream,
                      gpuspec_error **err) {
    return gsp_op_perform(&gsp_constmul_operation, GSP_TYPED_CALL(out, 1, in, 1), err);
}
