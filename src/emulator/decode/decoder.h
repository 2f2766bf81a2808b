/* The state that the files of this folder share. A function's instructions become nodes over
 * numbered values; the nodes are put in order, their values are given places, and each node then
 * becomes a step. An error is remembered, and the calls after it do no harm. */
#ifndef GSP_EMULATOR_DECODE_DECODER_H
#define GSP_EMULATOR_DECODE_DECODER_H

#include "emulator/decode/unit.h"
#include "emulator/ops/table.h"
#include "emulator/run/handlers.h"
#include "emulator/words.h"

/* A register or a temporary. 0 is none. */
typedef uint32_t gsp_value;
typedef uint32_t gsp_label;

typedef struct gsp_value_info {
    gsp_width width;
    gsp_location location;
    bool is_hoisted, is_zero_extended;
    bool is_fleeting; /* dies before the warp can switch to other lanes */
    bool is_fresh;    /* a temporary that nothing has read yet */
    uint32_t definition_count, use_count;
} gsp_value_info;

typedef enum gsp_flow {
    GSP_FLOW_ON,
    GSP_FLOW_LABEL,
    GSP_FLOW_JUMP,
    GSP_FLOW_BRANCH,
    GSP_FLOW_END,
    GSP_FLOW_REMOVED
} gsp_flow;

enum { GSP_MOST_WORDS = 20 };

typedef struct gsp_node {
    gsp_handler *run, *inner;
    uint64_t immediate;
    gsp_access access;
    const void *data;
    const gsp_ptx_statement *statement;
    const gsp_op *op; /* if it came from the table */
    gsp_value *operands;
    uint8_t output_count, operand_count;
    bool is_pure; /* its outputs follow from its inputs, and from what `bank` depends on */
    gsp_bank bank;
    gsp_flow flow;
    gsp_label label;
} gsp_node;

typedef struct gsp_binding {
    const gsp_ptx_statement *statement; /* that declares it; NULL for a parameter */
    const gsp_ptx_variable *variable;   /* NULL for a label or a list of them */
    gsp_ptx_space space;                /* where the variable really is */
    uint32_t number;                    /* its first value, its offset or its label */
    gsp_value *pages;                   /* of a range of registers: the first value of each, or 0 */
    const char *name;
    unsigned depth;
    struct gsp_binding *hidden, *older;
} gsp_binding;

/* All that lasts only while one function is decoded. */
typedef struct gsp_function_state {
    gsp_routine *routine;
    gsp_arena arena;
    gsp_buffer nodes, values;
    gsp_map names, ranges;
    gsp_binding *newest, *last_parameter;
    size_t register_count;
    unsigned depth;
    gsp_label label_count;
    uint32_t local_top;
    gsp_value frame_start, carry;
} gsp_function_state;

typedef struct gsp_decoder {
    const gsp_unit *unit;
    gsp_emu_program *program;
    gsp_arena *arena; /* the program's */
    gsp_arena scratch;
    gpuspec_error *error;
    gsp_buffer wanted; /* routines, in the order of their numbers */
    gsp_map routines;  /* the same, by address */
    bool wants_all_pointed_to;
    gsp_buffer shared; /* segments */
    gsp_map shared_addresses;
    gsp_buffer prologues[GSP_FRAME_BANK];
    gsp_map hoisted;
    gsp_function_state function;
    /* The instruction: its opcode, and the modifiers that have not been taken yet. */
    const gsp_ptx_statement *statement;
    const char *opcode, *words[GSP_MOST_WORDS];
    size_t word_count;
    bool allows_wider_registers;
    gsp_node spare_node; /* stands in when memory runs out */
    gsp_value spare_operands[GSP_MOST_OPERANDS];
    gsp_value_info spare_value;
} gsp_decoder;

/* node.c */
void gsp_decode_fail(gsp_decoder *d, const char *format, ...) GSP_PRINTF(2, 3);
void gsp_decode_refuse(gsp_decoder *d, const char *feature);
void gsp_decode_fail_memory(gsp_decoder *d);
/* Zeroed, from `arena`; NULL with the error set. */
void *gsp_decode_allocate(gsp_decoder *d, gsp_arena *arena, size_t count, size_t size);
const void *gsp_decode_keep(gsp_decoder *d, const void *data, size_t size);

gsp_value gsp_value_new(gsp_decoder *d, gsp_width width);
gsp_value_info *gsp_value_at(gsp_decoder *d, gsp_value value);
/* The node can be changed until the next is added. */
gsp_node *gsp_node_add(gsp_decoder *d, gsp_handler *run, unsigned output_count,
                       unsigned operand_count, const gsp_value *operands);
#define GSP_VALUES(...) GSP_COUNT(((gsp_value[]){__VA_ARGS__})), ((gsp_value[]){__VA_ARGS__})
/* Makes the node wait for the lanes that its last operand names. */
void gsp_node_make_collective(gsp_node *node);
gsp_node *gsp_node_add_flow(gsp_decoder *d, gsp_flow flow, gsp_label label);
void gsp_node_add_branch(gsp_decoder *d, gsp_value predicate, bool when, gsp_label label);
gsp_value gsp_value_constant(gsp_decoder *d, gsp_width width, uint64_t bits);

/* The operation with that name, or its `b` twin; or NULL. */
const gsp_op *gsp_decode_find_op(const char *name);
/* As that, but it fails the instruction if there is none. */
const gsp_op *gsp_decode_op(gsp_decoder *d, const char *format, ...) GSP_PRINTF(2, 3);
gsp_value gsp_value_apply(gsp_decoder *d, const gsp_op *op, const gsp_value inputs[4]);
#define GSP_APPLY_OP(d, op, ...) gsp_value_apply(d, op, (gsp_value[4]){__VA_ARGS__})
#define GSP_APPLY(d, name, ...) GSP_APPLY_OP(d, gsp_decode_op(d, "%s", name), __VA_ARGS__)
/* Applies such an operation as ftz_f32, if it is wanted. */
gsp_value gsp_value_adjust(gsp_decoder *d, bool wanted, const char *adjustment, const char *type,
                           gsp_value value);
/* Copies `value` to a register, if it can by having its node write there. */
void gsp_value_assign(gsp_decoder *d, gsp_value target, gsp_value value);

static inline gsp_value gsp_word_constant(gsp_decoder *d, uint64_t bits) {
    return gsp_value_constant(d, GSP_WORD, bits);
}

static inline gsp_node *gsp_nodes(const gsp_decoder *d) {
    return (gsp_node *)d->function.nodes.data;
}

static inline size_t gsp_node_count(const gsp_decoder *d) {
    return GSP_BUFFER_COUNT(&d->function.nodes, gsp_node);
}

static inline const gsp_ptx_type *gsp_type_named(const char *name) {
    return gsp_ptx_type_find(name, strlen(name));
}

static inline const gsp_ptx_type *gsp_bits_type(unsigned size) {
    return gsp_type_named(size == 1 ? "b8" : size == 2 ? "b16" : size == 4 ? "b32" : "b64");
}

static inline gsp_width gsp_type_width(const gsp_ptx_type *type) {
    return type->kind == GSP_PTX_PREDICATE ? GSP_MASK : type->size > 4 ? GSP_WIDE : GSP_WORD;
}

/* scope.c */
void gsp_scope_bind_parameters(gsp_decoder *d);
void gsp_scope_open(gsp_decoder *d, const gsp_ptx_statement *opening);
void gsp_scope_close(gsp_decoder *d);
void gsp_scope_declare(gsp_decoder *d, const gsp_ptx_statement *declaration);
/* `index` is the N of a name from a range such as %r<100>. NULL if no scope has the name. */
const gsp_binding *gsp_scope_find(const gsp_decoder *d, const char *name, unsigned *index);
gsp_label gsp_scope_label(const gsp_decoder *d, const gsp_ptx_statement *label);
uint32_t gsp_scope_reserve_local(gsp_decoder *d, size_t size, size_t alignment);
/* The first value of a register; `index` is as gsp_scope_find gave it. */
gsp_value gsp_scope_register(gsp_decoder *d, const gsp_binding *binding, unsigned index);
/* A register is one value, or several if it is a vector or has 128 bits. */
unsigned gsp_register_parts(const gsp_ptx_variable *variable);

/* instruction.c */
void gsp_decode_instruction(gsp_decoder *d);
/* Takes the first modifier that is in the list, and returns its place there; or -1. */
int gsp_take_any(gsp_decoder *d, const char *list);
bool gsp_take(gsp_decoder *d, const char *list);
/* As gsp_take_any, but it fails the instruction if there is none, and returns 0. */
unsigned gsp_take_one(gsp_decoder *d, const char *list);
/* These two give the word itself, or "" and b32 after an error. */
const char *gsp_take_word(gsp_decoder *d, const char *list);
const gsp_ptx_type *gsp_take_type(gsp_decoder *d);
gsp_ptx_space gsp_take_space(gsp_decoder *d);
bool gsp_expect_operands(gsp_decoder *d, size_t fewest, size_t most);

/* operand.c */
typedef struct gsp_address {
    gsp_value base; /* a word in the shared, local, constant and parameter spaces */
    uint64_t offset;
    gsp_ptx_space space;
} gsp_address;

/* The instruction's operand, or a harmless one after an error. */
const gsp_ptx_operand *gsp_operand_at(gsp_decoder *d, size_t index);
gsp_value gsp_operand_read(gsp_decoder *d, const gsp_ptx_operand *operand,
                           const gsp_ptx_type *type);
void gsp_operand_write(gsp_decoder *d, const gsp_ptx_operand *operand, const gsp_ptx_type *type,
                       gsp_value value);
/* By the operand's place and the type's name. */
gsp_value gsp_input(gsp_decoder *d, size_t index, const char *type);
void gsp_output(gsp_decoder *d, const char *type, gsp_value value);
/* For `d|p`. The second is NULL if the operand is no pair. */
const gsp_ptx_operand *gsp_operand_split(const gsp_ptx_operand *operand,
                                         const gsp_ptx_operand **second);
/* The elements of `{a, b}` or of a vector register; for a count of 1, also a plain operand. */
void gsp_operand_elements(gsp_decoder *d, const gsp_ptx_operand *operand, unsigned count,
                          gsp_ptx_operand *elements);
/* False if the operand names no variable. */
bool gsp_operand_variable(gsp_decoder *d, const gsp_ptx_operand *operand, gsp_address *address);
gsp_address gsp_operand_address(gsp_decoder *d, const gsp_ptx_operand *operand,
                                gsp_ptx_space space);
/* The address as one value of the given width. */
gsp_value gsp_address_value(gsp_decoder *d, gsp_address address, gsp_width width);
gsp_value gsp_value_resize(gsp_decoder *d, gsp_value value, gsp_width width);
/* A value of that type as a whole word or, if `width` says so, a wide one. */
gsp_value gsp_value_extend(gsp_decoder *d, gsp_value value, const gsp_ptx_type *type,
                           gsp_width width);

/* program.c */
uint32_t gsp_decode_shared_address(gsp_decoder *d, const gsp_ptx_variable *variable);
/* Has the function decoded too. NULL after an error. */
const gsp_routine *gsp_decode_want(gsp_decoder *d, const gsp_ptx_function *function);
void gsp_decode_want_all_pointed_to(gsp_decoder *d);

/* Each decodes the instructions that instruction.c lists for it. */
typedef void gsp_instruction_decoder(gsp_decoder *d);
/* arithmetic.c */
gsp_instruction_decoder gsp_decode_arithmetic, gsp_decode_setp, gsp_decode_set, gsp_decode_select,
    gsp_decode_select_by_sign;
/* Gives the last node a rounding mode: a place in GSP_ROUNDINGS, or -1. */
void gsp_node_round_last(gsp_decoder *d, int rounding);
int gsp_rounding_mode(int rounding);
#define GSP_ROUNDINGS "rn rz rm rp"
/* convert.c */
gsp_instruction_decoder gsp_decode_cvt, gsp_decode_mov;
/* memory.c */
gsp_instruction_decoder gsp_decode_load, gsp_decode_store, gsp_decode_atomic, gsp_decode_cvta,
    gsp_decode_isspacep, gsp_decode_fence, gsp_decode_async_copy, gsp_decode_mbarrier,
    gsp_decode_createpolicy, gsp_decode_hint;
/* The operand at that place, with a base of the width that handlers expect. */
gsp_address gsp_decode_address(gsp_decoder *d, size_t index, gsp_ptx_space space);
void gsp_node_set_access(gsp_decoder *d, gsp_node *node, gsp_address address, unsigned size,
                         unsigned count, gsp_ordering ordering);
/* Moves a register, or a constant, to or from the frame's local memory. */
void gsp_decode_spill(gsp_decoder *d, gsp_value value, gsp_slot slot, bool is_store);
/* control.c */
gsp_instruction_decoder gsp_decode_branch, gsp_decode_indexed_branch, gsp_decode_call,
    gsp_decode_return, gsp_decode_exit, gsp_decode_trap, gsp_decode_sleep, gsp_decode_alloca,
    gsp_decode_stack_save, gsp_decode_stack_restore;
void gsp_decode_entry(gsp_decoder *d);
void gsp_decode_branch_if(gsp_decoder *d, const gsp_ptx_operand *guard, bool when, gsp_label label);
/* collective.c */
gsp_instruction_decoder gsp_decode_barrier, gsp_decode_shuffle, gsp_decode_vote, gsp_decode_match,
    gsp_decode_redux, gsp_decode_active_mask;
/* matrix.c */
gsp_instruction_decoder gsp_decode_mma, gsp_decode_wmma, gsp_decode_ldmatrix, gsp_decode_movmatrix;
/* video.c */
gsp_instruction_decoder gsp_decode_video;

#endif
