/* Turns a query into instructions for interpreter.cu. */
#include "engine.h"

#include <stdlib.h>

struct instruction {
    enum op op;
    /* The place on the stack where an operand puts the old top, or an operator finds its left side.
     * With -1 there is no old top, or the operator's sides are the top and `number`. */
    int slot;
    int column, width;
    float number;
};

static const gpuspec_field instruction_fields[] = {
    GPUSPEC_ENUM(struct instruction, op, op_names), GPUSPEC_FIELD(struct instruction, slot),
    GPUSPEC_FIELD(struct instruction, column),      GPUSPEC_FIELD(struct instruction, width),
    GPUSPEC_FIELD(struct instruction, number),      GPUSPEC_END,
};

struct code {
    int length, slots;
    struct instruction instructions[MAX_NODES];
};

/* A number that is the right side of an operator goes into that operator's instruction. */
static void assemble(struct code *code, const struct query *query) {
    int used = -1;
    for (const struct node *node = query->nodes, *end = node + query->count; node < end; node++) {
        struct instruction *next = &code->instructions[code->length++];
        *next = (struct instruction){.op = node->op,
                                     .slot = -1,
                                     .column = node->column,
                                     .width = (int)gpuspec_type_size(columns[node->column].type),
                                     .number = node->number};
        if (node->op == NUMBER && node + 1 < end && operand_count(node[1].op) == 2)
            next->op = (++node)->op;
        else if (operand_count(node->op) == 0)
            next->slot = used++;
        else if (operand_count(node->op) == 2)
            next->slot = --used;
        code->slots = used > code->slots ? used : code->slots;
    }
}

struct engine interpreter_new(gpuspec_context *gs, const struct query *query, gpuspec_error **err) {
    struct code code = {0};
    assemble(&code, query);

    struct sizes {
        int block_size_x, max_length;
    } sizes = {128, MAX_NODES};
    static const gpuspec_field size_fields[] = {GPUSPEC_FIELD(struct sizes, block_size_x),
                                                GPUSPEC_FIELD(struct sizes, max_length),
                                                GPUSPEC_END};
    char *header =
        GPUSPEC_STRUCT_SOURCE(struct instruction, "instruction", instruction_fields, err);
    const gpuspec_header headers[] = {{"instruction.h", header}, {NULL, NULL}};
    gpuspec_program *program =
        gpuspec_program_new(gs,
                            GPUSPEC_PROGRAM(.path = "interpreter.cu", .fields = size_fields,
                                            .headers = headers, .allow_nvrtc = true),
                            err);
    free(header);
    gpuspec_program_set_variable(program, "program", code.instructions, sizeof code.instructions,
                                 err);
    gpuspec_program_set_variable(program, "length", &code.length, sizeof code.length, err);
    return (struct engine){gpuspec_kernel_get(program, "interpret", &sizes, err),
                           sizeof(float[GROUP]) * (size_t)(code.slots * sizes.block_size_x)};
}
