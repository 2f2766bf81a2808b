/* Arithmetic on rows of floats, where the model spends its time. Each call works on whole vectors,
 * so it also touches the items just past `count`. */
#ifndef GSP_SEARCH_ROWS_H
#define GSP_SEARCH_ROWS_H

#include "search/evidence.h"

enum { GSP_LANES = 4, GSP_ROW_LENGTH = GSP_MOST_TOLD + GSP_MOST_PENDING };
_Static_assert(GSP_ROW_LENGTH % GSP_LANES == 0, "a row holds whole vectors");

typedef float gsp_row[GSP_ROW_LENGTH];

typedef float gsp_lanes __attribute__((vector_size(4 * GSP_LANES), aligned(4), may_alias));
typedef int32_t gsp_lane_bits __attribute__((vector_size(4 * GSP_LANES)));

static inline gsp_lanes gsp_lanes_at(const float *items) {
    return *(const gsp_lanes *)items;
}

/* Past `count`, one of the rows must be zero. */
static inline float gsp_row_dot(const float *a, const float *b, size_t count) {
    gsp_lanes sums = {0};
    for (size_t i = 0; i < count; i += GSP_LANES)
        sums += gsp_lanes_at(a + i) * gsp_lanes_at(b + i);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

static inline void gsp_row_add_scaled(float *sum, float scale, const float *row, size_t count) {
    for (size_t i = 0; i < count; i += GSP_LANES)
        *(gsp_lanes *)(sum + i) += scale * gsp_lanes_at(row + i);
}

/* Two levels of a feature are as unlike as their distance, but at most 1. */
static inline void gsp_row_add_unlikeness(float *sum, float scale, float level, const float *levels,
                                          size_t count) {
    const gsp_lanes ones = {1, 1, 1, 1};
    for (size_t i = 0; i < count; i += GSP_LANES) {
        gsp_lane_bits distance = (gsp_lane_bits)(level - gsp_lanes_at(levels + i)) & INT32_MAX;
        gsp_lane_bits near = (gsp_lanes)distance < ones;
        gsp_lanes unlikeness = (gsp_lanes)((distance & near) | ((gsp_lane_bits)ones & ~near));
        *(gsp_lanes *)(sum + i) += scale * unlikeness;
    }
}

#endif
