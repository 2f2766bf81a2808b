#include "base/fork.h"

#include <pthread.h>

/* Written only in a new child, which has one thread. getpid() would cost a system call a launch. */
static bool forked;

static void note_fork(void) {
    forked = true;
}

static void install_handler(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

void gsp_fork_watch(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
}

bool gsp_fork_check(gpuspec_error **err) {
    return !forked ||
           gsp_fail(err, GPUSPEC_ERROR_FORKED,
                    "this process was forked after its parent used the device or built in the "
                    "background, and neither survives fork(): fork first, or exec a new program");
}
