#include "compile/lto.h"

#include <stdlib.h>

static const struct choice {
    const char *flag, *option;
    bool usually, when_fast;
} choices[GSP_ROUNDING_CHOICES] = {
    [GSP_FLUSHES] = {"-ftz", "-ftz", false, true},
    [GSP_DIVIDES_EXACTLY] = {"-prec-div", "-prec-div", true, false},
    [GSP_ROOTS_EXACTLY] = {"-prec-sqrt", "-prec-sqrt", true, false},
    [GSP_FUSES] = {"-fmad", "-fma", true, true},
};

/* What follows the last such flag, in the same text or the next. NULL if there is none. */
static const char *value_of(const char *const *flags, const char *name) {
    const char *value = NULL;
    GSP_EACH_TEXT(flag, flags)
    for (const char *at = *flag; (at = strstr(at, name));) {
        at += strlen(name);
        if (strchr("= ", *at))
            value = *at || !flag[1] ? at + strspn(at, "= ") : flag[1];
    }
    return value;
}

bool gsp_lto_settings_add(gsp_lto_settings *settings, const char *const *flags) {
    bool is_fast = value_of(flags, "-use_fast_math"), agrees = true;
    for (size_t i = 0; i < GSP_ROUNDING_CHOICES; i++) {
        const char *value = value_of(flags, choices[i].flag);
        bool chosen = value     ? *value == 't' || *value == '1'
                      : is_fast ? choices[i].when_fast
                                : choices[i].usually;
        agrees &= !settings->is_set || settings->rounding[i] == chosen;
        settings->rounding[i] = chosen;
    }
    const char *limit = value_of(flags, "-maxrregcount");
    long registers = limit ? strtol(limit, NULL, 10) : 0;
    if (registers > 0 && (!settings->most_registers || registers < settings->most_registers))
        settings->most_registers = registers;
    settings->is_set = true;
    return agrees;
}

void gsp_lto_settings_spell(const gsp_lto_settings *settings, gsp_arena *arena,
                            gsp_texts *options) {
    for (size_t i = 0; settings->is_set && i < GSP_ROUNDING_CHOICES; i++)
        if (settings->rounding[i] != choices[i].usually)
            gsp_texts_add(options, gsp_arena_printf(arena, "%s=%d", choices[i].option,
                                                    settings->rounding[i]));
    if (settings->most_registers)
        gsp_texts_add(options,
                      gsp_arena_printf(arena, "-maxrregcount=%ld", settings->most_registers));
}
