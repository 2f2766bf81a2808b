#include "measure.h"

#include <time.h>

enum { BATCHES = 7, BATCH_MILLISECONDS = 4, MOST_CALLS = 200 };

gpuspec_error *err;

void stop_on_error(void) {
    if (!err)
        return;
    fprintf(stderr, "%s\n%s", gpuspec_error_message(err), gpuspec_error_log(err));
    exit(EXIT_FAILURE);
}

gpuspec_context *open_gpu(const char *benchmark, const gpuspec_context_options *options) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    gpuspec_context *context = gpuspec_context_new(options, &err);
    stop_on_error();
    const gpuspec_device_info *device = gpuspec_context_device(context, NULL);
    if (!device || device->emulated) {
        printf("\n%s: skipped, since there is no GPU\n", benchmark);
        exit(EXIT_SUCCESS);
    }
    printf("\n%s, on %s\n", benchmark, device->name);
    return context;
}

double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare);
    return samples[count / 2];
}

/* One call goes ahead of the first event, so the device is busy when the timing starts. */
static double time_batch(gpuspec_context *context, void (*queue)(void *), void *user, int calls) {
    queue(user);
    gpuspec_event start = gpuspec_event_record(context, NULL, &err);
    for (int i = 0; i < calls; i++)
        queue(user);
    gpuspec_event end = gpuspec_event_record(context, NULL, &err);
    double milliseconds = gpuspec_event_milliseconds(context, start, end, &err);
    gpuspec_event_free(context, start);
    gpuspec_event_free(context, end);
    stop_on_error();
    return milliseconds / calls;
}

double device_milliseconds(gpuspec_context *context, void (*queue)(void *), void *user) {
    double samples[BATCHES], calls = 1 + BATCH_MILLISECONDS / time_batch(context, queue, user, 2);
    for (int i = 0; i < BATCHES; i++)
        samples[i] = time_batch(context, queue, user, calls < MOST_CALLS ? (int)calls : MOST_CALLS);
    return median(samples, BATCHES);
}

const char *verdict(bool met) {
    return met ? "met" : "MISSED";
}
