#include "conformance/instructions/kernel.h"

#include <inttypes.h>

static const char prologue[] =
    ".version 8.1\n"
    ".target sm_80\n"
    ".address_size 64\n"
    ".visible .entry " KERNEL_NAME "(.param .u64 inputs, .param .u64 outputs, .param .u64 work) {\n"
    ".reg .b32 %thread, %block, %case, %word;\n"
    ".reg .b64 %inputs, %outputs, %work;\n"
    "mov.u32 %thread, %tid.x;\n"
    "mov.u32 %block, %ctaid.x;\n"
    "mov.u32 %word, %ntid.x;\n"
    "mad.lo.u32 %case, %block, %word, %thread;\n"
    "ld.param.u64 %inputs, [inputs];\n"
    "ld.param.u64 %outputs, [outputs];\n"
    "ld.param.u64 %work, [work];\n"
    "mad.wide.u32 %inputs, %case, 8, %inputs;\n"
    "mad.wide.u32 %outputs, %case, 8, %outputs;\n";

static const char warp_barrier[] = "bar.warp.sync 0xffffffff;\n";

static bool is_predicate(const operand *op) {
    return operand_bits(op) == 1;
}

/* PTX has no arithmetic on 8-bit registers, so compilers keep bytes in wider ones. */
static int register_bits(const operand *op) {
    return GSP_MAX(operand_bits(op), 16);
}

static size_t row_offset(int row) {
    return (size_t)row * sizeof(case_row);
}

static void write_initial_value(gsp_buffer *ptx, const operand *op, int i) {
    int bits = register_bits(op);
    size_t offset = row_offset(op->input_row + i);
    if (op->is_input && is_predicate(op))
        gsp_buffer_printf(ptx,
                          "ld.global.b32 %%word, [%%inputs+%zu];\nsetp.ne.b32 %%%c%d, %%word, 0;\n",
                          offset, op->name, i);
    else if (op->is_input)
        gsp_buffer_printf(ptx, "ld.global.b%d %%%c%d, [%%inputs+%zu];\n", bits, op->name, i,
                          offset);
    else if (!is_predicate(op))
        gsp_buffer_printf(ptx, "mov.b%d %%%c%d, %#" PRIx64 ";\n", bits, op->name, i,
                          POISON & low_bits(bits));
}

static void write_result(gsp_buffer *ptx, const operand *op, int i) {
    size_t offset = row_offset(op->output_row + i);
    if (is_predicate(op))
        gsp_buffer_printf(
            ptx, "selp.b32 %%word, 1, 0, %%%c%d;\nst.global.b32 [%%outputs+%zu], %%word;\n",
            op->name, i, offset);
    else
        gsp_buffer_printf(ptx, "st.global.b%d [%%outputs+%zu], %%%c%d;\n", register_bits(op),
                          offset, op->name, i);
}

/* Sets %a_cell to this thread's memory for operand a, and %a_address to what the form sees. */
static void write_addresses(gsp_buffer *ptx, const operand *op, int index) {
    char name = op->name;
    int size = operand_bits(op) / 8 * op->registers;
    bool global = gsp_equal(op->space, "global"), shared = gsp_equal(op->space, "shared");
    gsp_buffer_printf(ptx, ".reg .b64 %%%c_cell, %%%c_address;\n", name, name);
    if (global)
        gsp_buffer_printf(ptx, "add.u64 %%%c_cell, %%work, %d;\n", name,
                          index * OPERAND_AREA_BYTES);
    else
        gsp_buffer_printf(ptx, ".%s .align 32 .b8 %c_memory[%d];\nmov.u64 %%%c_cell, %c_memory;\n",
                          op->space, name, shared ? size * BLOCK_THREADS : size, name, name);
    const char *owner = global ? "%case" : shared ? "%thread" : "0";
    gsp_buffer_printf(ptx, "mov.b32 %%word, %s;\n", owner);
    if (op->warp_wide)
        gsp_buffer_puts(ptx, "and.b32 %word, %word, -32;\n");
    gsp_buffer_printf(ptx, "mad.wide.u32 %%%c_address, %%word, %d, %%%c_cell;\n", name, size, name);
    gsp_buffer_printf(ptx, "mad.wide.u32 %%%c_cell, %s, %d, %%%c_cell;\n", name, owner, size, name);
    if (op->generic)
        gsp_buffer_printf(ptx, "cvta.%s.u64 %%%c_address, %%%c_address;\n", op->space, name, name);
}

static void write_setup(gsp_buffer *ptx, const operand *op, int index) {
    int bits = operand_bits(op);
    if (is_predicate(op))
        gsp_buffer_puts(ptx, ".reg .pred");
    else
        gsp_buffer_printf(ptx, ".reg .b%d", register_bits(op));
    gsp_buffer_printf(ptx, " %%%c<%d>;\n", op->name, op->registers);
    if (op->space)
        write_addresses(ptx, op, index);
    for (int i = 0; i < op->registers; i++) {
        write_initial_value(ptx, op, i);
        if (op->space)
            gsp_buffer_printf(ptx, "st.%s.b%d [%%%c_cell+%d], %%%c%d;\n", op->space, bits, op->name,
                              i * bits / 8, op->name, i);
    }
    if (op->space)
        gsp_buffer_puts(ptx, warp_barrier);
}

static void write_results(gsp_buffer *ptx, const operand *op) {
    int bits = operand_bits(op);
    if (op->space)
        gsp_buffer_puts(ptx, warp_barrier);
    for (int i = 0; i < op->registers; i++) {
        if (op->space)
            gsp_buffer_printf(ptx, "ld.%s.b%d %%%c%d, [%%%c_cell+%d];\n", op->space, bits, op->name,
                              i, op->name, i * bits / 8);
        write_result(ptx, op, i);
    }
}

const char *kernel_write(gsp_arena *arena, const form *f) {
    gsp_buffer ptx = {0};
    gsp_buffer_printf(&ptx, "// %s\n%s", f->text, prologue);
    for (int i = 0; i < f->operand_count; i++)
        write_setup(&ptx, &f->operands[i], i);
    gsp_buffer_printf(&ptx, "%s;\n", f->ptx);
    for (int i = 0; i < f->operand_count; i++)
        if (f->operands[i].is_output)
            write_results(&ptx, &f->operands[i]);
    gsp_buffer_puts(&ptx, "ret;\n}\n");
    return gsp_arena_take(arena, &ptx);
}
