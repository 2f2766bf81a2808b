#include "search/trials.h"

#include <math.h>

static bool enter(gsp_trials *trials, gsp_trial *trial) {
    if (!gsp_map_put(&trials->by_point, trial->point, trials->point_size, trial))
        return false;
    gsp_buffer_append(&trials->list, &trial, sizeof(gsp_trial *));
    if (trials->list.failed)
        gsp_map_remove(&trials->by_point, trial->point, trials->point_size);
    return !trials->list.failed;
}

gsp_trial *gsp_trials_add(gsp_trials *trials, const uint32_t *point, gpuspec_error **err) {
    gsp_trial *trial = gsp_arena_alloc(&trials->arena, 1, sizeof *trial + trials->point_size);
    if (trial) {
        trial->cost = INFINITY;
        memcpy(trial->point, point, trials->point_size);
        if (enter(trials, trial))
            return trial;
    }
    gsp_error_set_no_memory(err);
    return NULL;
}

bool gsp_trials_tell(gsp_trials *trials, const uint32_t *point, double cost, gpuspec_error **err) {
    gsp_trial *trial = gsp_trials_find(trials, point);
    if (!trial)
        trial = gsp_trials_add(trials, point, err);
    if (!trial)
        return false;
    trial->told = true;
    trial->cost = isfinite(cost) ? cost : INFINITY;
    trials->tells++;
    return true;
}

const gsp_trial *gsp_trials_best(const gsp_trials *trials) {
    const gsp_trial *best = NULL;
    for (size_t i = 0; i < gsp_trials_count(trials); i++) {
        const gsp_trial *trial = gsp_trials_at(trials, i);
        if (trial->cost < (best ? best->cost : INFINITY))
            best = trial;
    }
    return best;
}

void gsp_trials_free(gsp_trials *trials) {
    gsp_map_free(&trials->by_point);
    gsp_buffer_free(&trials->list);
    gsp_arena_free(&trials->arena);
}
