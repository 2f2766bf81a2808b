/* Link-time optimisation makes the machine code at the link, which so needs the flags for it. */
#ifndef GSP_COMPILE_LTO_H
#define GSP_COMPILE_LTO_H

#include "base/text.h"

enum { GSP_FLUSHES, GSP_DIVIDES_EXACTLY, GSP_ROOTS_EXACTLY, GSP_FUSES, GSP_ROUNDING_CHOICES };

/* Start it as {0}. */
typedef struct gsp_lto_settings {
    bool rounding[GSP_ROUNDING_CHOICES];
    long most_registers; /* 0 for no limit */
    bool is_set;
} gsp_lto_settings;

/* Takes in one unit's flags. False if it rounds unlike the earlier ones. */
bool gsp_lto_settings_add(gsp_lto_settings *settings, const char *const *flags);
/* As nvJitLink spells them. */
void gsp_lto_settings_spell(const gsp_lto_settings *settings, gsp_arena *arena, gsp_texts *options);

#endif
