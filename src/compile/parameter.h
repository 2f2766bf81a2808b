/* What a kernel's parameter accepts. */
#ifndef GSP_COMPILE_PARAMETER_H
#define GSP_COMPILE_PARAMETER_H

#include "ptx/module.h"

#include <gpuspec/types.h>

typedef enum gsp_parameter_kind {
    GSP_TAKES_NUMBER,  /* of `type` */
    GSP_TAKES_POINTER, /* to `type` */
    GSP_TAKES_BYTES,   /* a struct, or a 16-bit float of `type` */
    GSP_TAKES_INTEGER, /* of either sign, or a pointer: all that PTX says */
    GSP_TAKES_BITS     /* or a float: untyped PTX */
} gsp_parameter_kind;

typedef struct gsp_parameter {
    gsp_parameter_kind kind;
    gpuspec_type type;
    gpuspec_type also; /* a second type that a pointer may point to, or GPUSPEC_VOID */
    size_t size;
    const char *spelling;
} gsp_parameter;

/* From the PTX alone. */
gsp_parameter gsp_parameter_from_ptx(gsp_arena *arena, const gsp_ptx_variable *declared);
/* Refines parameters with their C++ types, "float*, int". False if the count differs.
 * Unless the types are `resolved`, an unknown name may stand for any type, as `T::type` does. */
bool gsp_parameters_refine(gsp_arena *arena, gsp_parameter *parameters, size_t count,
                           const char *types, bool resolved);

#endif
