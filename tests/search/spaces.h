/* What the tests of the search share. */
#ifndef TESTS_SEARCH_SPACES_H
#define TESTS_SEARCH_SPACES_H

#include "support/harness.h"

#include <gpuspec/search.h>

enum { MOST_AXES = 40 };

typedef double cost_function(const uint32_t *point);

/* Every axis has the values 0 to `side` - 1. `options` supplies all but the axes. */
gpuspec_search *new_cube(size_t axis_count, size_t side, const gpuspec_search_options *options);

void must_ask(gpuspec_search *search, uint32_t *point);
void must_tell(gpuspec_search *search, const uint32_t *point, double cost);
void assert_nothing_left(gpuspec_search *search);

/* Asks for `in_flight` points at a time and tells them backwards, until `tries` are told.
 * Returns how many of them failed. */
int run_tries(gpuspec_search *search, cost_function *cost, int tries, int in_flight);
double best_cost(const gpuspec_search *search);

#endif
