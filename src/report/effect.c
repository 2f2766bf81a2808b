#include "report/effect.h"

#include "report/plot.h"

#include <math.h>
#include <stdlib.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct sample {
    const gsp_value *value;
    double time;
    bool is_winner;
} sample;

typedef enum family { MISSING, NUMBER, NOT_A_NUMBER, TRUTH, TEXT, COMPOUND } family;

static family family_of(const gsp_value *value) {
    if (!value)
        return MISSING;
    if (value->kind == GSP_FLOAT && isnan(value->real))
        return NOT_A_NUMBER;
    if (value->kind == GSP_BOOLEAN)
        return TRUTH;
    return gsp_value_has_text(value) ? TEXT : gsp_value_has_items(value) ? COMPOUND : NUMBER;
}

static long double number_of(const gsp_value *value) {
    if (value->kind == GSP_FLOAT)
        return value->real;
    return value->kind == GSP_UNSIGNED ? (long double)(uint64_t)value->integer
                                       : (long double)value->integer;
}

static int compare_values(const gsp_value *a, const gsp_value *b) {
    int order = ORDER(family_of(a), family_of(b));
    if (order || !a || !b || family_of(a) == NOT_A_NUMBER)
        return order;
    if (gsp_value_has_text(a))
        return strcmp(a->text, b->text);
    if (!gsp_value_has_items(a))
        return ORDER(number_of(a), number_of(b));
    for (size_t i = 0; !order && i < GSP_MIN(a->count, b->count); i++)
        order = compare_values(&a->items[i], &b->items[i]);
    return order ? order : ORDER(a->count, b->count);
}

static int by_value(const void *a, const void *b) {
    return compare_values(((const sample *)a)->value, ((const sample *)b)->value);
}

static int by_time(const void *a, const void *b) {
    return ORDER(((const sample *)a)->time, ((const sample *)b)->time);
}

static int strongest_first(const void *first, const void *second) {
    const gsp_effect *a = first, *b = second;
    int order = ORDER(b->strength, a->strength);
    return order ? order : ORDER(a->position, b->position);
}

static double quantile(const sample *sorted, size_t count, double share) {
    double position = share * (double)(count - 1), weight = position - floor(position);
    return (1 - weight) * sorted[(size_t)position].time +
           weight * sorted[(size_t)ceil(position)].time;
}

/* Takes samples in the order of their values, and leaves them in the order of their times. */
static gsp_level level_of(sample *samples, size_t count) {
    gsp_level level = {.first = samples[0].value, .last = samples[count - 1].value, .count = count};
    if (compare_values(level.first, level.last) == 0)
        level.last = level.first;
    qsort(samples, count, sizeof *samples, by_time);
    level.fastest = samples[0].time;
    level.lower_quartile = quantile(samples, count, 0.25);
    level.median = quantile(samples, count, 0.5);
    level.upper_quartile = quantile(samples, count, 0.75);
    level.slowest = samples[count - 1].time;
    for (size_t i = 0; i < count; i++)
        level.has_winner |= samples[i].is_winner;
    return level;
}

static size_t next_value(const sample *samples, size_t count, size_t from) {
    size_t end = from + 1;
    while (end < count && by_value(&samples[from], &samples[end]) == 0)
        end++;
    return end;
}

/* Trials that lack the tunable come first, and always make a level of their own. */
static void find_levels(gsp_effect *effect, sample *samples, size_t count) {
    size_t values_left = 0;
    qsort(samples, count, sizeof *samples, by_value);
    for (size_t i = 0; i < count; i = next_value(samples, count, i))
        values_left++;
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t levels_left = GSP_MOST_LEVELS - effect->level_count;
        size_t share = samples[start].value ? GSP_MAX(values_left / levels_left, 1) : 1;
        for (size_t i = 0; i < share; i++, values_left--)
            end = next_value(samples, count, end);
        effect->levels[effect->level_count++] = level_of(samples + start, end - start);
    }
}

static double strength_of(const gsp_effect *effect) {
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < effect->level_count; i++) {
        low = fmin(low, effect->levels[i].fastest);
        high = fmax(high, effect->levels[i].fastest);
    }
    return high / low;
}

static size_t take_samples(const gpuspec_tuning *tuning, const char *name, sample *samples) {
    size_t count = 0;
    for (size_t i = 0; i < tuning->trial_count; i++) {
        const gpuspec_trial *trial = tuning->trials[i];
        double time = gsp_plotted_time(trial);
        if (!isnan(time))
            samples[count++] = (sample){gsp_trial_value(trial, name), time, trial == tuning->best};
    }
    return count;
}

const gsp_effect *gsp_effects_of(const gsp_report *report) {
    const gpuspec_tuning *tuning = report->tuning;
    gsp_effect *effects = gsp_arena_alloc(report->arena, report->name_count, sizeof *effects);
    sample *samples = gsp_arena_alloc(report->arena, tuning->trial_count, sizeof *samples);
    if (!effects || !samples)
        return NULL;
    for (size_t i = 0; i < report->name_count; i++) {
        effects[i] = (gsp_effect){.name = tuning->names[i], .position = i};
        find_levels(&effects[i], samples, take_samples(tuning, tuning->names[i], samples));
        effects[i].strength = strength_of(&effects[i]);
    }
    qsort(effects, report->name_count, sizeof *effects, strongest_first);
    return effects;
}
