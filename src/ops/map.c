#include "ops/operands.h"

#include <stdlib.h>

typedef struct key {
    gpuspec_map_config options;
    int input_count, output_count, axes, vector;
    gsp_operand inputs[GPUSPEC_MOST_INPUTS], outputs[GPUSPEC_MOST_OUTPUTS];
    bool guesses_whole;
} key;

static const gpuspec_field fields[] = {
    GPUSPEC_FIELD(gpuspec_map_config, expr),
    GPUSPEC_FIELD(gpuspec_map_config, preamble),
    GPUSPEC_NESTED_ARRAY(key, inputs, input_count, gsp_operand_fields),
    GPUSPEC_NESTED_ARRAY(key, outputs, output_count, gsp_operand_fields),
    GPUSPEC_FIELD(key, axes),
    GPUSPEC_FIELD(key, vector),
    GPUSPEC_FIELD(key, guesses_whole),
    GPUSPEC_END};
static const gpuspec_program_options program = GSP_SHIPPED("map.cu.tpl", fields);

static bool plan(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err) {
    if (call->output_count && !gsp_broadcast(result, call->outputs, 0, err))
        return false;
    for (size_t i = 0; i < call->input_count; i++)
        if (!gsp_broadcast(result, &call->inputs[i], 0, err))
            return false;
    result->type =
        call->input_count ? gsp_common_type(call->inputs, call->input_count) : GPUSPEC_F64;
    return gsp_op_get_type(call, &result->type, err);
}

static const gpuspec_array *operand_at(const gsp_op_call *call, size_t index) {
    return index < call->input_count ? &call->inputs[index]
                                     : &call->outputs[index - call->input_count];
}

/* In the order of the first output's memory, which need not be C's. */
static void list_axes(const gsp_op_call *call, gsp_axes *axes) {
    const gpuspec_array *out = call->outputs;
    gsp_axes_init(axes, call->input_count + call->output_count);
    for (unsigned left = (1U << out->ndim) - 1; left;) {
        int next = __builtin_ctz(left);
        for (int inner = next + 1; inner < out->ndim; inner++)
            if (left >> inner & 1 &&
                llabs(gsp_broadcast_stride(out, inner)) < llabs(gsp_broadcast_stride(out, next)))
                next = inner;
        left &= ~(1U << next);
        gsp_axis axis = {.extent = out->shape[out->ndim - 1 - next]};
        for (int i = 0; i < axes->operands; i++)
            axis.stride[i] = gsp_broadcast_stride(operand_at(call, (size_t)i), next);
        gsp_axes_add(axes, &axis);
    }
}

/* Inputs can be gathered, but every output must take whole vectors. */
static int choose_vector(const gsp_op_call *call, const gsp_axes *axes) {
    int vector =
        gsp_vector_length(call->outputs, call->output_count,
                          gsp_vector_length(call->inputs, call->input_count, GSP_VECTOR_BYTES));
    for (size_t i = 0; i < call->output_count; i++)
        while ((axes->count > 1 && axes->at[0].extent % vector) ||
               gsp_operand_of(&call->outputs[i], (int)(call->input_count + i), axes, NULL, vector)
                       .access != GSP_VECTOR)
            vector /= 2;
    return vector;
}

static bool run(const gsp_op_call *call, gpuspec_error **err) {
    for (size_t i = 0; i < call->output_count * call->input_count; i++)
        if (!gsp_arrays_check_apart(&call->outputs[i % call->output_count],
                                    &call->inputs[i / call->output_count], true, err))
            return false;
    gsp_axes axes;
    gsp_packed_axes packed;
    void *words[GSP_MOST_OPERANDS];
    list_axes(call, &axes);
    gsp_axes_pack(&axes, &packed);
    key it = {*(const gpuspec_map_config *)call->config,
              (int)call->input_count,
              (int)call->output_count,
              packed.count,
              choose_vector(call, &axes),
              .guesses_whole = call->guesses_type && gsp_type_is_whole(call->outputs->type)};
    for (int i = 0; i < axes.operands; i++) {
        words[i] = gsp_operand_word(operand_at(call, (size_t)i));
        *(i < it.input_count ? &it.inputs[i] : &it.outputs[i - it.input_count]) =
            gsp_operand_of(operand_at(call, (size_t)i), i, &axes, NULL, it.vector);
    }
    int64_t count = gsp_axes_volume(&axes);
    const gpuspec_arg args[] = {GSP_BYTES(words, (size_t)axes.operands * sizeof *words),
                                GSP_BYTES(packed.words, packed.size), GSP_ARG(count)};
    return gsp_op_run(
        call,
        &(gsp_op_launch){&program, &it, 2, GPUSPEC_SIZE(count), GSP_ARGS(args), .is_main = true},
        err);
}

const gsp_operation gsp_map_operation = {"map",
                                         sizeof(gpuspec_map_config),
                                         0,
                                         GPUSPEC_MOST_INPUTS,
                                         .takes_values = true,
                                         .takes_any_type = true,
                                         .plan = plan,
                                         .run = run};

bool gpuspec_map(gpuspec_context *context, const gpuspec_map_config *config,
                 const gpuspec_array *outputs, size_t output_count, const gpuspec_array *inputs,
                 size_t input_count, gpuspec_stream stream, gpuspec_error **err) {
    return gsp_op_perform(&gsp_map_operation,
                          GSP_TYPED_CALL(outputs, output_count, inputs, input_count), err);
}
