#include "search/walk.h"

#include "search/random.h"

enum { SHUFFLE_ROUNDS = 6 };

gsp_walk gsp_walk_in_order(gsp_grid *grid) {
    gsp_walk walk = {.grid = grid, .length = grid->combinations < 0x1p62};
    for (size_t axis = 0; axis < grid->axis_count; axis++)
        walk.length *= grid->counts[axis];
    return walk;
}

gsp_walk gsp_walk_shuffled(gsp_grid *grid, uint64_t seed) {
    gsp_walk walk = gsp_walk_in_order(grid);
    walk.shuffled = true;
    walk.seed = seed;
    return walk;
}

/* A Feistel network: a permutation of the numbers of 2 * `half` bits. */
static uint64_t permute(uint64_t seed, unsigned half, uint64_t number) {
    uint64_t mask = (UINT64_C(1) << half) - 1;
    for (uint64_t round = 0; round < SHUFFLE_ROUNDS; round++) {
        uint64_t low = number & mask;
        uint64_t high = (number >> half) + gsp_scramble(seed, round << 32 | low);
        number = low << half | (high & mask);
    }
    return number;
}

/* Permuting again until the number is in range is itself a permutation. */
static uint64_t shuffle(const gsp_walk *walk, uint64_t number) {
    unsigned half = 1;
    while (walk->length >> 2 * half)
        half++;
    do
        number = permute(walk->seed, half, number);
    while (number >= walk->length);
    return number;
}

static void point_numbered(const gsp_grid *grid, uint64_t number, uint32_t *point) {
    for (size_t axis = grid->axis_count; axis--;) {
        point[axis] = (uint32_t)(number % grid->counts[axis]);
        number /= grid->counts[axis];
    }
}

/* Among so many combinations, independent draws as good as never repeat. */
static void point_drawn(const gsp_grid *grid, uint64_t seed, uint32_t *point) {
    gsp_random random = {.seed = seed};
    for (size_t axis = 0; axis < grid->axis_count; axis++)
        point[axis] = (uint32_t)gsp_random_below(&random, grid->counts[axis]);
}

bool gsp_walk_step(gsp_walk *walk, uint32_t *point) {
    uint64_t number = walk->visited++;
    if (!walk->shuffled)
        point_numbered(walk->grid, number, point);
    else if (walk->length)
        point_numbered(walk->grid, shuffle(walk, number), point);
    else
        point_drawn(walk->grid, gsp_scramble(walk->seed, number), point);
    bool allowed = gsp_grid_allows(walk->grid, point);
    walk->allowed += allowed;
    walk->refused_in_a_row = allowed ? 0 : walk->refused_in_a_row + 1;
    return allowed;
}

bool gsp_walk_next_untried(gsp_walk *walk, const gsp_trials *trials, uint32_t *point) {
    while (!gsp_walk_ended(walk))
        if (gsp_walk_step(walk, point) && !gsp_trials_find(trials, point))
            return true;
    return false;
}
