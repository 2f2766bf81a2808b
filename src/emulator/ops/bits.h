/* The integer instructions that take more than an expression to say. */
#ifndef GSP_EMULATOR_OPS_BITS_H
#define GSP_EMULATOR_OPS_BITS_H

#include "emulator/ops/scalar.h"

static inline u64 reverse_bits(u64 bits) {
    const u64 nibbles = 0x0f0f0f0f0f0f0f0f, pairs = 0x3333333333333333, ones = 0x5555555555555555;
    bits = __builtin_bswap64(bits);
    bits = (bits & nibbles) << 4 | (bits >> 4 & nibbles);
    bits = (bits & pairs) << 2 | (bits >> 2 & pairs);
    return (bits & ones) << 1 | (bits >> 1 & ones);
}

/* The position of the highest one, or -1. */
static inline s32 highest_bit(u64 bits) {
    return bits ? 63 - __builtin_clzll(bits) : -1;
}

static inline s32 shift_to_top(u64 bits, s32 width) {
    return bits ? width - 1 - highest_bit(bits) : -1;
}

/* A signed value comes extended to 64 bits, which supplies the bits past its top. */
static inline u64 extract_field(u64 bits, u32 position, u32 length, bool is_signed) {
    if (length == 0)
        return 0;
    u64 shifted = is_signed       ? (u64)((s64)bits >> GSP_MIN(position, 63))
                  : position < 64 ? bits >> position
                                  : 0;
    return (u64)extend(shifted, GSP_MIN(length, 64), is_signed);
}

static inline u64 insert_field(u64 field, u64 into, u32 position, u32 length) {
    if (position >= 64)
        return into;
    u64 mask = low_bits(length) << position;
    return (into & ~mask) | (field << position & mask);
}

/* The position of the offset-th one from `base`, up or down, or -1. */
static inline s32 find_nth_one(u32 mask, u32 base, s32 offset) {
    if (offset == 0)
        return base < 32 && mask >> base & 1 ? (s32)base : -1;
    s64 left = offset < 0 ? -(s64)offset : offset;
    for (u32 position = base; position < 32; position += offset < 0 ? ~0U : 1)
        if (mask >> position & 1 && --left == 0)
            return (s32)position;
    return -1;
}

/* Each nibble of the selector picks a byte of b:a, or with its top bit that byte's sign. */
static inline u32 permute_bytes(u32 a, u32 b, u32 selector) {
    u32 result = 0;
    for (u32 i = 0; i < 4; i++, selector >>= 4) {
        u32 byte = (u32)(((u64)b << 32 | a) >> (8 * (selector & 7))) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << (8 * i);
    }
    return result;
}

static inline u32 look_up_bits(u32 a, u32 b, u32 c, u32 table) {
    u32 result = 0;
    for (u32 row = 0; row < 8; row++)
        result |=
            (0 - (table >> row & 1)) & (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

/* The parts of `a`, of 8 or 16 bits, times the lowest bytes of `b`. */
static inline u32 dot_product(u32 a, u32 width, bool a_is_signed, u32 b, bool b_is_signed) {
    s64 sum = 0;
    for (u32 i = 0; i < 32 / width; i++)
        sum += extend(a >> (width * i), width, a_is_signed) * extend(b >> (8 * i), 8, b_is_signed);
    return (u32)sum;
}

static inline s64 product_24(u32 a, u32 b, bool is_signed) {
    return extend(a, 24, is_signed) * extend(b, 24, is_signed);
}

static inline s32 saturate_s32(s64 value) {
    return (s32)clamp(value, INT32_MIN, INT32_MAX);
}

/* Clamps `a` and `b` to `width` bits, and shifts them into `rest` from below. */
static inline u32 pack_saturated(s32 a, s32 b, u32 rest, u32 width, bool is_signed) {
    s64 highest = (s64)low_bits(width - is_signed), lowest = is_signed ? -highest - 1 : 0;
    u64 mask = low_bits(width);
    return (u32)((u64)rest << (2 * width) | ((u64)clamp(a, lowest, highest) & mask) << width |
                 ((u64)clamp(b, lowest, highest) & mask));
}

#endif
