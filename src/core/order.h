/* One request for a variant, with its own copy of all that the caller gave. */
#ifndef GSP_CORE_ORDER_H
#define GSP_CORE_ORDER_H

#include "core/program.h"

/* A trial is a launch that takes nothing from tuning results or bundles. */
typedef enum gsp_purpose { GSP_FOR_LAUNCH, GSP_FOR_TRIAL, GSP_FOR_TEXT, GSP_FOR_CUBIN } gsp_purpose;

typedef struct gsp_order {
    gpuspec_program *program;
    const char *kernel; /* may be NULL */
    gsp_value given;
    gsp_value config; /* once generated, with the values of `stored` */
    gpuspec_size size;
    gsp_results results;
    const gsp_result *stored; /* NULL, or the one of them that is taken */
    gsp_target target;
    gsp_purpose purpose;
    bool for_device;    /* the target is the device at hand */
    bool loads_at_once; /* on this thread, which so may use its CUDA context */
    bool skips_disk;    /* its entry there proved bad */
    gsp_cancel cancel;
    /* Once generated: the main unit's, then one for each input, with no origin if it is compiled.
     */
    gsp_source *sources;
    size_t source_count;
    gsp_shapes shapes; /* of them all */
    gsp_arena arena;
} gsp_order;

/* Destroy the order after a failure too. */
bool gsp_order_init(gsp_order *order, gpuspec_program *program, const gpuspec_variant *variant,
                    gsp_purpose purpose, gpuspec_error **err);
void gsp_order_destroy(gsp_order *order);

/* sources.c. Generating again does nothing. `config_struct` is for a callback, and may be NULL. */
bool gsp_order_generate(gsp_order *order, const void *config_struct, gpuspec_error **err);
void gsp_order_drop_sources(gsp_order *order);
/* A digest of the generated texts and all that they read, which no path or compiler changes. */
bool gsp_order_content(const gsp_order *order, gsp_digest_hex *content, gpuspec_error **err);

/* The kernel's name if the compiler must be told of it, else NULL. */
const char *gsp_order_instantiation(const gsp_order *order);
gsp_digest_hex gsp_order_bundle_digest(const gsp_order *order);

static inline bool gsp_order_is_emulated(const gsp_order *order) {
    return order->for_device && order->program->context->device.info.emulated;
}

#endif
