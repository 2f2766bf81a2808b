#include "query.h"

const gpuspec_enumerator op_names[] = {
    {"number", NUMBER},
    {"column", COLUMN},
    {"not", NOT},
    {"negate", NEGATE},
    {"or", OR},
    {"and", AND},
    {"less", LESS},
    {"at_most", AT_MOST},
    {"greater", GREATER},
    {"at_least", AT_LEAST},
    {"equal", EQUAL},
    {"unequal", UNEQUAL},
    {"add", ADD},
    {"subtract", SUBTRACT},
    {"multiply", MULTIPLY},
    {"divide", DIVIDE},
    {NULL, 0},
};

static const gpuspec_field node_fields[] = {
    GPUSPEC_ENUM(struct node, op, op_names),
    GPUSPEC_FIELD(struct node, column),
    GPUSPEC_FIELD(struct node, number),
    GPUSPEC_END,
};

const gpuspec_field query_fields[] = {
    GPUSPEC_NESTED_ARRAY(struct query, nodes, count, node_fields),
    GPUSPEC_END,
};

static float combine(enum op op, float a, float b) {
    switch (op) {
    case OR: return (float)(a != 0 || b != 0);
    case AND: return (float)(a != 0 && b != 0);
    case LESS: return (float)(a < b);
    case AT_MOST: return (float)(a <= b);
    case GREATER: return (float)(a > b);
    case AT_LEAST: return (float)(a >= b);
    case EQUAL: return (float)(a == b);
    case UNEQUAL: return (float)(a != b);
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    default: return a / b;
    }
}

/* The value of the operand that ends just before *end, which moves back to its start. */
static float evaluate(const struct node **end, const struct table *table, int row) {
    const struct node *node = --*end;
    switch (node->op) {
    case NUMBER: return node->number;
    case COLUMN: return table_value(table, node->column, row);
    case NOT: return (float)(evaluate(end, table, row) == 0);
    case NEGATE: return -evaluate(end, table, row);
    default: {
        float right = evaluate(end, table, row);
        return combine(node->op, evaluate(end, table, row), right);
    }
    }
}

bool query_matches(const struct query *query, const struct table *table, int row) {
    const struct node *end = query->nodes + query->count;
    return evaluate(&end, table, row) != 0;
}

bool query_reads(const struct query *query, int column) {
    for (int i = 0; i < query->count; i++)
        if (query->nodes[i].op == COLUMN && query->nodes[i].column == column)
            return true;
    return false;
}
