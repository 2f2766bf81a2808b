#include "search/features.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PER_AXIS = 4 };

/* Points that differ by a weight of w in all have costs with a correlation of exp(-w). The axes
 * share TOTAL_WEIGHT, which leaves two random points with about a third, however many there are. */
static const float TOTAL_WEIGHT = 1.5F;
static const float POSITION_WEIGHT = 1, CHOICE_WEIGHT = 0.7F, DETAIL_WEIGHT = 0.3F;

typedef struct indexed_value {
    double value;
    uint32_t index;
} indexed_value;

static int compare_values(const void *first, const void *second) {
    const indexed_value *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static gsp_order find_order(const gpuspec_axis *axis, gsp_arena *arena) {
    indexed_value *sorted = gsp_arena_alloc(arena, axis->count, sizeof *sorted);
    gsp_order order = {gsp_arena_alloc(arena, axis->count, sizeof(uint32_t)),
                       gsp_arena_alloc(arena, axis->count, sizeof(uint32_t))};
    if (arena->failed)
        return order;
    for (uint32_t i = 0; i < axis->count; i++)
        sorted[i] = (indexed_value){axis->values[i], i};
    qsort(sorted, axis->count, sizeof *sorted, compare_values);
    for (uint32_t rank = 0; rank < axis->count; rank++) {
        order.ascending[rank] = sorted[rank].index;
        order.ranks[sorted[rank].index] = rank;
    }
    return order;
}

static float is_power_of_two(double value) {
    int exponent;
    return value == 0 || fabs(frexp(value, &exponent)) == 0.5 ? 1 : 0;
}

/* How often 2 divides it. */
static float alignment(double value) {
    float count = 0;
    while (value != 0 && fmod(value, 2) == 0) {
        value /= 2;
        count++;
    }
    return count;
}

/* Stretches the levels over 0 to 1. False if they are all the same. */
static bool normalise(float *levels, size_t count) {
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = fminf(low, levels[i]);
        high = fmaxf(high, levels[i]);
    }
    for (size_t i = 0; low < high && i < count; i++)
        levels[i] = (levels[i] - low) / (high - low);
    return low < high;
}

static void add(gsp_features *features, gsp_feature feature) {
    features->items[features->count++] = feature;
}

/* By rank, since a list of values is already spaced as its author thinks that they matter. */
static void add_position(gsp_features *features, size_t axis, size_t count, gsp_arena *arena) {
    float *levels = gsp_arena_alloc(arena, count, sizeof *levels);
    if (arena->failed)
        return;
    for (size_t i = 0; i < count; i++)
        levels[i] = (float)features->orders[axis].ranks[i] / (float)(count - 1);
    add(features, (gsp_feature){axis, levels, POSITION_WEIGHT, .is_position = true});
}

/* False if the property does not tell the values apart. */
static bool add_property(gsp_features *features, const gpuspec_axis *axes, size_t axis,
                         float (*property)(double), gsp_arena *arena) {
    float *levels = gsp_arena_alloc(arena, axes[axis].count, sizeof *levels);
    for (size_t i = 0; levels && i < axes[axis].count; i++)
        levels[i] = property(axes[axis].values[i]);
    if (!levels || !normalise(levels, axes[axis].count))
        return false;
    add(features, (gsp_feature){axis, levels, .usual_weight = DETAIL_WEIGHT});
    return true;
}

static void add_axis(gsp_features *features, const gpuspec_axis *axes, size_t axis,
                     gsp_arena *arena) {
    bool ordered = axes[axis].values && axes[axis].count > 2;
    add(features, (gsp_feature){axis, .usual_weight = ordered ? DETAIL_WEIGHT : CHOICE_WEIGHT});
    if (!ordered)
        return;
    features->orders[axis] = find_order(&axes[axis], arena);
    add_position(features, axis, axes[axis].count, arena);
    /* Among powers of two alone, alignment would only repeat the position. */
    if (add_property(features, axes, axis, is_power_of_two, arena))
        add_property(features, axes, axis, alignment, arena);
}

bool gsp_features_init(gsp_features *features, const gpuspec_axis *axes, size_t axis_count,
                       gsp_arena *arena) {
    *features = (gsp_features){
        .items = gsp_arena_alloc(arena, axis_count, MOST_PER_AXIS * sizeof(gsp_feature)),
        .orders = gsp_arena_alloc(arena, axis_count, sizeof(gsp_order)),
        .varying_axes = gsp_arena_alloc(arena, axis_count, sizeof(size_t))};
    for (size_t axis = 0; axis < axis_count && !arena->failed; axis++) {
        if (axes[axis].count > 1) {
            add_axis(features, axes, axis, arena);
            features->varying_axes[features->varying_count++] = axis;
        }
    }
    for (size_t i = 0; i < features->count; i++)
        features->items[i].usual_weight *= TOTAL_WEIGHT / (float)features->varying_count;
    return !arena->failed;
}
