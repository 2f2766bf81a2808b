/* A bundle's format: a pack whose first part is a JSON index of the others. docs/bundles.md
 * describes it. Every later release must read what this one writes. */
#ifndef GSP_STORE_BUNDLE_H
#define GSP_STORE_BUNDLE_H

#include "base/digest.h"
#include "base/pack.h"
#include "generate/generate.h"

typedef struct gsp_bundled {
    const char *name; /* of the program, for messages */
    gsp_digest_hex source;
    const char *arch;
    gsp_value config;
    gpuspec_size size;      /* that it was tuned for, if any */
    const char *launch;     /* NULL, or the expressions that it was tuned under */
    const char *defined;    /* NULL, or the names that plain sources got, between spaces */
    gsp_digest_hex defines; /* of the lines for those */
    gsp_shapes shapes;
    gsp_part ptx, cubin;
} gsp_bundled;

typedef struct gsp_bundle {
    const gsp_bundled *variants;
    size_t count;
    gsp_buffer tuned_sizes; /* of gpuspec_size */
    gsp_buffer bytes;
    gsp_arena arena;
} gsp_bundle;

/* What a bundle knows a program by. `text` is the program's source, or its generator's output. */
gsp_digest_hex gsp_bundle_source_digest(const gsp_origin *origin, const char *text);

bool gsp_bundle_write(const gsp_bundled *variants, size_t count, gsp_buffer *bytes,
                      gpuspec_error **err);
/* Reads bundle->bytes. Destroy the bundle after a failure too. */
bool gsp_bundle_read(gsp_bundle *bundle, gpuspec_error **err);
void gsp_bundle_destroy(gsp_bundle *bundle);

#endif
