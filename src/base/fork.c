#include "base/fork.h"

#include <pthread.h>

bool gsp_forked;

static void note_fork(void) {
    gsp_forked = true;
}

static void install_handler(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

void gsp_fork_watch(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
}
