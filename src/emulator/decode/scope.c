/* The names that a function declares. */
#include "emulator/decode/decoder.h"
#include "emulator/hardware.h"

#include <stdlib.h>

enum { MOST_REGISTERS = 1 << 22, PAGE_REGISTERS = 256, LONGEST_INDEX = 9 };

static gsp_map *map_for(gsp_function_state *function, const gsp_ptx_variable *variable) {
    return variable && variable->range ? &function->ranges : &function->names;
}

static void bind(gsp_decoder *d, gsp_binding wanted) {
    gsp_function_state *function = &d->function;
    gsp_map *map = map_for(function, wanted.variable);
    gsp_binding *binding = gsp_decode_allocate(d, &function->arena, 1, sizeof *binding);
    if (!binding)
        return;
    *binding = wanted;
    binding->depth = function->depth;
    binding->hidden = gsp_map_get(map, wanted.name, strlen(wanted.name));
    binding->older = function->newest;
    function->newest = binding;
    if (binding->hidden && binding->hidden->depth == function->depth)
        gsp_decode_fail(d, "%s is declared twice", wanted.name);
    if (!gsp_map_put(map, wanted.name, strlen(wanted.name), binding))
        gsp_decode_fail_memory(d);
}

unsigned gsp_register_parts(const gsp_ptx_variable *variable) {
    return variable->vector * (variable->type->size > 8 ? 2 : 1);
}

static gsp_value new_values(gsp_decoder *d, const gsp_ptx_variable *variable, unsigned registers) {
    size_t before = GSP_BUFFER_COUNT(&d->function.values, gsp_value_info);
    for (unsigned i = 0; i < registers * gsp_register_parts(variable) && !d->error; i++)
        gsp_value_at(d, gsp_value_new(d, gsp_type_width(variable->type)))->is_fresh = false;
    return (gsp_value)before + 1;
}

/* A range gets its values a page at a time, as they are used, so a generous one costs little. */
static void declare_registers(gsp_decoder *d, gsp_binding *binding) {
    const gsp_ptx_variable *variable = binding->variable;
    d->function.register_count +=
        (size_t)GSP_MAX(variable->range, 1) * gsp_register_parts(variable);
    if (variable->is_array || variable->has_initializer)
        gsp_decode_fail(d, "a register can have no dimension and no initialiser");
    else if (d->function.register_count > MOST_REGISTERS)
        gsp_decode_fail(d, "a function can have at most %d registers", MOST_REGISTERS);
    else if (!variable->range)
        binding->number = new_values(d, variable, 1);
    else
        binding->pages = gsp_decode_allocate(
            d, &d->function.arena, variable->range / PAGE_REGISTERS + 1, sizeof(gsp_value));
}

gsp_value gsp_scope_register(gsp_decoder *d, const gsp_binding *binding, unsigned index) {
    if (!binding->pages)
        return binding->number;
    const gsp_ptx_variable *variable = binding->variable;
    unsigned place = index % PAGE_REGISTERS, from_page_on = variable->range - (index - place);
    gsp_value *first = &binding->pages[index / PAGE_REGISTERS];
    if (!*first)
        *first = new_values(d, variable, GSP_MIN(from_page_on, PAGE_REGISTERS));
    return *first + place * gsp_register_parts(variable);
}

uint32_t gsp_scope_reserve_local(gsp_decoder *d, size_t size, size_t alignment) {
    gsp_routine *routine = d->function.routine;
    size_t offset = gsp_round_up(d->function.local_top, alignment);
    if (offset + size > GSP_EMU_LOCAL_BYTES) {
        gsp_decode_fail(d, "a thread has only %d KiB of local memory", GSP_EMU_LOCAL_BYTES >> 10);
        return 0;
    }
    d->program->uses_stack = true;
    d->function.local_top = (uint32_t)(offset + size);
    routine->local_bytes = GSP_MAX(routine->local_bytes, d->function.local_top);
    routine->local_alignment = GSP_MAX(routine->local_alignment, (uint32_t)alignment);
    return (uint32_t)offset;
}

void gsp_scope_declare(gsp_decoder *d, const gsp_ptx_statement *declaration) {
    const gsp_ptx_variable *variable = declaration->variable;
    gsp_binding binding = {declaration, variable, variable->space, .name = variable->name};
    if (variable->linkage == GSP_PTX_EXTERN && gsp_ptx_find(d->unit->ptx, variable->name))
        return;
    if (variable->space == GSP_PTX_REG) {
        declare_registers(d, &binding);
    } else if (variable->range) {
        gsp_decode_refuse(d, "ranges of variables that are not registers");
    } else if (variable->space == GSP_PTX_LOCAL || variable->space == GSP_PTX_PARAM) {
        binding.space = GSP_PTX_LOCAL;
        binding.number = gsp_scope_reserve_local(d, variable->size, variable->alignment);
    }
    bind(d, binding);
}

void gsp_scope_bind_parameters(gsp_decoder *d) {
    const gsp_routine *routine = d->function.routine;
    const gsp_ptx_function *function = routine->function;
    for (size_t i = 0; i < routine->signature.count && !d->error; i++) {
        const gsp_ptx_variable *variable = gsp_ptx_result_or_parameter(function, i);
        gsp_binding binding = {NULL, variable, function->is_kernel ? GSP_PTX_PARAM : GSP_PTX_LOCAL,
                               routine->signature.slots[i].offset, .name = variable->name};
        if (variable->space == GSP_PTX_REG) {
            if (function->is_kernel || variable->range || gsp_register_parts(variable) > 1)
                gsp_decode_fail(d, "%s must be a .param", variable->name);
            binding.space = GSP_PTX_REG;
            declare_registers(d, &binding);
        }
        bind(d, binding);
    }
    d->function.last_parameter = d->function.newest;
    d->function.local_top = routine->local_bytes;
}

/* A branch may come before its label, so a scope's labels are bound as it opens. */
void gsp_scope_open(gsp_decoder *d, const gsp_ptx_statement *opening) {
    d->function.depth++;
    size_t nesting = 0;
    for (const gsp_ptx_statement *at = opening + 1; !d->error; at++) {
        if (at->kind == GSP_PTX_CLOSE_SCOPE && nesting-- == 0)
            break;
        nesting += at->kind == GSP_PTX_OPEN_SCOPE;
        if (nesting || (at->kind != GSP_PTX_LABEL && at->kind != GSP_PTX_BRANCH_TARGETS))
            continue;
        d->statement = at;
        bind(d, (gsp_binding){at, .number = d->function.label_count++, .name = at->name});
    }
}

void gsp_scope_close(gsp_decoder *d) {
    gsp_function_state *function = &d->function;
    for (gsp_binding *binding; (binding = function->newest) && binding->depth == function->depth;
         function->newest = binding->older) {
        gsp_map *map = map_for(function, binding->variable);
        if (!binding->hidden)
            gsp_map_remove(map, binding->name, strlen(binding->name));
        else if (!gsp_map_put(map, binding->name, strlen(binding->name), binding->hidden))
            gsp_decode_fail_memory(d);
        if (binding->space == GSP_PTX_LOCAL)
            function->local_top = binding->number;
    }
    function->depth--;
}

const gsp_binding *gsp_scope_find(const gsp_decoder *d, const char *name, unsigned *index) {
    size_t length = strlen(name);
    const gsp_binding *found = gsp_map_get(&d->function.names, name, length);
    *index = 0;
    for (size_t stem = length;
         stem > 1 && length - stem < LONGEST_INDEX && gsp_is_digit(name[stem - 1]);) {
        unsigned number = (unsigned)strtoul(name + --stem, NULL, 10);
        const gsp_binding *range = gsp_map_get(&d->function.ranges, name, stem);
        while (range && number >= range->variable->range)
            range = range->hidden;
        if (range && (!found || range->depth > found->depth)) {
            found = range;
            *index = number;
        }
    }
    return found;
}

gsp_label gsp_scope_label(const gsp_decoder *d, const gsp_ptx_statement *label) {
    const gsp_binding *binding = gsp_map_get(&d->function.names, label->name, strlen(label->name));
    return binding->number;
}
