/* A query, parsed. It holds none of the user's text, so none can reach the compiler.
 *
 * From the loosest to the tightest, the operators are: or; and; not; < <= > >= == !=; + -; * /;
 * and a leading -. They join columns, decimal numbers and parentheses. Numbers are floats. */
#ifndef FILTER_QUERY_H
#define FILTER_QUERY_H

#include "table.h"

enum { MAX_NODES = 256, MAX_NESTING = 32 };

/* Ordered by the number of operands. */
enum op {
    NUMBER,
    COLUMN,
    NOT,
    NEGATE,
    OR,
    AND,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST,
    EQUAL,
    UNEQUAL,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE
};

static inline int operand_count(enum op op) {
    return op >= OR ? 2 : op >= NOT ? 1 : 0;
}

struct node {
    enum op op;
    int column;
    float number;
};

/* In postfix order. */
struct query {
    int count;
    struct node nodes[MAX_NODES];
};

extern const gpuspec_enumerator op_names[];
extern const gpuspec_field query_fields[];

/* An error gives the position of the mistake, and shows it. */
bool query_parse(struct query *query, const char *text, gpuspec_error **err);

bool query_reads(const struct query *query, int column);

/* Evaluates it on the host. */
bool query_matches(const struct query *query, const struct table *table, int row);

#endif
