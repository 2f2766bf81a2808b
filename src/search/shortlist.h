/* The untried points that one ask considers, taken in order of merit. The filter is slow beside
 * the merit, so it sees a point only when that point's turn comes. */
#ifndef GSP_SEARCH_SHORTLIST_H
#define GSP_SEARCH_SHORTLIST_H

#include "search/grid.h"
#include "search/trials.h"

typedef struct gsp_candidate {
    float merit; /* higher is better */
    uint32_t point[];
} gsp_candidate;

/* Set the first five members and leave the others zero. */
typedef struct gsp_shortlist {
    gsp_grid *grid;
    const gsp_trials *trials;
    float (*merit)(const void *judge, const uint32_t *point);
    const void *judge;
    size_t filter_call_limit; /* for the grid's count; passed only while there is no winner */

    const gsp_candidate *winner; /* the best of those taken */
    gsp_map offered;
    gsp_buffer waiting; /* of gsp_candidate * */
    gsp_arena arena;
    bool failed;
} gsp_shortlist;

/* Ignores a point that was offered, tried or refused before. */
void gsp_shortlist_offer(gsp_shortlist *list, const uint32_t *point);
/* Takes the best allowed point that is waiting, or returns NULL. */
const uint32_t *gsp_shortlist_take(gsp_shortlist *list);
/* Writes the winner and frees the list. False if there is none, or if memory ran out. */
bool gsp_shortlist_finish(gsp_shortlist *list, uint32_t *point, gpuspec_error **err);

#endif
