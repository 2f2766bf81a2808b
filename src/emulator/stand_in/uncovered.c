/* Every other function of cuda.h, so that any program links and starts. The definitions are weak,
 * and those of covered.c win. */
#include "emulator/driver/driver.h"

/* The symbol is named apart from the function, which does not have cuda.h's parameters. */
#define CUDA_RESULT(name)
#define CUDA_FUNCTION(name)                                                                        \
    __attribute__((weak, visibility("default"))) CUresult uncovered_##name(void) __asm__(#name);   \
    CUresult uncovered_##name(void) {                                                              \
        return gsp_emu_explain(CUDA_ERROR_NOT_SUPPORTED, "%s is not supported", #name);            \
    }
#include "cuda_names.def"
#undef CUDA_FUNCTION

static void *find_uncovered(const char *symbol) {
#define CUDA_FUNCTION(name) {#name, __extension__(void *) uncovered_##name},
    static const struct {
        const char *name;
        void *address;
    } functions[] = {
#include "cuda_names.def"
    };
    for (size_t i = 0; i < GSP_COUNT(functions); i++)
        if (gsp_equal(functions[i].name, symbol))
            return functions[i].address;
    return NULL;
}

__attribute__((constructor)) static void stand_in(void) {
    gsp_emu.prints_reports = true;
    gsp_emu.find_uncovered = find_uncovered;
}
