/* Branches, calls and the stack. */
#include "emulator/decode/decoder.h"

static gsp_label new_label(gsp_decoder *d) {
    return d->function.label_count++;
}

static const gsp_binding *find_label(gsp_decoder *d, const gsp_ptx_operand *operand,
                                     gsp_ptx_statement_kind kind) {
    unsigned index;
    const gsp_binding *binding =
        operand->kind == GSP_PTX_NAME ? gsp_scope_find(d, operand->name, &index) : NULL;
    if (binding && binding->statement && binding->statement->kind == kind)
        return binding;
    gsp_decode_fail(d, "%s is no %s", operand->name ? operand->name : "the operand",
                    kind == GSP_PTX_LABEL ? "label" : "list of branch targets");
    return NULL;
}

static gsp_label label_of(gsp_decoder *d, const gsp_ptx_operand *operand) {
    const gsp_binding *binding = find_label(d, operand, GSP_PTX_LABEL);
    return binding ? binding->number : 0;
}

void gsp_decode_branch_if(gsp_decoder *d, const gsp_ptx_operand *guard, bool when,
                          gsp_label label) {
    gsp_ptx_operand plain = *guard;
    plain.negated = false;
    gsp_node_add_branch(d, gsp_operand_read(d, &plain, gsp_type_named("pred")),
                        when != guard->negated, label);
}

void gsp_decode_branch(gsp_decoder *d) {
    gsp_take(d, "uni");
    gsp_expect_operands(d, 1, 1);
    gsp_label label = label_of(d, gsp_operand_at(d, 0));
    if (d->statement->guard)
        gsp_decode_branch_if(d, d->statement->guard, true, label);
    else
        gsp_node_add_flow(d, GSP_FLOW_JUMP, label);
}

static void add_ending(gsp_decoder *d, gsp_handler *run, const char *reason) {
    gsp_node *node = gsp_node_add_flow(d, GSP_FLOW_END, 0);
    node->run = run;
    node->data = reason;
}

/* A binary search among the targets from `first` to `last`, where one past them all is a fault. */
static void search_targets(gsp_decoder *d, gsp_value index, const gsp_ptx_statement *list,
                           size_t first, size_t last) {
    if (first == list->operand_count) {
        add_ending(d, gsp_run_trap, "the index is past the end of the branch targets");
    } else if (first == last) {
        gsp_node_add_flow(d, GSP_FLOW_JUMP, label_of(d, &list->operands[first]));
    } else {
        size_t middle = (first + last) / 2;
        gsp_label upper = new_label(d);
        gsp_value is_lower = GSP_APPLY(d, "setp_le_u32", index, gsp_word_constant(d, middle));
        gsp_node_add_branch(d, is_lower, false, upper);
        search_targets(d, index, list, first, middle);
        gsp_node_add_flow(d, GSP_FLOW_LABEL, upper);
        search_targets(d, index, list, middle + 1, last);
    }
}

void gsp_decode_indexed_branch(gsp_decoder *d) {
    gsp_take_word(d, "idx");
    gsp_take(d, "uni");
    gsp_expect_operands(d, 2, 2);
    const gsp_binding *list = find_label(d, gsp_operand_at(d, 1), GSP_PTX_BRANCH_TARGETS);
    if (list)
        search_targets(d, gsp_input(d, 0, "u32"), list->statement, 0,
                       list->statement->operand_count);
}

/* Parameters that are registers pass through the frame like the others. */
static void move_register_parameters(gsp_decoder *d, bool results) {
    const gsp_signature *signature = &d->function.routine->signature;
    size_t index = signature->count;
    for (const gsp_binding *binding = d->function.last_parameter; binding; binding = binding->older)
        if ((--index < signature->result_count) == results && binding->space == GSP_PTX_REG)
            gsp_decode_spill(d, binding->number, signature->slots[index], results);
}

void gsp_decode_entry(gsp_decoder *d) {
    if (!d->function.routine->function->is_kernel) {
        d->function.frame_start = gsp_value_new(d, GSP_WORD);
        gsp_node_add(d, gsp_run_frame_start, 1, 1, &d->function.frame_start);
    }
    move_register_parameters(d, false);
}

void gsp_decode_return(gsp_decoder *d) {
    gsp_take(d, "uni");
    gsp_expect_operands(d, 0, 0);
    move_register_parameters(d, true);
    add_ending(d, d->function.routine->function->is_kernel ? gsp_run_exit : gsp_run_return, NULL);
}

void gsp_decode_exit(gsp_decoder *d) {
    gsp_expect_operands(d, 0, 0);
    add_ending(d, gsp_run_exit, NULL);
}

void gsp_decode_trap(gsp_decoder *d) {
    gsp_expect_operands(d, 0, 0);
    add_ending(d, gsp_run_trap, "the kernel trapped");
}

void gsp_decode_sleep(gsp_decoder *d) {
    gsp_take_word(d, "u32");
    gsp_expect_operands(d, 1, 1);
    gsp_input(d, 0, "u32");
    gsp_node_add(d, gsp_run_sleep, 0, 0, NULL);
}

typedef struct call {
    const gsp_ptx_operand *results, *callee, *arguments;
    const gsp_routine *routine; /* NULL through a pointer */
    gsp_signature signature;
} call;

static const gsp_ptx_operand *call_item(const call *self, size_t index) {
    size_t result_count = self->results->item_count;
    return index < result_count ? &self->results->items[index]
                                : &self->arguments->items[index - result_count];
}

/* A register or a constant is given a slot for the length of the call. */
static gsp_slot find_slot(gsp_decoder *d, const call *self, size_t index, bool *is_variable) {
    const gsp_ptx_operand *item = call_item(self, index);
    unsigned number;
    const gsp_binding *binding = item->name ? gsp_scope_find(d, item->name, &number) : NULL;
    *is_variable = binding && binding->space == GSP_PTX_LOCAL;
    uint32_t size = binding && binding->variable ? (uint32_t)binding->variable->size
                    : self->routine              ? self->routine->signature.slots[index].size
                                                 : 8;
    return (gsp_slot){*is_variable ? binding->number : gsp_scope_reserve_local(d, size, 8), size};
}

static call parse_call(gsp_decoder *d) {
    static const gsp_ptx_operand empty = {.kind = GSP_PTX_LIST};
    size_t at = gsp_operand_at(d, 0)->kind == GSP_PTX_LIST, count = d->statement->operand_count;
    call self = {.results = at ? gsp_operand_at(d, 0) : &empty, .callee = gsp_operand_at(d, at)};
    bool has_arguments = at + 1 < count && gsp_operand_at(d, at + 1)->kind == GSP_PTX_LIST;
    self.arguments = has_arguments ? gsp_operand_at(d, at + 1) : &empty;
    self.signature.result_count = self.results->item_count;
    self.signature.count = self.results->item_count + self.arguments->item_count;
    unsigned index;
    const char *name = self.callee->name;
    const gsp_ptx_function *function =
        name && !gsp_scope_find(d, name, &index) ? gsp_ptx_find_function(d->unit->ptx, name) : NULL;
    if (function && function->is_kernel)
        gsp_decode_fail(d, "the kernel %s cannot be called", name);
    else if (function)
        self.routine = gsp_decode_want(d, function);
    else
        gsp_decode_want_all_pointed_to(d);
    if (self.routine && (self.routine->signature.count != self.signature.count ||
                         self.routine->signature.result_count != self.signature.result_count))
        gsp_decode_fail(d, "the results and arguments are not those that %s declares", name);
    return self;
}

void gsp_decode_call(gsp_decoder *d) {
    uint32_t local_top = d->function.local_top;
    gsp_take(d, "uni");
    call self = parse_call(d);
    size_t count = self.signature.count, result_count = self.signature.result_count;
    gsp_slot *slots = gsp_decode_allocate(d, d->arena, count, sizeof *slots);
    bool *is_variable = gsp_decode_allocate(d, &d->function.arena, count, sizeof(bool));
    for (size_t i = 0; i < count && !d->error; i++) {
        slots[i] = find_slot(d, &self, i, &is_variable[i]);
        if (i >= result_count && !is_variable[i])
            gsp_decode_spill(d,
                             gsp_operand_read(d, call_item(&self, i), gsp_bits_type(slots[i].size)),
                             slots[i], true);
    }
    self.signature.slots = slots;
    d->program->uses_stack = true;
    gsp_value address = gsp_operand_read(d, self.callee, gsp_type_named("u64"));
    const void *signature = gsp_decode_keep(d, &self.signature, sizeof self.signature);
    gsp_node_add(d, gsp_run_call, 0, 1, &address)->data = signature;
    for (size_t i = 0; i < result_count && !d->error; i++) {
        if (is_variable[i])
            continue;
        const gsp_ptx_type *type = gsp_bits_type(slots[i].size);
        gsp_value result = gsp_value_new(d, gsp_type_width(type));
        gsp_decode_spill(d, result, slots[i], false);
        gsp_operand_write(d, call_item(&self, i), type, result);
    }
    d->function.local_top = local_top;
}

static const gsp_ptx_type *take_pointer_type(gsp_decoder *d, size_t fewest, size_t most) {
    d->program->uses_stack = true;
    gsp_expect_operands(d, fewest, most);
    return gsp_type_named(gsp_take_one(d, "u32 u64") ? "u64" : "u32");
}

void gsp_decode_alloca(gsp_decoder *d) {
    enum { LARGEST_ALIGNMENT = 1 << 23, USUAL_ALIGNMENT = 8 };
    const gsp_ptx_type *type = take_pointer_type(d, 2, 3);
    uint64_t alignment = d->statement->operand_count > 2 ? gsp_operand_at(d, 2)->constant.bits : 0;
    if (alignment > LARGEST_ALIGNMENT)
        gsp_decode_fail(d, "the alignment is too large");
    gsp_value size = gsp_input(d, 1, type->name), address = gsp_value_new(d, gsp_type_width(type));
    gsp_node_add(d, gsp_run_alloca, 1, GSP_VALUES(address, size))->immediate =
        GSP_MAX(alignment, USUAL_ALIGNMENT);
    gsp_output(d, type->name, address);
}

void gsp_decode_stack_save(gsp_decoder *d) {
    const gsp_ptx_type *type = take_pointer_type(d, 1, 1);
    gsp_value top = gsp_value_new(d, gsp_type_width(type));
    gsp_node_add(d, gsp_run_stack_save, 1, 1, &top);
    gsp_output(d, type->name, top);
}

void gsp_decode_stack_restore(gsp_decoder *d) {
    gsp_value top = gsp_input(d, 0, take_pointer_type(d, 1, 1)->name);
    gsp_node_add(d, gsp_run_stack_restore, 0, 1, &top);
}
