/* Seeded numbers that are the same on every machine. Start it as {.seed = seed}. */
#ifndef GSP_SEARCH_RANDOM_H
#define GSP_SEARCH_RANDOM_H

#include "base/common.h"

typedef struct gsp_random {
    uint64_t seed;
    uint64_t drawn;
} gsp_random;

/* Unrelated bits for each pair of arguments. */
uint64_t gsp_scramble(uint64_t seed, uint64_t number);

static inline uint64_t gsp_random_below(gsp_random *random, uint64_t limit) {
    return gsp_scramble(random->seed, random->drawn++) % limit;
}

#endif
