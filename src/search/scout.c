#include "search/scout.h"

enum {
    RING_LENGTH = 2048,
    FILTERED_STEPS = 32,      /* for each offer of scattered points */
    SINGLE_MOVES = 128,       /* shared among the axes */
    LEAST_MOVES_PER_AXIS = 2, /* however many axes share them */
    JOINT_MOVES = 16          /* constraints often tie axes, so that none can move alone */
};

bool gsp_scout_init(gsp_scout *scout, gsp_walk walk, const gsp_features *features,
                    gsp_arena *arena) {
    *scout = (gsp_scout){.walk = walk,
                         .features = features,
                         .random.seed = ~walk.seed,
                         .finds = gsp_arena_alloc(arena, RING_LENGTH, walk.grid->point_size),
                         .point = gsp_grid_new_point(walk.grid, arena)};
    return !arena->failed;
}

static uint32_t *find_numbered(const gsp_scout *scout, uint64_t number) {
    return scout->finds + number % RING_LENGTH * scout->walk.grid->axis_count;
}

void gsp_scout_offer_scattered(gsp_scout *scout, size_t count, gsp_shortlist *list) {
    gsp_walk *walk = &scout->walk;
    size_t steps = walk->grid->allows ? FILTERED_STEPS : count;
    for (; count && steps && !gsp_walk_ended(walk); steps--) {
        if (gsp_walk_step(walk, scout->point)) {
            memcpy(find_numbered(scout, walk->allowed - 1), scout->point, walk->grid->point_size);
            gsp_shortlist_offer(list, scout->point);
            count--;
        }
    }
    for (; count && walk->allowed; count--)
        gsp_shortlist_offer(list,
                            find_numbered(scout, gsp_random_below(&scout->random, walk->allowed)));
}

/* Distances of every order of magnitude are about as likely, so a long axis is both crossed
 * quickly and searched finely. */
static uint32_t random_distance(gsp_random *random, uint32_t count) {
    uint64_t magnitude = gsp_random_below(random, 32 - (unsigned)__builtin_clz(count));
    return 1 + (uint32_t)gsp_random_below(random, count >> magnitude);
}

static void move_along(gsp_scout *scout, size_t axis) {
    const gsp_order *order = &scout->features->orders[axis];
    uint32_t count = scout->walk.grid->counts[axis], *index = &scout->point[axis];
    if (!order->ranks) {
        *index = (uint32_t)((*index + 1 + gsp_random_below(&scout->random, count - 1)) % count);
        return;
    }
    uint64_t distance = random_distance(&scout->random, count - 1);
    uint64_t offset = gsp_random_below(&scout->random, 2) ? distance : count - distance;
    *index = order->ascending[(order->ranks[*index] + offset) % count];
}

static void offer_single_moves(gsp_scout *scout, const uint32_t *centre, size_t axis,
                               gsp_shortlist *list) {
    const gsp_grid *grid = scout->walk.grid;
    size_t share = GSP_MAX(SINGLE_MOVES / scout->features->varying_count, LEAST_MOVES_PER_AXIS);
    for (uint32_t move = 0; move < GSP_MIN(share, grid->counts[axis]); move++) {
        memcpy(scout->point, centre, grid->point_size);
        if (grid->counts[axis] <= share)
            scout->point[axis] = move;
        else
            move_along(scout, axis);
        gsp_shortlist_offer(list, scout->point);
    }
}

void gsp_scout_offer_neighbours(gsp_scout *scout, const uint32_t *centre, gsp_shortlist *list) {
    const size_t *axes = scout->features->varying_axes, count = scout->features->varying_count;
    for (size_t i = 0; i < count; i++)
        offer_single_moves(scout, centre, axes[i], list);
    for (int move = 0; count && move < JOINT_MOVES; move++) {
        memcpy(scout->point, centre, scout->walk.grid->point_size);
        for (int moved = 0; moved < 2 + move % 2; moved++)
            move_along(scout, axes[gsp_random_below(&scout->random, count)]);
        gsp_shortlist_offer(list, scout->point);
    }
}
