#include "ops/operation.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct key {
    gpuspec_type dtype;
    int64_t n, sides;
    bool packed[3];
} key;

static const gpuspec_field fields[] = {GPUSPEC_ENUM(key, dtype, gsp_type_names),
                                       GPUSPEC_FIELD(key, n), GPUSPEC_FIELD(key, sides),
                                       GPUSPEC_FIXED_ARRAY(key, packed), GPUSPEC_END};
static const gpuspec_program_options program = GSP_SHIPPED("solve.cu.tpl", fields);

/* How many of the last axes of b, and of x, belong to one system. */
static int trailing_of(const gsp_op_call *call) {
    return call->inputs[1].ndim == 1 || call->inputs[1].ndim == call->inputs[0].ndim - 1 ? 1 : 2;
}

static bool plan(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err) {
    const gpuspec_array *a = call->inputs, *b = a + 1;
    int trailing = trailing_of(call);
    if (!gsp_array_check_type(a, "solve", gsp_real_types, err))
        return false;
    if (a->ndim < 2 || a->shape[a->ndim - 1] != a->shape[a->ndim - 2])
        return gsp_op_refuse(err,
                             "solve needs square matrices in the last two axes of its first input");
    if (b->type != a->type || b->ndim < trailing ||
        b->shape[b->ndim - trailing] != a->shape[a->ndim - 1])
        return gsp_op_refuse(err, "the right-hand sides must be %s, with %" PRId64 " rows",
                             gpuspec_type_name(a->type), a->shape[a->ndim - 1]);
    if (!gsp_broadcast(result, a, 2, err) || !gsp_broadcast(result, b, trailing, err))
        return false;
    result->type = a->type;
    while (trailing)
        result->shape[result->ndim++] = b->shape[b->ndim - trailing--];
    return true;
}

static bool check_statuses(const gsp_op_call *call, const int32_t *status, int64_t total,
                           gpuspec_error **err) {
    int32_t *columns = malloc((size_t)total * sizeof *columns + 1);
    if (!columns)
        gpuspec_error_set(err, GPUSPEC_ERROR_MEMORY, "out of host memory");
    bool solved =
        columns && gpuspec_wait(call->context, call->stream, err) &&
        gpuspec_copy(call->context, columns, status, (size_t)total * sizeof *columns, err);
    for (int64_t i = 0; solved && i < total; i++)
        solved = !columns[i] ||
                 gsp_op_refuse(err,
                               "system %" PRId64
                               " (from 0) is singular: its column %d (from 1) has no pivot",
                               i, columns[i]);
    free(columns);
    return solved;
}

static bool run(const gsp_op_call *call, gpuspec_error **err) {
    const gpuspec_array *x = call->outputs, *a = call->inputs, *b = a + 1;
    int trailing = trailing_of(call);
    gsp_view views[3];
    bool packed[3];
    int64_t total = gsp_batch_views((const gpuspec_array *[]){x, a, b},
                                    (int[]){trailing, 2, trailing}, 3, views, packed, err);
    if (total < 0 || !gsp_arrays_check_apart(x, a, false, err) ||
        !gsp_arrays_check_apart(x, b, true, err))
        return false;
    if (trailing == 1) {
        views[0].row = views[0].column;
        views[2].row = views[2].column;
    }
    int32_t *status =
        call->values
            ? gpuspec_alloc_async(call->context, (size_t)total * sizeof *status, call->stream, err)
            : ((const gpuspec_solve_config *)call->config)->status;
    key it = {a->type,
              a->shape[a->ndim - 1],
              trailing == 2 ? b->shape[b->ndim - 1] : 1,
              {packed[1], packed[2], packed[0]}};
    const gpuspec_arg args[] = {GSP_ARG(views[0]),
                                {GPUSPEC_ARG_POINTER, GPUSPEC_I32, sizeof(void *), &status},
                                GSP_ARG(views[1]),
                                GSP_ARG(views[2]),
                                GSP_ARG(total)};
    bool solved = gsp_op_run(call,
                             &(gsp_op_launch){&program, &it, 0, GPUSPEC_SIZE(total), GSP_ARGS(args),
                                              .is_main = true,
                                              .results = {{.data = status,
                                                           .type = GPUSPEC_I32,
                                                           .count = (size_t)total,
                                                           .role = GPUSPEC_OUTPUT}}},
                             err);
    if (call->values) {
        solved = solved && check_statuses(call, status, total, err);
        gpuspec_free_async(call->context, status, call->stream);
    }
    return solved;
}

const gsp_operation gsp_solve_operation = {
    "solve", sizeof(gpuspec_solve_config), 2, 2, .plan = plan, .run = run};

bool gpuspec_solve(gpuspec_context *context, const gpuspec_solve_config *config,
                   const gpuspec_array *x, const gpuspec_array *a, const gpuspec_array *b,
                   gpuspec_stream stream, gpuspec_error **err) {
    return gsp_op_perform(&gsp_solve_operation,
                          GSP_TYPED_CALL(x, 1, (a && b ? (gpuspec_array[]){*a, *b} : NULL), 2),
                          err);
}
