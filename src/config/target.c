#include "config/target.h"

#include <stdio.h>
#include <stdlib.h>

/* The largest chip of each architecture, and its shared memory for one block in KiB. */
static const struct typical_gpu {
    int arch, sm_count, shared_kib;
} typical_gpus[] = {
    {0, 16, 48},   {70, 80, 96},  {75, 72, 64},   {80, 108, 163},  {86, 84, 99},
    {87, 16, 163}, {88, 142, 99}, {90, 132, 227}, {100, 148, 227}, {120, 188, 99},
};

static const char *after_prefix(const char *name) {
    return gsp_starts_with(name, "sm_") || gsp_starts_with(name, "compute_") ? strchr(name, '_') + 1
                                                                             : name;
}

int gsp_arch_number(const char *name) {
    const char *number = after_prefix(name);
    size_t digits = strspn(number, "0123456789");
    const char *suffix = number + digits;
    bool well_formed = digits >= 2 && digits <= 3 && *number != '0' &&
                       (!*suffix || gsp_equal(suffix, "a") || gsp_equal(suffix, "f"));
    return well_formed ? (int)strtol(number, NULL, 10) : 0;
}

bool gsp_target_parse(const char *name, gsp_target *target, gpuspec_error **err) {
    *target = (gsp_target){.arch = gsp_arch_number(name)};
    if (!target->arch)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE, "\"%s\" is not an architecture such as sm_90",
                        name);
    snprintf(target->name, sizeof target->name, "sm_%s", after_prefix(name));
    for (size_t i = 0; i < GSP_COUNT(typical_gpus) && typical_gpus[i].arch <= target->arch; i++) {
        target->sm_count = typical_gpus[i].sm_count;
        target->shared_per_block = typical_gpus[i].shared_kib * 1024;
    }
    return true;
}
