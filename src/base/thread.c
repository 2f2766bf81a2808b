#include "base/thread.h"

#include "base/file.h"

#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static unsigned cores_in_mask(void) {
    cpu_set_t mask;
    long cores = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask)
                                                               : sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)GSP_MAX(cores, 1);
}

/* The file holds "QUOTA PERIOD", with "max" for no quota. */
static unsigned cores_in_quota(void) {
    gsp_buffer text = {0};
    unsigned long quota = 0, period = 0;
    if (gsp_file_read("/sys/fs/cgroup/cpu.max", &text, NULL)) {
        char *rest;
        quota = strtoul(gsp_buffer_text(&text), &rest, 10);
        period = strtoul(rest, NULL, 10);
    }
    gsp_buffer_free(&text);
    return quota && period ? (unsigned)((quota + period - 1) / period) : UINT_MAX;
}

unsigned gsp_usable_cores(void) {
    unsigned mask = cores_in_mask(), quota = cores_in_quota();
    return GSP_MIN(mask, quota);
}

bool gsp_thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}
