/* How a kernel is launched. All that is zero is not stated. */
#ifndef GSP_CONFIG_SHAPE_H
#define GSP_CONFIG_SHAPE_H

#include "base/error.h"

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

/* Takes what `over` states. A tile brings its own grid, and a block its own tile: that is an error
 * where the tile was not the block, since nothing says how they go together. */
bool gsp_shape_override(gsp_shape *shape, const gsp_shape *over, gpuspec_error **err);

#endif
