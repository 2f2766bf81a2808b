/* Making values and nodes. */
#include "base/demangle.h"
#include "emulator/decode/decoder.h"

#include <stdio.h>

enum { LONGEST_OP_NAME = 64 };

static const char *spelling(gsp_decoder *d, const gsp_routine *routine) {
    const char *name = gsp_demangle(&d->scratch, routine->function->name);
    return name ? name : routine->function->name;
}

static void report(gsp_decoder *d, gpuspec_status code, gsp_buffer *reason) {
    const gsp_routine *kernel = d->program->kernel, *routine = d->function.routine;
    const gsp_ptx_statement *statement = d->statement;
    gpuspec_error *placed = NULL;
    if (routine && routine != kernel)
        gsp_buffer_printf(reason, ", in %s", spelling(d, routine));
    if (kernel)
        gsp_buffer_printf(reason, ", in kernel %s", spelling(d, kernel));
    if (statement->source)
        gsp_buffer_printf(reason, " (%s:%u)", statement->source->file, statement->source->line);
    gsp_ptx_error(&placed, statement->place, "%s%s%s", statement->name ? statement->name : "",
                  statement->name ? ": " : "", gsp_buffer_text(reason));
    if (reason->failed || gpuspec_error_code(placed) == GPUSPEC_ERROR_MEMORY)
        gsp_decode_fail_memory(d);
    gpuspec_error_set(&d->error, code, "%s", gpuspec_error_message(placed));
    gpuspec_error_clear(&placed);
    gsp_buffer_free(reason);
}

void gsp_decode_fail(gsp_decoder *d, const char *format, ...) {
    if (d->error)
        return;
    gsp_buffer reason = {0};
    GSP_BUFFER_FORMAT_REST(&reason, format);
    report(d, GPUSPEC_ERROR_COMPILE, &reason);
}

void gsp_decode_refuse(gsp_decoder *d, const char *feature) {
    gsp_buffer reason = {0};
    gsp_buffer_printf(&reason, "the emulator does not support %s", feature);
    report(d, GPUSPEC_ERROR_UNSUPPORTED, &reason);
}

void gsp_decode_fail_memory(gsp_decoder *d) {
    gsp_error_set_no_memory(&d->error);
}

void *gsp_decode_allocate(gsp_decoder *d, gsp_arena *arena, size_t count, size_t size) {
    void *bytes = gsp_arena_alloc(arena, count, size);
    if (!bytes)
        gsp_decode_fail_memory(d);
    return bytes;
}

const void *gsp_decode_keep(gsp_decoder *d, const void *data, size_t size) {
    void *copy = gsp_decode_allocate(d, d->arena, 1, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

gsp_value gsp_value_new(gsp_decoder *d, gsp_width width) {
    gsp_buffer *values = &d->function.values;
    gsp_value_info info = {.width = width, .is_fresh = true};
    gsp_buffer_append(values, &info, sizeof info);
    if (!values->failed)
        return (gsp_value)GSP_BUFFER_COUNT(values, gsp_value_info);
    gsp_decode_fail_memory(d);
    return 0;
}

gsp_value_info *gsp_value_at(gsp_decoder *d, gsp_value value) {
    bool exists = value - 1 < GSP_BUFFER_COUNT(&d->function.values, gsp_value_info);
    return exists ? (gsp_value_info *)d->function.values.data + value - 1 : &d->spare_value;
}

gsp_node *gsp_node_add(gsp_decoder *d, gsp_handler *run, unsigned output_count,
                       unsigned operand_count, const gsp_value *operands) {
    gsp_value *copy = gsp_arena_copy(&d->function.arena, operands, operand_count * sizeof *copy);
    gsp_node *node = copy ? gsp_buffer_extend(&d->function.nodes, sizeof *node) : NULL;
    if (!node) {
        gsp_decode_fail_memory(d);
        node = &d->spare_node;
        copy = d->spare_operands;
    }
    *node = (gsp_node){.run = run,
                       .statement = d->statement,
                       .operands = copy,
                       .output_count = (uint8_t)output_count,
                       .operand_count = (uint8_t)operand_count};
    for (unsigned i = output_count; i < operand_count; i++)
        gsp_value_at(d, operands[i])->is_fresh = false;
    return node;
}

void gsp_node_make_collective(gsp_node *node) {
    node->inner = node->run;
    node->run = gsp_run_collective;
}

gsp_node *gsp_node_add_flow(gsp_decoder *d, gsp_flow flow, gsp_label label) {
    gsp_node *node = gsp_node_add(d, NULL, 0, 0, NULL);
    node->flow = flow;
    node->label = label;
    return node;
}

void gsp_node_add_branch(gsp_decoder *d, gsp_value predicate, bool when, gsp_label label) {
    gsp_node *node = gsp_node_add(d, gsp_run_branch, 0, 1, &predicate);
    node->flow = GSP_FLOW_BRANCH;
    node->label = label;
    node->immediate = when ? 0 : GSP_ALL_LANES;
}

gsp_value gsp_value_constant(gsp_decoder *d, gsp_width width, uint64_t bits) {
    gsp_value value = gsp_value_new(d, width);
    gsp_node *node = gsp_node_add(d, gsp_run_constant, 1, 1, &value);
    node->immediate = width == GSP_WIDE ? bits : width == GSP_WORD ? (uint32_t)bits : bits != 0;
    node->is_pure = true;
    return value;
}

const gsp_op *gsp_decode_find_op(const char *name) {
    const gsp_op *op = gsp_op_find(name);
    const char *type = strrchr(name, '_');
    char twin[LONGEST_OP_NAME];
    size_t size = strlen(name) + 1;
    if (op || !type || (type[1] != 's' && type[1] != 'u') || size > sizeof twin)
        return op;
    memcpy(twin, name, size);
    twin[type + 1 - name] = 'b';
    return gsp_op_find(twin);
}

const gsp_op *gsp_decode_op(gsp_decoder *d, const char *format, ...) {
    char name[LONGEST_OP_NAME];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(name, sizeof name, format, values);
    va_end(values);
    const gsp_op *op = gsp_decode_find_op(name);
    if (!op)
        gsp_decode_fail(d, "sm_80 has no instruction with these types and modifiers");
    return op;
}

gsp_value gsp_value_apply(gsp_decoder *d, const gsp_op *op, const gsp_value inputs[4]) {
    if (d->error)
        return 0;
    gsp_value operands[1 + GSP_MOST_OP_INPUTS] = {
        gsp_value_new(d, gsp_type_width(gsp_type_named(op->types[0])))};
    unsigned count = 1;
    for (; count < GSP_COUNT(operands) && !gsp_equal(op->types[count], "none"); count++) {
        operands[count] = inputs[count - 1];
        if (!operands[count] || gsp_value_at(d, operands[count])->width !=
                                    gsp_type_width(gsp_type_named(op->types[count])))
            gsp_decode_fail(d, "these types and modifiers do not go together");
    }
    gsp_node *node = gsp_node_add(d, op->run, 1, count, operands);
    node->op = op;
    node->is_pure = true;
    return operands[0];
}

gsp_value gsp_value_adjust(gsp_decoder *d, bool wanted, const char *adjustment, const char *type,
                           gsp_value value) {
    return wanted ? GSP_APPLY_OP(d, gsp_decode_op(d, "%s_%s", adjustment, type), value) : value;
}

/* Constants stay in nodes of their own, which are all hoisted. */
static bool redirect_last_node(gsp_decoder *d, gsp_value value, gsp_value target) {
    gsp_node *last = gsp_node_count(d) ? gsp_nodes(d) + gsp_node_count(d) - 1 : NULL;
    if (!last || !gsp_value_at(d, value)->is_fresh || (last->is_pure && last->operand_count == 1))
        return false;
    for (unsigned i = 0; i < last->output_count; i++) {
        if (last->operands[i] == value) {
            last->operands[i] = target;
            return true;
        }
    }
    return false;
}

void gsp_value_assign(gsp_decoder *d, gsp_value target, gsp_value value) {
    static const char *const moves[GSP_WIDTHS] = {"mov_pred", "mov_b32", "mov_b64"};
    gsp_width width = gsp_value_at(d, target)->width;
    if (gsp_value_at(d, value)->width == width && redirect_last_node(d, value, target))
        return;
    gsp_value copy = GSP_APPLY(d, moves[width], value);
    redirect_last_node(d, copy, target);
}
