#ifndef GSP_CONFIG_CONFIG_H
#define GSP_CONFIG_CONFIG_H

#include "config/value.h"

#include <gpuspec/config.h>

struct gpuspec_config {
    gsp_value record;
    gsp_arena arena;
    size_t room; /* for more items after the record's */
};

#endif
