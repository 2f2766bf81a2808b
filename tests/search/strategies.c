/* What every strategy promises. */
#include "search/spaces.h"

#include <math.h>

enum { SIDE = 9, CUBE = SIDE * SIDE * SIDE };

static const gpuspec_strategy strategies[] = {GPUSPEC_MODEL, GPUSPEC_RANDOM, GPUSPEC_EXHAUSTIVE};

static uint32_t number_of(const uint32_t *point) {
    return (point[0] * SIDE + point[1]) * SIDE + point[2];
}

static double rugged(const uint32_t *point) {
    return point[1] == 4 ? NAN : (double)((point[0] * 7 + point[1] * 3 + point[2]) % 11);
}

/* `user` counts the calls for each point. */
static bool allows_a_third(const uint32_t *point, void *user) {
    if (user)
        ((int *)user)[number_of(point)]++;
    return (point[0] + point[1] + point[2]) % 3 == 0;
}

static bool allows_none(const uint32_t *point __attribute__((unused)), void *calls) {
    ++*(int *)calls;
    return false;
}

static bool allows_one_in_10000(const uint32_t *point, void *user __attribute__((unused))) {
    return point[0] == 7 && point[1] == point[2] && point[3] + point[4] == 9 && point[5] == 1;
}

TEST_EACH(each_allowed_point_comes_once_and_is_filtered_once, strategies) {
    int calls[CUBE] = {0}, asked[CUBE] = {0};
    gpuspec_search *search = new_cube(
        3, SIDE,
        GPUSPEC_SEARCH(.strategy = strategies[row], .allows = allows_a_third, .user = calls));
    for (int i = 0; i < CUBE / 3; i++) {
        uint32_t point[3];
        must_ask(search, point);
        ck_assert(allows_a_third(point, NULL));
        ck_assert_int_eq(asked[number_of(point)]++, 0);
        if (i % 5)
            must_tell(search, point, rugged(point));
    }
    assert_nothing_left(search);
    assert_nothing_left(search);
    ck_assert(gpuspec_search_complete(search));
    ck_assert_double_eq(gpuspec_search_size(search) * 3, CUBE);
    for (int i = 0; i < CUBE; i++)
        ck_assert_int_eq(calls[i], 1);
    gpuspec_search_free(search);
}

TEST_EACH(a_told_point_is_never_asked, strategies) {
    gpuspec_search *search = new_cube(1, 50, GPUSPEC_SEARCH(.strategy = strategies[row]));
    uint32_t point;
    for (point = 0; point < 50; point++)
        if (point != 31)
            must_tell(search, &point, point);
    must_ask(search, &point);
    ck_assert_uint_eq(point, 31);
    assert_nothing_left(search);
    gpuspec_search_free(search);
}

TEST_EACH(no_axes_make_one_point, strategies) {
    gpuspec_search *search = new_cube(0, 0, GPUSPEC_SEARCH(.strategy = strategies[row]));
    ck_assert_double_eq(gpuspec_search_size(search), 1);
    must_ask(search, NULL);
    assert_nothing_left(search);
    must_tell(search, NULL, 4);
    ck_assert_double_eq(best_cost(search), 4);
    gpuspec_search_free(search);
}

static uint64_t hash_of_sequence(gpuspec_strategy strategy, uint64_t seed, bool ask_size) {
    gpuspec_search *search = new_cube(
        8, SIDE, GPUSPEC_SEARCH(.strategy = strategy, .allows = allows_a_third, .seed = seed));
    uint64_t hash = 0;
    for (int i = 0; i < 40; i++) {
        uint32_t point[8];
        if (ask_size)
            gpuspec_search_size(search);
        must_ask(search, point);
        must_tell(search, point, rugged(point));
        for (int axis = 0; axis < 8; axis++)
            hash = hash * 31 + point[axis];
    }
    gpuspec_search_free(search);
    return hash;
}

TEST_EACH(the_seed_alone_decides_the_sequence, strategies) {
    uint64_t first = hash_of_sequence(strategies[row], 1, false);
    ck_assert_uint_eq(hash_of_sequence(strategies[row], 1, true), first);
    ck_assert_int_eq(hash_of_sequence(strategies[row], 2, false) == first,
                     strategies[row] == GPUSPEC_EXHAUSTIVE);
}

TEST_EACH(vast_spaces_are_sampled, strategies) {
    for (size_t axis_count = 9; axis_count <= MOST_AXES; axis_count *= 2) {
        gpuspec_search *search = new_cube(
            axis_count, 10, GPUSPEC_SEARCH(.strategy = strategies[row], .allows = allows_a_third));
        run_tries(search, rugged, 48, 16);
        ck_assert_double_eq_tol(gpuspec_search_size(search) / pow(10, (double)axis_count), 0.334,
                                0.08);
        ck_assert(!gpuspec_search_complete(search));
        gpuspec_search_free(search);
    }
}

TEST_EACH(rare_points_are_found, strategies) {
    gpuspec_search *search = new_cube(
        12, 10, GPUSPEC_SEARCH(.strategy = strategies[row], .allows = allows_one_in_10000));
    for (int i = 0; i < 30; i++) {
        uint32_t point[12];
        must_ask(search, point);
        ck_assert(allows_one_in_10000(point, NULL));
        must_tell(search, point, point[6]);
    }
    gpuspec_search_free(search);
}

TEST_EACH(a_vast_space_that_allows_nothing_ends, strategies) {
    int calls = 0;
    gpuspec_search *search = new_cube(
        18, 10, GPUSPEC_SEARCH(.strategy = strategies[row], .allows = allows_none, .user = &calls));
    ck_assert_int_eq(calls, 0);
    assert_nothing_left(search);
    int calls_to_give_up = calls;
    ck_assert_int_lt(calls, 300000);
    assert_nothing_left(search);
    ck_assert_int_eq(calls, calls_to_give_up);
    ck_assert(!gpuspec_search_complete(search));
    ck_assert_double_eq(gpuspec_search_size(search), 0);
    gpuspec_search_free(search);
}

TEST(exhaustive_goes_in_order) {
    gpuspec_search *search = new_cube(3, SIDE, GPUSPEC_SEARCH(.strategy = GPUSPEC_EXHAUSTIVE));
    for (uint32_t i = 0; i < CUBE; i++) {
        uint32_t point[3];
        must_ask(search, point);
        ck_assert_uint_eq(number_of(point), i);
    }
    gpuspec_search_free(search);
}

TEST(random_favours_no_point) {
    enum { SEEDS = 5000, POINTS = 5, SHARE = SEEDS / POINTS };
    int firsts[POINTS] = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        gpuspec_search *search =
            new_cube(1, POINTS, GPUSPEC_SEARCH(.strategy = GPUSPEC_RANDOM, .seed = seed));
        uint32_t point;
        must_ask(search, &point);
        firsts[point]++;
        gpuspec_search_free(search);
    }
    for (int i = 0; i < POINTS; i++)
        ck_assert_double_eq_tol(firsts[i], SHARE, 0.12 * SHARE);
}
