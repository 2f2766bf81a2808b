#include "search/shortlist.h"

void gsp_shortlist_offer(gsp_shortlist *list, const uint32_t *point) {
    size_t size = list->grid->point_size;
    if (gsp_map_get(&list->offered, point, size) || gsp_trials_find(list->trials, point) ||
        gsp_grid_recall(list->grid, point) == GSP_REFUSED)
        return;
    gsp_candidate *candidate = gsp_arena_alloc(&list->arena, 1, sizeof *candidate + size);
    if (!candidate ||
        !gsp_map_put(&list->offered, memcpy(candidate->point, point, size), size, candidate)) {
        list->failed = true;
        return;
    }
    candidate->merit = list->merit(list->judge, point);
    gsp_buffer_append(&list->waiting, &candidate, sizeof(gsp_candidate *));
}

static const gsp_candidate *remove_best(gsp_shortlist *list) {
    const gsp_candidate **waiting = (const gsp_candidate **)list->waiting.data;
    size_t count = GSP_BUFFER_COUNT(&list->waiting, gsp_candidate *), best = 0;
    for (size_t i = 1; i < count; i++)
        if (waiting[i]->merit > waiting[best]->merit)
            best = i;
    const gsp_candidate *removed = waiting[best];
    waiting[best] = waiting[count - 1];
    gsp_buffer_truncate(&list->waiting, (count - 1) * sizeof(gsp_candidate *));
    return removed;
}

static bool proves_allowed(gsp_shortlist *list, const uint32_t *point) {
    if (list->winner && list->grid->filter_calls >= list->filter_call_limit)
        return gsp_grid_recall(list->grid, point) == GSP_ALLOWED;
    return gsp_grid_allows(list->grid, point);
}

const uint32_t *gsp_shortlist_take(gsp_shortlist *list) {
    while (list->waiting.size) {
        const gsp_candidate *candidate = remove_best(list);
        if (!proves_allowed(list, candidate->point))
            continue;
        if (!list->winner || candidate->merit > list->winner->merit)
            list->winner = candidate;
        return candidate->point;
    }
    return NULL;
}

bool gsp_shortlist_finish(gsp_shortlist *list, uint32_t *point, gpuspec_error **err) {
    bool found = list->failed || list->waiting.failed ? gsp_fail_memory(err) : list->winner != NULL;
    if (found)
        memcpy(point, list->winner->point, list->grid->point_size);
    gsp_map_free(&list->offered);
    gsp_buffer_free(&list->waiting);
    gsp_arena_free(&list->arena);
    return found;
}
