#include "base/c_locale.h"

/* glibc and musl return one static object for "C", so this neither allocates nor fails. */
locale_t gsp_c_locale_enter(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void gsp_c_locale_leave(locale_t previous) {
    freelocale(uselocale(previous));
}
