/* What the model sees of a point: a few numbers for each axis, scaled so that a difference of 1 or
 * more means "wholly unlike". */
#ifndef GSP_SEARCH_FEATURES_H
#define GSP_SEARCH_FEATURES_H

#include "base/arena.h"

#include <gpuspec/search.h>

typedef struct gsp_feature {
    size_t axis;
    const float *levels; /* by index; NULL stands for the index, so that all values are unlike */
    float usual_weight;  /* how much it is taken to matter before any cost is known */
    bool is_position;
} gsp_feature;

/* Both are NULL for an axis with no order. */
typedef struct gsp_order {
    uint32_t *ascending; /* the indices, by value */
    uint32_t *ranks;     /* by index */
} gsp_order;

typedef struct gsp_features {
    gsp_feature *items;
    size_t count;
    gsp_order *orders;    /* one for each axis */
    size_t *varying_axes; /* those with more than one value */
    size_t varying_count;
} gsp_features;

/* False when the arena fails. */
bool gsp_features_init(gsp_features *features, const gpuspec_axis *axes, size_t axis_count,
                       gsp_arena *arena);

static inline float gsp_feature_level(const gsp_feature *feature, const uint32_t *point) {
    uint32_t index = point[feature->axis];
    return feature->levels ? feature->levels[index] : (float)index;
}

#endif
