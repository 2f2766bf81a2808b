#include "tune/protocol.h"

#include <math.h>
#include <stdlib.h>

const gsp_region *gsp_find_region(const gsp_region *regions, size_t count, uint64_t address) {
    for (size_t i = 0; i < count; i++)
        if (address - regions[i].address <= regions[i].size)
            return &regions[i];
    return NULL;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

gpuspec_timing gsp_timing_of(double *samples, size_t count) {
    if (!count)
        return (gpuspec_timing){.median = NAN, .spread = NAN};
    qsort(samples, count, sizeof *samples, compare_doubles);
    return (gpuspec_timing){samples, count, (samples[(count - 1) / 2] + samples[count / 2]) / 2,
                            samples[count - 1 - count / 4] - samples[count / 4]};
}
