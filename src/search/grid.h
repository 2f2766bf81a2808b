/* The combinations of the axes, and which of them the caller's filter allows. */
#ifndef GSP_SEARCH_GRID_H
#define GSP_SEARCH_GRID_H

#include "base/arena.h"
#include "base/map.h"

#include <gpuspec/search.h>

typedef struct gsp_grid {
    size_t axis_count;
    size_t point_size; /* in bytes */
    uint32_t *counts;
    double combinations;
    gpuspec_point_filter *allows;
    void *user;
    gsp_map answers;
    gsp_arena answered_points;
    size_t filter_calls;
} gsp_grid;

/* Checks the axes. What lasts as long as the grid comes from `arena`. */
bool gsp_grid_init(gsp_grid *grid, const gpuspec_search_options *options, gsp_arena *arena,
                   gpuspec_error **err);
void gsp_grid_free(gsp_grid *grid);

bool gsp_grid_check_point(const gsp_grid *grid, const uint32_t *point, gpuspec_error **err);

typedef enum gsp_answer { GSP_UNKNOWN, GSP_ALLOWED, GSP_REFUSED } gsp_answer;

/* Never calls the filter. */
gsp_answer gsp_grid_recall(const gsp_grid *grid, const uint32_t *point);
/* Calls the filter unless its answer is remembered. */
bool gsp_grid_allows(gsp_grid *grid, const uint32_t *point);

static inline uint32_t *gsp_grid_new_point(const gsp_grid *grid, gsp_arena *arena) {
    return gsp_arena_alloc(arena, grid->axis_count, sizeof(uint32_t));
}

#endif
