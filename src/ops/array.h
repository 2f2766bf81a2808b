/* Arrays, and the axes that several of them walk in step. */
#ifndef GSP_OPS_ARRAY_H
#define GSP_OPS_ARRAY_H

#include <gpuspec/ops.h>

#include <string.h>

enum { GSP_VECTOR_BYTES = 16, GSP_MOST_OPERANDS = GPUSPEC_MOST_INPUTS + GPUSPEC_MOST_OUTPUTS };

#define gsp_op_refuse(err, ...) (gpuspec_error_set(err, GPUSPEC_ERROR_ARGUMENT, __VA_ARGS__), false)

static inline int64_t gsp_least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t gsp_greatest(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t gsp_divide_up(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

static inline int64_t gsp_element_size(const gpuspec_array *array) {
    return (int64_t)gpuspec_type_size(array->type);
}

/* `role` is for messages. */
bool gsp_array_check(const gpuspec_array *array, const char *role, gpuspec_error **err);
int64_t gsp_array_count(const gpuspec_array *array);
int64_t gsp_array_stride(const gpuspec_array *array, int axis);
/* Whether it lies in C order with no gaps, from an address that suits 16-byte accesses. */
bool gsp_array_is_packed(const gpuspec_array *array);
/* From its lowest element to its highest. */
gpuspec_buffer gsp_array_buffer(const gpuspec_array *array, gpuspec_role role);
/* Whether two of its indices might lead to one element. */
bool gsp_array_overlaps_itself(const gpuspec_array *array);
/* Fails if the two might share an element, unless they are one view and that `may_be_same`. */
bool gsp_arrays_check_apart(const gpuspec_array *out, const gpuspec_array *in, bool may_be_same,
                            gpuspec_error **err);
/* `types` ends with GPUSPEC_VOID, as gsp_real_types does after f32 and f64. */
extern const gpuspec_type gsp_real_types[];
bool gsp_array_check_type(const gpuspec_array *array, const char *operation,
                          const gpuspec_type *types, gpuspec_error **err);
/* Counts a negative axis from the end. */
bool gsp_array_find_axis(const gpuspec_array *array, int *axis, gpuspec_error **err);

/* axes.c */
typedef struct gsp_axis {
    int64_t extent, stride[GSP_MOST_OPERANDS];
} gsp_axis;

/* The innermost is first. Start it with gsp_axes_init. */
typedef struct gsp_axes {
    int count, operands;
    gsp_axis at[GPUSPEC_MOST_AXES + 2];
} gsp_axes;

/* As `walk` in walk.cu.tpl. */
typedef struct gsp_packed_axes {
    int count;
    size_t size;
    uint64_t words[(GPUSPEC_MOST_AXES + 2) * (2 + GSP_MOST_OPERANDS)];
} gsp_packed_axes;

/* It has no axis yet, but at[0] reads as one of extent 1. */
void gsp_axes_init(gsp_axes *axes, size_t operands);
/* Adds the next outer axis, or merges it with the last if all operands are contiguous across both.
 */
void gsp_axes_add(gsp_axes *axes, const gsp_axis *axis);
int64_t gsp_axes_volume(const gsp_axes *axes);
/* Whether every operand's offsets fit in 32 bits. */
bool gsp_axes_have_short_offsets(const gsp_axes *axes);
void gsp_axes_pack(const gsp_axes *axes, gsp_packed_axes *packed);

/* Widens `shape` so that all but the array's last `ignored` axes broadcast to it. */
bool gsp_broadcast(gpuspec_array *shape, const gpuspec_array *array, int ignored,
                   gpuspec_error **err);
/* The stride along the axis that is `inner` from the last; 0 where the array is broadcast. */
int64_t gsp_broadcast_stride(const gpuspec_array *array, int inner);

/* matrices.c */
/* As `view` in batch.cu.tpl. */
typedef struct gsp_view {
    void *data;
    int64_t batch, row, column;
} gsp_view;

/* Each array's last `trailing[i]` axes are its matrix or row, and the others broadcast to those of
 * the first. Gives the size of the batch, or -1 if it cannot be walked with one stride. */
int64_t gsp_batch_views(const gpuspec_array *const *arrays, const int *trailing, size_t count,
                        gsp_view *views, bool *packed, gpuspec_error **err);

#endif
