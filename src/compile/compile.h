/* A unit to PTX, and to a cubin if one is wanted and the toolkit knows the target. */
#ifndef GSP_COMPILE_COMPILE_H
#define GSP_COMPILE_COMPILE_H

#include "compile/nvrtc_farm.h"
#include "compile/precompiled.h"
#include "compile/unit.h"
#include "compile/workshop.h"

typedef struct gsp_code {
    gsp_buffer ptx;   /* link.h says what follows its zero byte in a linked program */
    gsp_buffer cubin; /* or another product; it may be empty */
} gsp_code;

typedef struct gsp_compilation {
    const gsp_unit *unit;
    gsp_precompiled_headers *precompiled;
    gsp_nvrtc_farm *farm;
    gsp_patience patience;
    /* NULL, or a quicker way than ptxas from PTX to a cubin. If it fails, ptxas says why. */
    bool (*assemble)(void *user, gsp_code *code);
    void *user;
    gsp_code code;
    gsp_buffer log;
} gsp_compilation;

/* Fills `code` and `log`, which the caller frees. */
bool gsp_compile(gsp_compilation *compilation, gpuspec_error **err);

void gsp_code_free(gsp_code *code);
/* The release of the toolkit that wrote the PTX, such as 13000; 0 if it does not say. */
int gsp_code_toolkit_version(const gsp_code *code);

#endif
