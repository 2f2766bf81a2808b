/* Operands as values: registers, constants, special registers and addresses. */
#include "emulator/decode/decoder.h"

const gsp_ptx_operand *gsp_operand_at(gsp_decoder *d, size_t index) {
    static const gsp_ptx_operand zero = {.kind = GSP_PTX_CONSTANT, .selector = ""};
    return gsp_expect_operands(d, index + 1, SIZE_MAX) ? &d->statement->operands[index] : &zero;
}

const gsp_ptx_operand *gsp_operand_split(const gsp_ptx_operand *operand,
                                         const gsp_ptx_operand **second) {
    *second = operand->kind == GSP_PTX_PAIR ? &operand->items[1] : NULL;
    return *second ? &operand->items[0] : operand;
}

gsp_value gsp_value_resize(gsp_decoder *d, gsp_value value, gsp_width width) {
    if (gsp_value_at(d, value)->width == width)
        return value;
    return GSP_APPLY(d, width == GSP_WIDE ? "cvt_u64_u32" : "cvt_u32_u64", value);
}

gsp_value gsp_value_extend(gsp_decoder *d, gsp_value value, const gsp_ptx_type *type,
                           gsp_width width) {
    char sign = type->kind == GSP_PTX_SIGNED ? 's' : 'u';
    if (type->size < 4 && !gsp_value_at(d, value)->is_zero_extended)
        value =
            GSP_APPLY_OP(d, gsp_decode_op(d, "cvt_%c32_%c%u", sign, sign, 8 * type->size), value);
    if (type->size <= 4 && width == GSP_WIDE)
        value = GSP_APPLY_OP(d, gsp_decode_op(d, "cvt_%c64_%c32", sign, sign), value);
    return gsp_value_resize(d, value, width);
}

typedef struct found_register {
    gsp_value value; /* 0 if the operand is no register */
    unsigned size;
} found_register;

static found_register find_register(gsp_decoder *d, const gsp_ptx_operand *operand) {
    unsigned index;
    const gsp_binding *binding =
        operand->kind == GSP_PTX_NAME ? gsp_scope_find(d, operand->name, &index) : NULL;
    if (!binding || binding->space != GSP_PTX_REG)
        return (found_register){0};
    unsigned parts = gsp_register_parts(binding->variable);
    int part = GSP_MAX(gsp_word_index("x y z w", operand->selector),
                       gsp_word_index("r g b a", operand->selector));
    if (parts > 1 ? part < 0 || (unsigned)part >= parts : *operand->selector != '\0') {
        gsp_decode_fail(d, "expected one value, found %s%s%s", operand->name,
                        *operand->selector ? "." : "", operand->selector);
        part = 0;
    }
    return (found_register){gsp_scope_register(d, binding, index) + (unsigned)GSP_MAX(part, 0),
                            GSP_MIN(binding->variable->type->size, 8)};
}

static bool suits(gsp_decoder *d, const gsp_ptx_operand *operand, found_register found,
                  const gsp_ptx_type *type) {
    bool is_predicate = gsp_value_at(d, found.value)->width == GSP_MASK;
    if (is_predicate != (type->kind == GSP_PTX_PREDICATE) || found.size < type->size ||
        (found.size > type->size && !d->allows_wider_registers))
        gsp_decode_fail(d, "the register %s does not suit the type .%s", operand->name, type->name);
    return !d->error;
}

static gsp_value read_special(gsp_decoder *d, const gsp_special *special, unsigned axis) {
    gsp_value value = gsp_value_new(d, special->width);
    gsp_node *node = gsp_node_add(d, gsp_run_special, 1, 1, &value);
    d->program->uses_reserved_shared |= gsp_starts_with(special->names, "%reserved");
    node->data = special;
    node->immediate = axis;
    node->bank = special->bank;
    node->is_pure = special->bank != GSP_FRAME_BANK;
    return value;
}

static gsp_value add_offset(gsp_decoder *d, gsp_value value, uint64_t offset) {
    gsp_width width = gsp_value_at(d, value)->width;
    if (!offset)
        return value;
    gsp_value constant = gsp_value_constant(d, width, offset);
    return GSP_APPLY(d, width == GSP_WIDE ? "add_b64" : "add_b32", value, constant);
}

gsp_value gsp_address_value(gsp_decoder *d, gsp_address address, gsp_width width) {
    if (!address.base)
        return gsp_value_constant(d, width, address.offset);
    return add_offset(d, gsp_value_resize(d, address.base, width), address.offset);
}

static gsp_value read_name(gsp_decoder *d, const gsp_ptx_operand *operand,
                           const gsp_ptx_type *type) {
    gsp_width width = gsp_type_width(type);
    found_register found = find_register(d, operand);
    gsp_address address;
    unsigned axis;
    if (found.value && !suits(d, operand, found, type))
        return 0;
    if (found.value)
        return add_offset(d, gsp_value_resize(d, found.value, width), (uint64_t)operand->offset);
    if (gsp_operand_variable(d, operand, &address))
        return gsp_address_value(d, address, width);
    const gsp_ptx_function *function = gsp_ptx_find_function(d->unit->ptx, operand->name);
    if (function)
        return gsp_value_constant(d, width, gsp_unit_function_address(d->unit, function));
    const gsp_special *special = gsp_special_find(operand->name, operand->selector, &axis);
    if (special && width != GSP_MASK)
        return gsp_value_resize(d, read_special(d, special, axis), width);
    gsp_decode_fail(d, "%s is not declared", operand->name);
    return 0;
}

gsp_value gsp_operand_read(gsp_decoder *d, const gsp_ptx_operand *operand,
                           const gsp_ptx_type *type) {
    gsp_width width = gsp_type_width(type);
    if (operand->kind == GSP_PTX_CONSTANT)
        return gsp_value_constant(d, width,
                                  gsp_ptx_constant_bits(operand->constant, type->kind, type->size));
    if (operand->kind != GSP_PTX_NAME || (operand->negated && width != GSP_MASK)) {
        gsp_decode_fail(d, "expected a register or a constant of type .%s", type->name);
        return 0;
    }
    gsp_value value = read_name(d, operand, type);
    return operand->negated ? GSP_APPLY(d, "not_pred", value) : value;
}

void gsp_operand_write(gsp_decoder *d, const gsp_ptx_operand *operand, const gsp_ptx_type *type,
                       gsp_value value) {
    if (operand->kind == GSP_PTX_NAME && gsp_equal(operand->name, "_"))
        return;
    found_register found = find_register(d, operand);
    if (!found.value || operand->negated || operand->offset) {
        gsp_decode_fail(d, "the result needs a declared register%s%s",
                        operand->name ? ", not " : "", operand->name ? operand->name : "");
        return;
    }
    if (!suits(d, operand, found, type))
        return;
    if (found.size > type->size)
        value = gsp_value_extend(d, value, type, gsp_value_at(d, found.value)->width);
    gsp_value_assign(d, found.value, value);
}

gsp_value gsp_input(gsp_decoder *d, size_t index, const char *type) {
    return gsp_operand_read(d, gsp_operand_at(d, index), gsp_type_named(type));
}

void gsp_output(gsp_decoder *d, const char *type, gsp_value value) {
    gsp_operand_write(d, gsp_operand_at(d, 0), gsp_type_named(type), value);
}

void gsp_operand_elements(gsp_decoder *d, const gsp_ptx_operand *operand, unsigned count,
                          gsp_ptx_operand *elements) {
    static const char *const selectors[] = {"x", "y", "z", "w"};
    bool is_list = operand->kind == GSP_PTX_VECTOR && operand->item_count == count;
    bool is_register = operand->kind == GSP_PTX_NAME && count > 1 && count <= GSP_COUNT(selectors);
    if (!is_list && !is_register && count > 1)
        gsp_decode_fail(d, "expected a vector of %u elements", count);
    for (unsigned i = 0; i < count; i++) {
        elements[i] = is_list ? operand->items[i] : *operand;
        if (is_register)
            elements[i].selector = selectors[i];
    }
}

static gsp_address locate_variable(gsp_decoder *d, const gsp_ptx_variable *variable) {
    const gsp_placement *placement = gsp_unit_placement(d->unit, variable);
    if (variable->type->kind == GSP_PTX_OPAQUE || variable->space == GSP_PTX_TEX)
        gsp_decode_refuse(d, "textures and surfaces");
    else if (variable->space == GSP_PTX_SHARED)
        return (gsp_address){0, gsp_decode_shared_address(d, variable), GSP_PTX_SHARED};
    else if (placement)
        return (gsp_address){0, placement->address, variable->space};
    else
        gsp_decode_fail(d, "the variable %s is not defined in this module", variable->name);
    return (gsp_address){0};
}

bool gsp_operand_variable(gsp_decoder *d, const gsp_ptx_operand *operand, gsp_address *address) {
    if (operand->kind != GSP_PTX_NAME)
        return false;
    unsigned index;
    const gsp_binding *binding = gsp_scope_find(d, operand->name, &index);
    const gsp_ptx_variable *variable =
        binding ? binding->variable : gsp_ptx_find_variable(d->unit->ptx, operand->name);
    if (!variable || (binding && binding->space == GSP_PTX_REG))
        return false;
    if (binding && binding->space == GSP_PTX_LOCAL)
        *address = (gsp_address){d->function.frame_start, binding->number, GSP_PTX_LOCAL};
    else if (binding && binding->space == GSP_PTX_PARAM)
        *address = (gsp_address){0, binding->number, GSP_PTX_PARAM};
    else
        *address = locate_variable(d, variable);
    address->offset += (uint64_t)operand->offset +
                       (uint64_t)operand->element * variable->type->size * variable->vector;
    return true;
}

static gsp_address variable_in_space(gsp_decoder *d, gsp_address address, gsp_ptx_space space) {
    if (space == GSP_PTX_GENERIC || space == address.space ||
        (space == GSP_PTX_PARAM && address.space == GSP_PTX_LOCAL))
        return address;
    gsp_decode_fail(d, "the variable is in the %s space, not the %s one",
                    gsp_ptx_space_name(address.space), gsp_ptx_space_name(space));
    return address;
}

gsp_address gsp_operand_address(gsp_decoder *d, const gsp_ptx_operand *operand,
                                gsp_ptx_space space) {
    gsp_address address = {.space = space};
    if (operand->kind == GSP_PTX_ADDRESS && operand->item_count == 1)
        operand = operand->items;
    else if (operand->kind != GSP_PTX_NAME || find_register(d, operand).value)
        gsp_decode_fail(d, "expected an address in brackets");
    if (gsp_operand_variable(d, operand, &address))
        return variable_in_space(d, address, space);
    /* A device function's parameters are in its frame. */
    if (space == GSP_PTX_PARAM && !d->function.routine->function->is_kernel)
        address.space = GSP_PTX_LOCAL;
    if (operand->kind == GSP_PTX_CONSTANT) {
        address.offset = operand->constant.bits;
        return address;
    }
    found_register found = find_register(d, operand);
    if (found.size < 4)
        gsp_decode_fail(d, "%s is no variable and no register of 32 or 64 bits",
                        operand->name ? operand->name : "the address");
    address.base = found.value;
    address.offset = (uint64_t)operand->offset;
    return address;
}
