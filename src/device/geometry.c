#include "device/geometry.h"

#include <inttypes.h>

#define EXTENTS_FORMAT "%" PRId64 " x %" PRId64 " x %" PRId64
#define EXTENTS(e) (int64_t)(e)[0], (int64_t)(e)[1], (int64_t)(e)[2]

/* In the options, an extent that is left out is 1. */
static bool take_extents(gsp_shape *given, gsp_shape_part part, const int64_t extents[3],
                         gpuspec_error **err) {
    if (!(extents[0] | extents[1] | extents[2]))
        return true;
    if (extents[0] < 1 || extents[1] < 0 || extents[2] < 0)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE, "a %s of " EXTENTS_FORMAT " is not possible",
                        gsp_shape_part_name(part), EXTENTS(extents));
    for (int axis = 0; axis < 3; axis++)
        given->extents[part][axis] = GSP_MAX(extents[axis], 1);
    return true;
}

static bool apply_options(const gpuspec_launch_options *options, gsp_shape *shape,
                          gpuspec_error **err) {
    gsp_shape given = {.shared_bytes = (int64_t)GSP_MIN(options->shared_bytes, INT64_MAX / 2),
                       .cooperative = options->cooperative};
    return take_extents(&given, GSP_BLOCK, options->block, err) &&
           take_extents(&given, GSP_TILE, options->tile, err) &&
           take_extents(&given, GSP_GRID, options->grid, err) &&
           take_extents(&given, GSP_CLUSTER, options->cluster, err) &&
           gsp_shape_override(shape, &given, err);
}

static void take_required(int64_t extents[3], const unsigned required[3]) {
    if (!extents[0] && required[0])
        for (int axis = 0; axis < 3; axis++)
            extents[axis] = required[axis];
}

/* 256 threads, or as many as the kernel allows, with whole warps along x. */
static void choose_block(int64_t block[3], int ndim, int max_threads) {
    int64_t threads = GSP_MIN(max_threads, 256);
    block[0] = ndim < 2 ? threads : GSP_MIN(threads, 32);
    block[2] = ndim == 3 && threads == 256 ? 2 : 1;
    block[1] = threads / block[0] / block[2];
}

static bool check_block(const gsp_function *function, const gsp_binding *binding,
                        const gsp_shape *shape, gpuspec_error **err) {
    const gsp_device *device = function->device;
    const int64_t *block = shape->extents[GSP_BLOCK];
    const unsigned *required = function->entry->required_block;
    const char *name = function->entry->name;
    if (block[0] > device->max_block[0] || block[1] > device->max_block[1] ||
        block[2] > device->max_block[2] || block[0] * block[1] * block[2] > binding->max_threads)
        return gsp_fail(err, GPUSPEC_ERROR_LIMIT,
                        "a block of " EXTENTS_FORMAT
                        " is too large for %s, whose registers and launch bounds allow %d threads, "
                        "within " EXTENTS_FORMAT,
                        EXTENTS(block), name, binding->max_threads, EXTENTS(device->max_block));
    if (required[0] &&
        (block[0] != required[0] || block[1] != required[1] || block[2] != required[2]))
        return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                        "%s requires a block of " EXTENTS_FORMAT ", not " EXTENTS_FORMAT, name,
                        EXTENTS(required), EXTENTS(block));
    if (shape->shared_bytes + binding->static_shared > device->info.shared_per_block)
        return gsp_fail(err, GPUSPEC_ERROR_LIMIT,
                        "%s needs %d static and %" PRId64
                        " dynamic bytes of shared memory, but a block can have %d",
                        name, binding->static_shared, shape->shared_bytes,
                        device->info.shared_per_block);
    return true;
}

static int64_t divide_up(int64_t a, int64_t b) {
    return b == 1 ? a : a / b + (a % b != 0);
}

static bool derive_grid(const gpuspec_size *size, gsp_shape *shape, gpuspec_error **err) {
    int64_t *grid = shape->extents[GSP_GRID];
    const int64_t *tile = shape->extents[GSP_TILE], *cluster = shape->extents[GSP_CLUSTER];
    bool stated = grid[0], empty = false;
    if (size->ndim < !stated || size->ndim > 3)
        return gsp_fail(
            err, GPUSPEC_ERROR_USAGE,
            "a launch needs a size of one to three extents, such as GPUSPEC_OVER(n), or a grid");
    for (int axis = 0; axis < 3; axis++) {
        int64_t extent = axis < size->ndim ? size->extent[axis] : 1;
        if (extent < 0)
            return gsp_fail(err, GPUSPEC_ERROR_USAGE, "a launch's size cannot be %" PRId64, extent);
        empty |= extent == 0;
        if (!stated)
            grid[axis] = divide_up(extent, tile[axis]);
        if (!stated && cluster[0] && grid[axis] <= INT32_MAX && cluster[axis] <= INT32_MAX)
            grid[axis] = divide_up(grid[axis], cluster[axis]) * cluster[axis];
    }
    if (empty)
        grid[0] = 0;
    return true;
}

static bool check_grid(const gsp_function *function, const gsp_shape *shape, gpuspec_error **err) {
    const gsp_device *device = function->device;
    const int64_t *grid = shape->extents[GSP_GRID], *cluster = shape->extents[GSP_CLUSTER];
    if (grid[0] && (grid[0] > device->max_grid[0] || grid[1] > device->max_grid[1] ||
                    grid[2] > device->max_grid[2]))
        return gsp_fail(err, GPUSPEC_ERROR_LIMIT,
                        "%s needs a grid of " EXTENTS_FORMAT
                        ", but the device's limit is " EXTENTS_FORMAT ": use a larger tile",
                        function->entry->name, EXTENTS(grid), EXTENTS(device->max_grid));
    if (cluster[0] && !device->has_clusters)
        return gsp_fail(err, GPUSPEC_ERROR_UNSUPPORTED,
                        "clusters need sm_90 or later, and this device is %s", device->target.name);
    if (cluster[0] && (grid[0] % cluster[0] || grid[1] % cluster[1] || grid[2] % cluster[2]))
        return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                        "a grid of " EXTENTS_FORMAT
                        " does not divide into clusters of " EXTENTS_FORMAT,
                        EXTENTS(grid), EXTENTS(cluster));
    return true;
}

static bool resolve_block(const gsp_function *function, const gsp_binding *binding, int ndim,
                          gsp_shape *shape, gpuspec_error **err) {
    int64_t *block = shape->extents[GSP_BLOCK], *tile = shape->extents[GSP_TILE];
    take_required(block, function->entry->required_block);
    take_required(shape->extents[GSP_CLUSTER], function->entry->required_cluster);
    if (!block[0])
        choose_block(block, ndim, binding->max_threads);
    if (!tile[0])
        memcpy(tile, block, sizeof shape->extents[0]);
    return check_block(function, binding, shape, err);
}

bool gsp_resolve_geometry(const gsp_function *function, const gsp_binding *binding,
                          const gpuspec_launch_options *options, gsp_shape *shape,
                          gpuspec_error **err) {
    *shape = function->shape;
    return apply_options(options, shape, err) &&
           resolve_block(function, binding, options->size.ndim, shape, err) &&
           derive_grid(&options->size, shape, err) && check_grid(function, shape, err);
}

void gsp_prepare_plain_geometry(const gsp_function *function, gsp_binding *binding) {
    for (int ndim = 1; ndim <= 3; ndim++) {
        gsp_shape shape = function->shape;
        gsp_plain_geometry *plain = &binding->plain[ndim - 1];
        plain->usable = resolve_block(function, binding, ndim, &shape, NULL) &&
                        !shape.cooperative && !shape.extents[GSP_CLUSTER][0] &&
                        !shape.extents[GSP_GRID][0];
        for (int axis = 0; axis < 3; axis++) {
            plain->block[axis] = (unsigned)shape.extents[GSP_BLOCK][axis];
            plain->tile[axis] = shape.extents[GSP_TILE][axis];
        }
    }
}

const gsp_plain_geometry *gsp_plain_grid(const gsp_function *function, const gsp_binding *binding,
                                         const gpuspec_launch_options *options, unsigned grid[3]) {
    const gpuspec_size *size = &options->size;
    int64_t overrides = (int64_t)options->shared_bytes | options->cooperative;
    for (int axis = 0; axis < 3; axis++)
        overrides |= options->grid[axis] | options->block[axis] | options->tile[axis] |
                     options->cluster[axis];
    if (overrides || size->ndim < 1 || size->ndim > 3 || !binding->plain[size->ndim - 1].usable)
        return NULL;
    const gsp_plain_geometry *plain = &binding->plain[size->ndim - 1];
    grid[1] = grid[2] = 1;
    for (int axis = 0; axis < size->ndim; axis++) {
        int64_t blocks = divide_up(size->extent[axis], plain->tile[axis]);
        if (size->extent[axis] < 1 || blocks > function->device->max_grid[axis])
            return NULL;
        grid[axis] = (unsigned)blocks;
    }
    return plain;
}
