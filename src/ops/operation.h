/* What the operations share. They are built on the public API alone. */
#ifndef GSP_OPS_OPERATION_H
#define GSP_OPS_OPERATION_H

#include <gpuspec/ops.h>

/* One use of an operation. It has its config in one of the two forms. */
typedef struct gsp_op_call {
    gpuspec_context *context;
    const void *config;
    const gpuspec_config *values;
    const gpuspec_array *out, *inputs;
    size_t input_count;
    gpuspec_stream stream;
} gsp_op_call;

typedef struct gsp_operation {
    const char *name;
    gpuspec_program_options program;
    size_t config_size;
    size_t input_count;
    /* Checks the inputs, and gives the type and shape of the result. */
    bool (*plan)(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err);
    bool (*run)(const gsp_op_call *call, gpuspec_kernel *kernel, gpuspec_error **err);
} gsp_operation;

extern const gsp_operation gsp_stencil_operation;

/* Checks all that is common, and runs the operation. */
bool gsp_op_perform(const gsp_operation *operation, const gsp_op_call *call, gpuspec_error **err);

#define gsp_op_refuse(err, ...) (gpuspec_error_set(err, GPUSPEC_ERROR_ARGUMENT, __VA_ARGS__), false)

/* array.c */
/* `role` is for messages. */
bool gsp_array_check(const gpuspec_array *array, const char *role, gpuspec_error **err);
int64_t gsp_array_count(const gpuspec_array *array);
int64_t gsp_array_stride(const gpuspec_array *array, int axis);
/* Whether the two might share an element. */
bool gsp_arrays_overlap(const gpuspec_array *a, const gpuspec_array *b);

#endif
