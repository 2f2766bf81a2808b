/* Finds every file that a text could include, with no compiler. It ignores #if and takes every
 * match on the search path, so it finds more than the compiler reads, never less.
 * Users' headers are read. The toolkit's and the system's, which change only as whole packages,
 * are known by the stamp of the one that is named. */
#ifndef GSP_COMPILE_INCLUDES_H
#define GSP_COMPILE_INCLUDES_H

#include "base/digest.h"
#include "base/text.h"

#include <gpuspec/program.h>

typedef struct gsp_search_path {
    const gpuspec_header *headers;
    const char *const *user_dirs, *const *toolkit_dirs;
} gsp_search_path;

typedef struct gsp_includes {
    gsp_digest digest;
    const char *const *texts; /* the text itself, then users' headers */
    /* Those that start with a byte-order mark, which NVRTC refuses: by the name that the directive
     * gives, as clean UTF-8. */
    const gpuspec_header *unmarked;
    const char *const *unmarked_dirs;
    bool has_wide_header; /* one is UTF-16, which nvcc refuses too */
    bool computed;        /* an #include names a macro, so the digest may miss a file */
} gsp_includes;

bool gsp_find_includes(gsp_arena *arena, const char *text, const gsp_search_path *path,
                       gsp_includes *includes, gpuspec_error **err);

#endif
