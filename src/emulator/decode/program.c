/* Decodes a kernel, and then each function that turns out to be wanted. */
#include "emulator/decode/graph.h"
#include "emulator/run/service.h"

#include <stdlib.h>

enum { LEAST_STACK_ALIGNMENT = 16, SHARED_ALIGNMENT = 16 };

static uint32_t add_shared_segment(gsp_decoder *d, gsp_segment segment) {
    size_t index = GSP_BUFFER_COUNT(&d->shared, gsp_segment);
    if (index == GSP_MOST_SEGMENTS)
        gsp_decode_refuse(d, "so many shared variables");
    gsp_buffer_append(&d->shared, &segment, sizeof segment);
    return (uint32_t)index << GSP_SEGMENT_BITS;
}

uint32_t gsp_decode_shared_address(gsp_decoder *d, const gsp_ptx_variable *variable) {
    const size_t key_size = sizeof(const gsp_ptx_variable *);
    if (variable->linkage == GSP_PTX_EXTERN && !variable->size)
        return GSP_DYNAMIC_SEGMENT << GSP_SEGMENT_BITS;
    gsp_placement *known = gsp_map_get(&d->shared_addresses, &variable, key_size);
    if (known)
        return (uint32_t)known->address;
    gsp_emu_program *program = d->program;
    size_t declared =
        gsp_round_up(program->declared_shared_bytes, variable->alignment) + variable->size;
    size_t offset = gsp_round_up(program->shared_bytes, SHARED_ALIGNMENT);
    if (declared > GSP_EMU_DEFAULT_SHARED)
        gsp_decode_fail(d, "%s brings static shared memory to %zu bytes, and the limit is %d",
                        variable->name, declared, GSP_EMU_DEFAULT_SHARED);
    known = gsp_decode_allocate(d, &d->scratch, 1, sizeof *known);
    if (d->error)
        return 0;
    program->declared_shared_bytes = (uint32_t)declared;
    program->shared_bytes = (uint32_t)(offset + variable->size);
    known->variable = variable;
    known->address =
        add_shared_segment(d, (gsp_segment){variable->name, offset, (uint32_t)variable->size});
    if (!gsp_map_put(&d->shared_addresses, &known->variable, key_size, known))
        gsp_decode_fail_memory(d);
    return (uint32_t)known->address;
}

/* Returns the bytes that the results and parameters take. */
static uint32_t lay_out_signature(gsp_decoder *d, gsp_routine *routine) {
    const gsp_ptx_function *function = routine->function;
    size_t count = function->result_count + function->parameter_count, size = 0;
    size_t limit = function->is_kernel ? GSP_EMU_PARAMETER_BYTES : GSP_EMU_LOCAL_BYTES;
    gsp_slot *slots = gsp_decode_allocate(d, d->arena, count, sizeof *slots);
    for (size_t i = 0; i < count && !d->error; i++) {
        const gsp_ptx_variable *variable = gsp_ptx_result_or_parameter(function, i);
        size_t offset = gsp_round_up(size, variable->alignment);
        size = offset + variable->size;
        if (size > limit || variable->alignment > limit)
            gsp_decode_fail(d, "the parameters of %s take more than %zu bytes", function->name,
                            limit);
        slots[i] = (gsp_slot){(uint32_t)offset, (uint32_t)variable->size};
        routine->local_alignment = GSP_MAX(routine->local_alignment, (uint32_t)variable->alignment);
    }
    routine->signature = (gsp_signature){slots, function->result_count, count};
    return (uint32_t)size;
}

static void fail_undefined(gsp_decoder *d, const char *name) {
    if (gsp_is_device_runtime(name))
        gsp_decode_refuse(d, "device-side launch and the device runtime");
    else
        gsp_decode_fail(d, "the function %s is not defined in this module", name);
}

const gsp_routine *gsp_decode_want(gsp_decoder *d, const gsp_ptx_function *function) {
    const gsp_unit *unit = d->unit;
    uint64_t address = gsp_unit_function_address(unit, function);
    const gsp_routine *known = gsp_map_get(&d->routines, &address, sizeof address);
    if (known)
        return known;
    function =
        &unit->ptx->functions[(address - unit->first_function_address) / GSP_FUNCTION_SPACING];
    const gsp_service *service = function->is_defined ? NULL : gsp_service_find(function->name);
    if (!function->is_defined && !service)
        fail_undefined(d, function->name);
    if (function->is_kernel && d->program->kernel)
        gsp_decode_fail(d, "the kernel %s cannot be called", function->name);
    gsp_routine *routine = gsp_decode_allocate(d, d->arena, 1, sizeof *routine);
    if (d->error)
        return NULL;
    *routine =
        (gsp_routine){function, service, .address = address, .number = d->program->routine_count++,
                      .local_alignment = LEAST_STACK_ALIGNMENT};
    *(function->is_kernel ? &d->program->parameter_bytes : &routine->local_bytes) =
        lay_out_signature(d, routine);
    d->program->uses_heap |= service && service->uses_heap;
    gsp_buffer_append(&d->wanted, &routine, sizeof(gsp_routine *));
    if (d->wanted.failed || !gsp_map_put(&d->routines, &routine->address, sizeof address, routine))
        gsp_decode_fail_memory(d);
    return d->error ? NULL : routine;
}

void gsp_decode_want_all_pointed_to(gsp_decoder *d) {
    const gsp_ptx_module *ptx = d->unit->ptx;
    if (d->wants_all_pointed_to)
        return;
    d->wants_all_pointed_to = true;
    for (const gsp_ptx_function *at = ptx->functions; at < ptx->functions + ptx->function_count;
         at++)
        if (at->address_taken && !at->is_kernel &&
            (at->is_defined || at->alias_of || gsp_service_find(at->name)))
            gsp_decode_want(d, at);
}

static void decode_statement(gsp_decoder *d, const gsp_ptx_statement *statement) {
    d->statement = statement;
    switch (statement->kind) {
    case GSP_PTX_INSTRUCTION: gsp_decode_instruction(d); break;
    case GSP_PTX_LABEL: gsp_node_add_flow(d, GSP_FLOW_LABEL, gsp_scope_label(d, statement)); break;
    case GSP_PTX_DECLARATION: gsp_scope_declare(d, statement); break;
    case GSP_PTX_OPEN_SCOPE: gsp_scope_open(d, statement); break;
    case GSP_PTX_CLOSE_SCOPE: gsp_scope_close(d); break;
    case GSP_PTX_BRANCH_TARGETS: break;
    }
}

static const gsp_ptx_body *body_of(const gsp_decoder *d, const gsp_ptx_function *function) {
    return &d->unit->bodies[function - d->unit->ptx->functions];
}

static void decode_routine(gsp_decoder *d, gsp_routine *routine) {
    const gsp_ptx_body *body = body_of(d, routine->function);
    gsp_function_state *state = &d->function;
    gsp_graph graph;
    state->routine = routine;
    d->statement = body->statements;
    gsp_scope_bind_parameters(d);
    gsp_decode_entry(d);
    for (size_t i = 0; i < body->count && !d->error; i++)
        decode_statement(d, &body->statements[i]);
    /* A function may just end. */
    if (!d->error)
        gsp_decode_return(d);
    if (!d->error && gsp_graph_build(d, &graph) && gsp_graph_hoist(d, &graph) &&
        gsp_graph_place(d, &graph))
        gsp_graph_assemble(d, &graph);
    gsp_arena_free(&state->arena);
    gsp_buffer_free(&state->nodes);
    gsp_buffer_free(&state->values);
    gsp_map_free(&state->names);
    gsp_map_free(&state->ranges);
    *state = (gsp_function_state){0};
}

static void start_program(gsp_decoder *d, const gsp_ptx_function *kernel) {
    const gsp_unit *unit = d->unit;
    gsp_emu_program *program = d->program;
    *program =
        (gsp_emu_program){.constants = unit->constants, .constant_count = unit->constant_count};
    /* Location 0 is where handlers look for the operands that they do not have. */
    gsp_bank_reserve(&program->bank_bytes[GSP_LAUNCH_BANK], GSP_LAUNCH_BANK, GSP_WIDE);
    add_shared_segment(d, (gsp_segment){0});
    add_shared_segment(d, (gsp_segment){.name = "dynamic shared memory"});
    add_shared_segment(d, (gsp_segment){.name = "reserved shared memory"});
    program->kernel = gsp_decode_want(d, kernel);
}

static int compare_addresses(const void *first, const void *second) {
    const gsp_routine *const *a = first, *const *b = second;
    return ((*a)->address > (*b)->address) - ((*a)->address < (*b)->address);
}

static void finish_program(gsp_decoder *d) {
    if (d->wanted.size)
        qsort(d->wanted.data, GSP_BUFFER_COUNT(&d->wanted, gsp_routine *), sizeof(gsp_routine *),
              compare_addresses);
    d->program->routines = gsp_arena_take(d->arena, &d->wanted);
    for (size_t bank = 0; bank < GSP_FRAME_BANK; bank++) {
        gsp_buffer_append(&d->prologues[bank], &(gsp_step){.run = gsp_run_stop}, sizeof(gsp_step));
        d->program->prologues[bank] = gsp_arena_take(d->arena, &d->prologues[bank]);
    }
    d->program->shared_count = GSP_BUFFER_COUNT(&d->shared, gsp_segment);
    d->program->shared = gsp_arena_take(d->arena, &d->shared);
    gsp_arena_ok(d->arena, &d->error);
}

const gsp_emu_program *gsp_decode_kernel(const gsp_unit *unit, const gsp_ptx_function *kernel,
                                         gsp_arena *arena, gpuspec_error **err) {
    gsp_decoder d = {unit, gsp_arena_alloc(arena, 1, sizeof *d.program), .arena = arena};
    if (!d.program) {
        gsp_error_set_no_memory(err);
        return NULL;
    }
    d.statement = body_of(&d, kernel)->statements;
    start_program(&d, kernel);
    for (size_t i = 0; i < GSP_BUFFER_COUNT(&d.wanted, gsp_routine *) && !d.error; i++) {
        gsp_routine *routine = ((gsp_routine **)d.wanted.data)[i];
        if (!routine->service)
            decode_routine(&d, routine);
    }
    finish_program(&d);
    gsp_map_free(&d.routines);
    gsp_map_free(&d.shared_addresses);
    gsp_map_free(&d.hoisted);
    gsp_arena_free(&d.scratch);
    if (!d.error)
        return d.program;
    gsp_error_move(err, d.error);
    return NULL;
}
