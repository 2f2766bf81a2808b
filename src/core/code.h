/* An order's code: from the disk cache, else from a compiler. */
#ifndef GSP_CORE_CODE_H
#define GSP_CORE_CODE_H

#include "core/order.h"

/* `probed` is NULL, or a kernel to instantiate and learn the types of. Destroy the unit after a
 * failure too. */
bool gsp_order_unit(gsp_order *order, const char *probed, gsp_unit *unit, gpuspec_error **err);
bool gsp_order_code(gsp_order *order, const gsp_unit *unit, gsp_code *code, bool *from_disk,
                    gpuspec_error **err);

#endif
