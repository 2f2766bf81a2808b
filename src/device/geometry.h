/* From a launch's options and the kernel's own shape to a grid that the device accepts. */
#ifndef GSP_DEVICE_GEOMETRY_H
#define GSP_DEVICE_GEOMETRY_H

#include "device/function.h"

/* Fills every part of `shape`; the cluster stays zero if there is none. A grid with no blocks has
 * a zero first extent. */
bool gsp_resolve_geometry(const gsp_function *function, const gsp_binding *binding,
                          const gpuspec_launch_options *options, gsp_shape *shape,
                          gpuspec_error **err);

#endif
