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

typedef struct gsp_header_file {
    const char *path, *directory; /* with no link or ".." among the directories */
    const char *text;             /* as clean UTF-8 */
    bool is_marked;               /* it starts with a byte-order mark, which NVRTC refuses */
    bool is_wide;                 /* it is UTF-16, which nvcc refuses too */
} gsp_header_file;

typedef struct gsp_includes {
    gsp_digest digest;
    const char *const *texts;     /* the text itself, then users' headers */
    const gsp_header_file *files; /* those on disk, ended by a NULL path */
    bool computed;                /* an #include names a macro, so the digest may miss a file */
} gsp_includes;

typedef struct gsp_directive {
    enum {
        GSP_NAMED_INCLUDE, /* `#include` or `__has_include(` */
        GSP_INCLUDE_NEXT,
        GSP_COMPUTED_INCLUDE,
        GSP_LIKE_AN_INCLUDE /* a name follows the word, but no # comes before it */
    } kind;
    const char *opening; /* the " or < before the name */
    size_t length;       /* of the name */
} gsp_directive;

/* Start `at` as {0}. False after the last. */
bool gsp_next_directive(const char *text, gsp_directive *at);
/* What gsp_header_file calls the file `name` in `directory`. NULL if there is none. */
const char *gsp_header_path(gsp_arena *arena, const char *directory, const char *name);

/* A user's copy of one of the toolkit's headers does not count. */
bool gsp_is_users_header(const gsp_search_path *path, const char *name);
bool gsp_find_includes(gsp_arena *arena, const char *text, const gsp_search_path *path,
                       gsp_includes *includes, gpuspec_error **err);

#endif
