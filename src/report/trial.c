#include "report/trial.h"

#include "base/text.h"
#include "config/config.h"
#include "report/printable.h"

#include <math.h>

const char *gpuspec_verdict_name(gpuspec_verdict verdict) {
    switch (verdict) {
    case GPUSPEC_MEASURED: return "measured";
    case GPUSPEC_SAME_CODE: return "same code";
    case GPUSPEC_CONSTRAINED: return "constrained";
    case GPUSPEC_NOT_COMPILED: return "not compiled";
    case GPUSPEC_TOO_LARGE: return "too large";
    case GPUSPEC_FAULTED: return "faulted";
    case GPUSPEC_TIMED_OUT: return "timed out";
    case GPUSPEC_WRONG: return "wrong";
    }
    return "unknown";
}

/* A stored result has a median but no samples. */
static bool has_median(const gpuspec_timing *timing) {
    return isfinite(timing->median) && (timing->median > 0 || timing->count > 0);
}

static const gpuspec_timing *usable_timing(const gpuspec_trial *trial, const gpuspec_timing *first,
                                           const gpuspec_timing *second) {
    static const gpuspec_timing none = {.median = NAN, .spread = NAN};
    if (!gsp_verdict_is_right(trial->verdict))
        return &none;
    return has_median(first) ? first : has_median(second) ? second : &none;
}

double gsp_trial_time(const gpuspec_trial *trial) {
    return usable_timing(trial, &trial->final, &trial->timing)->median;
}

double gsp_trial_spread(const gpuspec_trial *trial) {
    const gpuspec_timing *timing = usable_timing(trial, &trial->final, &trial->timing);
    return timing->count > 1 || timing->spread > 0 ? timing->spread : NAN;
}

double gsp_trial_search_time(const gpuspec_trial *trial) {
    return usable_timing(trial, &trial->timing, &trial->final)->median;
}

const gsp_value *gsp_trial_value(const gpuspec_trial *trial, const char *name) {
    return trial->values ? gsp_value_find(&trial->values->record, name) : NULL;
}

/* A compiler's first error says more than the line that announces its log. */
const char *gsp_trial_reason(gsp_arena *arena, const gpuspec_trial *trial) {
    const char *message = trial->message ? trial->message : "";
    const char *line = gsp_text_find_word(message, message, "error");
    if (!line || trial->verdict != GPUSPEC_NOT_COMPILED)
        line = message;
    while (line > message && line[-1] != '\n')
        line--;
    line = gsp_skip_spaces(line);
    return gsp_phrase(arena, "%.*s", (int)strcspn(line, "\r\n"), line);
}
