/* Which variant of the context's bundle, if any, serves an order. */
#ifndef GSP_CORE_BUNDLED_H
#define GSP_CORE_BUNDLED_H

#include "core/variant.h"

/* Sets *found and *shapes if there is one. */
bool gsp_search_bundle(gsp_order *order, gsp_variant **found, const gsp_shapes **shapes,
                       gpuspec_error **err);
/* Says in front of the error why there is none. */
void gsp_explain_bundle_miss(gsp_order *order, gpuspec_error **err);
/* What `bundled->defines` would be for the order's config. */
bool gsp_order_defines(gsp_order *order, const gsp_bundled *bundled, gsp_digest_hex *defines,
                       gpuspec_error **err);

#endif
