#include "conformance/instructions/inputs.h"

#include "conformance/random.h"

#include <math.h>

static uint64_t integer_edge(int bits, int edge) {
    uint64_t sign = UINT64_C(1) << (bits - 1);
    const uint64_t edges[EDGES] = {0,
                                   1,
                                   2,
                                   3,
                                   7,
                                   8,
                                   15,
                                   16,
                                   31,
                                   32,
                                   33,
                                   63,
                                   64,
                                   65,
                                   0x7f,
                                   0x80,
                                   0xff,
                                   0x100,
                                   0x7fff,
                                   0x8000,
                                   0xffff,
                                   0x800000,
                                   0x80000000,
                                   0xffffffff,
                                   sign - 1,
                                   sign,
                                   sign + 1,
                                   UINT64_MAX / 3,
                                   UINT64_MAX - 0x80,
                                   UINT64_MAX - 0x7f,
                                   UINT64_MAX - 1,
                                   UINT64_MAX};
    return edges[edge];
}

/* Each magnitude comes with both signs. The negative NaN is a signalling one. */
static uint64_t float_edge(number_format format, int edge) {
    uint64_t normal = UINT64_C(1) << format.fraction_bits, negative = (uint64_t)edge & 1;
    uint64_t one = (uint64_t)number_bias(format) * normal, infinity = 2 * one + normal;
    bool is_half = number_bias(format) < 63;
    const uint64_t magnitudes[EDGES / 2] = {0,
                                            1,
                                            normal - 1,
                                            normal,
                                            one - normal,
                                            one - 1,
                                            one,
                                            one + 1,
                                            one + normal / 2,
                                            number_from_double(format, 2.5),
                                            number_from_double(format, 127.5),
                                            one + (is_half ? 8 : 31) * normal,
                                            one + (is_half ? 15 : 63) * normal,
                                            infinity - 1,
                                            infinity,
                                            infinity + (negative ? normal / 4 : normal / 2)};
    return magnitudes[edge / 2] | negative << (format.bits - 1);
}

/* Runs of zeros at the low end, and their neighbours, give the ties that rounding must break. */
static uint64_t random_digits(uint64_t *state, int bits) {
    uint64_t digits = random_bits(state);
    if (random_integer(state, 0, 1)) {
        digits &= ~low_bits(random_integer(state, 0, bits));
        if (random_integer(state, 0, 3) == 0)
            digits += (uint64_t)random_integer(state, -1, 1);
    }
    return digits & low_bits(bits);
}

static uint64_t random_whole(uint64_t *state, int bits) {
    if (random_integer(state, 0, 2) == 0)
        return random_bits(state);
    uint64_t magnitude = random_digits(state, random_integer(state, 1, bits));
    return random_integer(state, 0, 2) ? magnitude : -magnitude;
}

static uint64_t random_float(uint64_t *state, number_format format) {
    int bias = number_bias(format), precision = format.fraction_bits;
    /* Anywhere; near 1; where integers and narrower floats end; subnormal; about to overflow. */
    const int exponents[][2] = {{-bias, bias},   {-2, 2},    {-2, 2},
                                {-4, 12},        {-26, 17},  {0, 65},
                                {-152, -124},    {125, 128}, {-bias, precision - bias},
                                {bias - 2, bias}};
    const int *range = exponents[random_integer(state, 0, GSP_COUNT(exponents) - 1)];
    if (range[0] > bias || range[1] < -bias)
        range = exponents[0];
    int field = bias + random_integer(state, GSP_MAX(range[0], -bias), GSP_MIN(range[1], bias));
    uint64_t sign = random_bits(state) << (format.bits - 1);
    return sign | (uint64_t)field << precision | random_digits(state, precision);
}

/* A negative `edge` asks for a random value. */
static uint64_t lane_value(const operand *op, int edge, uint64_t *state) {
    number_format format = op->format;
    if (op->small)
        return number_from_double(format, random_integer(state, -8, 8) * 0.5);
    if (format.fraction_bits)
        return edge < 0 ? random_float(state, format) : float_edge(format, edge);
    return edge < 0 ? random_whole(state, format.bits) : integer_edge(format.bits, edge);
}

static uint64_t register_value(const operand *op, int edge, uint64_t *state) {
    enum { LANE_STEP = 11 };
    uint64_t value = 0;
    for (int lane = 0; lane < op->lanes; lane++) {
        uint64_t bits = lane_value(op, edge < 0 ? edge : (edge + lane * LANE_STEP) % EDGES, state);
        value |= (bits & low_bits(op->format.bits)) << lane_shift(op, lane);
    }
    value &= op->mask;
    return op->nonzero && value == 0 ? 1 : value;
}

static void fill_row(const operand *op, int position, int reg, uint64_t *row) {
    uint64_t state = (uint64_t)position * MOST_REGISTERS + (uint64_t)reg;
    bool paired = position < PAIRED_INPUTS && reg == 0;
    for (int i = 0; i < CASES; i++) {
        int edge = -1;
        if (i < EDGE_CASES)
            edge = paired ? edge_of_case(position, i) : random_integer(&state, 0, EDGES - 1);
        row[i] = register_value(op, edge, &state);
    }
}

void inputs_fill(const form *f, case_row *rows) {
    const operand *op;
    for (int position = 0; (op = form_input(f, position)); position++)
        for (int reg = 0; reg < op->registers; reg++)
            fill_row(op, position, reg, rows[op->input_row + reg]);
}
