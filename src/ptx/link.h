/* Links relocatable PTX into one text, which gsp_ptx_read reads as one module. It is not meant for
 * ptxas, since it keeps every unit's declarations and weak definitions. */
#ifndef GSP_PTX_LINK_H
#define GSP_PTX_LINK_H

#include "ptx/extract.h"
#include "ptx/module.h"

/* In the linked text, a unit's lines are named as this and the unit's name. */
#define GSP_PTX_UNIT_PREFIX "PTX of "

/* Set the first three fields and zero the rest. */
typedef struct gsp_ptx_linker {
    unsigned architecture;
    bool (*is_built_in)(const char *function); /* and so needs no definition */
    bool is_partial; /* some units are known only to a later linker, so nothing counts as undefined
                      */
    gsp_arena arena;
    gsp_buffer parts; /* of gsp_ptx_part */
} gsp_ptx_linker;

typedef struct gsp_ptx_part {
    gsp_ptx_unit unit;
    gsp_ptx_module *module; /* NULL if the unit has no PTX that will do */
    bool is_linked;         /* a member of an archive is not, until it is wanted */
} gsp_ptx_part;

/* `contents` must live as long as the linker, as in its arena. A unit with no PTX that will do is a
 * GPUSPEC_ERROR_UNSUPPORTED; in an archive it is only named if a symbol stays undefined. */
bool gsp_ptx_linker_add(gsp_ptx_linker *linker, const gsp_ptx_contents *contents,
                        gpuspec_error **err);
/* Appends the text. Symbols that are undefined, defined twice or declared differently are one
 * GPUSPEC_ERROR_COMPILE, with a line for each. The order of archives does not matter. */
bool gsp_ptx_linker_finish(gsp_ptx_linker *linker, gsp_buffer *text, gpuspec_error **err);
void gsp_ptx_linker_free(gsp_ptx_linker *linker);

static inline gsp_ptx_part *gsp_ptx_linker_parts(const gsp_ptx_linker *linker) {
    return (gsp_ptx_part *)linker->parts.data;
}

static inline size_t gsp_ptx_linker_count(const gsp_ptx_linker *linker) {
    return GSP_BUFFER_COUNT(&linker->parts, gsp_ptx_part);
}

/* join.c, for link.c: writes the linked parts one after another. */
bool gsp_ptx_join(gsp_ptx_linker *linker, gsp_buffer *text, gpuspec_error **err);

#endif
