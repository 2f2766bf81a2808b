#include "compile/nvrtc_farm.h"

#include "base/helper.h"
#include "base/process.h"
#include "base/thread.h"
#include "compile/nvrtc_remote.h"

#include <poll.h>
#include <unistd.h>

void gsp_nvrtc_farm_init(gsp_nvrtc_farm *farm, const char *chosen_helper) {
    *farm = (gsp_nvrtc_farm){.lock = PTHREAD_MUTEX_INITIALIZER, .chosen_helper = chosen_helper};
}

/* -1 if there is none. One that has something to say has ended. */
static int take_idle(gsp_nvrtc_farm *farm) {
    while (farm->idle.size) {
        int socket;
        memcpy(&socket, farm->idle.data + farm->idle.size - sizeof socket, sizeof socket);
        gsp_buffer_truncate(&farm->idle, farm->idle.size - sizeof socket);
        if (poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, 0) == 0)
            return socket;
        close(socket);
    }
    return -1;
}

void gsp_nvrtc_farm_destroy(gsp_nvrtc_farm *farm) {
    for (int socket; (socket = take_idle(farm)) >= 0;)
        close(socket);
    gsp_buffer_free(&farm->idle);
}

static int start_helper(const gsp_nvrtc_farm *farm, const gsp_nvrtc *nvrtc, pid_t *starter) {
    gsp_arena arena = {0};
    const char *argv[] = {gsp_helper_find(&arena, farm->chosen_helper, NULL), GSP_NVRTC_SERVICE,
                          nvrtc->path, NULL};
    int socket = argv[0] ? gsp_helper_start(argv, -1, starter, NULL) : -1;
    gsp_arena_free(&arena);
    return socket;
}

/* `socket` is -1 if no helper is idle. A new one's first process ends at once. */
static bool run_in_helper(gsp_nvrtc_farm *farm, int socket, const gsp_nvrtc *nvrtc,
                          const gsp_nvrtc_call *call, const gsp_nvrtc_output *output, int *result) {
    pid_t starter = 0;
    socket = socket >= 0 ? socket : start_helper(farm, nvrtc, &starter);
    bool answered = socket >= 0 && gsp_nvrtc_ask(socket, call, output, result);
    pthread_mutex_lock(&farm->lock);
    farm->busy_helpers--;
    farm->busy_here += !answered;
    if (answered)
        gsp_buffer_append(&farm->idle, &socket, sizeof socket);
    if (socket >= 0 && (!answered || farm->idle.failed))
        close(socket);
    pthread_mutex_unlock(&farm->lock);
    if (socket >= 0 && starter)
        gsp_process_wait(starter);
    return answered;
}

int gsp_nvrtc_farm_run(gsp_nvrtc_farm *farm, const gsp_nvrtc *nvrtc, const gsp_nvrtc_call *call,
                       const gsp_nvrtc_output *output) {
    pthread_mutex_lock(&farm->lock);
    if (farm->busy_here && !farm->most_helpers)
        farm->most_helpers = GSP_MAX(gsp_usable_cores(), 2) - 1;
    bool needs_helper = farm->busy_here && farm->busy_helpers < farm->most_helpers;
    int socket = needs_helper ? take_idle(farm) : -1, result;
    ++*(needs_helper ? &farm->busy_helpers : &farm->busy_here);
    pthread_mutex_unlock(&farm->lock);
    if (needs_helper && run_in_helper(farm, socket, nvrtc, call, output, &result))
        return result;
    result = gsp_nvrtc_run(nvrtc, call, output);
    pthread_mutex_lock(&farm->lock);
    farm->busy_here--;
    pthread_mutex_unlock(&farm->lock);
    return result;
}
