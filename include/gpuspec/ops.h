/* Ready-made operations on arrays in device memory. Results follow NumPy and scipy.ndimage.
 *
 * Each call finds or builds the kernel for its config, queues it on `stream` and returns. Extents
 * are launch arguments, so a new size compiles nothing. */
#ifndef GPUSPEC_OPS_H
#define GPUSPEC_OPS_H

#include <gpuspec.h>

enum { GPUSPEC_MOST_AXES = 8 };

/* Axes are in NumPy's order, so the last one is x. */
typedef struct gpuspec_array {
    void *data;
    gpuspec_type type;
    int ndim;
    int64_t shape[GPUSPEC_MOST_AXES];
    int64_t strides[GPUSPEC_MOST_AXES]; /* in elements; all zero for rows packed in C order */
} gpuspec_array;

/* What lies beyond the edges of `a b c d`. */
typedef enum gpuspec_border {
    GPUSPEC_REFLECT,  /* b a | a b c d | d c */
    GPUSPEC_CONSTANT, /* k k | a b c d | k k */
    GPUSPEC_NEAREST,  /* a a | a b c d | d d */
    GPUSPEC_MIRROR,   /* c b | a b c d | c b */
    GPUSPEC_WRAP      /* c d | a b c d | a b */
} gpuspec_border;

typedef struct gpuspec_stencil_config {
    size_t struct_size;
    const double *weights; /* in host memory, in C order; the centre of an axis is extent / 2 */
    int ndim;
    int shape[3];
    gpuspec_border border;
    double cval; /* the k of GPUSPEC_CONSTANT */
} gpuspec_stencil_config;

#define GPUSPEC_STENCIL(...) GPUSPEC_OPTIONS_(gpuspec_stencil_config, __VA_ARGS__)

/* Correlates a 2D f32 array with weights of up to 63x63. Rows may have any pitch and alignment.
 * `out` has the shape of `in` and must not overlap it. */
GPUSPEC_API bool gpuspec_stencil(gpuspec_context *context, const gpuspec_stencil_config *config,
                                 const gpuspec_array *out, const gpuspec_array *in,
                                 gpuspec_stream stream, gpuspec_error **err);

/* Any operation by name, with its options by name. If out->data is NULL, `out` is filled in and
 * allocated, and the caller releases it with gpuspec_free. `config` may be NULL. */
GPUSPEC_API bool gpuspec_apply(gpuspec_context *context, const char *operation,
                               const gpuspec_config *config, gpuspec_array *out,
                               const gpuspec_array *inputs, size_t input_count,
                               gpuspec_stream stream, gpuspec_error **err);

#endif
