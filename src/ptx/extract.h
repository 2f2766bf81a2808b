/* Finds the PTX in what compilers make: PTX itself, fat binaries, objects from `nvcc -dc`, and
 * archives of those. The kind is told from the contents. */
#ifndef GSP_PTX_EXTRACT_H
#define GSP_PTX_EXTRACT_H

#include "base/arena.h"

/* The device code of one source file. */
typedef struct gsp_ptx_unit {
    const char *name; /* the input's, or "archive(member)" */
    const char *text; /* NULL if it has no PTX that will do */
    const char *lack; /* then a sentence with the name, the reason and the flag that mends it */
} gsp_ptx_unit;

typedef struct gsp_ptx_contents {
    const gsp_ptx_unit *units; /* none for an object that has only host code */
    size_t count;
    bool is_archive;
} gsp_ptx_contents;

/* Of a fat binary's PTX, takes the newest that `architecture` (such as 80) runs. Plain PTX is
 * passed on unread. All of the result lives in `arena`.
 * A damaged input is a GPUSPEC_ERROR_FILE, and a missing cuobjdump a GPUSPEC_ERROR_TOOLKIT. */
bool gsp_ptx_extract(const char *name, const void *bytes, size_t size, unsigned architecture,
                     gsp_arena *arena, gsp_ptx_contents *contents, gpuspec_error **err);

/* A unit's `lack`, from a reason such as "has only machine code". */
const char *gsp_ptx_describe_lack(gsp_arena *arena, const char *name, const char *reason,
                                  unsigned architecture);

#endif
