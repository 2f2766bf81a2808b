/* Lets one process compile a variant while others wait for its entry. A lease is a file whose
 * holder keeps touching it. So it needs no locks, which network file systems may lack, and a holder
 * that is killed or suspended is passed over alike. A race costs a compile, never a wrong result.
 */
#ifndef GSP_STORE_LEASE_H
#define GSP_STORE_LEASE_H

#include "store/cache.h"

typedef struct gsp_lease gsp_lease;

/* True if the entry turned up. Otherwise the caller compiles, and *lease may be one to release. */
bool gsp_cache_get_or_lease(gsp_cache *cache, const gsp_digest *key, const gsp_cancel *cancel,
                            gsp_code *code, gsp_lease **lease);
/* NULL does nothing. */
void gsp_lease_release(gsp_lease *lease);

#endif
