#ifndef TESTS_CONFORMANCE_KERNEL_H
#define TESTS_CONFORMANCE_KERNEL_H

#include "conformance/instructions/form.h"

#define KERNEL_NAME "run_form"
/* Outputs start as this, so a result that is never written shows. */
#define POISON UINT64_C(0xa5a5a5a5a5a5a5a5)

/* The global memory in which a kernel can keep its operands. */
enum { OPERAND_AREA_BYTES = CASES * MOST_REGISTERS * 8 };
enum { WORK_AREA_BYTES = MOST_OPERANDS * OPERAND_AREA_BYTES };

/* A module whose kernel takes three pointers: input rows, output rows and a work area.
 * Operands come from memory, so that the assembler cannot fold them. */
const char *kernel_write(gsp_arena *arena, const form *f);

#endif
