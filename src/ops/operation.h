/* What the operations share. They are built on the public API alone. */
#ifndef GSP_OPS_OPERATION_H
#define GSP_OPS_OPERATION_H

#include "ops/array.h"

/* One use of an operation. */
typedef struct gsp_op_call {
    gpuspec_context *context;
    const void *config;           /* the operation's public struct */
    const gpuspec_config *values; /* NULL, or the options by name, which then win in the template */
    const gpuspec_array *outputs, *inputs;
    size_t output_count, input_count;
    gpuspec_stream stream;
    const gpuspec_tune_options *search; /* NULL unless the main kernel is to be tuned first */
    gpuspec_tuning **tuning;
    bool guesses_type;   /* only the inputs said what the output's type is */
    bool writes_indices; /* for sort: the last output is those */
} gsp_op_call;

typedef struct gsp_operation {
    const char *name;
    size_t config_size;
    size_t fewest_inputs, most_inputs;
    bool takes_values;   /* inputs may be passed by value */
    bool takes_any_type; /* the result's type is only the default for the output */
    /* The options by name that the host side needs. The struct starts as zeros. */
    bool (*read)(const gsp_op_call *call, void *config, gpuspec_error **err);
    /* Checks the inputs, and gives the type and shape of the result. */
    bool (*plan)(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err);
    bool (*run)(const gsp_op_call *call, gpuspec_error **err);
} gsp_operation;

extern const gsp_operation gsp_stencil_operation, gsp_rank_operation, gsp_gemm_operation,
    gsp_solve_operation, gsp_constmul_operation, gsp_map_operation, gsp_reduce_operation,
    gsp_scan_operation, gsp_sort_operation, gsp_permute_operation;

#define GSP_TYPED_CALL(outputs_, output_count_, inputs_, input_count_)                             \
    (&(gsp_op_call){.context = context,                                                            \
                    .config = config,                                                              \
                    .outputs = (outputs_),                                                         \
                    .inputs = (inputs_),                                                           \
                    .output_count = (output_count_),                                               \
                    .input_count = (input_count_),                                                 \
                    .stream = stream})

/* Checks the config and the inputs. */
bool gsp_op_plan(const gsp_operation *operation, const gsp_op_call *call, gpuspec_array *result,
                 gpuspec_error **err);
/* Checks all that is common, and runs the operation. */
bool gsp_op_perform(const gsp_operation *operation, const gsp_op_call *call, gpuspec_error **err);

/* One launch. The key is a struct for the program's fields: first the user's options, and from
 * `first_derived` on what follows from the arrays, which no option by name may set. */
typedef struct gsp_op_launch {
    const gpuspec_program_options *program;
    void *key;
    size_t first_derived;
    gpuspec_size size;
    const gpuspec_arg *args;
    size_t arg_count;
    bool is_main;
    /* For tuning: what the kernel writes besides the outputs. */
    gpuspec_buffer results[2], scratch;
} gsp_op_launch;

bool gsp_op_run(const gsp_op_call *call, const gsp_op_launch *launch, gpuspec_error **err);

#define GSP_SHIPPED(name, fields_)                                                                 \
    { .struct_size = sizeof(gpuspec_program_options), .shipped = (name), .fields = (fields_) }
/* The arrays are checked already, so arguments go as plain bytes. */
#define GSP_BYTES(address_, size_)                                                                 \
    { GPUSPEC_ARG_UNCHECKED, GPUSPEC_VOID, size_, address_ }
#define GSP_ARG(variable) GSP_BYTES(&(variable), sizeof(__typeof__(variable)))
#define GSP_ARGS(array) .args = (array), .arg_count = sizeof(array) / sizeof *(array)

/* For field tables. */
extern const gpuspec_enumerator gsp_type_names[], gsp_border_names[];

/* by_name.c */
bool gsp_op_require(const gsp_op_call *call, const char *name, gpuspec_error **err);
/* Each leaves the value as it is if the option is not set. */
bool gsp_op_get(const gsp_op_call *call, const char *name, gpuspec_type type, void *value,
                gpuspec_error **err);
bool gsp_op_get_type(const gsp_op_call *call, gpuspec_type *type, gpuspec_error **err);

#endif
