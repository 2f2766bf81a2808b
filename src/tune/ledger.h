/* The trials of one search: what gpuspec_tune returns, and their form as lines of JSON. */
#ifndef GSP_TUNE_LEDGER_H
#define GSP_TUNE_LEDGER_H

#include "base/map.h"
#include "config/config.h"
#include "tune/protocol.h"

#include "base/digest.h"

#include <jansson.h>

typedef struct gsp_trial {
    gpuspec_trial public; /* first, so that the two convert */
    gpuspec_config values;
    const char *content; /* as gsp_order_content gave it; "" if it was never generated */
    gsp_digest code;
} gsp_trial;

typedef struct gsp_ledger {
    gpuspec_tuning public; /* first, so that the two convert */
    gpuspec_config options;
    gsp_buffer trials;
    gsp_map by_values, by_code;
    gsp_arena arena; /* for all that the above point to */
} gsp_ledger;

/* NULL if none has these values. */
gsp_trial *gsp_ledger_find(const gsp_ledger *ledger, const gsp_value *values);
/* Adds a deep copy, and keeps `best` up to date. NULL when memory runs out. */
gsp_trial *gsp_ledger_add(gsp_ledger *ledger, const gsp_trial *given);
/* A copy of the samples, in the ledger's arena. */
gpuspec_timing gsp_ledger_timing(gsp_ledger *ledger, const double *samples, size_t count);

static inline bool gsp_trial_is_right(const gpuspec_trial *trial) {
    return trial && trial->verdict <= GPUSPEC_SAME_CODE;
}

json_t *gsp_trial_to_json(const gsp_trial *trial);
/* What it points to lives in the arena. */
bool gsp_trial_from_json(gsp_arena *arena, json_t *json, gsp_trial *trial);

#endif
