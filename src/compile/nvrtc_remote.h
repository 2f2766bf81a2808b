/* Both ends of a run of NVRTC in gpuspec-worker. */
#ifndef GSP_COMPILE_NVRTC_REMOTE_H
#define GSP_COMPILE_NVRTC_REMOTE_H

#include "compile/nvrtc_call.h"

/* The helper's first argument. The path of NVRTC is its second. */
#define GSP_NVRTC_SERVICE "nvrtc-" PACKAGE_VERSION

/* As gsp_nvrtc_run. False if the helper gave no answer. */
bool gsp_nvrtc_ask(int socket, const gsp_nvrtc_call *call, const gsp_nvrtc_output *output,
                   int *result);

/* The helper's side. It returns when the socket closes, or stays idle. */
bool gsp_nvrtc_serve(const char *nvrtc_path);

#endif
