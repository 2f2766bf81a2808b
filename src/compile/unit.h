/* All that a compiler is given for one variant, and a key that covers it. */
#ifndef GSP_COMPILE_UNIT_H
#define GSP_COMPILE_UNIT_H

#include "compile/flags.h"
#include "compile/includes.h"
#include "compile/toolkit.h"
#include "generate/generate.h"

typedef enum gsp_compiler { GSP_ANY_COMPILER, GSP_NVCC, GSP_NVRTC } gsp_compiler;

/* What a compiler makes besides PTX. All but the first have relocatable PTX. */
typedef enum gsp_product {
    GSP_WHOLE_CUBIN,
    GSP_RELOCATABLE_CUBIN,
    GSP_LTO_INPUT,
    GSP_HOST_OBJECT
} gsp_product;

typedef struct gsp_unit_request {
    const gsp_source *source;
    const gsp_toolkit *toolkit;
    const gsp_target *target;
    const char *kernel; /* NULL, or one more name to probe */
    gsp_compiler compiler;
    gsp_product product;
    bool wants_cubin;     /* the product, and not only PTX */
    bool for_device;      /* the target is a GPU at hand, whose driver can finish older PTX */
    bool wants_lines;     /* in the PTX, leading to the template */
    const char *keep_dir; /* NULL, or where the text goes if line information is asked for */
} gsp_unit_request;

typedef struct gsp_unit {
    gsp_unit_request request; /* its compiler is resolved */
    gsp_language language;
    const char *head; /* toolkit includes, which may be precompiled */
    const char *body, *probes;
    const char *const *flags;
    const char *own_dir; /* NULL, or the source's directory, for quoted includes only */
    const char *const *include_dirs;
    const char *kept_path; /* NULL, or where debuggers will look for source->text */
    gsp_search_path search;
    gsp_includes includes;
    gsp_digest key;
    bool key_is_complete;
    bool has_prologue; /* flags put text before the source */
    gsp_arena arena;
} gsp_unit;

/* Destroy the unit after a failure too. */
bool gsp_unit_prepare(gsp_unit *unit, const gsp_unit_request *request, gpuspec_error **err);
void gsp_unit_destroy(gsp_unit *unit);
/* False if a header changed since the key was made, so that the key no longer fits the code. */
bool gsp_unit_is_current(const gsp_unit *unit);

#endif
