/* How a kernel is launched. All that is zero is not stated. */
#ifndef GSP_CONFIG_SHAPE_H
#define GSP_CONFIG_SHAPE_H

#include "base/common.h"

typedef enum gsp_shape_part {
    GSP_BLOCK,
    GSP_TILE,
    GSP_GRID,
    GSP_CLUSTER,
    GSP_SHAPE_PARTS
} gsp_shape_part;

typedef struct gsp_shape {
    const char *kernel; /* NULL for every kernel that has no shape of its own */
    int64_t extents[GSP_SHAPE_PARTS][3];
    int64_t shared_bytes;
    bool cooperative;
} gsp_shape;

static inline const char *gsp_shape_part_name(gsp_shape_part part) {
    static const char *const names[] = {
        [GSP_BLOCK] = "block", [GSP_TILE] = "tile", [GSP_GRID] = "grid", [GSP_CLUSTER] = "cluster"};
    return names[part];
}

/* Takes what `over` states. A block that is stated brings its own tile, and a tile its own grid. */
static inline void gsp_shape_override(gsp_shape *shape, const gsp_shape *over) {
    if (over->extents[GSP_BLOCK][0])
        memset(shape->extents[GSP_TILE], 0, sizeof shape->extents[0]);
    if (over->extents[GSP_TILE][0])
        memset(shape->extents[GSP_GRID], 0, sizeof shape->extents[0]);
    for (int part = 0; part < GSP_SHAPE_PARTS; part++)
        if (over->extents[part][0])
            memcpy(shape->extents[part], over->extents[part], sizeof shape->extents[0]);
    if (over->shared_bytes)
        shape->shared_bytes = over->shared_bytes;
    shape->cooperative |= over->cooperative;
}

#endif
