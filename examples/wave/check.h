/* Checks of fields on the host. A NaN never passes. */
#ifndef WAVE_CHECK_H
#define WAVE_CHECK_H

#include "model.h"

/* That `after` follows from `before` and `now` by model_next_value: in every cell of a small cube,
 * and along evenly spread rows of a large one. */
void check_step(const struct model *model, const float *before, const float *now,
                const float *after, int step, gpuspec_error **err);

/* The root mean square over all cells of a - b, or of a if b is NULL. */
double distance(const struct model *model, const float *a, const float *b);

#endif
