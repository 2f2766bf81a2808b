/* NVRTC's entry points. They are declared here so that the library builds without nvrtc.h. */
#ifndef GSP_COMPILE_NVRTC_LIBRARY_H
#define GSP_COMPILE_NVRTC_LIBRARY_H

#include "compile/toolkit.h"

enum { GSP_NVRTC_SUCCESS = 0, GSP_NVRTC_OUT_OF_MEMORY = 1, GSP_NVRTC_INVALID_OPTION = 5 };

enum { GSP_NVRTC_WITH_PCH = 12080 }; /* the first release that precompiles headers */

typedef struct gsp_nvrtc_program gsp_nvrtc_program;
typedef int gsp_nvrtc_size_getter(gsp_nvrtc_program *program, size_t *size);
typedef int gsp_nvrtc_getter(gsp_nvrtc_program *program, char *bytes);

typedef struct gsp_nvrtc {
    const char *path;
    int version; /* such as 13000 */
    int (*Version)(int *major, int *minor);
    int (*GetNumSupportedArchs)(int *count);
    int (*GetSupportedArchs)(int *archs);
    int (*CreateProgram)(gsp_nvrtc_program **program, const char *text, const char *name,
                         int header_count, const char *const *header_texts,
                         const char *const *header_names);
    int (*DestroyProgram)(gsp_nvrtc_program **program);
    int (*CompileProgram)(gsp_nvrtc_program *program, int option_count, const char *const *options);
    gsp_nvrtc_size_getter *GetProgramLogSize, *GetPTXSize, *GetCUBINSize, *GetLTOIRSize;
    gsp_nvrtc_getter *GetProgramLog, *GetPTX, *GetCUBIN, *GetLTOIR;
} gsp_nvrtc;

/* The library is loaded once and stays. */
bool gsp_nvrtc_open(const gsp_toolkit *toolkit, gsp_nvrtc *nvrtc, gpuspec_error **err);

#endif
