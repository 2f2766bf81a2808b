#include "search/grid.h"

#include <float.h>
#include <math.h>

/* All answers are dropped when they take about this much, so a long search stays small. */
enum { ANSWER_BYTES = 32 << 20 };

static bool check_axis(const gpuspec_axis *axis, size_t index, gpuspec_error **err) {
    if (!axis->count || axis->count > UINT32_MAX)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE, "axis %zu has %zu values; it needs 1 to %u",
                        index, axis->count, UINT32_MAX);
    for (size_t i = 0; axis->values && i < axis->count; i++)
        if (!isfinite(axis->values[i]))
            return gsp_fail(err, GPUSPEC_ERROR_USAGE, "value %zu of axis %zu is not finite", i,
                            index);
    return true;
}

bool gsp_grid_init(gsp_grid *grid, const gpuspec_search_options *options, gsp_arena *arena,
                   gpuspec_error **err) {
    if (options->axis_count && !options->axes)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE, "axis_count is %zu, but axes is NULL",
                        options->axis_count);
    *grid = (gsp_grid){.axis_count = options->axis_count,
                       .point_size = options->axis_count * sizeof(uint32_t),
                       .combinations = 1,
                       .allows = options->allows,
                       .user = options->user};
    grid->counts = gsp_grid_new_point(grid, arena);
    if (!grid->counts)
        return gsp_fail_memory(err);
    for (size_t axis = 0; axis < grid->axis_count; axis++) {
        if (!check_axis(&options->axes[axis], axis, err))
            return false;
        grid->counts[axis] = (uint32_t)options->axes[axis].count;
        grid->combinations = fmin(grid->combinations * grid->counts[axis], DBL_MAX);
    }
    return true;
}

static void forget_answers(gsp_grid *grid) {
    gsp_map_free(&grid->answers);
    gsp_arena_free(&grid->answered_points);
}

void gsp_grid_free(gsp_grid *grid) {
    forget_answers(grid);
}

bool gsp_grid_check_point(const gsp_grid *grid, const uint32_t *point, gpuspec_error **err) {
    for (size_t axis = 0; axis < grid->axis_count; axis++)
        if (point[axis] >= grid->counts[axis])
            return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                            "the point has index %u on axis %zu, which has %u values", point[axis],
                            axis, grid->counts[axis]);
    return true;
}

/* An answer is one byte after the copy of its point. Without memory it is only asked again. */
static void remember(gsp_grid *grid, const uint32_t *point, bool allowed) {
    if (grid->answers.count * (grid->point_size + 4 * sizeof(gsp_map_slot)) > ANSWER_BYTES)
        forget_answers(grid);
    char *copy = gsp_arena_copy(&grid->answered_points, point, grid->point_size);
    if (!copy)
        return;
    copy[grid->point_size] = (char)allowed;
    gsp_map_put(&grid->answers, copy, grid->point_size, copy + grid->point_size);
}

gsp_answer gsp_grid_recall(const gsp_grid *grid, const uint32_t *point) {
    if (!grid->allows)
        return GSP_ALLOWED;
    const char *allowed = gsp_map_get(&grid->answers, point, grid->point_size);
    if (!allowed)
        return GSP_UNKNOWN;
    return *allowed ? GSP_ALLOWED : GSP_REFUSED;
}

bool gsp_grid_allows(gsp_grid *grid, const uint32_t *point) {
    gsp_answer known = gsp_grid_recall(grid, point);
    if (known != GSP_UNKNOWN)
        return known == GSP_ALLOWED;
    bool allowed = grid->allows(point, grid->user);
    grid->filter_calls++;
    remember(grid, point, allowed);
    return allowed;
}
