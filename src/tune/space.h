/* The configs that a search may try, as a grid: each tunable is an axis with every value that it
 * takes anywhere. A point is allowed if the template, run on it, offers those values and objects to
 * nothing. A tunable that the run never reaches must be at its first value. */
#ifndef GSP_TUNE_SPACE_H
#define GSP_TUNE_SPACE_H

#include "core/order.h"

#include <gpuspec/tune.h>

typedef struct gsp_tunable {
    const char *name;
    gsp_buffer values; /* of gsp_value */
    bool is_listed;    /* by the caller, whose values then go into the config */
    uint32_t place;    /* of its value in the run at hand */
    bool is_reached;
} gsp_tunable;

typedef enum gsp_walk { GSP_TAKE_FIRST, GSP_TAKE_ANY, GSP_TAKE_POINT } gsp_walk;

typedef struct gsp_space {
    gsp_explorer explorer; /* first, so that an explorer is its space */
    const gsp_origin *origin;
    const gsp_target *target;
    const gpuspec_tune_options *options;
    gsp_value fixed; /* the caller's config, less the tunables once they are known */
    gsp_buffer tunables;
    gsp_walk walk;
    uint64_t random;
    size_t value_count;
    gpuspec_error *error; /* one that no other point would mend */
    gsp_arena arena;
} gsp_space;

/* `order` gives the target and the caller's config. Destroy the space after a failure too. */
bool gsp_space_init(gsp_space *space, const gsp_order *order, const gpuspec_tune_options *options,
                    gpuspec_error **err);
void gsp_space_destroy(gsp_space *space);
gpuspec_search *gsp_space_search(gsp_space *space, gpuspec_strategy strategy, gpuspec_error **err);

/* The record of the tunables that the point has. False if it is not allowed. */
bool gsp_space_values(gsp_space *space, const uint32_t *point, gsp_arena *arena, gsp_value *values);
/* False if no allowed point has these values. Names that are no tunables do not count. */
bool gsp_space_point(gsp_space *space, const gsp_value *values, uint32_t *point);
/* The caller's struct's values, else the first ones, else any point that is allowed. */
bool gsp_space_default(gsp_space *space, const gsp_value *config, uint32_t *point,
                       gpuspec_error **err);
/* False if memory runs out. */
bool gsp_space_add_to_digest(const gsp_space *space, gsp_digest *digest);

static inline size_t gsp_space_count(const gsp_space *space) {
    return GSP_BUFFER_COUNT(&space->tunables, gsp_tunable);
}

static inline gsp_tunable *gsp_space_at(const gsp_space *space, size_t index) {
    return (gsp_tunable *)space->tunables.data + index;
}

/* choices.c: reads "name=1,2,4" into a name and a list. */
bool gsp_parse_choices(gsp_arena *arena, const char *text, gsp_value *list, gpuspec_error **err);

#endif
