#include "ops/operation.h"

#include <inttypes.h>

typedef struct key {
    bool transa, transb;
    gpuspec_type dtype;
    int64_t m, n, k;
    bool reads_c, packed[3];
} key;

static const gpuspec_field fields[] = {GPUSPEC_FIELD(key, transa),
                                       GPUSPEC_FIELD(key, transb),
                                       GPUSPEC_ENUM(key, dtype, gsp_type_names),
                                       GPUSPEC_FIELD(key, m),
                                       GPUSPEC_FIELD(key, n),
                                       GPUSPEC_FIELD(key, k),
                                       GPUSPEC_FIELD(key, reads_c),
                                       GPUSPEC_FIXED_ARRAY(key, packed),
                                       GPUSPEC_END};
static const gpuspec_program_options program = GSP_SHIPPED("gemm.cu.tpl", fields);

static bool read_options(const gsp_op_call *call, void *memory, gpuspec_error **err) {
    gpuspec_gemm_config *config = memory;
    config->alpha = 1;
    return gsp_op_get(call, "alpha", GPUSPEC_F64, &config->alpha, err) &&
           gsp_op_get(call, "beta", GPUSPEC_F64, &config->beta, err) &&
           gsp_op_get(call, "transa", GPUSPEC_BOOL, &config->transa, err) &&
           gsp_op_get(call, "transb", GPUSPEC_BOOL, &config->transb, err);
}

static int64_t rows_of(const gpuspec_array *array, bool transposed) {
    return array->shape[array->ndim - 2 + transposed];
}

static bool plan(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err) {
    const gpuspec_gemm_config *config = call->config;
    const gpuspec_array *a = call->inputs, *b = a + 1, *c = call->input_count > 2 ? a + 2 : NULL;
    if (!gsp_array_check_type(a, "gemm", gsp_real_types, err) ||
        (config->beta != 0 && !c &&
         !gsp_op_refuse(err, "with a beta, gemm takes c as a third input")))
        return false;
    for (const gpuspec_array *it = a; it < a + call->input_count; it++)
        if (it->ndim < 2 || it->type != a->type)
            return gsp_op_refuse(err, "gemm takes arrays of one type with at least 2 axes");
        else if (!gsp_broadcast(result, it, 2, err))
            return false;
    int64_t m = rows_of(a, config->transa), n = rows_of(b, !config->transb);
    if (rows_of(a, !config->transa) != rows_of(b, config->transb))
        return gsp_op_refuse(err,
                             "gemm cannot multiply %" PRId64 "x%" PRId64 " by %" PRId64 "x%" PRId64,
                             m, rows_of(a, !config->transa), rows_of(b, config->transb), n);
    if (c && (rows_of(c, false) != m || rows_of(c, true) != n))
        return gsp_op_refuse(err, "the matrices of c must be %" PRId64 "x%" PRId64, m, n);
    result->type = a->type;
    result->shape[result->ndim++] = m;
    result->shape[result->ndim++] = n;
    return true;
}

static bool run(const gsp_op_call *call, gpuspec_error **err) {
    const gpuspec_gemm_config *config = call->config;
    const gpuspec_array *out = call->outputs, *a = call->inputs, *b = a + 1,
                        *c = config->beta != 0 ? a + 2 : out;
    gsp_view views[4];
    bool packed[4];
    int64_t total = gsp_batch_views((const gpuspec_array *[]){out, a, b, c}, (int[]){2, 2, 2, 2}, 4,
                                    views, packed, err);
    if (total < 0 || !gsp_arrays_check_apart(out, a, false, err) ||
        !gsp_arrays_check_apart(out, b, false, err) || !gsp_arrays_check_apart(out, c, true, err))
        return false;
    key it = {config->transa,
              config->transb,
              a->type,
              rows_of(out, false),
              rows_of(out, true),
              rows_of(b, config->transb),
              config->beta != 0,
              {packed[1], packed[2], packed[0] && packed[3]}};
    const gpuspec_arg args[] = {GSP_ARG(views[0]),    GSP_ARG(views[1]), GSP_ARG(views[2]),
                                GSP_ARG(views[3]),    GSP_ARG(total),    GSP_ARG(config->alpha),
                                GSP_ARG(config->beta)};
    return gsp_op_run(
        call,
        &(gsp_op_launch){&program, &it, 2, GPUSPEC_SIZE(total), GSP_ARGS(args), .is_main = true},
        err);
}

const gsp_operation gsp_gemm_operation = {
    "gemm", sizeof(gpuspec_gemm_config), 2, 3, .read = read_options, .plan = plan, .run = run};

bool gpuspec_gemm(gpuspec_context *context, const gpuspec_gemm_config *config,
                  const gpuspec_array *c, const gpuspec_array *a, const gpuspec_array *b,
                  gpuspec_stream stream, gpuspec_error **err) {
    return gsp_op_perform(
        &gsp_gemm_operation,
        GSP_TYPED_CALL(c, 1, (a && b && c ? (gpuspec_array[]){*a, *b, *c} : NULL), 3), err);
}
