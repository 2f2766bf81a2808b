/* Steps follow only the sign of each slope (Rprop), so they need no line search or rate.
 * All slopes and steps are in the logarithm of the parameter. */
#include "search/fit.h"

#include <math.h>

enum { STEPS = 4 };
static const float FIRST_STEP = 0.2F, SPEED_UP = 1.2F, SLOW_DOWN = 0.5F;
static const float PRIOR_DEVIATION = 0.75F;
static const float USUAL_NOISE = 0.01F;
/* These keep K well enough conditioned for floats. */
static const float LEAST_NOISE = 0.003F, LEAST_SHARE_OF_USUAL_WEIGHT = 0.01F;

typedef struct gsp_fitted {
    float *value;
    float usual, least;
    float slope, last_slope, step;
} gsp_fitted;

static void add_parameter(gsp_fit *fit, float *value, float usual, float least) {
    *value = usual;
    fit->parameters[fit->count++] = (gsp_fitted){.value = value, .usual = usual, .least = least};
}

bool gsp_fit_init(gsp_fit *fit, gsp_gaussian *process, gsp_arena *arena) {
    const gsp_features *features = process->features;
    *fit = (gsp_fit){process, gsp_arena_alloc(arena, features->count + 1, sizeof(gsp_fitted)), 0};
    if (!fit->parameters)
        return false;
    for (size_t i = 0; i < features->count; i++) {
        float usual = features->items[i].usual_weight;
        add_parameter(fit, &process->weights[i], usual, usual * LEAST_SHARE_OF_USUAL_WEIGHT);
    }
    add_parameter(fit, &process->noise, USUAL_NOISE, LEAST_NOISE);
    return true;
}

/* The log likelihood grows with K[i][j] by half of a[i] a[j] / variance - K^-1[i][j], where a is
 * K^-1 y. This adds twice that, for each j up to i, to a row of zeros. */
static void find_pulls(const gsp_gaussian *process, const gsp_row a, size_t i, gsp_row pulls) {
    gsp_row_add_scaled(pulls, a[i] / process->variance, a, i + 1);
    for (size_t row = i; row < process->count; row++)
        gsp_row_add_scaled(pulls, -process->inverse_factor[row][i], process->inverse_factor[row],
                           i + 1);
}

/* Adds what comes from the pairs of point i with itself and with those before it. */
static void add_slopes(gsp_fit *fit, const gsp_row a, size_t i, const uint32_t *point) {
    const gsp_gaussian *process = fit->process;
    gsp_row pulls = {0}, weighted = {0};
    find_pulls(process, a, i, pulls);
    fit->parameters[fit->count - 1].slope += pulls[i] * process->noise / 2;
    gsp_gaussian_correlate(process, point, i, weighted);
    for (size_t j = 0; j < i; j++)
        weighted[j] *= pulls[j];
    for (size_t feature = 0; feature < process->features->count; feature++) {
        gsp_row changes = {0};
        const float *levels = process->levels[feature];
        gsp_row_add_unlikeness(changes, -process->weights[feature], levels[i], levels, i);
        fit->parameters[feature].slope += gsp_row_dot(weighted, changes, i);
    }
}

static void find_slopes(gsp_fit *fit, const gsp_evidence *evidence) {
    gsp_gaussian *process = fit->process;
    gsp_gaussian_learn(process, evidence);
    gsp_row a = {0};
    for (size_t i = 0; i < process->count; i++)
        gsp_row_add_scaled(a, process->surprises[i], process->inverse_factor[i], i + 1);
    for (gsp_fitted *each = fit->parameters; each < fit->parameters + fit->count; each++)
        each->slope = logf(each->usual / *each->value) / (PRIOR_DEVIATION * PRIOR_DEVIATION);
    for (size_t i = 0; i < process->count; i++)
        add_slopes(fit, a, i, evidence->told[i]->point);
}

static void take_step(gsp_fitted *parameter, bool is_first) {
    bool turned = parameter->slope * parameter->last_slope < 0;
    parameter->step = is_first ? FIRST_STEP : parameter->step * (turned ? SLOW_DOWN : SPEED_UP);
    parameter->last_slope = parameter->slope;
    float factor = expf(copysignf(parameter->step, parameter->slope));
    *parameter->value = fmaxf(*parameter->value * factor, parameter->least);
}

void gsp_fit_improve(gsp_fit *fit, const gsp_evidence *evidence) {
    for (int step = 0; step < STEPS; step++) {
        find_slopes(fit, evidence);
        for (size_t i = 0; i < fit->count; i++)
            take_step(&fit->parameters[i], step == 0);
    }
}
