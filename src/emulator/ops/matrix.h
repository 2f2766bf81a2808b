/* Tensor-core instructions. A matrix is spread over a warp's registers as mma lays it out; wmma
 * leaves its layout unspecified, and uses the same one. */
#ifndef GSP_EMULATOR_OPS_MATRIX_H
#define GSP_EMULATOR_OPS_MATRIX_H

#include "emulator/program.h"

typedef enum gsp_element_kind {
    GSP_ELEMENT_UNSIGNED,
    GSP_ELEMENT_SIGNED,
    GSP_ELEMENT_F16,
    GSP_ELEMENT_BF16,
    GSP_ELEMENT_TF32,
    GSP_ELEMENT_F32,
    GSP_ELEMENT_F64
} gsp_element_kind;

typedef enum gsp_matrix_role { GSP_MATRIX_A, GSP_MATRIX_B, GSP_MATRIX_SUM } gsp_matrix_role;

/* One operand. B is held transposed, so that its rows run along k as A's do. */
typedef struct gsp_fragment {
    gsp_matrix_role role;
    gsp_element_kind kind;
    unsigned bits; /* of an element */
    unsigned rows, columns;
    unsigned register_count; /* more than the matrix fills, if they repeat it */
    bool is_transposed;      /* in memory; for m8n8k4 of halves, in registers */
} gsp_fragment;

enum { GSP_LARGEST_MATRIX = 16 * 256, GSP_LARGEST_SUM = 16 * 16 };

typedef struct gsp_product {
    gsp_fragment d, a, b, c;
    bool by_quad_pairs; /* m8n8k4 of halves: four products, each on eight lanes */
    bool is_sparse;     /* half of A is given, and an input after C says which */
    unsigned sparsity_selector;
    bool saturates, uses_xor;
    int rounding; /* for doubles: a mode of <fenv.h> */
} gsp_product;

/* Each is the `inner` of a collective step. */
gsp_handler gsp_run_matrix_product; /* D <- A, B, C; its data is a gsp_product */
gsp_handler gsp_run_fragment_load;  /* registers <- address, stride; its data is a gsp_fragment */
gsp_handler gsp_run_fragment_store; /* <- address, stride, registers */
gsp_handler gsp_run_row_load;       /* ldmatrix: 1, 2 or 4 registers <- address */
gsp_handler gsp_run_row_load_transposed;
gsp_handler gsp_run_transpose; /* movmatrix */

#endif
