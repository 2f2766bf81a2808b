/* An order's code: from the disk cache, else from a compiler. */
#ifndef GSP_CORE_CODE_H
#define GSP_CORE_CODE_H

#include "core/order.h"

/* Something that can be made and kept: a unit's code, a link, or the PTX in a library. */
typedef struct gsp_job {
    gsp_order *order;
    const char *name;
    gsp_digest key;
    bool cacheable;
    const gsp_unit *units; /* whose headers must be unchanged for the result to be kept */
    size_t unit_count;
    bool (*make)(const struct gsp_job *job, gsp_code *code, gpuspec_error **err);
    void *user;
    gsp_buffer
        *holds; /* NULL, or variants that `make` came to hold and that its result takes over */
} gsp_job;

bool gsp_job_run(const gsp_job *job, gsp_code *code, bool *from_disk, gpuspec_error **err);

/* `probed` is NULL, or a kernel to instantiate and learn the types of. Destroy the unit after a
 * failure too. */
bool gsp_order_unit(gsp_order *order, const gsp_source *source, const char *probed,
                    gsp_product product, gsp_unit *unit, gpuspec_error **err);
/* The unit must outlive the job. */
gsp_job gsp_compile_job(gsp_order *order, const gsp_unit *unit);

static inline gsp_patience gsp_order_patience(const gsp_order *order) {
    return (gsp_patience){order->program->context->settings.options.compile_seconds,
                          &order->cancel};
}

/* Writes the order's config to the dump directory, if there is one, in a form that can be bundled.
 */
void gsp_dump_config(const gsp_order *order);

#endif
