#include "check.cuh"
#include "scalar_functions.h"

#define SCALAR_KERNEL(function)                                                                    \
    KERNEL(run_##function) {                                                                       \
        work[rank_in_grid()] = function(data + rank_in_grid());                                    \
    }

SCALAR_PROGRAMS(SCALAR_KERNEL)
