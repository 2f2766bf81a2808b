/* Learns which features matter: moves a process's weights and noise towards the values that make
 * its scores likeliest, held back by a log-normal prior around their usual values. */
#ifndef GSP_SEARCH_FIT_H
#define GSP_SEARCH_FIT_H

#include "search/gaussian.h"

typedef struct gsp_fit {
    gsp_gaussian *process;
    struct gsp_fitted *parameters; /* the weights, then the noise */
    size_t count;
} gsp_fit;

/* Gives the process the usual values. False when the arena fails. */
bool gsp_fit_init(gsp_fit *fit, gsp_gaussian *process, gsp_arena *arena);
/* Takes a few steps on from the present values. The process must then learn again. */
void gsp_fit_improve(gsp_fit *fit, const gsp_evidence *evidence);

#endif
