/* What each compiler offers to compile.c. */
#ifndef GSP_COMPILE_BACKEND_H
#define GSP_COMPILE_BACKEND_H

#include "compile/compile.h"

typedef enum gsp_outcome {
    GSP_COMPILED,
    GSP_REJECTED,     /* the log says why */
    GSP_UNKNOWN_ARCH, /* this toolkit cannot build for it */
    GSP_BROKEN        /* *err is set */
} gsp_outcome;

typedef struct gsp_backend {
    /* `arch` is such as "90" or "90a". */
    gsp_outcome (*compile)(gsp_compilation *compilation, const char *arch, bool cubin,
                           gpuspec_error **err);
    /* Appends ints, in any order. */
    bool (*list_archs)(const gsp_toolkit *toolkit, gsp_buffer *archs, gpuspec_error **err);
    /* Such as 13000. */
    bool (*version)(const gsp_toolkit *toolkit, int *version, gpuspec_error **err);
} gsp_backend;

extern const gsp_backend gsp_nvcc_backend, gsp_nvrtc_backend;

/* The number after "release " in a text, such as 13000; 0 if there is none. */
int gsp_release_in(const char *text);

#endif
