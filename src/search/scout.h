/* Finds points worth considering: allowed ones from all over the grid, and those near a given one.
 */
#ifndef GSP_SEARCH_SCOUT_H
#define GSP_SEARCH_SCOUT_H

#include "search/features.h"
#include "search/random.h"
#include "search/shortlist.h"
#include "search/walk.h"

typedef struct gsp_scout {
    gsp_walk walk;
    const gsp_features *features;
    gsp_random random;
    uint32_t *finds; /* a ring of the walk's latest allowed points */
    uint32_t *point;
} gsp_scout;

/* False when the arena fails. */
bool gsp_scout_init(gsp_scout *scout, gsp_walk walk, const gsp_features *features,
                    gsp_arena *arena);
/* Offers up to `count` allowed points: new ones while they come cheaply, then earlier finds. */
void gsp_scout_offer_scattered(gsp_scout *scout, size_t count, gsp_shortlist *list);
/* Offers points that differ from `centre` on one axis, and some that differ on more. */
void gsp_scout_offer_neighbours(gsp_scout *scout, const uint32_t *centre, gsp_shortlist *list);

#endif
