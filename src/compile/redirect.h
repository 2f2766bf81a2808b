/* Stands copies in for the users' headers that a compiler would refuse, or would pass over for
 * another of the same name. Each directive is resolved in nvcc's order and then names its copy by a
 * whole path, so no copy can hide a namesake. */
#ifndef GSP_COMPILE_REDIRECT_H
#define GSP_COMPILE_REDIRECT_H

#include "compile/unit.h"

typedef struct gsp_redirected {
    const char *body;
    const gpuspec_header *headers; /* the program's own, and the copies */
} gsp_redirected;

bool gsp_redirect_includes(gsp_arena *arena, const gsp_unit *unit, gsp_redirected *redirected,
                           gpuspec_error **err);

#endif
