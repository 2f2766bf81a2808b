/* Where the CUDA toolkit's parts are. Finding them starts no program and loads no library. */
#ifndef GSP_COMPILE_TOOLKIT_H
#define GSP_COMPILE_TOOLKIT_H

#include "base/arena.h"
#include "base/digest.h"

/* A part that is missing is NULL. All come from one installation. */
typedef struct gsp_toolkit {
    const char *nvcc, *ptxas, *nvrtc;
    const char *const *include_dirs;
    const char *searched; /* the places where nvcc was looked for */
    /* Each changes when its compiler is replaced. */
    gsp_digest nvcc_stamp, nvrtc_stamp;
    gsp_arena arena;
} gsp_toolkit;

/* `chosen_nvcc` may be NULL. It fails only when memory runs out. */
bool gsp_toolkit_find(gsp_toolkit *toolkit, const char *chosen_nvcc, gpuspec_error **err);
void gsp_toolkit_destroy(gsp_toolkit *toolkit);

bool gsp_toolkit_need_nvcc(const gsp_toolkit *toolkit, gpuspec_error **err);
bool gsp_toolkit_need_nvrtc(const gsp_toolkit *toolkit, gpuspec_error **err);

#endif
