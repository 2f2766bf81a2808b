/* The options of a search, and what people see of it. */
#include "cli/output.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { SECONDS_TO_KEEP_RESULTS = 10, LONGEST_LINE = 200 };

static bool shows_progress;

static bool show_progress(const gpuspec_tuning *tuning, void *user) {
    char text[LONGEST_LINE];
    struct winsize window = {0};
    const gpuspec_trial *best = tuning->best, *baseline = tuning->baseline;
    int length =
        snprintf(text, sizeof text, "%zu of %.3g tried", tuning->trial_count, tuning->space_size);
    if (best)
        length += snprintf(text + length, sizeof text - (size_t)length, ", best %.4g ms",
                           best->timing.median);
    if (best && baseline && baseline->timing.count)
        length += snprintf(text + length, sizeof text - (size_t)length, " (%.3gx the default)",
                           baseline->timing.median / best->timing.median);
    if (isfinite(tuning->seconds_left))
        snprintf(text + length, sizeof text - (size_t)length, ", %.0f s left",
                 tuning->seconds_left);
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : LONGEST_LINE, text);
    shows_progress = true;
    (void)user;
    return true;
}

/* NaN if it is no time. */
static double seconds_in(const char *text) {
    static const struct unit {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    char *unit;
    double number = strtod(text, &unit);
    for (size_t i = 0; number > 0 && isfinite(number) && i < sizeof units / sizeof *units; i++)
        if (strcmp(unit, units[i].name) == 0)
            return number * units[i].seconds;
    return NAN;
}

static bool read_budget(const char *text, gpuspec_tune_options *options, gpuspec_error **err) {
    uint64_t tries = 0;
    if (gpuspec_type_parse(GPUSPEC_U64, text, &tries, NULL) && tries)
        return (options->tries = tries);
    return !isnan(options->seconds = seconds_in(text)) ||
           misused(err, "--budget takes a time, such as 30s or 5m, or a number of tries; not %s",
                   text);
}

static bool read_strategy(const char *text, gpuspec_strategy *strategy, gpuspec_error **err) {
    static const char *const names[] = {[GPUSPEC_MODEL] = "model",
                                        [GPUSPEC_RANDOM] = "random",
                                        [GPUSPEC_EXHAUSTIVE] = "exhaustive"};
    for (*strategy = GPUSPEC_MODEL; *strategy <= GPUSPEC_EXHAUSTIVE; ++*strategy)
        if (strcmp(text, names[*strategy]) == 0)
            return true;
    return misused(err, "--strategy takes model, random or exhaustive, not %s", text);
}

bool read_search_options(const command_line *line, gpuspec_tune_options *options,
                         gpuspec_error **err) {
    *options = (gpuspec_tune_options){.struct_size = sizeof *options,
                                      .warm_cache = line->warm_cache,
                                      .afresh = line->afresh,
                                      .progress = isatty(STDERR_FILENO) ? show_progress : NULL};
    allow_seconds_to_stop(SECONDS_TO_KEEP_RESULTS);
    if ((line->budget && !read_budget(line->budget, options, err)) ||
        (line->strategy && !read_strategy(line->strategy, &options->strategy, err)) ||
        (line->seed && !gpuspec_type_parse(GPUSPEC_U64, line->seed, &options->seed, err)))
        return false;
    if (line->timeout && isnan(options->candidate_seconds = seconds_in(line->timeout)))
        return misused(err, "--timeout takes a time, such as 5s; not %s", line->timeout);
    options->team = team_join(err);
    return !*err;
}

static bool put_report(const gpuspec_tuning *tuning, gpuspec_report_format format, const char *path,
                       gpuspec_error **err) {
    char *text = gpuspec_tuning_report(tuning, format, err);
    if (text && path)
        output_save(path, text, strlen(text), err);
    else if (text)
        fputs(text, stdout);
    free(text);
    return !*err;
}

bool report_tuning(const command_line *line, const gpuspec_tuning *tuning, gpuspec_error **err) {
    if (shows_progress)
        fputs("\r\033[K", stderr);
    if (!tuning)
        return !*err;
    put_report(tuning, GPUSPEC_TABLE, NULL, err);
    fflush(stdout);
    return (!line->report || put_report(tuning, GPUSPEC_HTML, line->report, err)) &&
           (!line->t4 || put_report(tuning, GPUSPEC_T4, line->t4, err)) && !*err;
}
