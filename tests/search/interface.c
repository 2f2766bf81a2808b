/* Telling, the best point, and wrong use. */
#include "search/spaces.h"

#include <math.h>

TEST(best_is_the_lowest_finite_cost) {
    gpuspec_search *search = new_cube(1, 8, GPUSPEC_SEARCH(.seed = 1));
    const double costs[] = {NAN, INFINITY, -INFINITY, 3, -2, 5};
    uint32_t point;
    for (uint32_t i = 0; i < 6; i++) {
        ck_assert_int_eq(gpuspec_search_best(search, NULL, NULL), i > 3);
        must_tell(search, &i, costs[i]);
    }
    ck_assert(gpuspec_search_best(search, &point, NULL));
    ck_assert_uint_eq(point, 4);
    ck_assert_double_eq(best_cost(search), -2);
    gpuspec_search_free(search);
}

TEST(telling_again_replaces_the_cost) {
    gpuspec_search *search = new_cube(1, 8, GPUSPEC_SEARCH(.seed = 1));
    must_tell(search, (uint32_t[]){0}, 1);
    must_tell(search, (uint32_t[]){1}, 2);
    must_tell(search, (uint32_t[]){0}, NAN);
    ck_assert_double_eq(best_cost(search), 2);
    gpuspec_search_free(search);
}

static const struct {
    gpuspec_axis axis;
    const char *message;
} wrong_axes[] = {
    {{0, NULL}, "axis 0 has 0 values"},
    {{(size_t)UINT32_MAX + 1, NULL}, "it needs 1 to 4294967295"},
    {{2, (const double[]){1, NAN}}, "value 1 of axis 0 is not finite"},
};

TEST_EACH(a_wrong_axis_is_named, wrong_axes) {
    gpuspec_error *err = NULL;
    ck_assert_ptr_null(
        gpuspec_search_new(GPUSPEC_SEARCH(.axes = &wrong_axes[row].axis, .axis_count = 1), &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, wrong_axes[row].message);
}

TEST(wrong_options_are_named) {
    gpuspec_error *err = NULL;
    ck_assert_ptr_null(gpuspec_search_new(NULL, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "options is NULL");
    ck_assert_ptr_null(gpuspec_search_new(&(gpuspec_search_options){0}, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "struct_size");
    ck_assert_ptr_null(gpuspec_search_new(GPUSPEC_SEARCH(.axis_count = 2), &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "axes is NULL");
    ck_assert_ptr_null(gpuspec_search_new(GPUSPEC_SEARCH(.strategy = (gpuspec_strategy)7), &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "7 is no gpuspec_strategy");
}

TEST(a_wrong_point_is_named_and_changes_nothing) {
    gpuspec_search *search = new_cube(2, 3, GPUSPEC_SEARCH(.seed = 1));
    gpuspec_error *err = NULL;
    ck_assert(!gpuspec_search_tell(search, (uint32_t[]){0, 3}, 1, &err));
    ck_assert(!gpuspec_search_tell(search, (uint32_t[]){0, 0}, 1, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "index 3 on axis 1, which has 3 values");
    ck_assert(!gpuspec_search_ask(search, NULL, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "point is NULL");
    ck_assert(!gpuspec_search_best(search, NULL, NULL));
    gpuspec_search_free(search);
}
