#include "compile/nvrtc_library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

#define ENTRY(name)                                                                                \
    { "nvrtc" #name, offsetof(gsp_nvrtc, name) }
static const gsp_entry_point entries[] = {ENTRY(Version),
                                          ENTRY(GetNumSupportedArchs),
                                          ENTRY(GetSupportedArchs),
                                          ENTRY(CreateProgram),
                                          ENTRY(DestroyProgram),
                                          ENTRY(CompileProgram),
                                          ENTRY(GetProgramLogSize),
                                          ENTRY(GetPTXSize),
                                          ENTRY(GetCUBINSize),
                                          ENTRY(GetLTOIRSize),
                                          ENTRY(GetProgramLog),
                                          ENTRY(GetPTX),
                                          ENTRY(GetCUBIN),
                                          ENTRY(GetLTOIR),
                                          {NULL, 0}};

/* NVRTC asks the loader for this by name alone, and gets the one that is loaded already. */
static void load_builtins(const char *nvrtc_path, int major, int minor) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/libnvrtc-builtins.so.%d.%d",
             (int)(strrchr(nvrtc_path, '/') - nvrtc_path), nvrtc_path, major, minor);
    dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

bool gsp_nvrtc_open(const gsp_toolkit *toolkit, gsp_nvrtc *nvrtc, gpuspec_error **err) {
    if (!gsp_toolkit_need_nvrtc(toolkit, err) ||
        !gsp_toolkit_bind(toolkit->nvrtc, entries, nvrtc, "GPUSPEC_COMPILER=nvcc", err))
        return false;
    int major = 0, minor = 0;
    nvrtc->Version(&major, &minor);
    nvrtc->path = toolkit->nvrtc;
    nvrtc->version = 1000 * major + 10 * minor;
    load_builtins(toolkit->nvrtc, major, minor);
    return true;
}
