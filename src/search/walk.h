/* Visits each combination of a grid once, in order or shuffled, without listing them. */
#ifndef GSP_SEARCH_WALK_H
#define GSP_SEARCH_WALK_H

#include "search/grid.h"
#include "search/trials.h"

/* So many refusals in a row end a walk. Where 1 point in 10,000 is allowed, a shuffled walk meets
 * such a run about twice in a million points. */
enum { GSP_WALK_PATIENCE = 1 << 17 };

typedef struct gsp_walk {
    gsp_grid *grid;
    bool shuffled;
    uint64_t seed;
    uint64_t length; /* 0 if the combinations are too many to number */
    uint64_t visited;
    uint64_t allowed; /* of those visited */
    uint64_t refused_in_a_row;
} gsp_walk;

gsp_walk gsp_walk_in_order(gsp_grid *grid);
gsp_walk gsp_walk_shuffled(gsp_grid *grid, uint64_t seed);

/* Writes the next combination of a walk that has not ended. True if it is allowed. */
bool gsp_walk_step(gsp_walk *walk, uint32_t *point);
/* Goes on to an allowed point that is not among the trials. False if the walk ends first. */
bool gsp_walk_next_untried(gsp_walk *walk, const gsp_trials *trials, uint32_t *point);

static inline bool gsp_walk_complete(const gsp_walk *walk) {
    return walk->length && walk->visited == walk->length;
}

static inline bool gsp_walk_ended(const gsp_walk *walk) {
    return gsp_walk_complete(walk) || walk->refused_in_a_row >= GSP_WALK_PATIENCE;
}

#endif
