/* The statements of one function, as they are written: names are not resolved, and any opcode
 * with any modifiers and operands is accepted. */
#ifndef GSP_PTX_BODY_H
#define GSP_PTX_BODY_H

#include "ptx/constant.h"
#include "ptx/module.h"

typedef enum gsp_ptx_operand_kind {
    GSP_PTX_NAME,     /* name, -name, !name, name.x, name+4 or name[1] */
    GSP_PTX_CONSTANT, /* 4 */
    GSP_PTX_ADDRESS,  /* [items] */
    GSP_PTX_VECTOR,   /* {items} */
    GSP_PTX_LIST,     /* (items) */
    GSP_PTX_PAIR      /* item|item */
} gsp_ptx_operand_kind;

typedef struct gsp_ptx_operand {
    gsp_ptx_operand_kind kind;
    bool negated;
    const char *name;
    const char *selector; /* what follows the name's dot, or "" */
    int64_t offset;       /* in bytes */
    int64_t element;      /* in elements */
    gsp_ptx_constant constant;
    const struct gsp_ptx_operand *items;
    size_t item_count;
} gsp_ptx_operand;

/* A line of the source that the PTX was compiled from, and the calls that it was inlined into. */
typedef struct gsp_ptx_source {
    const char *file;
    unsigned line;
    const struct gsp_ptx_source *caller;
} gsp_ptx_source;

typedef enum gsp_ptx_statement_kind {
    GSP_PTX_INSTRUCTION,
    GSP_PTX_LABEL,
    GSP_PTX_BRANCH_TARGETS, /* a name for the labels in `operands` */
    GSP_PTX_DECLARATION,
    GSP_PTX_OPEN_SCOPE,
    GSP_PTX_CLOSE_SCOPE
} gsp_ptx_statement_kind;

typedef struct gsp_ptx_statement {
    gsp_ptx_statement_kind kind;
    gsp_ptx_place place;
    const gsp_ptx_source *source; /* NULL without line information */
    const char *name;             /* a label, or an opcode with its modifiers: "ld.global.f32" */
    const gsp_ptx_operand *guard; /* NULL if it always runs */
    const gsp_ptx_operand *operands;
    size_t operand_count;
    uint32_t used_bytes; /* 0, or the bytes that matter of a load that the compiler widened */
    const gsp_ptx_variable *variable;
} gsp_ptx_statement;

/* The first statement opens the function's scope and the last closes it. */
typedef struct gsp_ptx_body {
    const gsp_ptx_statement *statements;
    size_t count;
} gsp_ptx_body;

/* `text` is what the module was read from. The body lives in `arena`, and borrows from `module`. */
bool gsp_ptx_read_body(const gsp_ptx_module *module, const gsp_ptx_function *function,
                       const char *text, size_t size, gsp_arena *arena, gsp_ptx_body *body,
                       gpuspec_error **err);

#endif
