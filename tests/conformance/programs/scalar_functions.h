/* Control flow and calls, written in what C and CUDA C++ share. A device runs each function with
 * different words in every lane, and the host's compiler gives the answers. */
#ifndef TESTS_CONFORMANCE_SCALAR_FUNCTIONS_H
#define TESTS_CONFORMANCE_SCALAR_FUNCTIONS_H

#include <stdint.h>

#ifdef __CUDACC__
#define FUNCTION static __device__ __noinline__
#else
#define FUNCTION static
#endif

#define SCALAR_PROGRAMS(X)                                                                         \
    X(uneven_loop)                                                                                 \
    X(nested_exits)                                                                                \
    X(irreducible_loop)                                                                            \
    X(dense_switch)                                                                                \
    X(sparse_switch)                                                                               \
    X(tree_recursion)                                                                              \
    X(mutual_recursion)                                                                            \
    X(frames_by_pointer)                                                                           \
    X(function_pointers)                                                                           \
    X(local_sort)                                                                                  \
    X(struct_calls)                                                                                \
    X(narrow_arguments)                                                                            \
    X(wide_arithmetic)

/* Each program reads at most this many words. */
enum { SCALAR_WORDS = 16 };

FUNCTION uint32_t uneven_loop(const uint32_t *words) {
    uint32_t steps = 0;
    for (uint32_t n = words[0] % 1000 + 1; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps + 1;
}

FUNCTION uint32_t nested_exits(const uint32_t *words) {
    uint32_t hash = words[0];
    for (uint32_t i = 0; i < words[1] % 12; i++) {
        if (words[i] % 5 == 0)
            continue;
        for (uint32_t j = i; j < SCALAR_WORDS; j++) {
            hash = hash * 31 + words[j];
            if (hash % 7 == 0)
                break;
            if (hash % 61 == 0)
                return ~hash;
        }
        hash ^= i;
    }
    return hash;
}

FUNCTION uint32_t irreducible_loop(const uint32_t *words) {
    uint32_t hash = words[0], left = words[1] % 20 + 1;
    if (words[2] % 2)
        goto second;
first:
    hash = hash * 3 + words[left % SCALAR_WORDS];
    if (--left == 0)
        return hash;
second:
    hash ^= hash >> 7;
    if (hash % 4)
        goto first;
    if (--left)
        goto second;
    return -hash;
}

FUNCTION uint32_t dense_switch(const uint32_t *words) {
    uint32_t value = words[0];
    for (int i = 1; i < SCALAR_WORDS; i++) {
        switch (words[i] % 13) {
        case 0: value += words[i - 1]; break;
        case 1: value *= 5; /* fall through */
        case 2: value ^= 0x5bd1e995; break;
        case 3: value = value << 9 | value >> 23; break;
        case 4: continue;
        case 5: value -= value / 7; break;
        case 6: value = ~value; break;
        case 7: value += value % 1001; break;
        case 8: value ^= value >> 15; break;
        case 9: value *= words[i] | 1; break;
        case 10: value -= words[0]; break;
        case 11: i += (int)(value % 2); break;
        default: value += 77;
        }
        value++;
    }
    return value;
}

FUNCTION uint32_t sparse_switch(const uint32_t *words) {
    switch ((int)(words[0] % 8 * (words[1] % 8)) * 100 - 600) {
    case -600: return words[2];
    case -200: return words[3] / 3;
    case 0:
    case 600: return words[4] + words[5];
    case 1400: return words[6] * words[7];
    case 4300: return ~words[8];
    default: return words[9] ^ words[1];
    }
}

FUNCTION uint32_t branch_out(uint32_t depth, uint32_t seed) {
    if (depth < 2)
        return seed + depth;
    return branch_out(depth - 1, seed * 3) ^ branch_out(depth - 2, seed + 1) * 5;
}

FUNCTION uint32_t tree_recursion(const uint32_t *words) {
    return branch_out(words[0] % 10, words[1]);
}

FUNCTION uint32_t on_odd(uint32_t bits, uint32_t hash);

FUNCTION uint32_t on_even(uint32_t bits, uint32_t hash) {
    return bits == 0 ? hash : (bits & 2 ? on_odd : on_even)(bits / 2, hash + bits) * 7 + bits;
}

FUNCTION uint32_t on_odd(uint32_t bits, uint32_t hash) {
    return on_even(bits / 2, hash * 9) / 3 ^ hash;
}

FUNCTION uint32_t mutual_recursion(const uint32_t *words) {
    return on_even(words[0] >> (12 + words[1] % 20), words[2]);
}

typedef struct frame {
    struct frame *caller;
    uint32_t values[3];
} frame;

/* The deepest call writes to the local memory of all its callers. */
FUNCTION uint32_t descend(frame *caller, const uint32_t *words, uint32_t depth) {
    frame own = {caller, {words[depth], depth, 1}};
    if (depth > 0)
        return descend(&own, words, depth - 1) * 3 + own.values[0] + own.values[1] * own.values[2];
    for (frame *above = caller; above; above = above->caller)
        above->values[words[++depth] % 3] += own.values[0];
    return depth + 1;
}

FUNCTION uint32_t frames_by_pointer(const uint32_t *words) {
    return descend(0, words, words[0] % 12);
}

FUNCTION uint32_t function_pointers(const uint32_t *words) {
    static uint32_t (*const table[])(const uint32_t *) = {uneven_loop, nested_exits, sparse_switch,
                                                          tree_recursion};
    return table[words[3] % 4](words) + table[words[4] % 3](words);
}

FUNCTION uint32_t local_sort(const uint32_t *words) {
    int16_t sorted[SCALAR_WORDS];
    uint32_t count = words[0] % SCALAR_WORDS + 1, hash = 1;
    for (uint32_t i = 0; i < count; i++) {
        int16_t value = (int16_t)words[i];
        uint32_t place = i;
        for (; place > 0 && sorted[place - 1] > value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    for (uint32_t i = 0; i < count; i++)
        hash = hash * 33 + (uint32_t)(sorted[i] + 40000);
    return hash;
}

typedef struct mixed {
    int8_t tag;
    double real;
    uint16_t parts[5];
    uint64_t wide;
} mixed;

FUNCTION mixed blend(mixed a, uint32_t index, mixed b) {
    a.parts[index % 5] = b.parts[index / 5 % 5];
    a.tag = (int8_t)(a.tag ^ b.tag);
    a.real += b.real;
    a.wide *= b.wide;
    return a;
}

FUNCTION uint32_t struct_calls(const uint32_t *words) {
    mixed a = {(int8_t)words[0], words[1] / 2.0, {1, 2, 3, (uint16_t)words[2], 5}, words[3]};
    mixed b = {-3, words[4] / 4.0, {(uint16_t)words[5], 7, 8, 9, 10}, words[6]};
    mixed c = blend(blend(a, words[7], b), words[8], a);
    uint32_t hash = (uint32_t)c.tag + (uint32_t)(uint64_t)c.real + (uint32_t)(c.wide >> 24);
    for (int i = 0; i < 5; i++)
        hash = hash * 17 + c.parts[i] + a.parts[i];
    return hash;
}

FUNCTION int8_t narrow_sum(int8_t a, uint8_t b, int16_t c, uint16_t d, float e, int64_t f) {
    return (int8_t)(a / 3 + b / 5 + c / 7 + d / 9 + (int)e + f / 11);
}

FUNCTION uint32_t narrow_arguments(const uint32_t *words) {
    return (uint32_t)narrow_sum((int8_t)words[0], (uint8_t)words[1], (int16_t)words[2],
                                (uint16_t)words[3], (float)(words[4] % 999), -(int64_t)words[5]);
}

FUNCTION uint32_t wide_arithmetic(const uint32_t *words) {
    __extension__ typedef unsigned __int128 huge;
    uint64_t a = (uint64_t)words[0] << 32 | words[1], b = ((uint64_t)words[2] << words[3] % 32) + 1;
    huge product = (huge)a * b + words[4];
    uint64_t hash = (uint64_t)(product / (a | 1)) + (uint64_t)(product % (b + 2)) +
                    (uint64_t)(product >> words[5] % 128) + (uint64_t)((int64_t)a % (int64_t)b);
    return (uint32_t)(hash ^ hash >> 32);
}

#endif
