/* A context's choices: each from its options, else from the environment, else the default. */
#ifndef GSP_CORE_SETTINGS_H
#define GSP_CORE_SETTINGS_H

#include "base/log.h"
#include "compile/unit.h"

typedef struct gsp_settings {
    gpuspec_context_options options; /* with every default filled in; paths are absolute */
    int device;                      /* as gsp_device_open takes it */
    gsp_compiler compiler;
    bool loads_ptx;
    gsp_log log;
    const char *cache_absence;  /* why options.cache_dir is NULL, unless it was turned off */
    const char *tuning_absence; /* the same for options.tuning_dir */
    const char *worker;         /* NULL, or the helper program */
    gsp_arena arena;
} gsp_settings;

/* Destroy the settings after a failure too. */
bool gsp_settings_resolve(gsp_settings *settings, const gpuspec_context_options *options,
                          gpuspec_error **err);
void gsp_settings_destroy(gsp_settings *settings);

#endif
