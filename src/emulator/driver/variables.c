/* The global and constant variables of a module. */
#include "emulator/driver/driver.h"

typedef struct placer {
    CUmodule module;
    gsp_buffer constants; /* segments */
    gpuspec_error **err;
} placer;

static bool fail(placer *self, const gsp_ptx_variable *variable, const char *problem,
                 const char *detail) {
    gsp_ptx_error(self->err, variable->place, "%s %s%s", variable->name, problem, detail);
    return false;
}

static bool place_constant(placer *self, gsp_placement *placement) {
    const gsp_ptx_variable *variable = placement->variable;
    CUmodule module = self->module;
    size_t index = GSP_BUFFER_COUNT(&self->constants, gsp_segment);
    module->constant_bytes =
        gsp_round_up(module->constant_bytes, variable->alignment) + variable->size;
    if (module->constant_bytes > GSP_EMU_CONSTANT_BYTES || index == GSP_MOST_SEGMENTS)
        return fail(self, variable, "does not fit in the 64 KiB of constant memory", "");
    gsp_segment segment = {variable->name, placement->storage, (uint32_t)variable->size};
    gsp_buffer_append(&self->constants, &segment, sizeof segment);
    placement->address = index << GSP_SEGMENT_BITS;
    return true;
}

static bool place(placer *self, const gsp_ptx_variable *variable) {
    bool is_constant = variable->space == GSP_PTX_CONST;
    if ((!is_constant && variable->space != GSP_PTX_GLOBAL) || variable->linkage == GSP_PTX_EXTERN)
        return true;
    gsp_region wanted = {.size = GSP_MAX(variable->size, 1),
                         .kind = is_constant            ? GSP_REGION_CONSTANT
                                 : variable->is_managed ? GSP_REGION_MANAGED
                                                        : GSP_REGION_DEVICE,
                         .owner = self->module,
                         .variable = variable->name};
    gsp_placement *placement = gsp_arena_alloc(&self->module->arena, 1, sizeof *placement);
    const gsp_region *region =
        placement ? gsp_regions_allocate(&gsp_emu.regions, wanted, false) : NULL;
    if (!region)
        return gsp_fail(self->err, GPUSPEC_ERROR_MEMORY, "no memory for the %zu bytes of %s",
                        variable->size, variable->name);
    *placement = (gsp_placement){variable, region->start, region->start};
    if (variable->initial_size)
        memcpy((void *)region->start, variable->initial_bytes, variable->initial_size);
    if (!gsp_map_put(&self->module->unit.placements, &placement->variable, sizeof(void *),
                     placement))
        return gsp_fail_memory(self->err);
    return !is_constant || place_constant(self, placement);
}

static bool relocate(placer *self, const gsp_placement *placement,
                     const gsp_ptx_relocation *wanted) {
    const gsp_unit *unit = &self->module->unit;
    const gsp_ptx_function *function = gsp_ptx_find_function(unit->ptx, wanted->symbol);
    const gsp_placement *target =
        gsp_unit_placement(unit, gsp_ptx_find_variable(unit->ptx, wanted->symbol));
    if (!function && !target)
        return fail(self, placement->variable,
                    "points to what this module does not define: ", wanted->symbol);
    uint64_t address = function ? gsp_unit_function_address(unit, function) : target->address;
    if (!function && wanted->generic && target->variable->space == GSP_PTX_CONST)
        address += gsp_window(GSP_PTX_CONST);
    address = (address + (uint64_t)wanted->addend) >> wanted->shift;
    memcpy((char *)placement->storage + wanted->offset, &address, wanted->size);
    return true;
}

static bool place_all(placer *self) {
    const gsp_unit *unit = &self->module->unit;
    for (size_t i = 0; i < unit->ptx->variable_count; i++)
        if (!place(self, &unit->ptx->variables[i]))
            return false;
    for (const gsp_ptx_body *body = unit->bodies; body < unit->bodies + unit->ptx->function_count;
         body++)
        for (size_t i = 0; i < body->count; i++)
            if (body->statements[i].variable && !place(self, body->statements[i].variable))
                return false;
    size_t position = 0;
    for (const gsp_placement *placement; (placement = gsp_map_next(&unit->placements, &position));)
        for (size_t i = 0; i < placement->variable->relocation_count; i++)
            if (!relocate(self, placement, &placement->variable->relocations[i]))
                return false;
    return true;
}

bool gsp_emu_place_variables(CUmodule module, gpuspec_error **err) {
    placer self = {.module = module, .err = err};
    gsp_buffer_append(&self.constants, &(gsp_segment){0}, sizeof(gsp_segment));
    bool placed = place_all(&self);
    module->unit.constant_count = GSP_BUFFER_COUNT(&self.constants, gsp_segment);
    module->unit.constants = gsp_arena_take(&module->arena, &self.constants);
    return placed && gsp_arena_ok(&module->arena, err);
}
