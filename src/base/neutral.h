/* The same config gives the same bytes whatever the program chose for itself: a decimal comma, a
 * rounding mode, or subnormals flushed to zero. Only the calling thread changes, between the calls.
 */
#ifndef GSP_BASE_NEUTRAL_H
#define GSP_BASE_NEUTRAL_H

#include "base/c_locale.h"

#include <fenv.h>

typedef struct gsp_neutral {
    locale_t locale;
    fenv_t floats;
} gsp_neutral;

static inline gsp_neutral gsp_neutral_enter(void) {
    gsp_neutral previous = {.locale = gsp_c_locale_enter()};
    fegetenv(&previous.floats);
    fesetenv(FE_DFL_ENV);
    return previous;
}

static inline void gsp_neutral_leave(const gsp_neutral *previous) {
    fesetenv(&previous->floats);
    gsp_c_locale_leave(previous->locale);
}

#endif
