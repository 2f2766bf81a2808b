#include "search/gaussian.h"

#include <math.h>

/* Keeps a forecast's deviation above zero when all scores are equal, or rounding says so. */
static const float LEAST_VARIANCE = 1e-4F;

bool gsp_gaussian_init(gsp_gaussian *process, const gsp_features *features, gsp_arena *arena) {
    process->features = features;
    process->weights = gsp_arena_alloc(arena, features->count, sizeof(float));
    process->levels = gsp_arena_alloc(arena, features->count, sizeof(gsp_row));
    return !arena->failed;
}

void gsp_gaussian_correlate(const gsp_gaussian *process, const uint32_t *point, size_t count,
                            gsp_row correlations) {
    gsp_row exponents = {0};
    for (size_t i = 0; i < process->features->count; i++)
        gsp_row_add_unlikeness(exponents, -process->weights[i],
                               gsp_feature_level(&process->features->items[i], point),
                               process->levels[i], count);
    for (size_t i = 0; i < gsp_round_up(count, GSP_LANES); i++)
        correlations[i] = i < count ? expf(exponents[i]) : 0;
}

/* Writes how much of each surprise carries over to the point, into a row of zeros. Returns the
 * share of the variance that this leaves open. */
static float project(const gsp_gaussian *process, const uint32_t *point, gsp_row shares) {
    gsp_row correlations;
    gsp_gaussian_correlate(process, point, process->count, correlations);
    for (size_t i = 0; i < process->count; i++)
        shares[i] = gsp_row_dot(process->inverse_factor[i], correlations, i + 1);
    return fmaxf(1 - gsp_row_dot(shares, shares, process->count), LEAST_VARIANCE);
}

/* A point adds one row to L and to its inverse, and leaves the others as they are. */
static const float *append(gsp_gaussian *process, const uint32_t *point) {
    gsp_row shares = {0};
    float pivot = sqrtf(project(process, point, shares) + process->noise);
    size_t last = process->count++;
    float *row = memset(process->inverse_factor[last], 0, sizeof(gsp_row));
    for (size_t i = 0; i < last; i++)
        gsp_row_add_scaled(row, -shares[i] / pivot, process->inverse_factor[i], i + 1);
    row[last] = 1 / pivot;
    for (size_t i = 0; i < process->features->count; i++)
        process->levels[i][last] = gsp_feature_level(&process->features->items[i], point);
    return row;
}

void gsp_gaussian_learn(gsp_gaussian *process, const gsp_evidence *evidence) {
    float sum_of_squares = 0;
    process->count = 0;
    for (size_t i = 0; i < evidence->told_count; i++) {
        const float *row = append(process, evidence->told[i]->point);
        process->surprises[i] = gsp_row_dot(row, evidence->scores, i + 1);
        sum_of_squares += process->surprises[i] * process->surprises[i];
    }
    process->variance = fmaxf(sum_of_squares / (float)process->count, LEAST_VARIANCE);
}

void gsp_gaussian_suppose(gsp_gaussian *process, const uint32_t *point, float deviations) {
    process->surprises[process->count] = deviations * sqrtf(process->variance);
    append(process, point);
}

gsp_forecast gsp_gaussian_forecast(const gsp_gaussian *process, const uint32_t *point) {
    gsp_row shares = {0};
    float open = project(process, point, shares);
    return (gsp_forecast){gsp_row_dot(shares, process->surprises, process->count),
                          sqrtf(open * process->variance)};
}
