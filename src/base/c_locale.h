/* Numbers are read and written in the "C" locale, whatever the program chose for itself.
 * Only the calling thread changes, and only between these two calls. */
#ifndef GSP_BASE_C_LOCALE_H
#define GSP_BASE_C_LOCALE_H

#include <locale.h>

/* Returns the locale to go back to. */
locale_t gsp_c_locale_enter(void);
void gsp_c_locale_leave(locale_t previous);

#endif
