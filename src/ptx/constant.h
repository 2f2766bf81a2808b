/* The value of a literal or a constant expression. */
#ifndef GSP_PTX_CONSTANT_H
#define GSP_PTX_CONSTANT_H

#include "ptx/type.h"

typedef enum gsp_ptx_constant_kind {
    GSP_PTX_S64,
    GSP_PTX_U64,
    GSP_PTX_F32,
    GSP_PTX_F64
} gsp_ptx_constant_kind;

typedef struct gsp_ptx_constant {
    gsp_ptx_constant_kind kind;
    uint64_t bits;
} gsp_ptx_constant;

static inline bool gsp_ptx_is_integer(gsp_ptx_constant constant) {
    return constant.kind <= GSP_PTX_U64;
}

/* The bits that the constant has as an operand or element of that class and size. */
uint64_t gsp_ptx_constant_bits(gsp_ptx_constant constant, gsp_ptx_class kind, unsigned size);

#endif
