/* NVRTC holds one lock for up to half of a small compile, so threads gain little. While it is busy
 * in this process, further compiles go to helper processes, up to one for each other core. */
#ifndef GSP_COMPILE_NVRTC_FARM_H
#define GSP_COMPILE_NVRTC_FARM_H

#include "compile/nvrtc_call.h"

#include <pthread.h>

typedef struct gsp_nvrtc_farm {
    pthread_mutex_t lock;
    const char *chosen_helper; /* may be NULL */
    size_t busy_here, busy_helpers, most_helpers;
    gsp_buffer idle; /* of their sockets */
} gsp_nvrtc_farm;

void gsp_nvrtc_farm_init(gsp_nvrtc_farm *farm, const char *chosen_helper);
void gsp_nvrtc_farm_destroy(gsp_nvrtc_farm *farm);

/* As gsp_nvrtc_run. What a helper cannot do is done here. */
int gsp_nvrtc_farm_run(gsp_nvrtc_farm *farm, const gsp_nvrtc *nvrtc, const gsp_nvrtc_call *call,
                       const gsp_nvrtc_output *output);

#endif
