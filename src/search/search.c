/* The public calls, and which source of points each strategy draws on. */
#include "base/options.h"
#include "search/model.h"

#include <math.h>
#include <stdlib.h>

/* The filter is asked about this many random combinations to estimate the size. */
enum { SURVEY_LENGTH = 256 };

struct gpuspec_search {
    gsp_arena arena;
    gpuspec_strategy strategy;
    gsp_grid grid;
    gsp_trials trials;
    gsp_walk in_order, shuffled;
    gsp_walk survey;  /* ahead of `shuffled` on the same path, so both share the filter's answers */
    gsp_model *model; /* NULL for the other strategies */
    uint32_t *point;
};

static bool set_up(gpuspec_search *search, const gpuspec_search_options *options,
                   gpuspec_error **err) {
    if ((unsigned)options->strategy > GPUSPEC_EXHAUSTIVE)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE, "%d is no gpuspec_strategy",
                        (int)options->strategy);
    if (!gsp_grid_init(&search->grid, options, &search->arena, err))
        return false;
    search->strategy = options->strategy;
    search->trials.point_size = search->grid.point_size;
    search->in_order = gsp_walk_in_order(&search->grid);
    search->survey = search->shuffled = gsp_walk_shuffled(&search->grid, options->seed);
    search->point = gsp_grid_new_point(&search->grid, &search->arena);
    if (search->strategy == GPUSPEC_MODEL)
        search->model =
            gsp_model_new(options->axes, search->shuffled, &search->trials, &search->arena);
    return gsp_arena_ok(&search->arena, err);
}

gpuspec_search *gpuspec_search_new(const gpuspec_search_options *options, gpuspec_error **err) {
    gpuspec_search_options ours;
    if (!GSP_GIVEN(options, err) || !GSP_OPTIONS_READ(gpuspec_search_options, &ours, options, err))
        return NULL;
    gpuspec_search *search = calloc(1, sizeof *search);
    if (search ? set_up(search, &ours, err) : gsp_fail_memory(err))
        return search;
    gpuspec_search_free(search);
    return NULL;
}

void gpuspec_search_free(gpuspec_search *search) {
    if (!search)
        return;
    gsp_trials_free(&search->trials);
    gsp_grid_free(&search->grid);
    gsp_arena_free(&search->arena);
    free(search);
}

bool gpuspec_search_complete(const gpuspec_search *search) {
    return search && (gsp_walk_complete(&search->in_order) || gsp_walk_complete(&search->shuffled));
}

static void survey(gpuspec_search *search) {
    while (search->survey.visited < SURVEY_LENGTH && !gsp_walk_ended(&search->survey))
        gsp_walk_step(&search->survey, search->point);
}

static bool walk_on(gpuspec_search *search, gsp_walk *walk) {
    return !gpuspec_search_complete(search) &&
           gsp_walk_next_untried(walk, &search->trials, search->point);
}

/* What the model does depends on which answers of the filter are known. With the survey done
 * first, it cannot depend on whether the size was asked for. */
static bool consult_model(gpuspec_search *search, gpuspec_error **err) {
    survey(search);
    return gsp_model_propose(search->model, search->point, err);
}

/* Every strategy falls back on the shuffled walk. The model looks at only a part of the grid, and
 * a constraint on an early axis can refuse more points in a row than a walk in order can cross. */
static bool choose(gpuspec_search *search, gpuspec_error **err) {
    gpuspec_error *failure = NULL;
    if (search->model && consult_model(search, &failure))
        return true;
    if (failure) {
        gsp_error_move(err, failure);
        return false;
    }
    if (search->strategy == GPUSPEC_EXHAUSTIVE && walk_on(search, &search->in_order))
        return true;
    return walk_on(search, &search->shuffled);
}

bool gpuspec_search_ask(gpuspec_search *search, uint32_t *point, gpuspec_error **err) {
    if (!GSP_GIVEN(search, err) || (search->grid.axis_count && !GSP_GIVEN(point, err)))
        return false;
    if (!choose(search, err) || !gsp_trials_add(&search->trials, search->point, err))
        return false;
    if (point)
        memcpy(point, search->point, search->grid.point_size);
    return true;
}

bool gpuspec_search_tell(gpuspec_search *search, const uint32_t *point, double cost,
                         gpuspec_error **err) {
    if (!GSP_GIVEN(search, err))
        return false;
    if (!search->grid.axis_count)
        point = search->point;
    return GSP_GIVEN(point, err) && gsp_grid_check_point(&search->grid, point, err) &&
           gsp_trials_tell(&search->trials, point, cost, err);
}

bool gpuspec_search_best(const gpuspec_search *search, uint32_t *point, double *cost) {
    const gsp_trial *best = search ? gsp_trials_best(&search->trials) : NULL;
    if (best && point)
        memcpy(point, best->point, search->grid.point_size);
    if (best && cost)
        *cost = best->cost;
    return best;
}

static const gsp_walk *further(const gsp_walk *a, const gsp_walk *b) {
    return a->visited > b->visited ? a : b;
}

/* What the furthest walk counted, and the sampled share of the combinations that it has left. */
static double estimate_size(const gpuspec_search *search) {
    const gsp_walk *sample = further(&search->survey, &search->shuffled);
    if (search->model)
        sample = further(gsp_model_sample(search->model), sample);
    const gsp_walk *furthest = further(&search->in_order, sample);
    if (gsp_walk_complete(furthest))
        return (double)furthest->allowed;
    double tried = (double)gsp_trials_count(&search->trials);
    if (gsp_walk_ended(&search->shuffled))
        return tried;
    double share = fmax((double)sample->allowed, 0.5) / (double)sample->visited;
    double left = search->grid.combinations - (double)furthest->visited;
    return fmax((double)furthest->allowed + ceil(share * left), tried);
}

double gpuspec_search_size(gpuspec_search *search) {
    if (!search)
        return 0;
    if (!search->grid.allows)
        return search->grid.combinations;
    survey(search);
    return estimate_size(search);
}
