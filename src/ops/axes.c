#include "ops/array.h"

#include <inttypes.h>
#include <stdlib.h>

void gsp_axes_init(gsp_axes *axes, size_t operands) {
    axes->count = 0;
    axes->operands = (int)operands;
    axes->at[0] = (gsp_axis){.extent = 1};
}

void gsp_axes_add(gsp_axes *axes, const gsp_axis *axis) {
    gsp_axis *last = &axes->at[axes->count ? axes->count - 1 : 0];
    bool continues = axes->count > 0;
    for (int i = 0; continues && i < axes->operands; i++)
        continues = axis->stride[i] == last->stride[i] * last->extent;
    if (continues)
        last->extent *= axis->extent;
    else if (axis->extent != 1)
        axes->at[axes->count++] = *axis;
}

int64_t gsp_axes_volume(const gsp_axes *axes) {
    int64_t volume = 1;
    for (int i = 0; i < axes->count; i++)
        volume *= axes->at[i].extent;
    return volume;
}

bool gsp_axes_have_short_offsets(const gsp_axes *axes) {
    for (int operand = 0; operand < axes->operands; operand++) {
        int64_t span = 0;
        for (int i = 0; i < axes->count; i++)
            span += (axes->at[i].extent - 1) * llabs(axes->at[i].stride[operand]);
        if (span > INT32_MAX)
            return false;
    }
    return true;
}

void gsp_axes_pack(const gsp_axes *axes, gsp_packed_axes *packed) {
    size_t width = 2 + (size_t)axes->operands;
    bool divides =
        axes->count > 1 && gsp_axes_have_short_offsets(axes) && gsp_axes_volume(axes) <= UINT32_MAX;
    packed->count = axes->count ? axes->count : 1;
    packed->size = (size_t)packed->count * width * sizeof(int64_t);
    for (size_t i = 0; i < (size_t)packed->count; i++) {
        const gsp_axis *axis = &axes->at[i];
        uint64_t *words = packed->words + i * width;
        words[0] = (uint64_t)axis->extent;
        words[1] = divides && axis->extent > 1 ? UINT64_MAX / words[0] + 1 : 0;
        memcpy(words + 2, axis->stride, (size_t)axes->operands * sizeof *words);
    }
}

bool gsp_broadcast(gpuspec_array *shape, const gpuspec_array *array, int ignored,
                   gpuspec_error **err) {
    int ndim = array->ndim - ignored, missing = ndim - shape->ndim;
    if (missing > 0) {
        memmove(shape->shape + missing, shape->shape, (size_t)shape->ndim * sizeof *shape->shape);
        for (shape->ndim = ndim; missing > 0;)
            shape->shape[--missing] = 1;
    }
    for (int inner = 1; inner <= ndim; inner++) {
        int64_t *extent = &shape->shape[shape->ndim - inner], own = array->shape[ndim - inner];
        if (own != 1 && *extent != 1 && own != *extent)
            return gsp_op_refuse(
                err, "the arrays do not broadcast: axis %d has extents %" PRId64 " and %" PRId64,
                -inner - ignored, *extent, own);
        *extent = own == 1 ? *extent : own;
    }
    return true;
}

int64_t gsp_broadcast_stride(const gpuspec_array *array, int inner) {
    int axis = array->ndim - 1 - inner;
    return axis < 0 || array->shape[axis] == 1 ? 0 : gsp_array_stride(array, axis);
}
