/* The model-based strategy: a few well-spread points, then always the one from which a Gaussian
 * process expects the most improvement. */
#ifndef GSP_SEARCH_MODEL_H
#define GSP_SEARCH_MODEL_H

#include "search/walk.h"

typedef struct gsp_model gsp_model;

/* It lives in the arena, and is NULL when that fails. `walk` is shuffled, and not yet begun. */
gsp_model *gsp_model_new(const gpuspec_axis *axes, gsp_walk walk, const gsp_trials *trials,
                         gsp_arena *arena);
/* Writes an allowed and untried point. False with no error if a short look finds none, which
 * does not mean that none is left. */
bool gsp_model_propose(gsp_model *model, uint32_t *point, gpuspec_error **err);
/* The random sample of the grid that it has taken so far. */
const gsp_walk *gsp_model_sample(const gsp_model *model);

#endif
