/* Arrays as batches of small matrices or rows. */
#include "ops/array.h"

static int64_t matrix_size(const gpuspec_array *array, int trailing) {
    int64_t size = 1;
    for (int inner = 1; inner <= trailing; inner++)
        size *= array->shape[array->ndim - inner];
    return size;
}

int64_t gsp_batch_views(const gpuspec_array *const *arrays, const int *trailing, size_t count,
                        gsp_view *views, bool *packed, gpuspec_error **err) {
    gsp_axes batch;
    gsp_axes_init(&batch, count);
    for (int inner = 0; inner < arrays[0]->ndim - trailing[0]; inner++) {
        gsp_axis axis = {.extent = arrays[0]->shape[arrays[0]->ndim - trailing[0] - 1 - inner]};
        for (size_t i = 0; i < count; i++)
            axis.stride[i] = gsp_broadcast_stride(arrays[i], trailing[i] + inner);
        gsp_axes_add(&batch, &axis);
    }
    int64_t total = gsp_axes_volume(&batch);
    if (batch.count > 1 && total)
        return (void)gsp_op_refuse(
                   err, "the batch's axes must merge into one, with a single stride in each array"),
               -1;
    for (size_t i = 0; i < count; i++) {
        views[i] =
            (gsp_view){arrays[i]->data, batch.at[0].stride[i], gsp_broadcast_stride(arrays[i], 1),
                       gsp_broadcast_stride(arrays[i], 0)};
        packed[i] = gsp_array_is_packed(arrays[i]) &&
                    gsp_array_count(arrays[i]) == total * matrix_size(arrays[i], trailing[i]);
    }
    return total;
}
