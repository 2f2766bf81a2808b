/* Catches a misspelt name in a template's config. */
#ifndef GSP_CORE_NAMES_H
#define GSP_CORE_NAMES_H

#include "base/text.h"
#include "config/value.h"
#include "generate/origin.h"

/* `declared` has the names that the units read, which may be dotted. */
bool gsp_check_config_names(const gsp_origin *origin, const gsp_value *config,
                            const gsp_texts *declared, gpuspec_error **err);

#endif
