#include "report/standings.h"

#include "report/wording.h"

#include <math.h>

/* The winner stays first, since a default that is within the noise wins over a faster config. */
static bool ranks_before(const gpuspec_tuning *tuning, const gpuspec_trial *a,
                         const gpuspec_trial *b) {
    return b != tuning->best && gsp_trial_time(a) < gsp_trial_time(b);
}

/* Past `limit`, the last one drops out. */
static void enter(gsp_standings *standings, const gpuspec_trial *trial, size_t limit) {
    size_t place = standings->count;
    for (; place && ranks_before(standings->report->tuning, trial, standings->trials[place - 1]);
         place--)
        standings->trials[place] = standings->trials[place - 1];
    standings->trials[place] = trial;
    standings->count = GSP_MIN(standings->count + 1, limit);
}

gsp_standings gsp_standings_of(const gsp_report *report) {
    const gpuspec_tuning *tuning = report->tuning;
    gsp_standings standings = {.report = report, .row_count = GSP_FIGURE_ROWS + report->name_count};
    if (tuning->best)
        standings.trials[standings.count++] = tuning->best;
    for (size_t i = 0; i < tuning->trial_count; i++) {
        const gpuspec_trial *trial = tuning->trials[i];
        if (trial->final.count && isfinite(gsp_trial_time(trial)) && trial != tuning->best &&
            trial != tuning->baseline)
            enter(&standings, trial, GSP_MOST_STANDINGS - 1);
    }
    if (tuning->baseline && tuning->baseline != tuning->best)
        enter(&standings, tuning->baseline, GSP_MOST_STANDINGS);
    return standings;
}

const char *gsp_standings_label(const gsp_standings *standings, size_t row) {
    static const char *const labels[GSP_FIGURE_ROWS] = {
        [GSP_ROW_PLACE] = "",
        [GSP_ROW_TIME] = "time",
        [GSP_ROW_SPREAD] = "spread",
        [GSP_ROW_SPEEDUP] = "speed-up",
    };
    return row < GSP_FIGURE_ROWS ? labels[row]
                                 : standings->report->tuning->names[row - GSP_FIGURE_ROWS];
}

static const char *word_place(const gsp_report *report, const gpuspec_trial *trial, size_t column) {
    bool is_default = trial == report->tuning->baseline;
    if (trial == report->tuning->best)
        return is_default ? "winner (default)" : "winner";
    return is_default ? "default" : gsp_phrase(report->arena, "#%zu", column + 1);
}

static const char *word_time(gsp_arena *arena, const gpuspec_trial *trial) {
    return gsp_verdict_is_right(trial->verdict) ? gsp_word_time(arena, gsp_trial_time(trial))
                                                : gpuspec_verdict_name(trial->verdict);
}

static const char *word_spread(gsp_arena *arena, const gpuspec_trial *trial) {
    double share = gsp_trial_spread(trial) / gsp_trial_time(trial);
    return isfinite(share) ? gsp_phrase(arena, "%.1f%%", 100 * share) : GSP_ABSENT;
}

const char *gsp_standings_cell(const gsp_standings *standings, size_t row, size_t column) {
    const gsp_report *report = standings->report;
    const gpuspec_trial *trial = standings->trials[column];
    switch (row) {
    case GSP_ROW_PLACE: return word_place(report, trial, column);
    case GSP_ROW_TIME: return word_time(report->arena, trial);
    case GSP_ROW_SPREAD: return word_spread(report->arena, trial);
    case GSP_ROW_SPEEDUP: return gsp_word_speedup(report, trial);
    default:
        return gsp_word_value(report->arena,
                              gsp_trial_value(trial, gsp_standings_label(standings, row)));
    }
}
