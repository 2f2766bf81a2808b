/* NVIDIA's own libraries reach the driver through tables that are not documented. Asking for one is
 * the first thing that the real CUDA runtime does, so this is where to say how to do without it. */
#include "emulator/driver/driver.h"

#include <dlfcn.h>
#include <stdatomic.h>

__attribute__((visibility("default"))) CUresult cuGetExportTable(const void **table,
                                                                 GSP_UNUSED const CUuuid *id) {
    static atomic_bool has_explained;
    Dl_info caller;
    const char *file = dladdr(__builtin_return_address(0), &caller) ? caller.dli_fname : "it";
    if (table)
        *table = NULL;
    /* The compilers ask too, and carry on without. */
    if (strstr(file, "libnvrtc") || strstr(file, "libnvJitLink") ||
        atomic_exchange(&has_explained, true))
        return CUDA_ERROR_NOT_SUPPORTED;
    if (strstr(file, "libcudart"))
        return gsp_emu_explain(
            CUDA_ERROR_NOT_SUPPORTED,
            "%s was loaded in place of the emulator's runtime, which is for CUDA "
            "%d; if the program's RPATH chose it, link with -Xlinker "
            "--enable-new-dtags",
            file, CUDA_VERSION / 1000);
    return gsp_emu_explain(CUDA_ERROR_NOT_SUPPORTED,
                           "%s has the static CUDA runtime in it, which needs a real driver; link "
                           "it with -cudart shared (in CMake, set CMAKE_CUDA_RUNTIME_LIBRARY to "
                           "Shared)",
                           file);
}
