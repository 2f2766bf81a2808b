#include "ops/operation.h"

#include <stdio.h>
#include <stdlib.h>

enum { INPUT, OUTPUT, SIDES };
enum {
    MOST_TILE_AXES = GPUSPEC_MOST_AXES + 2,
    LONGEST_WHOLE_RUN = 32,
    WHOLE_RUN_BYTES = 128,
    LONGEST_KNOWN_EXTENT = 64
};

typedef struct tile_axis {
    int extent, read, written;
} tile_axis;

typedef struct side {
    int contiguous, alignment;
} side;

typedef struct key {
    int element_size, tile_axis_count, outer_axes;
    tile_axis tile_axes[MOST_TILE_AXES];
    side input, output;
    bool is_vast; /* distances need 64 bits */
} key;

static const gpuspec_field axis_fields[] = {GPUSPEC_FIELD(tile_axis, extent),
                                            GPUSPEC_FIELD(tile_axis, read),
                                            GPUSPEC_FIELD(tile_axis, written), GPUSPEC_END};
static const gpuspec_field side_fields[] = {GPUSPEC_FIELD(side, contiguous),
                                            GPUSPEC_FIELD(side, alignment), GPUSPEC_END};
static const gpuspec_field fields[] = {
    GPUSPEC_FIELD(key, element_size),
    GPUSPEC_NESTED_ARRAY(key, tile_axes, tile_axis_count, axis_fields),
    GPUSPEC_NESTED(key, input, side_fields),
    GPUSPEC_NESTED(key, output, side_fields),
    GPUSPEC_FIELD(key, outer_axes),
    GPUSPEC_FIELD(key, is_vast),
    GPUSPEC_END};
static const gpuspec_program_options program = GSP_SHIPPED("permute.cu.tpl", fields);

/* The copy, in elements that are as wide as both arrays allow. */
typedef struct copy {
    void *data[SIDES];
    int64_t size;
    gsp_axes axes;
    int order[SIDES][MOST_TILE_AXES]; /* of the axes, from each side's innermost */
    int tile[MOST_TILE_AXES], tile_count;
} copy;

/* With no axes given, they are reversed, as by numpy.transpose. */
static bool read_options(const gsp_op_call *call, void *memory, gpuspec_error **err) {
    gpuspec_permute_config *config = memory;
    size_t count = gpuspec_config_count(call->values, "axes");
    int ndim =
        call->inputs && call->input_count && (unsigned)call->inputs->ndim <= GPUSPEC_MOST_AXES
            ? call->inputs->ndim
            : 0;
    if (count && count != (size_t)ndim)
        return gsp_op_refuse(err, "axes must list each of the input's %d axes, not %zu", ndim,
                             count);
    for (int i = 0; i < ndim; i++) {
        char name[sizeof "axes." + 10];
        snprintf(name, sizeof name, "axes.%d", i);
        config->axes[i] = ndim - 1 - i;
        if (count && !gpuspec_config_get(call->values, name, GPUSPEC_I32, &config->axes[i], err))
            return false;
    }
    return true;
}

static bool reorder(const gsp_op_call *call, gpuspec_array *view, gpuspec_error **err) {
    const gpuspec_array *in = call->inputs;
    unsigned seen = 0;
    *view = (gpuspec_array){.type = in->type, .ndim = in->ndim};
    for (int i = 0; i < in->ndim; i++) {
        int axis = ((const gpuspec_permute_config *)call->config)->axes[i];
        if (!gsp_array_find_axis(in, &axis, err) ||
            (seen >> axis & 1 && !gsp_op_refuse(err, "axes lists axis %d twice", axis)))
            return false;
        seen |= 1U << axis;
        view->shape[i] = in->shape[axis];
        view->strides[i] = gsp_array_stride(in, axis);
    }
    return true;
}

static bool plan(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err) {
    bool planned = reorder(call, result, err);
    memset(result->strides, 0, sizeof result->strides);
    return planned;
}

/* The greatest power of two, up to 16 bytes, that divides the address and the strides of the axes
 * from the first-th in that side's order. */
static int64_t alignment_of(const copy *self, int which, int first, int64_t also) {
    uint64_t bits = (uintptr_t)self->data[which] | GSP_VECTOR_BYTES | (uint64_t)(also * self->size);
    for (int place = first; place < self->axes.count; place++)
        bits |= (uint64_t)(self->axes.at[self->order[which][place]].stride[which] * self->size);
    return (int64_t)(bits & -bits) / self->size;
}

static void sort_axes(copy *self) {
    for (int which = 0; which < SIDES; which++)
        for (int axis = 0; axis < self->axes.count; axis++) {
            int place = axis, *order = self->order[which];
            for (; place > 0 && llabs(self->axes.at[order[place - 1]].stride[which]) >
                                    llabs(self->axes.at[axis].stride[which]);
                 place--)
                order[place] = order[place - 1];
            order[place] = axis;
        }
}

/* It starts in bytes, with those of an element as the innermost axis. */
static void list_axes(copy *self, const gpuspec_array *view, const gpuspec_array *out,
                      int64_t element_size) {
    gsp_axes bytes;
    gsp_axes_init(&bytes, SIDES);
    gsp_axes_add(&bytes, &(gsp_axis){element_size, {1, 1}});
    for (int axis = out->ndim - 1; axis >= 0; axis--)
        gsp_axes_add(&bytes, &(gsp_axis){out->shape[axis],
                                         {view->strides[axis] * element_size,
                                          gsp_array_stride(out, axis) * element_size}});
    uint64_t bits = (uintptr_t)self->data[INPUT] | (uintptr_t)self->data[OUTPUT] | GSP_VECTOR_BYTES;
    bool has_run = bytes.at[0].stride[INPUT] == 1 && bytes.at[0].stride[OUTPUT] == 1;
    bits |= has_run ? (uint64_t)bytes.at[0].extent : 1;
    for (int axis = 1; axis < bytes.count; axis++)
        bits |= (uint64_t)(bytes.at[axis].stride[INPUT] | bytes.at[axis].stride[OUTPUT]);
    self->size = (int64_t)(bits & -bits);
    gsp_axes_init(&self->axes, SIDES);
    for (int axis = 0; axis < bytes.count; axis++) {
        const gsp_axis *it = &bytes.at[axis];
        gsp_axes_add(&self->axes, axis == 0 && has_run
                                      ? &(gsp_axis){it->extent / self->size, {1, 1}}
                                      : &(gsp_axis){it->extent,
                                                    {it->stride[INPUT] / self->size,
                                                     it->stride[OUTPUT] / self->size}});
    }
    sort_axes(self);
}

static int place_in_tile(const copy *self, int axis) {
    for (int place = 0; place < self->tile_count; place++)
        if (self->tile[place] == axis)
            return place;
    return -1;
}

/* The tile has x, y, and then the short innermost axes of both sides. -1 stands for a missing axis.
 */
static void choose_tile(copy *self) {
    self->tile[0] = self->tile[1] = -1;
    self->tile_count = 2;
    for (int which = 0; which < SIDES; which++)
        for (int64_t place = 0, run = 1; place < self->axes.count; place++) {
            int axis = self->order[which][place];
            if ((run *= self->axes.at[axis].extent) >
                gsp_least(LONGEST_WHOLE_RUN, WHOLE_RUN_BYTES / self->size))
                break;
            if (place_in_tile(self, axis) < 0)
                self->tile[self->tile_count++] = axis;
        }
    for (int which = 0; which < SIDES; which++)
        for (int place = 0; place < self->axes.count && self->tile[which] < 0; place++)
            if (place_in_tile(self, self->order[which][place]) < 0)
                self->tile[which] = self->order[which][place];
}

static side describe_side(const copy *self, int which, key *it) {
    int contiguous = 0, next = 0;
    int64_t run = 1;
    bool is_running = true;
    for (int place = 0; place < self->axes.count + 2; place++) {
        bool is_missing = place >= self->axes.count;
        int axis = is_missing ? -1 : self->order[which][place],
            number = is_missing ? place - self->axes.count : place_in_tile(self, axis);
        is_running =
            is_running && !is_missing && number >= 0 && self->axes.at[axis].stride[which] == run;
        if (is_running) {
            contiguous++;
            run *= self->axes.at[axis].extent;
            is_running = number >= 2;
        }
        if (number >= 0 && (!is_missing || self->tile[number] < 0))
            *(which == INPUT ? &it->tile_axes[number].read : &it->tile_axes[number].written) =
                next++;
    }
    return (side){contiguous, (int)alignment_of(self, which, contiguous, run)};
}

static bool launch(const gsp_op_call *call, const copy *self, gpuspec_error **err) {
    key it = {(int)self->size, .tile_axis_count = self->tile_count};
    gsp_axes tile, outer;
    gsp_axes_init(&tile, SIDES);
    gsp_axes_init(&outer, SIDES);
    for (; tile.count < self->tile_count; tile.count++) {
        const gsp_axis *axis =
            memcpy(&tile.at[tile.count],
                   self->tile[tile.count] < 0 ? &(gsp_axis){.extent = 1}
                                              : &self->axes.at[self->tile[tile.count]],
                   sizeof *axis);
        it.tile_axes[tile.count].extent =
            axis->extent <= LONGEST_KNOWN_EXTENT ? (int)axis->extent : 0;
    }
    for (int axis = 0; axis < self->axes.count; axis++)
        if (place_in_tile(self, axis) < 0)
            gsp_axes_add(&outer, &self->axes.at[axis]);
    it.is_vast = !gsp_axes_have_short_offsets(&tile);
    it.input = describe_side(self, INPUT, &it);
    it.output = describe_side(self, OUTPUT, &it);
    gsp_packed_axes packed_tile, packed_outer;
    gsp_axes_pack(&tile, &packed_tile);
    gsp_axes_pack(&outer, &packed_outer);
    it.outer_axes = packed_outer.count;
    int64_t outer_count = gsp_axes_volume(&outer);
    const gpuspec_arg args[] = {GSP_ARG(self->data), GSP_BYTES(packed_tile.words, packed_tile.size),
                                GSP_BYTES(packed_outer.words, packed_outer.size),
                                GSP_ARG(outer_count)};
    return gsp_op_run(
        call,
        &(gsp_op_launch){&program, &it, 0,
                         GPUSPEC_SIZE(tile.at[0].extent, gsp_least(tile.at[1].extent, UINT16_MAX),
                                      gsp_least(outer_count, UINT16_MAX)),
                         GSP_ARGS(args), .is_main = true},
        err);
}

static bool run(const gsp_op_call *call, gpuspec_error **err) {
    int64_t size = (int64_t)((const gpuspec_permute_config *)call->config)->element_size;
    gpuspec_array view;
    copy self = {.data = {call->inputs->data, call->outputs->data}};
    if (!reorder(call, &view, err) ||
        !gsp_arrays_check_apart(call->outputs, call->inputs, false, err))
        return false;
    if (!gsp_array_count(&view))
        return true;
    list_axes(&self, &view, call->outputs, size ? size : gsp_element_size(&view));
    choose_tile(&self);
    return launch(call, &self, err);
}

const gsp_operation gsp_permute_operation = {
    "permute", sizeof(gpuspec_permute_config), 1, 1, .read = read_options, .plan = plan,
    .run = run};

/* As one byte each, the elements pass the checks that all arrays get. */
static bool check_structs(const gpuspec_permute_config *config, const gpuspec_array *out,
                          const gpuspec_array *in, gpuspec_error **err) {
    uintptr_t starts[] = {(uintptr_t)out->data, (uintptr_t)in->data}, ends[2];
    for (int i = 0; i < 2; i++) {
        gpuspec_buffer span = gsp_array_buffer(i ? in : out, GPUSPEC_INPUT);
        starts[i] -= (starts[i] - (uintptr_t)span.data) * config->element_size;
        ends[i] = starts[i] + span.count * config->element_size;
    }
    return ends[0] <= starts[1] || ends[1] <= starts[0] ||
           gsp_op_refuse(err,
                         "this operation cannot work in place: its output overlaps another array");
}

bool gpuspec_permute(gpuspec_context *context, const gpuspec_permute_config *config,
                     const gpuspec_array *out, const gpuspec_array *in, gpuspec_stream stream,
                     gpuspec_error **err) {
    if (!config || !out || !in || (in->type != GPUSPEC_STRUCT && !config->element_size))
        return gsp_op_perform(&gsp_permute_operation, GSP_TYPED_CALL(out, 1, in, 1), err);
    if (in->type != GPUSPEC_STRUCT || out->type != GPUSPEC_STRUCT ||
        config->element_size - 1 >= GSP_VECTOR_BYTES)
        return gsp_op_refuse(err, "arrays of type GPUSPEC_STRUCT, and no others, need an "
                                  "element_size, from 1 to the limit of 16");
    gpuspec_array as_bytes[] = {*out, *in};
    as_bytes[0].type = as_bytes[1].type = GPUSPEC_U8;
    return gsp_array_check(&as_bytes[0], "output", err) &&
           gsp_array_check(&as_bytes[1], "input", err) &&
           check_structs(config, &as_bytes[0], &as_bytes[1], err) &&
           gsp_op_perform(&gsp_permute_operation, GSP_TYPED_CALL(&as_bytes[0], 1, &as_bytes[1], 1),
                          err);
}
