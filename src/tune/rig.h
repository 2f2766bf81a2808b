/* A copy of all that the caller's launch touches, for workers to run candidates on. */
#ifndef GSP_TUNE_RIG_H
#define GSP_TUNE_RIG_H

#include "core/kernel.h"
#include "tune/protocol.h"

typedef struct gsp_rig {
    const gpuspec_tune_options *options;
    gsp_setup setup;
    gsp_buffer regions, spans;
    int memory; /* the file in memory; 0 until it is made */
    bool has_all_answers;
    gsp_digest digest; /* of what a timing or a verdict depends on, but the buffers' contents */
    gsp_digest answers_digest; /* once it is filled */
} gsp_rig;

/* It lays the buffers out, and checks the arguments against them. Destroy it after a failure too.
 */
bool gsp_rig_init(gsp_rig *rig, const gpuspec_tune_options *options, gpuspec_error **err);
/* Copies the buffers and answers, once the launch's stream is idle. */
bool gsp_rig_fill(gsp_rig *rig, gpuspec_context *context, gpuspec_error **err);
void gsp_rig_destroy(gsp_rig *rig);

/* Appends the part of a request that holds the arguments, converted for this kernel. */
bool gsp_rig_pack_arguments(const gsp_rig *rig, const gsp_function *function, gsp_buffer *part,
                            gpuspec_error **err);

#endif
