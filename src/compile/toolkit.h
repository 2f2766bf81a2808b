/* Where the CUDA toolkit's parts are. Finding them starts no program and loads no library. */
#ifndef GSP_COMPILE_TOOLKIT_H
#define GSP_COMPILE_TOOLKIT_H

#include "base/arena.h"
#include "base/digest.h"

/* A part that is missing is NULL. All come from one installation. */
typedef struct gsp_toolkit {
    const char *nvcc, *ptxas, *nvlink, *nvrtc;
    const char *root;
    const char *const *include_dirs;
    const char *searched; /* the places where nvcc was looked for */
    /* Each changes when its compiler is replaced. */
    gsp_digest nvcc_stamp, nvrtc_stamp;
    gsp_arena arena;
    bool nvrtc_is_old; /* it may refuse CUB, and a literal infinity or NaN */
} gsp_toolkit;

/* `chosen_nvcc` may be NULL. It fails only when memory runs out. */
bool gsp_toolkit_find(gsp_toolkit *toolkit, const char *chosen_nvcc, gpuspec_error **err);
void gsp_toolkit_destroy(gsp_toolkit *toolkit);

/* A file among the toolkit's libraries, or NULL. A shared one is named without its version. */
const char *gsp_toolkit_library(const gsp_toolkit *toolkit, gsp_arena *arena, const char *name);

/* Where a function's address goes in a table. A list ends with {NULL, 0}. */
typedef struct gsp_entry_point {
    const char *symbol;
    size_t offset;
} gsp_entry_point;

/* Loads a library, which then stays, and fills the table. `alternative` is what does without it. */
bool gsp_toolkit_bind(const char *path, const gsp_entry_point *entries, void *table,
                      const char *alternative, gpuspec_error **err);

bool gsp_toolkit_need_nvcc(const gsp_toolkit *toolkit, gpuspec_error **err);
bool gsp_toolkit_need_nvrtc(const gsp_toolkit *toolkit, gpuspec_error **err);

#endif
