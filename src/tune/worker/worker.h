/* gpuspec-worker: runs the tuner's candidates, so that a fault or a hang costs only this process.
 */
#ifndef GSP_TUNE_WORKER_H
#define GSP_TUNE_WORKER_H

#include "core/context.h"
#include "device/function.h"
#include "tune/protocol.h"

enum { MOST_IMAGES = 16 };

typedef struct image {
    gsp_module module;
    gsp_function function;
    gsp_buffer args; /* of gpuspec_arg, which point into the request */
} image;

typedef struct worker {
    const gsp_setup *setup;
    const gsp_region *regions;
    const gsp_span *spans;
    size_t region_count, span_count;
    gpuspec_context *context;
    gsp_device *device;
    gsp_variable_values variables, no_variables;
    char *shared; /* the file in memory */
    /* On the device. Candidates see `work`, which starts each run as a copy of `start`. */
    char *work, *start, *answers;
    void *filler;
    size_t filler_size;
    uint64_t *faults;
    double *scales; /* for each span; NULL until the answers are there */
    size_t at_work; /* the image, among those of the request */
    gsp_module checker;
    gsp_function compare, poison, prepare;
} worker;

/* image.c */
/* Turns the caller's addresses into ours, wherever an aligned word holds one. */
void relocate(const worker *self, char *bytes, size_t size);
bool module_open(worker *self, gsp_module *module, gsp_variable_values *variables, gsp_part ptx,
                 gsp_part cubin, gpuspec_error **err);
bool function_open(worker *self, gsp_function *function, gsp_module *module, const char *symbol,
                   gpuspec_error **err);
/* Close it after a failure too. */
bool image_open(worker *self, image *it, const gsp_part *parts, gpuspec_error **err);
void image_close(image *it);
bool image_launch(const worker *self, image *it, gpuspec_error **err);

/* check.c */
/* Makes the answers from the default config, which is NULL if it could not be loaded, and poisons
 * each output that it writes without reading. */
bool take_reference(worker *self, image *reference, gpuspec_error **err);
/* Runs it once from the start. False with no error if the outcome says what is wrong. */
bool run_and_check(worker *self, image *it, gsp_outcome_of_run *outcome, gpuspec_error **err);
bool restore_outputs(const worker *self, gpuspec_error **err);

/* timing.c */
bool warm_up(worker *self, gpuspec_error **err);
/* Whatever goes wrong from now on, even the end of the process, is that image's doing. */
void turn_to(worker *self, const gsp_request *request, size_t number);
/* Times the images whose verdict is still good. */
bool time_images(worker *self, const gsp_request *request, image *images,
                 gsp_outcome_of_run *outcomes, size_t count, gpuspec_error **err);

#define LAUNCH_OWN(self, kernel, count, err, ...)                                                  \
    launch_own(self, &(self)->kernel, count, &(gpuspec_tune_options){GPUSPEC_ARGS(__VA_ARGS__)},   \
               err)
bool launch_own(const worker *self, gsp_function *function, uint64_t count,
                const gpuspec_tune_options *with, gpuspec_error **err);

#endif
