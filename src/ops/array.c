#include "ops/operation.h"

#include <inttypes.h>

/* No device has this many elements, and sums of such numbers stay within 64 bits. */
#define MOST_ELEMENTS (INT64_C(1) << 52)

static bool is_packed(const gpuspec_array *array) {
    for (int axis = 0; axis < array->ndim; axis++)
        if (array->strides[axis])
            return false;
    return true;
}

bool gsp_array_check(const gpuspec_array *array, const char *role, gpuspec_error **err) {
    if (!array)
        return gsp_op_refuse(err, "the %s is NULL", role);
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
    if (!is_packed(array))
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

bool gsp_arrays_overlap(const gpuspec_array *a, const gpuspec_array *b) {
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
