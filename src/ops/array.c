#include "ops/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* No device has this many elements, and sums of such numbers stay within 64 bits. */
#define MOST_ELEMENTS (INT64_C(1) << 52)

const gpuspec_type gsp_real_types[] = {GPUSPEC_F32, GPUSPEC_F64, GPUSPEC_VOID};

static bool has_no_strides(const gpuspec_array *array) {
    for (int axis = 0; axis < array->ndim; axis++)
        if (array->strides[axis])
            return false;
    return true;
}

bool gsp_array_check(const gpuspec_array *array, const char *role, gpuspec_error **err) {
    size_t element_size = gpuspec_type_size(array->type);
    if (!element_size || array->ndim < 0 || array->ndim > GPUSPEC_MOST_AXES)
        return gsp_op_refuse(err, "the %s needs a number type and 0 to %d axes, not %s and %d",
                             role, GPUSPEC_MOST_AXES, gpuspec_type_name(array->type), array->ndim);
    int64_t count = 1, reach;
    for (int axis = 0; axis < array->ndim; axis++) {
        int64_t extent = array->shape[axis];
        if (extent < 0 || __builtin_mul_overflow(count, extent ? extent : 1, &count) ||
            count > MOST_ELEMENTS || __builtin_mul_overflow(extent, array->strides[axis], &reach) ||
            reach > MOST_ELEMENTS || reach < -MOST_ELEMENTS)
            return gsp_op_refuse(
                err, "axis %d of the %s cannot have extent %" PRId64 " and stride %" PRId64, axis,
                role, extent, array->strides[axis]);
    }
    if (array->by_value && array->ndim)
        return gsp_op_refuse(err, "the %s is passed by value, so it cannot have axes", role);
    if (!array->data && gsp_array_count(array))
        return gsp_op_refuse(err, "the %s has no data", role);
    return (uintptr_t)array->data % element_size == 0 ||
           gsp_op_refuse(err, "the %s is not aligned to its %zu-byte elements", role, element_size);
}

int64_t gsp_array_count(const gpuspec_array *array) {
    int64_t count = 1;
    for (int axis = 0; axis < array->ndim; axis++)
        count *= array->shape[axis];
    return count;
}

int64_t gsp_array_stride(const gpuspec_array *array, int axis) {
    if (!has_no_strides(array))
        return array->strides[axis];
    int64_t stride = 1;
    while (++axis < array->ndim)
        stride *= array->shape[axis];
    return stride;
}

typedef struct byte_range {
    int64_t start, end;
} byte_range;

/* What the axes from `first_axis` on span, from the array's first element. */
static byte_range range_of(const gpuspec_array *array, int first_axis) {
    int64_t size = (int64_t)gpuspec_type_size(array->type), start = (int64_t)(uintptr_t)array->data;
    byte_range range = {start, start + size};
    for (int axis = first_axis; axis < array->ndim; axis++) {
        int64_t reach = (array->shape[axis] - 1) * gsp_array_stride(array, axis) * size;
        *(reach < 0 ? &range.start : &range.end) += reach;
    }
    return range;
}

static int64_t pitch_in_bytes(const gpuspec_array *array) {
    return array->ndim > 1 && array->shape[0] > 1
               ? gsp_array_stride(array, 0) * (int64_t)gpuspec_type_size(array->type)
               : 0;
}

static bool overlap(const gpuspec_array *a, const gpuspec_array *b) {
    byte_range x = range_of(a, 0), y = range_of(b, 0);
    if (!gsp_array_count(a) || !gsp_array_count(b) || x.end <= y.start || y.end <= x.start)
        return false;
    /* Two views side by side in one image interleave without touching. */
    int64_t pitch = pitch_in_bytes(a);
    if (pitch <= 0 || pitch != pitch_in_bytes(b))
        return true;
    x = range_of(a, 1);
    y = range_of(b, 1);
    int64_t offset = ((y.start - x.start) % pitch + pitch) % pitch;
    return offset < x.end - x.start || offset + (y.end - y.start) > pitch;
}

static bool is_same_view(const gpuspec_array *a, const gpuspec_array *b) {
    for (int inner = 0; inner < GPUSPEC_MOST_AXES; inner++)
        if (gsp_broadcast_stride(a, inner) != gsp_broadcast_stride(b, inner))
            return false;
    return a->data == b->data && gsp_element_size(a) == gsp_element_size(b) &&
           gsp_array_count(a) == gsp_array_count(b);
}

bool gsp_arrays_check_apart(const gpuspec_array *out, const gpuspec_array *in, bool may_be_same,
                            gpuspec_error **err) {
    return in->by_value || !overlap(out, in) || (may_be_same && is_same_view(out, in)) ||
           gsp_op_refuse(
               err, may_be_same
                        ? "an output overlaps another array without being the same view of it"
                        : "this operation cannot work in place: its output overlaps another array");
}

/* Each axis must step over all that the axes with shorter strides span. */
bool gsp_array_overlaps_itself(const gpuspec_array *array) {
    for (int axis = 0; !has_no_strides(array) && gsp_array_count(array) && axis < array->ndim;
         axis++) {
        int64_t stride = llabs(array->strides[axis]), span = 0;
        for (int other = 0; other < array->ndim; other++)
            if (other != axis && llabs(array->strides[other]) <= stride)
                span += (array->shape[other] - 1) * llabs(array->strides[other]);
        if (array->shape[axis] > 1 && stride <= span)
            return true;
    }
    return false;
}

bool gsp_array_is_packed(const gpuspec_array *array) {
    int64_t stride = 1;
    for (int axis = array->ndim - 1; axis >= 0; stride *= array->shape[axis--])
        if (array->shape[axis] != 1 && gsp_array_stride(array, axis) != stride)
            return false;
    return (uintptr_t)array->data % GSP_VECTOR_BYTES == 0;
}

gpuspec_buffer gsp_array_buffer(const gpuspec_array *array, gpuspec_role role) {
    byte_range range = range_of(array, 0);
    return (gpuspec_buffer){
        .data = (const char *)array->data + (range.start - (int64_t)(uintptr_t)array->data),
        .type = array->type,
        .count = gsp_array_count(array)
                     ? (size_t)((range.end - range.start) / gsp_element_size(array))
                     : 0,
        .role = role};
}

bool gsp_array_check_type(const gpuspec_array *array, const char *operation,
                          const gpuspec_type *types, gpuspec_error **err) {
    for (const gpuspec_type *type = types; *type; type++)
        if (*type == array->type)
            return true;
    char names[100] = "";
    for (const gpuspec_type *type = types; *type; type++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s",
                 type == types ? ""
                 : type[1]     ? ", "
                               : " or ",
                 gpuspec_type_name(*type));
    return gsp_op_refuse(err, "%s takes %s here, not %s", operation, names,
                         gpuspec_type_name(array->type));
}

bool gsp_array_find_axis(const gpuspec_array *array, int *axis, gpuspec_error **err) {
    if (*axis < -array->ndim || *axis >= array->ndim)
        return gsp_op_refuse(err, "there is no axis %d in an array of %d axes", *axis, array->ndim);
    *axis += *axis < 0 ? array->ndim : 0;
    return true;
}
