#include "emulator/lookup.h"

#include "emulator/driver/driver.h"

#include <stdio.h>

void *gsp_emulator_lookup(const char *symbol) {
#define GSP_EXPORT(name, implementation) {#name, __extension__(void *)(implementation)},
    static const struct {
        const char *name;
        void *address;
    } exports[] = {GSP_ALL_EXPORTS};
    for (size_t i = 0; symbol && i < GSP_COUNT(exports); i++)
        if (gsp_equal(exports[i].name, symbol))
            return exports[i].address;
    return NULL;
}

/* The newest version of a call that a program of that CUDA version knows. Those not listed are as
 * old as cuGetProcAddress itself, or take the same arguments as before. */
static int newest_version(const char *name, int cuda_version) {
    enum { NEWEST = 4 };
    static const struct {
        const char *name;
        int version, since;
    } changes[] = {
        {"cuCtxCreate", 3, 11040},        {"cuCtxCreate", 4, 12050},
        {"cuGetProcAddress", 2, 12000},   {"cuMemAdvise", 2, 12020},
        {"cuMemPrefetchAsync", 2, 12020}, {"cuStreamGetCtx", 2, 12050},
        {"cuCtxGetDevice", 2, 13000},     {"cuCtxSynchronize", 2, 13000},
    };
    for (size_t i = 0; i < GSP_COUNT(changes); i++)
        if (gsp_equal(changes[i].name, name) && cuda_version < changes[i].since)
            return changes[i].version - 1;
    return NEWEST;
}

static void *find_version(const char *name, int version) {
    char symbol[128];
    if (version > 1)
        (void)snprintf(symbol, sizeof symbol, "%s_v%d", name, version);
    name = version > 1 ? symbol : name;
    void *address = gsp_emulator_lookup(name);
    return address || !gsp_emu.find_uncovered ? address : gsp_emu.find_uncovered(name);
}

CUresult gsp_cuGetProcAddress_v2(const char *name, void **address, int cuda_version,
                                 cuuint64_t flags, CUdriverProcAddressQueryResult *status) {
    GSP_REQUIRE_VALUE(name && address && flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    *address = NULL;
    for (int version = newest_version(name, cuda_version); version > 0 && !*address; version--)
        *address = find_version(name, version);
    if (status)
        *status = *address ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}

CUresult gsp_cuGetProcAddress(const char *name, void **address, int cuda_version,
                              cuuint64_t flags) {
    GSP_TRY(gsp_cuGetProcAddress_v2(name, address, cuda_version, flags, NULL));
    return *address ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}
