/* The operands of each case. The first cases pair every edge value of the first input with every
 * edge value of the second, and the rest are random. Any change here needs new answers. */
#ifndef TESTS_CONFORMANCE_INPUTS_H
#define TESTS_CONFORMANCE_INPUTS_H

#include "conformance/instructions/form.h"

enum { EDGES = 32, EDGE_CASES = EDGES * EDGES, PAIRED_INPUTS = 2 };

/* Which edge value the input at position 0 or 1 has in an edge case. */
static inline int edge_of_case(int position, int index) {
    return position == 0 ? index / EDGES : index % EDGES;
}

void inputs_fill(const form *f, case_row *rows);

#endif
