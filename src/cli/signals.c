/* Ctrl-C first lets the library stop nvcc and remove its files. Work that cannot be stopped that
 * way is cut off a second later. */
#include "cli/output.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static _Atomic(gpuspec_context *) running_context;
static atomic_int caught_signal;
static atomic_uint seconds_to_stop = 1;

void allow_seconds_to_stop(unsigned seconds) {
    seconds_to_stop = seconds;
}

bool was_signalled(void) {
    return caught_signal != 0;
}

void die_of_caught_signal(void) {
    if (!was_signalled())
        return;
    output_remove_partial_files();
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}

static void on_alarm(int number) {
    (void)number;
    die_of_caught_signal();
}

static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

/* A second signal does not cut the cleaning short: timeout(1), for one, always sends two. */
static void on_signal(int number) {
    if (!atomic_compare_exchange_strong(&caught_signal, &(int){0}, number))
        return;
    gpuspec_context_interrupt(running_context);
    handle(SIGALRM, on_alarm);
    alarm(seconds_to_stop);
}

void stop_cleanly_on_signals(gpuspec_context *context) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    signal(SIGXFSZ, SIG_IGN); /* the write fails instead, and says why */
    running_context = context;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction inherited;
        /* nohup's choice stands. */
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            handle(numbers[i], on_signal);
    }
}

void forget_context(void) {
    running_context = NULL;
}
