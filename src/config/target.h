/* What a variant is built for. */
#ifndef GSP_CONFIG_TARGET_H
#define GSP_CONFIG_TARGET_H

#include "base/error.h"

typedef struct gsp_target {
    char name[16]; /* "sm_90", or "sm_90a" if asked for by that name */
    int arch;      /* 90 */
    int sm_count;
    int shared_per_block;
} gsp_target;

/* Stands in where there is neither a device nor a choice; it is also what the emulator presents. */
#define GSP_DEFAULT_ARCH "sm_80"

/* A typical GPU of an architecture: "sm_90", "compute_90" or "90". */
bool gsp_target_parse(const char *name, gsp_target *target, gpuspec_error **err);
/* The number in "sm_90a" or "compute_90", or 0. */
int gsp_arch_number(const char *name);

#endif
