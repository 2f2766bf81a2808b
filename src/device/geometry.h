/* From a launch's options and the kernel's own shape to a grid that the device accepts. */
#ifndef GSP_DEVICE_GEOMETRY_H
#define GSP_DEVICE_GEOMETRY_H

#include "device/function.h"

/* Fills every part of `shape`; the cluster stays zero if there is none. A grid with no blocks has
 * a zero first extent. */
bool gsp_resolve_geometry(const gsp_function *function, const gsp_binding *binding,
                          const gpuspec_launch_options *options, gsp_shape *shape,
                          gpuspec_error **err);

/* Most launches give only a size, and all else about them can be settled and checked beforehand. */
void gsp_prepare_plain_geometry(const gsp_function *function, gsp_binding *binding);
/* NULL if the launch needs gsp_resolve_geometry: it has other options, no work, or a fault. */
const gsp_plain_geometry *gsp_plain_grid(const gsp_function *function, const gsp_binding *binding,
                                         const gpuspec_launch_options *options, unsigned grid[3]);

#endif
