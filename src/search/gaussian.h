/* A Gaussian process over the scores. The correlation of two points is exp(-d), where d sums each
 * feature's weight times the points' unlikeness in it. K is the matrix of these correlations,
 * plus the noise on its diagonal, and L is its Cholesky factor. */
#ifndef GSP_SEARCH_GAUSSIAN_H
#define GSP_SEARCH_GAUSSIAN_H

#include "search/features.h"
#include "search/rows.h"

typedef struct gsp_gaussian {
    const gsp_features *features;
    float *weights;                         /* one for each feature */
    float noise;                            /* as a share of the variance */
    float variance;                         /* of a score where nothing is known */
    size_t count;                           /* of points */
    gsp_row *levels;                        /* for each feature, its level at each point */
    gsp_row inverse_factor[GSP_ROW_LENGTH]; /* of L */
    gsp_row surprises; /* how far each score lies from what those before it foretold: L^-1 y */
} gsp_gaussian;

typedef struct gsp_forecast {
    float mean, deviation;
} gsp_forecast;

/* Start `process` as {0}. False when the arena fails. */
bool gsp_gaussian_init(gsp_gaussian *process, const gsp_features *features, gsp_arena *arena);
/* Replaces all points by the told ones, of which there is at least one. */
void gsp_gaussian_learn(gsp_gaussian *process, const gsp_evidence *evidence);
/* Adds a point as if it had scored so many deviations above its forecast. */
void gsp_gaussian_suppose(gsp_gaussian *process, const uint32_t *point, float deviations);

gsp_forecast gsp_gaussian_forecast(const gsp_gaussian *process, const uint32_t *point);
/* With each of the first `count` points. The rest of the last vector becomes zero. */
void gsp_gaussian_correlate(const gsp_gaussian *process, const uint32_t *point, size_t count,
                            gsp_row correlations);

#endif
