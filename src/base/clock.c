#include "base/clock.h"

#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double gsp_now(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double gsp_thread_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}
