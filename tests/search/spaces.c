#include "search/spaces.h"

#include <math.h>

enum { LONGEST_SIDE = 1000, MOST_IN_FLIGHT = 64 };

gpuspec_search *new_cube(size_t axis_count, size_t side, const gpuspec_search_options *options) {
    double values[LONGEST_SIDE];
    gpuspec_axis axes[MOST_AXES];
    for (size_t i = 0; i < side; i++)
        values[i] = (double)i;
    for (size_t i = 0; i < axis_count; i++)
        axes[i] = (gpuspec_axis){side, values};
    gpuspec_search_options with_axes = *options;
    with_axes.axes = axes;
    with_axes.axis_count = axis_count;
    gpuspec_error *err = NULL;
    gpuspec_search *search = gpuspec_search_new(&with_axes, &err);
    ASSERT_OK(err);
    return search;
}

void must_ask(gpuspec_search *search, uint32_t *point) {
    gpuspec_error *err = NULL;
    bool found = gpuspec_search_ask(search, point, &err);
    ASSERT_OK(err);
    ck_assert(found);
}

void must_tell(gpuspec_search *search, const uint32_t *point, double cost) {
    gpuspec_error *err = NULL;
    ck_assert_msg(gpuspec_search_tell(search, point, cost, &err), "%s", gpuspec_error_message(err));
}

void assert_nothing_left(gpuspec_search *search) {
    gpuspec_error *err = NULL;
    uint32_t point[MOST_AXES];
    ck_assert(!gpuspec_search_ask(search, point, &err));
    ASSERT_OK(err);
}

int run_tries(gpuspec_search *search, cost_function *cost, int tries, int in_flight) {
    uint32_t points[MOST_IN_FLIGHT][MOST_AXES];
    int failures = 0;
    while (tries) {
        int out = 0;
        for (; out < in_flight && tries; tries--)
            must_ask(search, points[out++]);
        while (out--) {
            failures += !isfinite(cost(points[out]));
            must_tell(search, points[out], cost(points[out]));
        }
    }
    return failures;
}

double best_cost(const gpuspec_search *search) {
    double cost;
    ck_assert(gpuspec_search_best(search, NULL, &cost));
    return cost;
}
