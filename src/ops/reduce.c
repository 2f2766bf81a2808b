#include "ops/operands.h"

#include <stdlib.h>

/* As in the template. Blocks beyond those that fit the device at once even out its load. */
enum {
    THREADS = 256,
    LOADS_PER_THREAD = 4,
    LINE_BYTES = 128,
    BLOCKS_PER_SM = 32,
    LEAST_LOADS_IN_CHUNK = 16,
    MOST_CHUNKS = 65535
};

typedef struct key {
    gpuspec_reduce_config options;
    int input_count, output_count, kept_axes, reduced_axes, vector, usual_lanes;
    gsp_operand inputs[GPUSPEC_MOST_INPUTS], outputs[2];
    gpuspec_type total;
    bool along, resumes, guesses_whole;
} key;

static const gpuspec_field fields[] = {
    GPUSPEC_FIELD(gpuspec_reduce_config, op),
    GPUSPEC_FIELD(gpuspec_reduce_config, expr),
    GPUSPEC_FIELD(gpuspec_reduce_config, identity),
    GPUSPEC_FIELD(gpuspec_reduce_config, preamble),
    GPUSPEC_NESTED_ARRAY(key, inputs, input_count, gsp_operand_fields),
    GPUSPEC_NESTED_ARRAY(key, outputs, output_count, gsp_operand_fields),
    GPUSPEC_ENUM(key, total, gsp_type_names),
    GPUSPEC_FIELD(key, kept_axes),
    GPUSPEC_FIELD(key, reduced_axes),
    GPUSPEC_FIELD(key, vector),
    GPUSPEC_FIELD(key, usual_lanes),
    GPUSPEC_FIELD(key, along),
    GPUSPEC_FIELD(key, resumes),
    GPUSPEC_FIELD(key, guesses_whole),
    GPUSPEC_END};
static const gpuspec_program_options program = GSP_SHIPPED("reduce.cu.tpl", fields);

/* One launch: of the inputs, or of their chunks' results. */
typedef struct pass {
    key key;
    const gpuspec_array *inputs;
    gsp_axes kept, reduced; /* the outputs' strides follow the inputs' */
    void *words[GSP_MOST_OPERANDS];
    int64_t results, length, chunks, chunk;
} pass;

static bool is_op(const gpuspec_reduce_config *config, const char *a, const char *b) {
    return config->op && (strcmp(config->op, a) == 0 || strcmp(config->op, b) == 0);
}

static bool finds_index(const gpuspec_reduce_config *config) {
    return is_op(config, "argmin", "argmax");
}

static bool read_options(const gsp_op_call *call, void *memory, gpuspec_error **err) {
    gpuspec_reduce_config *config = memory;
    config->axis = GPUSPEC_ALL_AXES;
    return gsp_op_get(call, "op", GPUSPEC_STRING, &config->op, err) &&
           gsp_op_get(call, "axis", GPUSPEC_I32, &config->axis, err) &&
           gsp_op_get_type(call, &config->type, err);
}

static bool find_shape(const gsp_op_call *call, gpuspec_array *shape, int *axis,
                       gpuspec_error **err) {
    *shape = (gpuspec_array){0};
    *axis = ((const gpuspec_reduce_config *)call->config)->axis;
    for (size_t i = 0; i < call->input_count; i++)
        if (!gsp_broadcast(shape, &call->inputs[i], 0, err))
            return false;
    return *axis == GPUSPEC_ALL_AXES || gsp_array_find_axis(shape, axis, err);
}

static bool plan(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err) {
    const gpuspec_reduce_config *config = call->config;
    gpuspec_array shape;
    int axis;
    if (!find_shape(call, &shape, &axis, err))
        return false;
    if (!(axis == GPUSPEC_ALL_AXES ? gsp_array_count(&shape) : shape.shape[axis]) &&
        (finds_index(config) || is_op(config, "min", "max")))
        return gsp_op_refuse(err, "there is no %s of no values", config->op);
    if (call->input_count > 1 && !config->expr && !gpuspec_config_count(call->values, "expr"))
        return gsp_op_refuse(err, "reduce needs an expr to combine its %zu inputs",
                             call->input_count);
    for (int i = 0; axis != GPUSPEC_ALL_AXES && i < shape.ndim; i++)
        if (i != axis)
            result->shape[result->ndim++] = shape.shape[i];
    result->type =
        finds_index(config) ? GPUSPEC_I64
        : config->type
            ? config->type
            : gsp_accumulator_type(config->op, gsp_common_type(call->inputs, call->input_count));
    return !call->output_count || !finds_index(config) ||
           gsp_array_check_type(call->outputs, config->op,
                                (const gpuspec_type[]){GPUSPEC_I64, GPUSPEC_VOID}, err);
}

/* Without `out`, the results go in C order, with room between for those of `spacing` chunks. */
static void list_axes(pass *self, const gpuspec_array *shape, int axis, const gpuspec_array *out,
                      int64_t spacing) {
    int inputs = self->key.input_count, operands = inputs + self->key.output_count;
    gsp_axes_init(&self->kept, (size_t)operands);
    gsp_axes_init(&self->reduced, (size_t)operands);
    for (int inner = 0, kept = 0; inner < shape->ndim; inner++) {
        gsp_axis next = {.extent = shape->shape[shape->ndim - 1 - inner]};
        bool is_kept = axis != GPUSPEC_ALL_AXES && shape->ndim - 1 - inner != axis;
        for (int i = 0; i < operands; i++)
            next.stride[i] = i < inputs ? gsp_broadcast_stride(&self->inputs[i], inner)
                             : !is_kept ? 0
                             : out      ? gsp_broadcast_stride(out, kept)
                                        : spacing;
        gsp_axes_add(is_kept ? &self->kept : &self->reduced, &next);
        kept += is_kept;
        spacing *= is_kept ? next.extent : 1;
    }
    self->results = gsp_axes_volume(&self->kept);
    self->length = gsp_axes_volume(&self->reduced);
}

static int power_of_two_up_to(int64_t wanted, int64_t most) {
    int power = 1;
    while (power < wanted && 2 * (int64_t)power <= most)
        power *= 2;
    return power;
}

/* The largest input decides which way the threads lie. */
static void choose_layout(pass *self) {
    key *it = &self->key;
    int largest = 0;
    for (int i = 1; i < it->input_count; i++)
        largest = gsp_array_count(&self->inputs[i]) > gsp_array_count(&self->inputs[largest])
                      ? i
                      : largest;
    it->along =
        !self->kept.count || (self->reduced.count && llabs(self->reduced.at[0].stride[largest]) <=
                                                         llabs(self->kept.at[0].stride[largest]));
    const gsp_axes *along = it->along ? &self->reduced : &self->kept,
                   *others = it->along ? &self->kept : &self->reduced;
    it->vector =
        gsp_vector_length(self->inputs, (size_t)it->input_count, it->along ? GSP_VECTOR_BYTES : 8);
    while (it->vector > 1 &&
           (((along->count > 1 || !it->along) && along->at[0].extent % it->vector) ||
            gsp_operand_of(&self->inputs[largest], largest, along, others, it->vector).access !=
                GSP_VECTOR))
        it->vector /= 2;
    for (int i = 0; i < it->input_count; i++) {
        it->inputs[i] = gsp_operand_of(&self->inputs[i], i, along, others, it->vector);
        self->words[i] = gsp_operand_word(&self->inputs[i]);
    }
    int64_t loads =
        gsp_divide_up(self->length, (int64_t)(it->along ? it->vector : 1) *
                                        (it->vector > 1 ? LOADS_PER_THREAD : 2 * LOADS_PER_THREAD));
    /* Across results, a block takes one line of memory. That leaves many blocks, and few chunks. */
    int64_t side_by_side = LINE_BYTES / (it->vector * gsp_element_size(&self->inputs[largest]));
    it->usual_lanes = power_of_two_up_to(
        loads, it->along ? THREADS
                         : THREADS / power_of_two_up_to(self->results / it->vector, side_by_side));
}

static void choose_chunks(pass *self, int sm_count) {
    const key *it = &self->key;
    int64_t step = (int64_t)it->usual_lanes * (it->along ? it->vector : 1) * LEAST_LOADS_IN_CHUNK;
    int64_t blocks = gsp_divide_up(self->results, (int64_t)THREADS / it->usual_lanes *
                                                      (it->along ? 1 : it->vector));
    int64_t wanted =
        it->resumes ? 1
                    : gsp_least(gsp_greatest(
                                    (int64_t)sm_count * BLOCKS_PER_SM / gsp_greatest(blocks, 1), 1),
                                MOST_CHUNKS);
    self->chunk = gsp_greatest(gsp_divide_up(gsp_divide_up(self->length, wanted), step), 1) * step;
    self->chunks = gsp_greatest(gsp_divide_up(self->length, self->chunk), 1);
}

static bool launch(const gsp_op_call *call, pass *self, const gpuspec_array *outputs,
                   gpuspec_error **err) {
    key *it = &self->key;
    gsp_packed_axes kept, reduced;
    gsp_axes_pack(&self->kept, &kept);
    gsp_axes_pack(&self->reduced, &reduced);
    it->kept_axes = kept.count;
    it->reduced_axes = reduced.count;
    const gpuspec_arg args[] = {
        GSP_BYTES(self->words, (size_t)self->kept.operands * sizeof(void *)),
        GSP_BYTES(kept.words, kept.size),
        GSP_BYTES(reduced.words, reduced.size),
        GSP_ARG(self->results),
        GSP_ARG(self->length),
        GSP_ARG(self->chunk)};
    gsp_op_launch main = {&program,
                          it,
                          4,
                          GPUSPEC_SIZE(self->results, self->chunks),
                          GSP_ARGS(args),
                          .is_main = !it->resumes};
    for (int i = 0; i < it->output_count; i++) {
        it->outputs[i].type = outputs[i].type;
        self->words[it->input_count + i] = outputs[i].data;
        if (call->search && self->chunks > 1)
            main.results[i] = gsp_array_buffer(&outputs[i], GPUSPEC_OUTPUT);
    }
    return gsp_op_run(call, &main, err);
}

static bool combine_chunks(const gsp_op_call *call, const pass *first,
                           const gpuspec_array *partials, gpuspec_error **err) {
    pass second;
    second.key = (key){first->key.options, .input_count = first->key.output_count,
                       .output_count = 1, .total = first->key.total, .resumes = true};
    second.inputs = partials;
    list_axes(&second, partials, partials->ndim - 1, call->outputs, 0);
    choose_layout(&second);
    choose_chunks(&second, 0);
    return launch(call, &second, call->outputs, err);
}

/* Each chunk leaves its value, and before those its index if there is one, in a last axis. */
static bool run_in_chunks(const gsp_op_call *call, pass *first, const gpuspec_array *shape,
                          int axis, gpuspec_error **err) {
    size_t count = (size_t)(first->results * first->chunks),
           index_bytes = finds_index(call->config) ? (count + count % 2) * sizeof(int64_t) : 0;
    gpuspec_array partials[2] = {{.type = GPUSPEC_I64, .ndim = call->outputs->ndim + 1}};
    memcpy(partials->shape, call->outputs->shape, sizeof partials->shape);
    partials->shape[call->outputs->ndim] = first->chunks;
    partials[1] = partials[0];
    partials[1].type = gsp_computed_type(first->key.total);
    char *scratch = partials[0].data = gpuspec_alloc_async(
        call->context, index_bytes + count * gpuspec_type_size(partials[1].type), call->stream,
        err);
    if (!scratch)
        return false;
    partials[1].data = scratch + index_bytes;
    first->key.output_count = index_bytes ? 2 : 1;
    list_axes(first, shape, axis, NULL, first->chunks);
    bool ran = launch(call, first, partials + !index_bytes, err) &&
               combine_chunks(call, first, partials + !index_bytes, err);
    gpuspec_free_async(call->context, scratch, call->stream);
    return ran;
}

static bool run(const gsp_op_call *call, gpuspec_error **err) {
    const gpuspec_reduce_config *config = call->config;
    const gpuspec_device_info *device = gpuspec_context_device(call->context, err);
    gpuspec_array shape;
    int axis;
    if (!device || !find_shape(call, &shape, &axis, err))
        return false;
    for (size_t i = 0; i < call->input_count; i++)
        if (!gsp_arrays_check_apart(call->outputs, &call->inputs[i], false, err))
            return false;
    pass first;
    gpuspec_type total = !finds_index(config) ? call->outputs->type
                         : config->type       ? config->type
                                              : gsp_common_type(call->inputs, call->input_count);
    first.key = (key){*config, (int)call->input_count, 1, .total = total,
                      .guesses_whole = gsp_type_is_whole(total) &&
                                       (finds_index(config) ? !config->type : call->guesses_type)};
    first.inputs = call->inputs;
    list_axes(&first, &shape, axis, call->outputs, 0);
    choose_layout(&first);
    choose_chunks(&first, device->sm_count);
    return first.chunks > 1 && first.results ? run_in_chunks(call, &first, &shape, axis, err)
                                             : launch(call, &first, call->outputs, err);
}

const gsp_operation gsp_reduce_operation = {"reduce",
                                            sizeof(gpuspec_reduce_config),
                                            1,
                                            GPUSPEC_MOST_INPUTS,
                                            .takes_values = true,
                                            .takes_any_type = true,
                                            .read = read_options,
                                            .plan = plan,
                                            .run = run};

bool gpuspec_reduce(gpuspec_context *context, const gpuspec_reduce_config *config,
                    const gpuspec_array *out, const gpuspec_array *inputs, size_t input_count,
                    gpuspec_stream stream, gpuspec_error **err) {
    return gsp_op_perform(&gsp_reduce_operation, GSP_TYPED_CALL(out, 1, inputs, input_count), err);
}
