/* Seeded numbers that are the same on every machine. The recorded answers depend on them. */
#ifndef TESTS_CONFORMANCE_RANDOM_H
#define TESTS_CONFORMANCE_RANDOM_H

#include <stdint.h>

/* SplitMix64, for which neighbouring seeds give unrelated runs. */
static inline uint64_t random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* From `low` to `high`, both included. */
static inline int random_integer(uint64_t *state, int low, int high) {
    return low + (int)(random_bits(state) % (uint64_t)(high - low + 1));
}

static inline double random_real(uint64_t *state, double low, double high) {
    return low + (high - low) * ((double)(random_bits(state) >> 11) * 0x1p-53);
}

#endif
