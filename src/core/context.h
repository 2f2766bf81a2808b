#ifndef GSP_CORE_CONTEXT_H
#define GSP_CORE_CONTEXT_H

#include "base/map.h"
#include "base/pool.h"
#include "core/settings.h"
#include "device/device.h"
#include "store/bundle.h"
#include "store/cache.h"

enum { GSP_COUNTERS = GPUSPEC_KERNELS_IN_MEMORY + 1 };

struct gpuspec_context {
    gsp_settings settings;
    gsp_cache cache;
    gsp_bundle bundle;
    const char *bundle_name; /* NULL if there is none */
    gsp_pool pool;
    gsp_cancel interruption;
    gsp_precompiled_headers precompiled;
    gsp_nvrtc_farm farm;
    _Atomic uint64_t counters[GSP_COUNTERS];

    /* Each is set up at first need, under its lock, and never changes once its flag is set. */
    pthread_mutex_t toolkit_lock, device_lock;
    bool has_toolkit;
    atomic_bool has_device;
    gsp_toolkit toolkit;
    gsp_device device;

    pthread_mutex_t programs_lock;
    struct gpuspec_program *programs;
    gsp_map shared_programs; /* by the address of their options */
};

const gsp_toolkit *gsp_context_toolkit(gpuspec_context *context, gpuspec_error **err);
gsp_device *gsp_context_device(gpuspec_context *context, gpuspec_error **err);

#endif
