#include "ops/operands.h"

/* The first two are as in the template. */
enum { SMALLEST_TILE = 1024, NOTE_BYTES = 16, THREADS_PER_SM = 2048, SHORTEST_CHUNK = 32 };

typedef enum pass { ROWS, COLUMNS, TOTALS } pass;

typedef struct key {
    gpuspec_scan_config options;
    gpuspec_type dtype, total;
    pass pass;
    int axes;
    bool packed, resumes;
} key;

static const gpuspec_enumerator pass_names[] = {
    {"rows", ROWS}, {"columns", COLUMNS}, {"totals", TOTALS}, {NULL, 0}};
static const gpuspec_field fields[] = {GPUSPEC_FIELD(gpuspec_scan_config, op),
                                       GPUSPEC_FIELD(gpuspec_scan_config, exclusive),
                                       GPUSPEC_FIELD(gpuspec_scan_config, identity),
                                       GPUSPEC_FIELD(gpuspec_scan_config, preamble),
                                       GPUSPEC_ENUM(key, dtype, gsp_type_names),
                                       GPUSPEC_ENUM(key, total, gsp_type_names),
                                       GPUSPEC_ENUM(key, pass, pass_names),
                                       GPUSPEC_FIELD(key, axes),
                                       GPUSPEC_FIELD(key, packed),
                                       GPUSPEC_FIELD(key, resumes),
                                       GPUSPEC_END};
static const gpuspec_program_options program = GSP_SHIPPED("scan.cu.tpl", fields);

static bool read_options(const gsp_op_call *call, void *memory, gpuspec_error **err) {
    gpuspec_scan_config *config = memory;
    config->axis = GPUSPEC_ALL_AXES;
    return gsp_op_get(call, "op", GPUSPEC_STRING, &config->op, err) &&
           gsp_op_get(call, "axis", GPUSPEC_I32, &config->axis, err);
}

static bool plan(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err) {
    const gpuspec_scan_config *config = call->config;
    const gpuspec_array *in = call->inputs;
    int axis = config->axis;
    *result = (gpuspec_array){.type = gsp_accumulator_type(config->op, in->type),
                              .ndim = 1,
                              .shape = {gsp_array_count(in)}};
    if (axis != GPUSPEC_ALL_AXES) {
        result->ndim = in->ndim;
        memcpy(result->shape, in->shape, sizeof result->shape);
    }
    return (axis == GPUSPEC_ALL_AXES || gsp_array_find_axis(in, &axis, err)) &&
           gsp_op_get_type(call, &result->type, err);
}

/* Rows of `length` lie end to end along `line`, whose operands are the input and the output. */
static bool scan_rows(const gsp_op_call *call, key it, void *const data[2], const gsp_axis *line,
                      int64_t length, gpuspec_error **err) {
    size_t note_bytes = (size_t)gsp_divide_up(line->extent, SMALLEST_TILE) * NOTE_BYTES;
    void *notes = line->extent > SMALLEST_TILE
                      ? gpuspec_alloc_async(call->context, note_bytes, call->stream, err)
                      : NULL;
    gsp_view in = {.data = data[0], .batch = line->stride[0]},
             out = {.data = data[1], .batch = line->stride[1]};
    it.packed = in.batch == 1 && out.batch == 1 &&
                ((uintptr_t)in.data | (uintptr_t)out.data) % GSP_VECTOR_BYTES == 0;
    const gpuspec_arg args[] = {GSP_ARG(out), GSP_ARG(in), GSP_ARG(line->extent), GSP_ARG(length),
                                GSP_ARG(notes)};
    bool ran =
        (line->extent <= SMALLEST_TILE ||
         (notes && gpuspec_fill_async(call->context, notes, 0, note_bytes, call->stream, err))) &&
        gsp_op_run(call,
                   &(gsp_op_launch){&program, &it, 4, GPUSPEC_SIZE(line->extent), GSP_ARGS(args),
                                    .is_main = !it.resumes,
                                    .scratch = {.data = notes,
                                                .type = GPUSPEC_U8,
                                                .count = note_bytes,
                                                .role = GPUSPEC_SCRATCH}},
                   err);
    gpuspec_free_async(call->context, notes, call->stream);
    return ran;
}

static bool scan_columns(const gsp_op_call *call, key it, void *const data[2],
                         const gsp_axes *columns, const gsp_axis *down, gpuspec_error **err) {
    const gpuspec_device_info *device = gpuspec_context_device(call->context, err);
    if (!device)
        return false;
    int64_t count = gsp_axes_volume(columns),
            wanted = (int64_t)device->sm_count * THREADS_PER_SM / gsp_greatest(count, 1);
    int64_t chunk_length =
                gsp_greatest(gsp_divide_up(down->extent, wanted > 3 ? wanted : 1), SHORTEST_CHUNK),
            chunks = gsp_divide_up(down->extent, chunk_length);
    gpuspec_type total = gsp_computed_type(it.total);
    void *totals = chunks > 1
                       ? gpuspec_alloc_async(call->context,
                                             (size_t)(count * chunks) * gpuspec_type_size(total),
                                             call->stream, err)
                       : NULL;
    gsp_packed_axes packed, packed_down;
    gsp_axes_pack(columns, &packed);
    gsp_axes_pack(&(gsp_axes){1, 2, {*down}}, &packed_down);
    it.axes = packed.count;
    it.pass = TOTALS;
    const gpuspec_arg args[] = {GSP_BYTES(data, 2 * sizeof *data),
                                GSP_BYTES(packed.words, packed.size),
                                GSP_BYTES(packed_down.words, packed_down.size),
                                GSP_ARG(count),
                                GSP_ARG(chunks),
                                GSP_ARG(chunk_length),
                                GSP_ARG(totals)};
    gsp_op_launch launch = {
        &program,
        &it,
        4,
        GPUSPEC_SIZE(count * chunks),
        GSP_ARGS(args),
        .scratch = {.data = totals, .type = total, .count = (size_t)(count * chunks)}};
    bool ran =
        chunks <= 1 ||
        (totals && gsp_op_run(call, &launch, err) &&
         scan_rows(call, (key){it.options, total, total, ROWS, 1, .resumes = true},
                   (void *[]){totals, totals}, &(gsp_axis){count * chunks, {1, 1}}, chunks, err));
    it.pass = COLUMNS;
    launch.is_main = true;
    ran = ran && gsp_op_run(call, &launch, err);
    gpuspec_free_async(call->context, totals, call->stream);
    return ran;
}

/* The output of a scan over all axes, with the input's shape. */
static gpuspec_array unflatten(const gpuspec_array *out, const gpuspec_array *in) {
    gpuspec_array shaped = *in;
    int64_t stride = gsp_array_stride(out, 0);
    shaped.data = out->data;
    shaped.type = out->type;
    for (int axis = in->ndim - 1; axis >= 0; stride *= in->shape[axis--])
        shaped.strides[axis] = stride;
    return shaped;
}

/* All axes but `skipped`. */
static void list_axes(gsp_axes *axes, const gpuspec_array *in, const gpuspec_array *out,
                      int skipped) {
    gsp_axes_init(axes, 2);
    for (int inner = 0; inner < in->ndim; inner++)
        if (in->ndim - 1 - inner != skipped)
            gsp_axes_add(axes, &(gsp_axis){in->shape[in->ndim - 1 - inner],
                                           {gsp_broadcast_stride(in, inner),
                                            gsp_broadcast_stride(out, inner)}});
}

static bool run(const gsp_op_call *call, gpuspec_error **err) {
    const gpuspec_scan_config *config = call->config;
    bool is_flat = config->axis == GPUSPEC_ALL_AXES;
    gpuspec_array in = *call->inputs,
                  out = is_flat ? unflatten(call->outputs, &in) : *call->outputs;
    int axis = is_flat ? -1 : (config->axis + in.ndim) % in.ndim;
    gsp_axes axes;
    if (!gsp_arrays_check_apart(&out, &in, true, err))
        return false;
    list_axes(&axes, &in, &out, -1);
    int64_t count = gsp_array_count(&in), length = is_flat ? count : in.shape[axis];
    bool is_last = true;
    for (int later = axis + 1; !is_flat && later < in.ndim; later++)
        is_last &= in.shape[later] == 1;
    /* A line with gaps is first gathered into the output. */
    if (is_flat && axes.count > 1 && count) {
        if (!gpuspec_map(call->context, GPUSPEC_MAP(.expr = "a"), &out, 1, &in, 1, call->stream,
                         err))
            return false;
        in = out;
        list_axes(&axes, &in, &out, -1);
    }
    key it = {*config, in.type, out.type, ROWS, .axes = 1};
    void *data[] = {in.data, out.data};
    if (!count || (is_last && axes.count <= 1))
        return scan_rows(call, it, data, count ? axes.at : &(gsp_axis){0}, length, err);
    list_axes(&axes, &in, &out, axis);
    return scan_columns(
        call, it, data, &axes,
        &(gsp_axis){length, {gsp_array_stride(&in, axis), gsp_array_stride(&out, axis)}}, err);
}

const gsp_operation gsp_scan_operation = {"scan",
                                          sizeof(gpuspec_scan_config),
                                          1,
                                          1,
                                          .takes_any_type = true,
                                          .read = read_options,
                                          .plan = plan,
                                          .run = run};

bool gpuspec_scan(gpuspec_context *context, const gpuspec_scan_config *config,
                  const gpuspec_array *out, const gpuspec_array *in, gpuspec_stream stream,
                  gpuspec_error **err) {
    return gsp_op_perform(&gsp_scan_operation, GSP_TYPED_CALL(out, 1, in, 1), err);
}
