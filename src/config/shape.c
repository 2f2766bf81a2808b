#include "config/shape.h"

static bool differ(const int64_t a[3], const int64_t b[3]) {
    return a[0] && memcmp(a, b, 3 * sizeof *a) != 0;
}

bool gsp_shape_override(gsp_shape *shape, const gsp_shape *over, gpuspec_error **err) {
    int64_t *block = shape->extents[GSP_BLOCK], *tile = shape->extents[GSP_TILE];
    if (differ(over->extents[GSP_BLOCK], block)) {
        if (differ(tile, block) && !over->extents[GSP_TILE][0] && !over->extents[GSP_GRID][0] &&
            !shape->extents[GSP_GRID][0])
            return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                            "the kernel has a tile of its own, so another block needs a tile or a "
                            "grid with it");
        memset(tile, 0, sizeof shape->extents[0]);
    }
    if (over->extents[GSP_TILE][0])
        memset(shape->extents[GSP_GRID], 0, sizeof shape->extents[0]);
    for (int part = 0; part < GSP_SHAPE_PARTS; part++)
        if (over->extents[part][0])
            memcpy(shape->extents[part], over->extents[part], sizeof shape->extents[0]);
    if (over->shared_bytes)
        shape->shared_bytes = over->shared_bytes;
    shape->cooperative |= over->cooperative;
    return true;
}
