/* GPUSPEC_CHECK is a list such as "races,unwritten,timeout=60". */
#include "base/c_locale.h"
#include "emulator/driver/driver.h"

#include <stdlib.h>

static bool read_timeout(const char *item, size_t length, gsp_checks *checks) {
    static const char prefix[] = "timeout=";
    char *end;
    if (!gsp_starts_with(item, prefix))
        return false;
    locale_t locale = gsp_c_locale_enter();
    checks->timeout_seconds = strtod(item + strlen(prefix), &end);
    gsp_c_locale_leave(locale);
    return end == item + length && checks->timeout_seconds > 0;
}

CUresult gsp_emu_read_checks(gsp_checks *checks) {
    const char *item = getenv("GPUSPEC_CHECK");
    *checks = (gsp_checks){0};
    while (item && *(item += strspn(item, ", "))) {
        size_t length = strcspn(item, ", ");
        bool all = gsp_ptx_spells(item, length, "all");
        bool races = all || gsp_ptx_spells(item, length, "races");
        bool unwritten = all || gsp_ptx_spells(item, length, "unwritten");
        if (!races && !unwritten && !read_timeout(item, length, checks))
            return gsp_emu_refuse(CUDA_ERROR_INVALID_VALUE,
                                  "GPUSPEC_CHECK must list some of races, unwritten, all and "
                                  "timeout=SECONDS, with commas between");
        checks->races |= races;
        checks->unwritten |= unwritten;
        item += length;
    }
    return CUDA_SUCCESS;
}
