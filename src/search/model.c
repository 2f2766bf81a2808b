#include "search/model.h"

#include "search/fit.h"
#include "search/scout.h"

#include <math.h>

enum {
    INDEPENDENT_TRIALS = 4, /* the first are never neighbours, however rare allowed points are */
    OPENING_TRIALS = 10,    /* these are spread out, whatever the costs say */
    OPENING_CHOICES = 16,
    CHEAPEST_TRIALS = 3, /* climbs start beside these */
    LOOKS_BESIDE_TRIALS = 8,
    FILTER_CALLS = 64,  /* for one ask, unless it has found nothing by then */
    REFIT_FRACTION = 16 /* the weights are fitted again when the evidence is this much newer */
};

/* A pending point is supposed to come out this many deviations worse than its forecast, which
 * sends the next asks elsewhere. */
static const float PENDING_DOUBT = 0.5F;

typedef struct effort {
    size_t scattered_starts, cheapest_starts, steps;
} effort;

/* Forecasts grow dear with the evidence, while each try matters less. */
enum { MUCH_EVIDENCE = 112 };
static const effort THOROUGH = {64, CHEAPEST_TRIALS, 8}, BRISK = {16, 1, 3};

struct gsp_model {
    const gsp_trials *trials;
    gsp_features features;
    gsp_scout scout;
    gsp_evidence evidence;
    gsp_gaussian process;
    gsp_fit fit;
    size_t next_fit; /* in tells */
};

gsp_model *gsp_model_new(const gpuspec_axis *axes, gsp_walk walk, const gsp_trials *trials,
                         gsp_arena *arena) {
    gsp_model *model = gsp_arena_alloc(arena, 1, sizeof *model);
    if (!model || !gsp_features_init(&model->features, axes, walk.grid->axis_count, arena) ||
        !gsp_scout_init(&model->scout, walk, &model->features, arena) ||
        !gsp_gaussian_init(&model->process, &model->features, arena) ||
        !gsp_fit_init(&model->fit, &model->process, arena))
        return NULL;
    model->trials = trials;
    return model;
}

const gsp_walk *gsp_model_sample(const gsp_model *model) {
    return &model->scout.walk;
}

static float likeness(const gsp_features *features, const uint32_t *a, const uint32_t *b) {
    float distance = 0;
    for (size_t i = 0; i < features->count; i++) {
        const gsp_feature *feature = &features->items[i];
        if (!feature->is_position && gsp_feature_level(feature, a) != gsp_feature_level(feature, b))
            distance += feature->usual_weight;
    }
    return expf(-distance);
}

/* Higher for a point whose values the latest trials have used less. Position is left out, since
 * points that are far from all others crowd into the corners. */
static float novelty(const void *judge, const uint32_t *point) {
    const gsp_model *model = judge;
    size_t count = gsp_trials_count(model->trials);
    float crowding = 0;
    for (size_t i = count - GSP_MIN(count, GSP_MOST_PENDING); i < count; i++)
        crowding += likeness(&model->features, point, gsp_trials_at(model->trials, i)->point);
    return -crowding;
}

static float expected_improvement(const void *judge, const uint32_t *point) {
    const gsp_model *model = judge;
    gsp_forecast forecast = gsp_gaussian_forecast(&model->process, point);
    double lead = (model->evidence.scores[0] - forecast.mean) / forecast.deviation;
    double chance = erfc(-lead / M_SQRT2) / 2, density = exp(-lead * lead / 2) / sqrt(2 * M_PI);
    return forecast.deviation * (float)(lead * chance + density);
}

static void update_process(gsp_model *model) {
    const gsp_evidence *evidence = &model->evidence;
    if (model->trials->tells >= model->next_fit) {
        gsp_fit_improve(&model->fit, evidence);
        model->next_fit = model->trials->tells + 1 + evidence->told_count / REFIT_FRACTION;
    }
    gsp_gaussian_learn(&model->process, evidence);
    for (size_t i = evidence->pending_count; i--;)
        gsp_gaussian_suppose(&model->process, evidence->pending[i]->point, PENDING_DOUBT);
}

/* Where allowed points are rare, the likeliest place for one is beside another. */
static void look_beside_trials(gsp_model *model, gsp_shortlist *list) {
    size_t count = gsp_trials_count(model->trials);
    for (int step = 0; count >= INDEPENDENT_TRIALS && !list->winner && step < LOOKS_BESIDE_TRIALS;
         step++) {
        size_t index = gsp_random_below(&model->scout.random, count);
        gsp_scout_offer_neighbours(&model->scout, gsp_trials_at(model->trials, index)->point, list);
        gsp_shortlist_take(list);
    }
}

static void spread_out(gsp_model *model, gsp_shortlist *list) {
    list->merit = novelty;
    gsp_scout_offer_scattered(&model->scout, OPENING_CHOICES, list);
    gsp_shortlist_take(list);
}

static void climb(gsp_model *model, gsp_shortlist *list) {
    const effort *work = model->evidence.told_count < MUCH_EVIDENCE ? &THOROUGH : &BRISK;
    update_process(model);
    list->merit = expected_improvement;
    gsp_scout_offer_scattered(&model->scout, work->scattered_starts, list);
    for (size_t i = 0; i < work->cheapest_starts; i++) {
        size_t rank = (gsp_trials_count(model->trials) + i) % CHEAPEST_TRIALS;
        gsp_scout_offer_neighbours(&model->scout, model->evidence.told[rank]->point, list);
    }
    const uint32_t *reached = gsp_shortlist_take(list);
    for (size_t step = 0; reached && step < work->steps; step++) {
        gsp_scout_offer_neighbours(&model->scout, reached, list);
        reached = gsp_shortlist_take(list);
    }
}

bool gsp_model_propose(gsp_model *model, uint32_t *point, gpuspec_error **err) {
    gsp_grid *grid = model->scout.walk.grid;
    gsp_shortlist list = {.grid = grid,
                          .trials = model->trials,
                          .judge = model,
                          .filter_call_limit = grid->filter_calls + FILTER_CALLS};
    gsp_evidence_gather(&model->evidence, model->trials);
    if (gsp_trials_count(model->trials) < OPENING_TRIALS ||
        model->evidence.told_count < CHEAPEST_TRIALS)
        spread_out(model, &list);
    else
        climb(model, &list);
    look_beside_trials(model, &list);
    return gsp_shortlist_finish(&list, point, err);
}
