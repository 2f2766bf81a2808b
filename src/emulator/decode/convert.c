/* cvt and mov. A conversion that has no operation of its own goes by way of exact ones. */
#include "emulator/decode/decoder.h"

typedef struct conversion {
    int rounding, to_whole; /* places in their lists, or -1 */
    bool flushes, saturates, rectifies, stays_finite;
} conversion;

static gsp_value convert(gsp_decoder *d, const char *to, const char *from, gsp_value value) {
    if (gsp_equal(to, from))
        return value;
    return GSP_APPLY_OP(d, gsp_decode_op(d, "cvt_%s_%s", to, from), value);
}

/* `value` has 64 bits. */
static gsp_value clamp_to(gsp_decoder *d, const gsp_ptx_type *type, gsp_value value,
                          bool is_signed) {
    bool to_signed = type->kind == GSP_PTX_SIGNED;
    uint64_t highest = UINT64_MAX >> (64 - 8 * type->size + to_signed);
    if (is_signed)
        value = GSP_APPLY(d, "max_s64", value,
                          gsp_value_constant(d, GSP_WIDE, to_signed ? ~highest : 0));
    return GSP_APPLY(d, is_signed && to_signed ? "min_s64" : "min_u64", value,
                     gsp_value_constant(d, GSP_WIDE, highest));
}

static gsp_value integer_to_integer(gsp_decoder *d, conversion how, const gsp_ptx_type *to,
                                    const gsp_ptx_type *from, gsp_value value) {
    if (how.saturates)
        value = clamp_to(d, to, gsp_value_extend(d, value, from, GSP_WIDE),
                         from->kind == GSP_PTX_SIGNED);
    else if (to->size > from->size)
        value = gsp_value_extend(d, value, from, gsp_type_width(to));
    return gsp_value_resize(d, value, gsp_type_width(to));
}

/* `value` is an f32 or an f64, or an integer that the table converts. */
static gsp_value to_float(gsp_decoder *d, conversion how, const char *to, const char *from,
                          gsp_value value) {
    if (gsp_type_named(to)->size == 2) {
        value = convert(d, "f64", from, value);
        from = "f64";
    }
    value = convert(d, to, from, value);
    bool is_exact = gsp_equal(to, from) || (gsp_equal(to, "f64") && gsp_ends_with(from, "32"));
    gsp_node_round_last(d, is_exact ? -1 : how.rounding);
    value = gsp_value_adjust(d, how.flushes && gsp_equal(to, "f32"), "ftz", to, value);
    value = gsp_value_adjust(d, how.saturates, "sat", to, value);
    value = gsp_value_adjust(d, how.rectifies, "relu", to, value);
    return gsp_value_adjust(d, how.stays_finite, "satfinite", to, value);
}

static gsp_value from_integer(gsp_decoder *d, conversion how, const gsp_ptx_type *to,
                              const gsp_ptx_type *from, gsp_value value) {
    if (to->kind != GSP_PTX_FLOAT)
        return integer_to_integer(d, how, to, from, value);
    value = gsp_value_extend(d, value, from, gsp_type_width(from));
    return to_float(d, how, to->name, from->size < 4 ? "s32" : from->name, value);
}

static gsp_value float_to_integer(gsp_decoder *d, const gsp_ptx_type *to, const char *from,
                                  gsp_value value) {
    if (to->size == 8 || gsp_equal(from, "f64"))
        return convert(d, to->name, "f64", convert(d, "f64", from, value));
    if (to->size == 4)
        return convert(d, to->name, from, value);
    value = convert(d, "s64", "s32", convert(d, "s32", from, value));
    return gsp_value_resize(d, clamp_to(d, to, value, true), GSP_WORD);
}

static gsp_value from_float(gsp_decoder *d, conversion how, const gsp_ptx_type *to,
                            const gsp_ptx_type *from, gsp_value value) {
    static const char *const to_whole[] = {"rni", "rzi", "rmi", "rpi"};
    enum { TOWARD_ZERO = 1 };
    const char *held = from->size == 2 ? "f32" : from->name;
    /* On its way to a half, the hardware leaves a subnormal input as it is. */
    bool flushes = how.flushes && gsp_equal(from->name, "f32") && !gsp_equal(to->name, "f16");
    value = gsp_value_adjust(d, flushes, "ftz", held, value);
    value = convert(d, held, from->name, value);
    if (how.to_whole >= 0 && (how.to_whole != TOWARD_ZERO || to->kind == GSP_PTX_FLOAT))
        value = gsp_value_adjust(d, true, to_whole[how.to_whole], held, value);
    if (to->kind == GSP_PTX_FLOAT)
        return to_float(d, how, to->name, held, value);
    if (how.to_whole < 0)
        gsp_decode_fail(d, "a conversion to an integer needs .rni, .rzi, .rmi or .rpi");
    return float_to_integer(d, to, held, value);
}

/* Sets `part` above the lowest `bits` of `whole`. */
static gsp_value stack_above(gsp_decoder *d, gsp_value whole, unsigned bits, gsp_value part) {
    gsp_value low = GSP_APPLY(d, "and_b32", whole, gsp_word_constant(d, (1U << bits % 32) - 1));
    gsp_value high = GSP_APPLY(d, "shl_b32", part, gsp_word_constant(d, bits));
    return GSP_APPLY(d, "or_b32", low, high);
}

void gsp_decode_cvt(gsp_decoder *d) {
    if (d->word_count && gsp_equal(d->words[0], "pack")) {
        gsp_decode_arithmetic(d);
        return;
    }
    conversion how = {gsp_take_any(d, GSP_ROUNDINGS),
                      gsp_take_any(d, "rni rzi rmi rpi"),
                      gsp_take(d, "ftz"),
                      gsp_take(d, "sat"),
                      gsp_take(d, "relu"),
                      gsp_take(d, "satfinite")};
    const gsp_ptx_type *to = gsp_take_type(d), *from = gsp_take_type(d);
    bool is_pair = gsp_ends_with(to->name, "x2");
    if (gsp_equal(to->name, "tf32"))
        gsp_take_word(d, "rna");
    if (!gsp_expect_operands(d, 2 + is_pair, 2 + is_pair))
        return;
    gsp_value value = gsp_input(d, 1, from->name);
    if (is_pair) {
        const gsp_ptx_type *half = gsp_type_named(to->name[0] == 'b' ? "bf16" : "f16");
        gsp_value upper = from_float(d, how, half, from, value);
        value =
            stack_above(d, from_float(d, how, half, from, gsp_input(d, 2, from->name)), 16, upper);
    } else {
        value = (from->kind == GSP_PTX_FLOAT ? from_float : from_integer)(d, how, to, from, value);
    }
    gsp_output(d, to->name, value);
}

enum { MOST_PIECES = 4 };

typedef struct pieces {
    gsp_value values[MOST_PIECES];
    unsigned count, size;
} pieces;

static void join_pairs(gsp_decoder *d, pieces *list) {
    list->count /= 2;
    for (size_t i = 0; i < list->count; i++) {
        gsp_value low = list->values[2 * i], high = list->values[2 * i + 1];
        list->values[i] = list->size == 4 ? GSP_APPLY(d, "join_halves", low, high)
                                          : stack_above(d, low, 8 * list->size, high);
    }
    list->size *= 2;
}

static void split_in_two(gsp_decoder *d, pieces *list) {
    list->size /= 2;
    for (size_t i = list->count; i-- > 0;) {
        gsp_value whole = list->values[i];
        list->values[2 * i + 1] =
            list->size == 4
                ? GSP_APPLY(d, "high_half", whole)
                : GSP_APPLY(d, "shr_b32", whole, gsp_word_constant(d, 8ULL * list->size));
        list->values[2 * i] = gsp_value_resize(d, whole, GSP_WORD);
    }
    list->count *= 2;
}

/* How many registers an operand of `size` bytes is written as. */
static unsigned count_pieces(gsp_decoder *d, const gsp_ptx_operand *operand, unsigned size) {
    size_t count = operand->kind == GSP_PTX_VECTOR ? operand->item_count : size > 8 ? 2 : 1;
    if ((count == 1 || count == 2 || count == 4) && count <= size && size <= 8 * count)
        return (unsigned)count;
    gsp_decode_fail(d, "%u bytes do not split into %zu parts", size, count);
    return 1;
}

void gsp_decode_mov(gsp_decoder *d) {
    unsigned vector = 1U << (gsp_take_any(d, "v2 v4") + 1);
    const gsp_ptx_type *type = gsp_take_type(d);
    const gsp_ptx_operand *target = gsp_operand_at(d, 0), *source = gsp_operand_at(d, 1);
    unsigned from_count = vector > 1 ? vector : count_pieces(d, source, type->size);
    unsigned to_count = vector > 1 ? vector : count_pieces(d, target, type->size);
    pieces list = {.count = from_count, .size = type->size * vector / from_count};
    gsp_ptx_operand elements[MOST_PIECES];
    if (!gsp_expect_operands(d, 2, 2))
        return;
    gsp_operand_elements(d, source, from_count, elements);
    for (unsigned i = 0; i < from_count; i++) {
        list.values[i] = gsp_operand_read(d, &elements[i],
                                          from_count == vector ? type : gsp_bits_type(list.size));
        /* The same registers may be on both sides, in another order. */
        list.values[i] = gsp_value_adjust(d, from_count == to_count && to_count > 1, "mov",
                                          list.size == 8 ? "b64" : "b32", list.values[i]);
    }
    while (list.count > to_count)
        join_pairs(d, &list);
    while (list.count < to_count)
        split_in_two(d, &list);
    gsp_operand_elements(d, target, to_count, elements);
    for (unsigned i = 0; i < to_count; i++)
        gsp_operand_write(d, &elements[i], to_count == vector ? type : gsp_bits_type(list.size),
                          list.values[i]);
}
