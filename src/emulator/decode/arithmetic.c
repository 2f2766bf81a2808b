/* Instructions that are in the table of operations, with the modifiers that all of them share. */
#include "emulator/decode/decoder.h"

#include <fenv.h>

int gsp_rounding_mode(int rounding) {
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    return modes[GSP_MAX(rounding, 0)];
}

void gsp_node_round_last(gsp_decoder *d, int rounding) {
    if (rounding <= 0 || d->error)
        return;
    gsp_node *node = gsp_nodes(d) + gsp_node_count(d) - 1;
    node->inner = node->run;
    node->run = gsp_run_rounded;
    node->op = NULL;
    node->immediate = (uint64_t)gsp_rounding_mode(rounding);
}

/* The operation that the opcode and the remaining modifiers spell, with the types last. */
static const gsp_op *find_spelled(gsp_decoder *d, const char *opcode) {
    gsp_buffer name = {0};
    gsp_buffer_puts(&name, opcode);
    for (int wants_types = 0; wants_types <= 1; wants_types++)
        for (size_t i = 0; i < d->word_count; i++)
            if ((gsp_type_named(d->words[i]) != NULL) == wants_types) {
                gsp_buffer_putc(&name, '_');
                gsp_buffer_puts(&name, d->words[i]);
            }
    if (name.failed)
        gsp_decode_fail_memory(d);
    const gsp_op *op = gsp_decode_find_op(gsp_buffer_text(&name));
    gsp_buffer_free(&name);
    return op;
}

static bool is_float(const char *type) {
    return gsp_type_named(type)->kind == GSP_PTX_FLOAT;
}

typedef struct float_modifiers {
    int rounding;
    bool flushes, saturates, rectifies;
} float_modifiers;

static void emit_spelled(gsp_decoder *d, const gsp_op *op, float_modifiers modifiers) {
    gsp_value inputs[GSP_MOST_OP_INPUTS] = {0};
    const char *type = op->types[0];
    size_t count = 0;
    for (; count < GSP_MOST_OP_INPUTS && !gsp_equal(op->types[1 + count], "none"); count++)
        inputs[count] = gsp_value_adjust(d, modifiers.flushes, "ftz", op->types[1 + count],
                                         gsp_input(d, 1 + count, op->types[1 + count]));
    gsp_expect_operands(d, 1 + count, 1 + count);
    if (modifiers.rounding >= 0 && !is_float(type))
        gsp_decode_fail(d, "only floating-point results are rounded");
    gsp_value result = gsp_value_apply(d, op, inputs);
    gsp_node_round_last(d, modifiers.rounding);
    result = gsp_value_adjust(d, modifiers.flushes, "ftz", type, result);
    result = gsp_value_adjust(d, modifiers.saturates, "sat", type, result);
    gsp_output(d, type, gsp_value_adjust(d, modifiers.rectifies, "relu", type, result));
    d->word_count = 0;
}

/* As on the hardware, a subtraction adds the complement, so its flag is set for "no borrow". */
static void decode_with_carry(gsp_decoder *d, bool reads_carry, bool writes_carry) {
    bool subtracts = d->opcode[0] == 's', multiplies = d->opcode[0] == 'm';
    const char *half = multiplies ? gsp_take_word(d, "lo hi") : "";
    const char *type = gsp_take_type(d)->name;
    gsp_expect_operands(d, 3 + multiplies, 3 + multiplies);
    gsp_value a = gsp_input(d, 1, type), b = gsp_input(d, 2, type);
    if (multiplies) {
        a = GSP_APPLY_OP(d, gsp_decode_op(d, "mul_%s_%s", half, type), a, b);
        b = gsp_input(d, 3, type);
    }
    b = gsp_value_adjust(d, subtracts, "not", type, b);
    if (!d->function.carry)
        d->function.carry = gsp_value_new(d, GSP_WORD);
    gsp_value carry = reads_carry ? d->function.carry : gsp_word_constant(d, subtracts);
    gsp_value sum = GSP_APPLY_OP(d, gsp_decode_op(d, "sum_%s", type), a, b, carry);
    if (writes_carry)
        gsp_value_assign(d, d->function.carry,
                         GSP_APPLY_OP(d, gsp_decode_op(d, "carry_%s", type), a, b, carry));
    gsp_output(d, type, sum);
}

void gsp_decode_arithmetic(gsp_decoder *d) {
    bool reads_carry = gsp_word_index("addc subc madc", d->opcode) >= 0;
    bool writes_carry =
        (reads_carry || gsp_word_index("add sub mad", d->opcode) >= 0) && gsp_take(d, "cc");
    if (reads_carry || writes_carry) {
        decode_with_carry(d, reads_carry, writes_carry);
        return;
    }
    float_modifiers modifiers = {.rounding = gsp_take_any(d, GSP_ROUNDINGS)};
    const gsp_op *op = find_spelled(d, d->opcode);
    const char *opcode = gsp_equal(d->opcode, "mad") ? "fma" : d->opcode;
    if (!op) {
        modifiers.saturates = gsp_take(d, "sat");
        modifiers.rectifies = gsp_take(d, "relu");
        op = find_spelled(d, opcode);
    }
    if (!op) {
        modifiers.flushes = gsp_take(d, "ftz");
        op = find_spelled(d, opcode);
    }
    /* The exact result is within the error that these allow. */
    if (!op && gsp_word_index("div rcp sqrt", opcode) >= 0 && gsp_take(d, "approx full"))
        op = find_spelled(d, opcode);
    if (op)
        emit_spelled(d, op, modifiers);
    else
        gsp_decode_op(d, "%s", d->opcode);
}

typedef struct comparison {
    const char *relation;
    bool swaps, flushes;
    const char *combination; /* with a third operand, or NULL */
} comparison;

static comparison take_comparison(gsp_decoder *d) {
    static const char *const relations[] = {"eq",  "ne",  "lt",  "le",  "equ", "neu",
                                            "ltu", "leu", "num", "nan", "lt",  "le",
                                            "lt",  "le",  "ltu", "leu", "lt",  "le"};
    static const char *const combinations[] = {NULL, "and_pred", "or_pred", "xor_pred"};
    enum { FIRST_SWAPPED = 12 };
    unsigned index =
        gsp_take_one(d, "eq ne lt le equ neu ltu leu num nan lo ls gt ge gtu geu hi hs");
    comparison taken = {relations[index], index >= FIRST_SWAPPED, gsp_take(d, "ftz"),
                        combinations[gsp_take_any(d, "and or xor") + 1]};
    size_t operand_count = taken.combination ? 4 : 3;
    gsp_expect_operands(d, operand_count, operand_count);
    return taken;
}

static bool is_packed(const gsp_ptx_type *type) {
    return gsp_ends_with(type->name, "x2");
}

/* Compares the second and third operands; of packed pairs, the lower or upper halves. */
static gsp_value compare(gsp_decoder *d, comparison how, const gsp_ptx_type *type, bool upper) {
    bool is_narrow = type->kind == GSP_PTX_FLOAT && (type->size == 2 || is_packed(type));
    gsp_value sides[2];
    for (size_t i = 0; i < 2; i++) {
        gsp_value side =
            gsp_value_adjust(d, how.flushes, "ftz", type->name, gsp_input(d, 1 + i, type->name));
        if (upper)
            side = GSP_APPLY(d, "shr_b32", side, gsp_word_constant(d, 16));
        if (is_narrow)
            side = GSP_APPLY(d, type->name[0] == 'b' ? "cvt_f32_bf16" : "cvt_f32_f16", side);
        sides[i ^ how.swaps] = side;
    }
    const gsp_op *op = gsp_decode_op(d, "setp_%s_%s", how.relation, is_narrow ? "f32" : type->name);
    return GSP_APPLY_OP(d, op, sides[0], sides[1]);
}

static gsp_value combine(gsp_decoder *d, comparison how, gsp_value truth) {
    return how.combination ? GSP_APPLY(d, how.combination, truth, gsp_input(d, 3, "pred")) : truth;
}

void gsp_decode_setp(gsp_decoder *d) {
    comparison how = take_comparison(d);
    const gsp_ptx_type *type = gsp_take_type(d), *predicate = gsp_type_named("pred");
    const gsp_ptx_operand *second, *first = gsp_operand_split(gsp_operand_at(d, 0), &second);
    gsp_value truth = compare(d, how, type, false), other = 0;
    if (second)
        other = combine(d, how,
                        is_packed(type) ? compare(d, how, type, true)
                                        : GSP_APPLY(d, "not_pred", truth));
    gsp_operand_write(d, first, predicate, combine(d, how, truth));
    if (second)
        gsp_operand_write(d, second, predicate, other);
}

static gsp_value word_if(gsp_decoder *d, gsp_value truth, uint32_t bits) {
    gsp_value yes = gsp_word_constant(d, bits), no = gsp_word_constant(d, 0);
    return GSP_APPLY(d, "selp_b32", yes, no, truth);
}

void gsp_decode_set(gsp_decoder *d) {
    comparison how = take_comparison(d);
    const gsp_ptx_type *result = gsp_take_type(d), *type = gsp_take_type(d);
    uint32_t one = result->kind != GSP_PTX_FLOAT    ? UINT32_MAX
                   : gsp_equal(result->name, "f32") ? 0x3f800000
                   : result->name[0] == 'b'         ? 0x3f80
                                                    : 0x3c00;
    gsp_value value = word_if(d, combine(d, how, compare(d, how, type, false)),
                              is_packed(type) ? one & 0xffff : one);
    if (is_packed(type))
        value = GSP_APPLY(d, "or_b32", value,
                          word_if(d, combine(d, how, compare(d, how, type, true)), one << 16));
    gsp_output(d, result->name, value);
}

static void choose(gsp_decoder *d, const gsp_ptx_type *type, gsp_value truth) {
    gsp_value a = gsp_input(d, 1, type->name), b = gsp_input(d, 2, type->name);
    gsp_expect_operands(d, 4, 4);
    gsp_output(d, type->name, GSP_APPLY(d, type->size == 8 ? "selp_b64" : "selp_b32", a, b, truth));
}

void gsp_decode_select(gsp_decoder *d) {
    choose(d, gsp_take_type(d), gsp_input(d, 3, "pred"));
}

void gsp_decode_select_by_sign(gsp_decoder *d) {
    const gsp_ptx_type *type = gsp_take_type(d);
    const char *tested = gsp_take_type(d)->name;
    gsp_value c = gsp_value_adjust(d, gsp_take(d, "ftz"), "ftz", tested, gsp_input(d, 3, tested));
    gsp_value zero = gsp_word_constant(d, 0);
    choose(d, type, GSP_APPLY_OP(d, gsp_decode_op(d, "setp_le_%s", tested), zero, c));
}
