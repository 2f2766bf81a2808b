#include "tune/worker/worker.h"

#include "base/thread.h"
#include "compile/nvrtc_remote.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* An endless kernel or compile must not outlive a caller that was killed. */
static void *end_with_caller(void *unused) {
    while (poll(&(struct pollfd){.fd = GSP_WORKER_SOCKET, .events = POLLRDHUP}, 1, -1) <= 0)
        continue;
    _exit(unused != NULL);
}

static void blame(gsp_outcome_of_run *outcome, gpuspec_error **err) {
    gpuspec_status code = gpuspec_error_code(*err);
    if (code == GPUSPEC_OK)
        return;
    bool is_refused = code == GPUSPEC_ERROR_LIMIT || code == GPUSPEC_ERROR_USAGE ||
                      strstr(gpuspec_error_message(*err), "OUT_OF_RESOURCES");
    *outcome = (gsp_outcome_of_run){is_refused ? GPUSPEC_TOO_LARGE : GPUSPEC_FAULTED,
                                    .spoils_worker = !is_refused};
    snprintf(outcome->complaint, sizeof outcome->complaint, "%s", gpuspec_error_message(*err));
    gpuspec_error_clear(err);
}

static bool open_device(worker *self, gpuspec_error **err) {
    char device[32] = "cpu";
    if (self->setup->device != GSP_EMULATOR)
        snprintf(device, sizeof device, "gpu:%d", self->setup->device);
    unsetenv("GPUSPEC_BUNDLE");
    self->context = gpuspec_context_new(
        GPUSPEC_CONTEXT(.device = device, .cache_dir = "off", .log = "off"), err);
    self->device = self->context ? gsp_context_device(self->context, err) : NULL;
    /* The context stays current for good. */
    return self->device && gsp_device_enter(self->device, &(gsp_scope){0}, err);
}

static bool allocate(worker *self, gpuspec_error **err) {
    const gsp_setup *setup = self->setup;
    int cache_size = 0;
    self->shared = mmap(NULL, setup->arena_size + setup->answers_size, PROT_READ | PROT_WRITE,
                        MAP_SHARED, GSP_WORKER_MEMORY, 0);
    if (self->shared == MAP_FAILED)
        return gsp_fail_errno(err, GPUSPEC_ERROR_MEMORY, errno, "cannot map the buffers");
    if (!setup->warm_cache && !self->device->info.emulated)
        self->device->driver.DeviceGetAttribute(&cache_size, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE,
                                                self->device->handle);
    self->filler = gpuspec_alloc(self->context, self->filler_size = 3 * (size_t)cache_size, err);
    self->faults = gpuspec_alloc(self->context, 2 * sizeof *self->faults, err);
    self->start = gpuspec_upload(self->context, self->shared, setup->arena_size, err);
    self->answers = gpuspec_alloc(self->context, setup->answers_size, err);
    self->work = gpuspec_alloc(self->context, setup->arena_size, err);
    return gpuspec_fill_async(self->context, self->filler, 0, self->filler_size, NULL, err);
}

static bool set_up(worker *self, const gsp_message *message, gpuspec_error **err) {
    const gsp_part *parts = gsp_message_parts(message),
                   *end = parts + gsp_message_part_count(message);
    if (parts->size != sizeof(gsp_setup) || !gsp_equal(parts->bytes, PACKAGE_VERSION))
        return gsp_fail(err, GPUSPEC_ERROR_UNSUPPORTED,
                        "it is of release " PACKAGE_VERSION
                        ", and the library is not: install both together");
    *self = (worker){.setup = (const gsp_setup *)parts->bytes,
                     .regions = (const gsp_region *)parts[GSP_REGIONS_PART].bytes,
                     .spans = (const gsp_span *)parts[GSP_SPANS_PART].bytes,
                     .region_count = parts[GSP_REGIONS_PART].size / sizeof(gsp_region),
                     .span_count = parts[GSP_SPANS_PART].size / sizeof(gsp_span)};
    gsp_variable_values_init(&self->variables);
    gsp_variable_values_init(&self->no_variables);
    bool ready = open_device(self, err) && allocate(self, err) &&
                 module_open(self, &self->checker, &self->no_variables, parts[GSP_CHECKER_PTX_PART],
                             parts[GSP_CHECKER_CUBIN_PART], err) &&
                 function_open(self, &self->compare, &self->checker, "compare", err) &&
                 function_open(self, &self->poison, &self->checker, "poison", err) &&
                 function_open(self, &self->prepare, &self->checker, "prepare", err);
    for (const gsp_part *pair = parts + GSP_SETUP_PARTS; ready && pair < end; pair += 2) {
        relocate(self, (char *)pair[1].bytes, pair[1].size);
        ready = gsp_variable_values_set(&self->variables, pair[0].bytes, pair[1].bytes,
                                        pair[1].size, err);
    }
    return ready && warm_up(self, err);
}

/* False if this process should run nothing more. */
static bool serve(worker *self, const gsp_message *message) {
    static image images[MOST_IMAGES];
    static gsp_outcome_of_run outcomes[MOST_IMAGES];
    const gsp_part *parts = gsp_message_parts(message);
    const gsp_request *request = (const gsp_request *)parts->bytes;
    size_t count = GSP_MIN(gsp_message_part_count(message) / GSP_IMAGE_PARTS, MOST_IMAGES);
    gpuspec_error *err = NULL;
    bool is_sound = true;
    memset(outcomes, 0, sizeof outcomes);
    self->at_work = 0;
    if (request->is_reference && !count)
        take_reference(self, NULL, &err);
    for (size_t i = 0; i < count; i++) {
        turn_to(self, request, i);
        if (image_open(self, &images[i], parts + 1 + i * GSP_IMAGE_PARTS, &err) &&
            (!request->is_reference || take_reference(self, &images[i], &err)))
            run_and_check(self, &images[i], &outcomes[i], &err);
        blame(&outcomes[i], &err);
        is_sound &= !outcomes[i].spoils_worker;
    }
    if (count && is_sound)
        time_images(self, request, images, outcomes, count, &err);
    blame(&outcomes[self->at_work], &err);
    is_sound &= !outcomes[self->at_work].spoils_worker;
    /* One that keeps state in a variable may be right only the first time. */
    for (size_t i = 0; is_sound && i < count; i++) {
        turn_to(self, request, i);
        if (outcomes[i].verdict == GPUSPEC_MEASURED)
            run_and_check(self, &images[i], &outcomes[i], &err);
        blame(&outcomes[i], &err);
        is_sound = !outcomes[i].spoils_worker;
    }
    is_sound = gsp_message_send(
                   GSP_WORKER_SOCKET,
                   &(gsp_part){(const char *)outcomes, GSP_MAX(count, 1) * sizeof *outcomes}, 1) &&
               is_sound;
    for (size_t i = 0; is_sound && i < count; i++)
        image_close(&images[i]);
    return is_sound;
}

/* Whoever waits for the end of one of the program's pipes must not wait for us. */
static bool close_inherited(void) {
    DIR *listing = opendir("/proc/self/fd");
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > GSP_WORKER_SOCKET && descriptor != dirfd(listing))
            close(descriptor);
    }
    return listing && closedir(listing) == 0;
}

/* As nobody's child, so that a program that waits for all of its own does not wait for us. */
static bool compile_for_library(const char *nvrtc_path) {
    pthread_t watcher;
    return close_inherited() && daemon(true, true) == 0 &&
           gsp_thread_start(&watcher, end_with_caller, NULL) && gsp_nvrtc_serve(nvrtc_path);
}

int main(int argc, char **argv) {
    static worker self;
    static gsp_message setup, request;
    gsp_outcome_of_run greeting = {.verdict = GPUSPEC_MEASURED};
    gpuspec_error *err = NULL;
    pthread_t watcher;
    if (argc == 3 && gsp_equal(argv[1], GSP_NVRTC_SERVICE))
        _exit(compile_for_library(argv[2]) ? EXIT_SUCCESS : EXIT_FAILURE);
    if (argc > 1 || !gsp_message_receive(GSP_WORKER_SOCKET, &setup) ||
        !gsp_thread_start(&watcher, end_with_caller, NULL)) {
        fputs("gpuspec-worker is started by libgpuspec; see gpuspec tune.\n", stderr);
        return 2;
    }
    bool is_sound = set_up(&self, &setup, &err);
    blame(&greeting, &err);
    gsp_message_send(GSP_WORKER_SOCKET, &(gsp_part){(const char *)&greeting, sizeof greeting}, 1);
    while (is_sound && gsp_message_receive(GSP_WORKER_SOCKET, &request)) {
        is_sound = serve(&self, &request);
        gsp_message_free(&request);
    }
    _exit(is_sound ? EXIT_SUCCESS : EXIT_FAILURE);
}
