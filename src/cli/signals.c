/* Ctrl-C first lets the library stop nvcc and remove its files. Work that cannot be stopped that
 * way is cut off a second later. */
#include "cli/cli.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static _Atomic(gpuspec_context *) running_context;
static atomic_int caught_signal;

bool was_signalled(void) {
    return caught_signal != 0;
}

void die_of_caught_signal(void) {
    if (!was_signalled())
        return;
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}

static void on_signal(int number) {
    if (number == SIGALRM || was_signalled()) {
        die_of_caught_signal();
        return;
    }
    caught_signal = number;
    gpuspec_context_interrupt(running_context);
    alarm(1);
}

void stop_cleanly_on_signals(gpuspec_context *context) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM};
    running_context = context;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction inherited;
        /* nohup's choice stands. */
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(numbers[i],
                      &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
}

void forget_context(void) {
    running_context = NULL;
}
