#include "report/tunings.h"

#include <math.h>

static gsp_arena kept;
static gsp_buffer trials;

gpuspec_tuning tuning = {
    .program = "blur.cu",
    .kernel = "blur",
    .device = "Test GPU",
    .size = {2, {640, 480}},
    .names = (const char *const[]){"block", "tile.rows", "mode", "scale", "padded", NULL},
    .space_size = 96,
    .seconds = 2.5,
    .finished = true,
};

static gpuspec_timing timing_around(double time) {
    const double samples[] = {time * 0.99, time, time * 1.01};
    return (gpuspec_timing){gsp_arena_copy(&kept, samples, sizeof samples), GSP_COUNT(samples),
                            time, time * 0.02};
}

gpuspec_trial *add_failed(const char *values, gpuspec_verdict verdict, const char *message) {
    const gpuspec_timing none = {.median = NAN, .spread = NAN};
    gpuspec_trial *trial = gsp_arena_alloc(&kept, 1, sizeof *trial);
    gpuspec_config *config = gpuspec_config_new(&err);
    gsp_arena_copy(&kept, &config, sizeof(gpuspec_config *)); /* a test may replace the trial's */
    if (!gpuspec_config_add_json(config, values, &err))
        ASSERT_OK(err);
    tuning.trial_count++;
    *trial = (gpuspec_trial){.values = config,
                             .verdict = verdict,
                             .message = gsp_arena_text(&kept, message),
                             .timing = none,
                             .final = none,
                             .compile_seconds = 0.5,
                             .ended_seconds = 0.25 * (double)tuning.trial_count};
    gsp_buffer_append(&trials, &trial, sizeof(gpuspec_trial *));
    tuning.trials = (const gpuspec_trial *const *)trials.data;
    return trial;
}

gpuspec_trial *add_measured(const char *values, double time) {
    gpuspec_trial *trial = add_failed(values, GPUSPEC_MEASURED, "");
    trial->timing = timing_around(time);
    return trial;
}

gpuspec_trial *add_finalist(const char *values, double time, double final_time) {
    gpuspec_trial *trial = add_measured(values, time);
    trial->final = timing_around(final_time);
    return trial;
}

void add_small_search(void) {
    tuning.baseline = add_finalist("{\"block\":128,\"mode\":\"plain\",\"padded\":false}", 4.25, 4);
    add_finalist("{\"block\":64,\"mode\":\"tiled\",\"tile\":{\"rows\":2},\"padded\":true}", 1.5, 2);
    tuning.best = add_finalist(
        "{\"block\":256,\"mode\":\"tiled\",\"tile\":{\"rows\":4},\"scale\":0.5,\"padded\":true}",
        1.75, 1.6);
    add_measured("{\"block\":32,\"mode\":\"plain\",\"padded\":false}", 9);
    add_measured("{\"block\":32,\"mode\":\"plain\",\"padded\":true}", 9)->verdict =
        GPUSPEC_SAME_CODE;
    for (int i = 0; i < 2; i++)
        add_failed(i ? "{\"block\":7}" : "{\"block\":5}", GPUSPEC_NOT_COMPILED,
                   "nvcc failed\nblur.cu(3): error: odd block\n1 error detected\n");
    add_failed("{\"block\":512}", GPUSPEC_WRONG, "out[3] is 1, not 2");
}

void add_large_search(int count) {
    for (int i = 0; i < count; i++) {
        const char *values = gsp_arena_printf(&kept, "{\"block\":%d,\"scale\":%d.5}", i, i % 7);
        if (i % 10 == 9)
            add_failed(values, GPUSPEC_NOT_COMPILED,
                       gsp_arena_printf(&kept, "error %d\n%*s", i, i < 500 ? 100000 : 10, "."));
        else
            tuning.best = add_finalist(values, 1 + i * 7919 % 1000, 1 + 1. / (1 + i));
    }
    tuning.baseline = tuning.trials[0];
}

void add_search_with_text(const char *text) {
    static const char *names[] = {"mode", NULL, NULL};
    names[1] = tuning.program = tuning.kernel = tuning.device = text;
    tuning.names = names;
    tuning.baseline = add_finalist("{\"mode\":\"plain\"}", 2, 2);
    tuning.best = add_finalist("{}", 1, 1);
    tuning.options = tuning.best->values;
    gpuspec_config_set_string((gpuspec_config *)tuning.best->values, "mode", text, &err);
    ASSERT_OK(err);
    add_failed("{}", GPUSPEC_FAULTED, text)->values = tuning.best->values;
}

const char *report(gpuspec_report_format format) {
    char *text = gpuspec_tuning_report(&tuning, format, &err);
    ASSERT_OK(err);
    const char *copy = gsp_arena_text(&kept, text);
    free(text);
    return copy;
}

int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}
