/* A search for the cheapest point of a grid. It knows nothing of kernels: the caller asks for
 * points, measures them in any way and tells the costs.
 *
 * A point is one index per axis. Many points may be out at once, and may be told in any order.
 * None is asked twice. The same options and the same asks and tells give the same points.
 * One thread at a time may use a given search. */
#ifndef GPUSPEC_SEARCH_H
#define GPUSPEC_SEARCH_H

#include <gpuspec/types.h>

typedef struct gpuspec_search gpuspec_search;

typedef enum gpuspec_strategy {
    GPUSPEC_MODEL,     /* learns from the costs where to look next */
    GPUSPEC_RANDOM,    /* every allowed point is as likely */
    GPUSPEC_EXHAUSTIVE /* in order, the last axis fastest */
} gpuspec_strategy;

typedef struct gpuspec_axis {
    size_t count;
    const double *values; /* finite, in any order; NULL for choices that have no order */
} gpuspec_axis;

/* Must always give the same answer for a point, and must not call the search. */
typedef bool gpuspec_point_filter(const uint32_t *point, void *user);

typedef struct gpuspec_search_options {
    size_t struct_size;
    const gpuspec_axis *axes;     /* not needed after gpuspec_search_new */
    size_t axis_count;            /* no axes make a space of one point */
    gpuspec_point_filter *allows; /* NULL allows all; called by _ask and _size only */
    void *user;
    gpuspec_strategy strategy;
    uint64_t seed;
} gpuspec_search_options;

#define GPUSPEC_SEARCH(...) GPUSPEC_OPTIONS_(gpuspec_search_options, __VA_ARGS__)

GPUSPEC_API gpuspec_search *gpuspec_search_new(const gpuspec_search_options *options,
                                               gpuspec_error **err);
GPUSPEC_API void gpuspec_search_free(gpuspec_search *search);

/* Writes the next point to try. False with no error: nothing is left, or none could be found. */
GPUSPEC_API bool gpuspec_search_ask(gpuspec_search *search, uint32_t *point, gpuspec_error **err);
/* A lower cost is better; NaN or an infinity says that the point failed. A point that was never
 * asked for may be told too, and is then never asked. Telling a point again replaces its cost. */
GPUSPEC_API bool gpuspec_search_tell(gpuspec_search *search, const uint32_t *point, double cost,
                                     gpuspec_error **err);

/* False while no point has a finite cost. `point` and `cost` may be NULL. */
GPUSPEC_API bool gpuspec_search_best(const gpuspec_search *search, uint32_t *point, double *cost);
/* The number of allowed points: exact once known, else an estimate. It changes no later ask. */
GPUSPEC_API double gpuspec_search_size(gpuspec_search *search);
/* After an ask found nothing: true if every allowed point was asked or told, and false if the
 * search gave up because the filter allows too few. */
GPUSPEC_API bool gpuspec_search_complete(const gpuspec_search *search);

#endif
