#include "ops/operation.h"

#include <stdlib.h>

/* What 65,535 of the shortest tiles cover; grid z takes the rest. */
enum { ROWS_PER_LAYER = 4 * 65535 };

static const gpuspec_enumerator borders[] = {
    {"reflect", GPUSPEC_REFLECT}, {"constant", GPUSPEC_CONSTANT}, {"nearest", GPUSPEC_NEAREST},
    {"mirror", GPUSPEC_MIRROR},   {"wrap", GPUSPEC_WRAP},         {NULL, 0}};

static const gpuspec_field fields[] = {
    GPUSPEC_SHAPED(gpuspec_stencil_config, weights, shape, ndim),
    GPUSPEC_ENUM(gpuspec_stencil_config, border, borders),
    GPUSPEC_FIELD(gpuspec_stencil_config, cval),
    GPUSPEC_END,
};

static bool has_packed_rows(const gpuspec_array *array, const char *role, gpuspec_error **err) {
    return array->shape[1] <= 1 || gsp_array_stride(array, 1) == 1 ||
           gsp_op_refuse(err, "stencil needs the elements of each row of its %s side by side",
                         role);
}

static bool plan(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err) {
    const gpuspec_array *in = call->inputs;
    if (in->type != GPUSPEC_F32 || in->ndim != 2)
        return gsp_op_refuse(err, "stencil takes a 2D f32 array, not a %dD %s one", in->ndim,
                             gpuspec_type_name(in->type));
    *result = (gpuspec_array){.type = in->type, .ndim = 2, .shape = {in->shape[0], in->shape[1]}};
    return has_packed_rows(in, "input", err);
}

static bool run(const gsp_op_call *call, gpuspec_kernel *kernel, gpuspec_error **err) {
    const gpuspec_array *out = call->out, *in = call->inputs;
    int64_t height = in->shape[0], width = in->shape[1], out_pitch = gsp_array_stride(out, 0);
    if (!has_packed_rows(out, "output", err))
        return false;
    if (height > 1 && llabs(out_pitch) < width)
        return gsp_op_refuse(err, "the rows of stencil's output overlap each other");
    if (gsp_arrays_overlap(out, in))
        return gsp_op_refuse(err, "stencil cannot work in place: its output overlaps its input");
    int64_t layers = height / ROWS_PER_LAYER + 1;
    return GPUSPEC_LAUNCH(
        kernel, GPUSPEC_OVER_ON(call->stream, width, (height + layers - 1) / layers, layers), err,
        (float *)out->data, (const float *)in->data, width, height, out_pitch,
        gsp_array_stride(in, 0));
}

const gsp_operation gsp_stencil_operation = {
    .name = "stencil",
    .program = {.struct_size = sizeof(gpuspec_program_options),
                .shipped = "stencil.cu.tpl",
                .fields = fields},
    .config_size = sizeof(gpuspec_stencil_config),
    .input_count = 1,
    .plan = plan,
    .run = run,
};

bool gpuspec_stencil(gpuspec_context *context, const gpuspec_stencil_config *config,
                     const gpuspec_array *out, const gpuspec_array *in, gpuspec_stream stream,
                     gpuspec_error **err) {
    return gsp_op_perform(&gsp_stencil_operation,
                          &(gsp_op_call){context, config, NULL, out, in, 1, stream}, err);
}
