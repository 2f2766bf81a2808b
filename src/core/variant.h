/* A program's compiled modules in memory. Each is made once, however many threads ask, and lives
 * while it is held. */
#ifndef GSP_CORE_VARIANT_H
#define GSP_CORE_VARIANT_H

#include "core/order.h"
#include "device/module.h"

typedef struct gsp_variant {
    gpuspec_program *program;
    gsp_digest key;
    size_t holds;
    bool ended, listed;
    bool from_disk;
    gpuspec_error *error; /* for those who waited */
    gsp_module module;
} gsp_variant;

/* Both return a hold. `probed` is as for gsp_order_unit. */
gsp_variant *gsp_variant_obtain(gsp_order *order, const char *probed, gpuspec_error **err);
gsp_variant *gsp_variant_unbundle(gsp_order *order, const gsp_bundled *bundled,
                                  gpuspec_error **err);
/* NULL does nothing. */
void gsp_variant_release(gsp_variant *variant);
/* Later orders make it anew. */
void gsp_variant_retire(gsp_variant *variant);

typedef struct gsp_held_variants {
    gsp_variant **items;
    size_t count;
} gsp_held_variants;

/* Those that are ready now. */
bool gsp_variants_hold_all(gpuspec_program *program, gsp_held_variants *held, gpuspec_error **err);
void gsp_variants_release_all(gsp_held_variants *held);

#endif
