/* The arrays of map, reduce and scan, as inputs.cu.tpl reads them. */
#ifndef GSP_OPS_OPERANDS_H
#define GSP_OPS_OPERANDS_H

#include "ops/operation.h"

typedef enum gsp_access { GSP_VECTOR, GSP_STRIDED, GSP_SAME, GSP_VALUE } gsp_access;

typedef struct gsp_operand {
    gpuspec_type type;
    gsp_access access;
} gsp_operand;

extern const gpuspec_field gsp_operand_fields[];

/* The pointer, or the number itself. */
void *gsp_operand_word(const gpuspec_array *array);
/* How an array, the index-th operand, lies along the first of `along`, in vectors of that length.
 * `others` is NULL, or further axes that it steps through. */
gsp_operand gsp_operand_of(const gpuspec_array *array, int index, const gsp_axes *along,
                           const gsp_axes *others, int vector);
/* The elements that 16 bytes hold of the widest of the arrays. */
int gsp_vector_length(const gpuspec_array *arrays, size_t count, int at_most);

bool gsp_type_is_whole(gpuspec_type type);
/* As numpy.result_type, where a number passed by value counts only for its kind. */
gpuspec_type gsp_common_type(const gpuspec_array *arrays, size_t count);
/* What NumPy keeps a running `op` of that type in. NULL is sum. */
gpuspec_type gsp_accumulator_type(const char *op, gpuspec_type type);
/* f32 for a 16-bit float. */
gpuspec_type gsp_computed_type(gpuspec_type type);

#endif
