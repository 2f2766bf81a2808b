/* The points that were asked or told, in order of arrival. Start it as {.point_size = bytes}. */
#ifndef GSP_SEARCH_TRIALS_H
#define GSP_SEARCH_TRIALS_H

#include "base/arena.h"
#include "base/map.h"

typedef struct gsp_trial {
    bool told;
    double cost; /* infinite until told, and for a failure */
    uint32_t point[];
} gsp_trial;

typedef struct gsp_trials {
    size_t point_size;
    gsp_map by_point;
    gsp_buffer list; /* of gsp_trial * */
    gsp_arena arena;
    size_t tells;
} gsp_trials;

/* These two change nothing when memory runs out. */
gsp_trial *gsp_trials_add(gsp_trials *trials, const uint32_t *point, gpuspec_error **err);
bool gsp_trials_tell(gsp_trials *trials, const uint32_t *point, double cost, gpuspec_error **err);
/* The earliest of the cheapest, or NULL if no cost is finite. */
const gsp_trial *gsp_trials_best(const gsp_trials *trials);
void gsp_trials_free(gsp_trials *trials);

static inline gsp_trial *gsp_trials_find(const gsp_trials *trials, const uint32_t *point) {
    return gsp_map_get(&trials->by_point, point, trials->point_size);
}

static inline size_t gsp_trials_count(const gsp_trials *trials) {
    return trials->by_point.count;
}

static inline const gsp_trial *gsp_trials_at(const gsp_trials *trials, size_t index) {
    return ((gsp_trial *const *)trials->list.data)[index];
}

#endif
