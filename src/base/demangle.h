#ifndef GSP_BASE_DEMANGLE_H
#define GSP_BASE_DEMANGLE_H

#include "base/arena.h"

/* The C++ spelling of a symbol, or the symbol itself if it is not mangled. */
char *gsp_demangle(gsp_arena *arena, const char *symbol);

#endif
