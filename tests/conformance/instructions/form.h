/* A form is PTX whose operands are written NAME:TYPE, as in "add.rz.f32 d:f32, a:f32, b:f32".
 *
 * NAME   a, b, c, e are inputs; d, p, q are outputs; m is both; t, u, v, w are scratch
 * TYPE   a PTX type, or packed values such as u8x4; then any of these, in this order:
 *   !       never zero
 *   ~       only small multiples of a half, whose products add up exactly in any order
 *   &HEX    only these bits can be set
 *   *N      a vector of N registers
 *   @SPACE  kept in memory; stands for the address of this thread's value
 *   ^SPACE  the same, but stands for the address of the first value of this thread's warp
 * SPACE  global, shared or local; generic_shared and so on for a generic address */
#ifndef TESTS_CONFORMANCE_FORM_H
#define TESTS_CONFORMANCE_FORM_H

#include "base/arena.h"
#include "conformance/number.h"

/* One thread runs each case. The most registers of an operand are the eight of a wmma fragment. */
enum { CASES = 2048, BLOCK_THREADS = 128, MOST_OPERANDS = 8, MOST_REGISTERS = 8 };

typedef struct operand {
    char name;
    bool is_input, is_output;
    number_format format;
    int lanes; /* values packed in one register */
    bool nonzero, small;
    uint64_t mask;
    bool is_vector;
    int registers;
    const char *space; /* NULL for an operand in registers */
    bool generic, warp_wide;
    int input_row, output_row; /* of its first register */
} operand;

typedef struct form {
    const char *text;
    const char *ptx; /* the text with register names in place of operands */
    operand operands[MOST_OPERANDS];
    int operand_count;
    int input_rows, output_rows;
} form;

/* The values of one register, in all cases. */
typedef uint64_t case_row[CASES];

form form_parse(gsp_arena *arena, const char *text);
/* Counts from 0 in the order of the text. NULL past the last. */
const operand *form_input(const form *f, int position);
/* Appends the operand's register, or its vector in braces. */
void operand_append_registers(const operand *op, gsp_buffer *text);

static inline int operand_bits(const operand *op) {
    return op->format.bits * op->lanes;
}

static inline unsigned lane_shift(const operand *op, int lane) {
    return (unsigned)(lane * op->format.bits) % 64;
}

static inline uint64_t operand_lane(const operand *op, uint64_t value, int lane) {
    return value >> lane_shift(op, lane) & low_bits(op->format.bits);
}

#endif
