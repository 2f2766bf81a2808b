/* Kernels compute and print the same whatever rounding mode, traps and locale the host program
 * chose, and leave those as they were. */
#ifndef GSP_EMULATOR_ENVIRONMENT_H
#define GSP_EMULATOR_ENVIRONMENT_H

#include "base/c_locale.h"

#include <fenv.h>

typedef struct gsp_host_environment {
    fenv_t floating_point;
    locale_t locale;
} gsp_host_environment;

static inline void gsp_host_environment_set_aside(gsp_host_environment *host) {
    fegetenv(&host->floating_point);
    fesetenv(FE_DFL_ENV);
    host->locale = gsp_c_locale_enter();
}

static inline void gsp_host_environment_restore(const gsp_host_environment *host) {
    gsp_c_locale_leave(host->locale);
    fesetenv(&host->floating_point);
}

#endif
