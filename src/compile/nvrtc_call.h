/* One run of NVRTC, in terms that another process can be given. */
#ifndef GSP_COMPILE_NVRTC_CALL_H
#define GSP_COMPILE_NVRTC_CALL_H

#include "base/text.h"
#include "compile/nvrtc_library.h"

typedef struct gsp_nvrtc_call {
    const char *text, *name; /* quoted includes are sought beside the name */
    gsp_texts options, header_names, header_texts;
    bool makes_lto; /* in the cubin's place, and then there is no PTX */
} gsp_nvrtc_call;

typedef struct gsp_nvrtc_output {
    gsp_buffer *log, *ptx, *cubin;
} gsp_nvrtc_output;

/* False if memory ran out while it was put together. */
static inline bool gsp_nvrtc_call_is_whole(const gsp_nvrtc_call *call) {
    return call->text && call->name && !call->options.items.failed &&
           !call->header_names.items.failed && !call->header_texts.items.failed;
}

/* Returns NVRTC's result. What it makes replaces what the buffers held. */
int gsp_nvrtc_run(const gsp_nvrtc *nvrtc, const gsp_nvrtc_call *call,
                  const gsp_nvrtc_output *output);
void gsp_nvrtc_call_free(gsp_nvrtc_call *call);

#endif
