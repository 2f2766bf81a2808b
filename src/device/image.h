/* Hands compiled code to the driver in the best form that it will take. */
#ifndef GSP_DEVICE_IMAGE_H
#define GSP_DEVICE_IMAGE_H

#include "compile/compile.h"
#include "device/driver.h"

/* Call it with a CUDA context current. */
bool gsp_load_image(const gsp_driver *driver, const gsp_code *code, CUmodule *handle,
                    gpuspec_error **err);
/* Makes the cubin from the PTX with the driver's own compiler, in the current CUDA context. */
bool gsp_assemble_image(const gsp_driver *driver, gsp_code *code);

#endif
