/* The model must learn. Each space here is far too large for chance to reach these results. */
#include "search/spaces.h"

#include <math.h>

enum { AXES = 6, SIDE = 10, SEEDS = 5 };

static const uint32_t optimum[AXES] = {2, 7, 4, 9, 0, 5};

static double bowl(const uint32_t *point) {
    double sum = 0;
    for (int axis = 0; axis < AXES; axis++)
        sum += pow((double)point[axis] - optimum[axis], 2);
    return sum;
}

static double steep_bowl(const uint32_t *point) {
    return exp(bowl(point)) - 5;
}

static double mostly_failing_bowl(const uint32_t *point) {
    return point[0] > 4 || point[1] < 5 ? NAN : bowl(point);
}

static double always_fails(const uint32_t *point __attribute__((unused))) {
    return INFINITY;
}

static double mismatches(const uint32_t *point) {
    double count = 0;
    for (int axis = 0; axis < AXES; axis++)
        count += point[axis] != optimum[axis];
    return count;
}

static gpuspec_search *new_search(const gpuspec_axis *axes, size_t count, int seed) {
    gpuspec_error *err = NULL;
    gpuspec_search *search = gpuspec_search_new(
        GPUSPEC_SEARCH(.axes = axes, .axis_count = count, .seed = (uint64_t)seed), &err);
    ASSERT_OK(err);
    return search;
}

static gpuspec_search *new_bowl(int seed) {
    return new_cube(AXES, SIDE, GPUSPEC_SEARCH(.seed = (uint64_t)seed));
}

static double finish(gpuspec_search *search, cost_function *cost, int tries, int in_flight) {
    run_tries(search, cost, tries, in_flight);
    double best = best_cost(search);
    gpuspec_search_free(search);
    return best;
}

TEST_ROWS(it_descends_a_bowl_one_at_a_time, SEEDS) {
    ck_assert_double_le(finish(new_bowl(row), bowl, 100, 1), 2);
}

TEST_ROWS(it_descends_a_bowl_with_many_in_flight, SEEDS) {
    ck_assert_double_le(finish(new_bowl(row), bowl, 192, 16), 2);
}

TEST(only_the_order_of_the_costs_counts) {
    gpuspec_search *plain = new_bowl(1), *steep = new_bowl(1);
    for (int i = 0; i < 40; i++) {
        uint32_t a[AXES], b[AXES];
        must_ask(plain, a);
        must_ask(steep, b);
        ck_assert_mem_eq(a, b, sizeof a);
        must_tell(plain, a, bowl(a));
        must_tell(steep, b, steep_bowl(b));
    }
    gpuspec_search_free(plain);
    gpuspec_search_free(steep);
}

TEST_ROWS(it_steers_away_from_failures, SEEDS) {
    gpuspec_search *search = new_bowl(row);
    run_tries(search, mostly_failing_bowl, 30, 1);
    ck_assert_int_lt(run_tries(search, mostly_failing_bowl, 60, 1), 20); /* by chance, 45 */
    gpuspec_search_free(search);
}

TEST(it_recovers_from_nothing_but_failures) {
    gpuspec_search *search = new_bowl(1);
    ck_assert_int_eq(run_tries(search, always_fails, 30, 1), 30);
    ck_assert_double_le(finish(search, bowl, 200, 1), 3);
}

TEST(it_learns_from_thousands_of_earlier_results) {
    gpuspec_search *earlier = new_cube(AXES, SIDE, GPUSPEC_SEARCH(.strategy = GPUSPEC_RANDOM));
    gpuspec_search *search = new_bowl(1);
    for (int i = 0; i < 2000; i++) {
        uint32_t point[AXES];
        must_ask(earlier, point);
        must_tell(search, point, bowl(point));
    }
    ck_assert_double_gt(best_cost(search), 1);
    ck_assert_double_eq(finish(search, bowl, 60, 1), 0);
    gpuspec_search_free(earlier);
}

TEST(hundreds_of_points_may_be_out) {
    gpuspec_search *search = new_bowl(1);
    run_tries(search, bowl, 30, 1);
    for (int i = 0; i < 300; i++)
        must_ask(search, (uint32_t[AXES]){0});
    ck_assert_double_le(finish(search, bowl, 200, 1), 3);
}

TEST_ROWS(it_learns_unordered_choices, SEEDS) {
    gpuspec_axis axes[AXES];
    for (int axis = 0; axis < AXES; axis++)
        axes[axis] = (gpuspec_axis){SIDE, NULL};
    ck_assert_double_le(finish(new_search(axes, AXES, row), mismatches, 200, 1), 1);
}

enum { LONG_SIDE = 10007 };

static double jumbled_value(uint32_t index) {
    return index * 3571 % LONG_SIDE;
}

static double distance_by_value(const uint32_t *point) {
    return fabs(jumbled_value(point[0]) - 3001) + fabs(jumbled_value(point[1]) - 7777);
}

TEST_ROWS(it_follows_values_on_long_axes_in_any_order, SEEDS) {
    static double values[LONG_SIDE];
    for (uint32_t i = 0; i < LONG_SIDE; i++)
        values[i] = jumbled_value(i);
    const gpuspec_axis axes[] = {{LONG_SIDE, values}, {LONG_SIDE, values}};
    ck_assert_double_le(finish(new_search(axes, 2, row), distance_by_value, 110, 1), 100);
}

TEST(odd_axes_are_searched_like_any_other) {
    const gpuspec_axis axes[AXES] = {{5, (const double[]){-1e308, 0, 0.25, 1e308, 5e-324}},
                                     {1, (const double[]){3}},
                                     {4, (const double[]){2, 2, 2, 2}},
                                     {UINT32_MAX, NULL},
                                     {1, NULL},
                                     {SIDE, NULL}};
    ck_assert_double_le(finish(new_search(axes, AXES, 1), mismatches, 100, 4), 3);
}

static bool ties_two_axes(const uint32_t *point, void *calls) {
    ++*(int *)calls;
    return point[0] + point[1] == 9 && point[6] == 3 && point[7] == 3 && point[8] == 3;
}

TEST(it_moves_among_rare_points_with_few_calls_of_the_filter) {
    int calls = 0;
    gpuspec_search *search =
        new_cube(9, SIDE, GPUSPEC_SEARCH(.allows = ties_two_axes, .user = &calls));
    run_tries(search, bowl, 4, 1);
    calls = 0;
    ck_assert_double_le(finish(search, bowl, 150, 1), 2);
    ck_assert_int_le(calls, 15000); /* by chance, 10,000 for each point */
}
