/* Device time for one launch, with no launch gap and a known state of the L2 cache. */
#include "tune/worker/worker.h"

#include "base/clock.h"

#include <unistd.h>

enum { GAP_CYCLES = 100000, FEWEST_SAMPLES = 3, USUAL_SAMPLES = 7 };
#define WARM_UP_SECONDS 0.05
#define ENOUGH_MILLISECONDS 50
#define CLEAR_LOSS 1.5

static bool prepare(worker *self, gpuspec_error **err) {
    uint64_t count = self->filler_size / (4 * sizeof(uint32_t));
    return self->device->info.emulated ||
           LAUNCH_OWN(self, prepare, count, err, self->filler, count, (long long)GAP_CYCLES);
}

/* An idle GPU runs at a lower clock. */
bool warm_up(worker *self, gpuspec_error **err) {
    for (double end = gsp_now() + WARM_UP_SECONDS; !self->device->info.emulated && gsp_now() < end;)
        if (!prepare(self, err) || !gpuspec_wait(self->context, NULL, err))
            return false;
    return true;
}

static bool add_sample(worker *self, image *it, gsp_outcome_of_run *outcome, gpuspec_error **err) {
    restore_outputs(self, err);
    prepare(self, err);
    gpuspec_event start = gpuspec_event_record(self->context, NULL, err);
    image_launch(self, it, err);
    gpuspec_event end = gpuspec_event_record(self->context, NULL, err);
    outcome->samples[outcome->sample_count++] =
        gpuspec_event_milliseconds(self->context, start, end, err);
    gpuspec_event_free(self->context, start);
    gpuspec_event_free(self->context, end);
    return !*err;
}

/* Noise only ever adds time, so it takes two slow runs to make a loser, or one that is very slow.
 */
static bool has_enough(const gsp_request *request, const gsp_outcome_of_run *outcome) {
    double least = outcome->samples[0], total = 0;
    for (int i = 0; i < outcome->sample_count; i++) {
        least = GSP_MIN(least, outcome->samples[i]);
        total += outcome->samples[i];
    }
    double bar = request->best_milliseconds * CLEAR_LOSS * (outcome->sample_count == 1 ? 4 : 1);
    return least > bar ||
           outcome->sample_count >= (total > ENOUGH_MILLISECONDS ? FEWEST_SAMPLES : USUAL_SAMPLES);
}

void turn_to(worker *self, const gsp_request *request, size_t number) {
    self->at_work = number;
    if (request->rounds)
        (void)!pwrite(GSP_WORKER_MEMORY, &number, sizeof number,
                      gsp_offset_of_image_number(self->setup));
}

bool time_images(worker *self, const gsp_request *request, image *images,
                 gsp_outcome_of_run *outcomes, size_t count, gpuspec_error **err) {
    if (!request->rounds) {
        while (outcomes->verdict == GPUSPEC_MEASURED && add_sample(self, images, outcomes, err) &&
               !has_enough(request, outcomes))
            continue;
        return !*err;
    }
    /* Each round starts one further on, so that no image always follows the same one. */
    warm_up(self, err);
    for (size_t turn = 0;
         !*err && turn < (size_t)GSP_MIN(request->rounds, GSP_MOST_SAMPLES) * count; turn++) {
        size_t i = (turn + turn / count) % count;
        turn_to(self, request, i);
        if (outcomes[i].verdict == GPUSPEC_MEASURED)
            add_sample(self, &images[i], &outcomes[i], err);
    }
    return !*err;
}
