/* Ready-made operations on arrays in device memory. Results follow NumPy and scipy.ndimage.
 *
 * Each call finds or builds the kernel for its config, queues it on `stream` and returns. Large
 * extents are launch arguments, so a new size compiles nothing. An output must have the result's
 * shape, and must not overlap an input unless its call says so. */
#ifndef GPUSPEC_OPS_H
#define GPUSPEC_OPS_H

#include <gpuspec/tune.h>

enum {
    GPUSPEC_MOST_AXES = 8,
    GPUSPEC_MOST_INPUTS = 12,
    GPUSPEC_MOST_OUTPUTS = 4,
    GPUSPEC_ALL_AXES = INT_MIN
};

/* Axes are in NumPy's order, so the last one is x. */
typedef struct gpuspec_array {
    void *data;
    gpuspec_type type;
    int ndim;
    int64_t shape[GPUSPEC_MOST_AXES];
    int64_t strides[GPUSPEC_MOST_AXES]; /* in elements; all zero for rows packed in C order */
    bool by_value; /* for map and reduce: it has no axes, and `data` points to a number on the host
                    */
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
    int shape[3]; /* at most 1024, 63x63 or 31x31x31 */
    gpuspec_border border;
    double cval; /* the k of GPUSPEC_CONSTANT */
} gpuspec_stencil_config;

#define GPUSPEC_STENCIL(...) GPUSPEC_OPTIONS_(gpuspec_stencil_config, __VA_ARGS__)

/* Correlates an array of u8, u16, f16, f32 or f64 with weights of as many axes. The elements of a
 * row lie side by side; rows may have any pitch and alignment. */
GPUSPEC_API bool gpuspec_stencil(gpuspec_context *context, const gpuspec_stencil_config *config,
                                 const gpuspec_array *out, const gpuspec_array *in,
                                 gpuspec_stream stream, gpuspec_error **err);

typedef enum gpuspec_rank_kind {
    GPUSPEC_MEDIAN,
    GPUSPEC_LEAST,
    GPUSPEC_GREATEST,
    GPUSPEC_KTH
} gpuspec_rank_kind;

typedef struct gpuspec_rank_config {
    size_t struct_size;
    int size[2]; /* height and width, each at most 63 */
    gpuspec_rank_kind rank;
    int k; /* for GPUSPEC_KTH: from 0 for the least, or from -1 for the greatest */
    gpuspec_border border;
    double cval;
} gpuspec_rank_config;

#define GPUSPEC_RANK(...) GPUSPEC_OPTIONS_(gpuspec_rank_config, __VA_ARGS__)

/* A rank filter on a 2D array of u8, u16, i16, f32 or f64. NaN is greater than any number. */
GPUSPEC_API bool gpuspec_rank(gpuspec_context *context, const gpuspec_rank_config *config,
                              const gpuspec_array *out, const gpuspec_array *in,
                              gpuspec_stream stream, gpuspec_error **err);

typedef struct gpuspec_gemm_config {
    size_t struct_size;
    double alpha, beta; /* literal, as in BLAS: a plain product has alpha 1 */
    bool transa, transb;
} gpuspec_gemm_config;

#define GPUSPEC_GEMM(...) GPUSPEC_OPTIONS_(gpuspec_gemm_config, __VA_ARGS__)

/* c = alpha a b + beta c, for f32 or f64 matrices of up to 64x64 in the last two axes. The others
 * are the batch, and broadcast. With beta 0, c is not read. */
GPUSPEC_API bool gpuspec_gemm(gpuspec_context *context, const gpuspec_gemm_config *config,
                              const gpuspec_array *c, const gpuspec_array *a,
                              const gpuspec_array *b, gpuspec_stream stream, gpuspec_error **err);

typedef struct gpuspec_solve_config {
    size_t struct_size;
    /* NULL, or device memory that gets for each system 0, or the first column (from 1) that has no
     * pivot. The x of such a system is NaN. */
    int32_t *status;
} gpuspec_solve_config;

#define GPUSPEC_SOLVE(...) GPUSPEC_OPTIONS_(gpuspec_solve_config, __VA_ARGS__)

/* Solves a x = b for a batch of f32 or f64 systems of up to 32x32. b holds up to 64 columns for
 * each, or with one axis fewer than a, a vector. x may be b. */
GPUSPEC_API bool gpuspec_solve(gpuspec_context *context, const gpuspec_solve_config *config,
                               const gpuspec_array *x, const gpuspec_array *a,
                               const gpuspec_array *b, gpuspec_stream stream, gpuspec_error **err);

typedef struct gpuspec_constmul_config {
    size_t struct_size;
    const double *matrix; /* in host memory, in C order */
    int shape[2];         /* each at most 1024, with at most 32768 values that are not zero */
} gpuspec_constmul_config;

#define GPUSPEC_CONSTMUL(...) GPUSPEC_OPTIONS_(gpuspec_constmul_config, __VA_ARGS__)

/* out = matrix in, for a 2D f32 or f64 array with long rows. It needs no compiler but the driver's.
 */
GPUSPEC_API bool gpuspec_constmul(gpuspec_context *context, const gpuspec_constmul_config *config,
                                  const gpuspec_array *out, const gpuspec_array *in,
                                  gpuspec_stream stream, gpuspec_error **err);

/* Texts are CUDA C. */
typedef struct gpuspec_map_config {
    size_t struct_size;
    /* An expression in the inputs a, b, c..., or statements that set out, out2, out3 and out4. */
    const char *expr;
    const char *preamble; /* NULL, or definitions that the code uses */
} gpuspec_map_config;

#define GPUSPEC_MAP(...) GPUSPEC_OPTIONS_(gpuspec_map_config, __VA_ARGS__)

/* The outputs have one shape, to which the inputs broadcast. An output may be an input. */
GPUSPEC_API bool gpuspec_map(gpuspec_context *context, const gpuspec_map_config *config,
                             const gpuspec_array *outputs, size_t output_count,
                             const gpuspec_array *inputs, size_t input_count, gpuspec_stream stream,
                             gpuspec_error **err);

typedef struct gpuspec_reduce_config {
    size_t struct_size;
    /* "sum" (or NULL), "prod", "min", "max", "argmin", "argmax", or an expression in a and b that
     * may be applied in any order. */
    const char *op;
    int axis;             /* from 0, from -1 for the last, or GPUSPEC_ALL_AXES */
    const char *expr;     /* NULL, or an expression in the inputs a, b, c... that is reduced */
    const char *identity; /* of an op that is code */
    const char *preamble;
    gpuspec_type type; /* in which argmin and argmax compare; by default the inputs' */
} gpuspec_reduce_config;

#define GPUSPEC_REDUCE(...) GPUSPEC_OPTIONS_(gpuspec_reduce_config, __VA_ARGS__)

/* Values are combined in the output's type, or for a 16-bit float in f32. Indices are i64. */
GPUSPEC_API bool gpuspec_reduce(gpuspec_context *context, const gpuspec_reduce_config *config,
                                const gpuspec_array *out, const gpuspec_array *inputs,
                                size_t input_count, gpuspec_stream stream, gpuspec_error **err);

typedef struct gpuspec_scan_config {
    size_t struct_size;
    /* "sum" (or NULL), "prod", "min", "max", or an associative expression in a and the later b. */
    const char *op;
    int axis; /* with GPUSPEC_ALL_AXES the output has one axis */
    bool exclusive;
    const char *identity;
    const char *preamble;
} gpuspec_scan_config;

#define GPUSPEC_SCAN(...) GPUSPEC_OPTIONS_(gpuspec_scan_config, __VA_ARGS__)

/* Running totals, in the output's type as for gpuspec_reduce. `out` may be `in`. */
GPUSPEC_API bool gpuspec_scan(gpuspec_context *context, const gpuspec_scan_config *config,
                              const gpuspec_array *out, const gpuspec_array *in,
                              gpuspec_stream stream, gpuspec_error **err);

typedef struct gpuspec_sort_config {
    size_t struct_size;
    bool descending;
} gpuspec_sort_config;

#define GPUSPEC_SORT(...) GPUSPEC_OPTIONS_(gpuspec_sort_config, __VA_ARGS__)

/* Sorts along the last axis, of up to 4096, with NaN last. `indices`, of i32 or i64, gets where
 * each value came from, equal ones in their order. One of the two may be NULL, and `out` may be
 * `in`. */
GPUSPEC_API bool gpuspec_sort(gpuspec_context *context, const gpuspec_sort_config *config,
                              const gpuspec_array *out, const gpuspec_array *indices,
                              const gpuspec_array *in, gpuspec_stream stream, gpuspec_error **err);

typedef struct gpuspec_permute_config {
    size_t struct_size;
    int axes[GPUSPEC_MOST_AXES]; /* axis i of the output is axes[i] of the input */
    size_t element_size;         /* 1 to 16 bytes, for arrays of type GPUSPEC_STRUCT */
} gpuspec_permute_config;

#define GPUSPEC_PERMUTE(...) GPUSPEC_OPTIONS_(gpuspec_permute_config, __VA_ARGS__)

GPUSPEC_API bool gpuspec_permute(gpuspec_context *context, const gpuspec_permute_config *config,
                                 const gpuspec_array *out, const gpuspec_array *in,
                                 gpuspec_stream stream, gpuspec_error **err);

/* Any operation by name, with its options by name. If out->data is NULL, `out` is filled in and
 * allocated, and the caller releases it with gpuspec_free. `config` may be NULL.
 * solve waits for its result here, and a singular system is an error. */
GPUSPEC_API bool gpuspec_apply(gpuspec_context *context, const char *operation,
                               const gpuspec_config *config, gpuspec_array *out,
                               const gpuspec_array *inputs, size_t input_count,
                               gpuspec_stream stream, gpuspec_error **err);

/* The same, after tuning it on these arrays. Later calls like it, in either form, get the winner.
 * `search` gives the budget and the like, and may be NULL. */
GPUSPEC_API gpuspec_tuning *gpuspec_apply_tuned(gpuspec_context *context, const char *operation,
                                                const gpuspec_config *config, gpuspec_array *out,
                                                const gpuspec_array *inputs, size_t input_count,
                                                const gpuspec_tune_options *search,
                                                gpuspec_error **err);

#endif
