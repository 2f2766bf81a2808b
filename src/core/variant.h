/* A program's compiled modules in memory. Each is made once, however many threads ask, and lives
 * while it is held. */
#ifndef GSP_CORE_VARIANT_H
#define GSP_CORE_VARIANT_H

#include "core/code.h"
#include "device/module.h"

typedef struct gsp_variant {
    gpuspec_program *program;
    gsp_digest key;
    size_t holds;
    bool ended, listed;
    bool from_disk;
    gpuspec_error *error; /* for those who waited */
    gsp_module module;
    gsp_buffer parts; /* of holds on what it was linked from, which the next link may use again */
} gsp_variant;

/* Each returns a hold. A part has only code, to be linked. `probed` is as for gsp_order_unit. */
gsp_variant *gsp_variant_of_job(const gsp_job *job, bool is_part, gpuspec_error **err);
gsp_variant *gsp_variant_obtain(gsp_order *order, const char *probed, gpuspec_error **err);
gsp_variant *gsp_variant_unbundle(gsp_order *order, const gsp_bundled *bundled,
                                  gpuspec_error **err);
/* linking.c */
bool gsp_order_needs_link(const gsp_order *order);
gsp_variant *gsp_variant_link(gsp_order *order, const char *probed, gpuspec_error **err);
/* Appends an object or an archive of the order's units. */
bool gsp_order_library(gsp_order *order, gpuspec_format format, gsp_buffer *output,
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
