#include "base/process.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 20, LARGEST_OUTPUT = 1 << 26 };

static bool is_overridden(const char *entry, const char *const *variables) {
    for (; variables && *variables; variables++)
        if (strncmp(entry, *variables, strcspn(*variables, "=") + 1) == 0)
            return true;
    return false;
}

static void list_environment(const char *const *variables, gsp_buffer *list) {
    for (char **entry = environ; entry && *entry; entry++)
        if (!is_overridden(*entry, variables))
            gsp_buffer_append(list, entry, sizeof *entry);
    for (; variables && *variables; variables++)
        gsp_buffer_append(list, variables, sizeof *variables);
    gsp_buffer_append(list, &(char *){NULL}, sizeof(char *));
}

/* The child leads a process group, so that one signal reaches all that it starts, and it
 * inherits none of the host program's ignored or blocked signals. */
static void detach(posix_spawnattr_t *attributes) {
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                             POSIX_SPAWN_SETSIGMASK);
}

/* Returns 0 or an errno value. */
static int spawn(const gsp_process *process, int output, const int *passed, pid_t *child) {
    gsp_buffer environment = {0};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    list_environment(process->variables, &environment);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    detach(&attributes);
    bool prepared =
        !environment.failed && !posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) &&
        !posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) &&
        !posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) &&
        !(process->directory && posix_spawn_file_actions_addchdir_np(&actions, process->directory));
    for (int i = 0; passed && i < 2; i++)
        prepared = prepared && !posix_spawn_file_actions_adddup2(&actions, passed[i], 3 + i);
    int problem = prepared ? posix_spawn(child, process->argv[0], &actions, &attributes,
                                         (char *const *)process->argv, (char **)environment.data)
                           : ENOMEM;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    gsp_buffer_free(&environment);
    return problem;
}

static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/* A process that another thread forked may hold the pipe open, so its end is not the only sign. */
static bool collect_output(const gsp_process *process, pid_t child, int pipe, gsp_buffer *output,
                           gpuspec_error **err) {
    double deadline = gsp_now() + process->timeout_seconds;
    for (bool ended = false;;) {
        if (gsp_cancelled(process->cancel))
            return gsp_fail(err, GPUSPEC_ERROR_CANCELLED, "%s was cancelled", process->argv[0]);
        if (gsp_now() > deadline)
            return gsp_fail(err, GPUSPEC_ERROR_LIMIT, "%s was stopped at its limit of %g s",
                            process->argv[0], process->timeout_seconds);
        struct pollfd watch = {.fd = pipe, .events = POLLIN};
        if (poll(&watch, 1, ended ? 0 : pipe < 0 ? 1 : POLL_MILLISECONDS) > 0) {
            char chunk[1 << 14];
            ssize_t got = TEMP_FAILURE_RETRY(read(pipe, chunk, sizeof chunk));
            if (got > 0 && output->size < LARGEST_OUTPUT)
                gsp_buffer_append(output, chunk, (size_t)got);
            if (got > 0)
                continue;
            pipe = -1;
        }
        if (ended)
            return gsp_buffer_ok(output, err);
        ended = has_ended(child);
    }
}

int gsp_process_wait(pid_t child) {
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return GSP_EXIT_UNKNOWN;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool gsp_process_run(const gsp_process *process, gsp_buffer *output, int *exit_status,
                     gpuspec_error **err) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return gsp_fail_errno(err, GPUSPEC_ERROR_FILE, errno, "cannot start %s", process->argv[0]);
    pid_t child = 0;
    int problem = spawn(process, ends[1], NULL, &child);
    close(ends[1]);
    bool finished = problem ? gsp_fail_errno(err, GPUSPEC_ERROR_TOOLKIT, problem, "cannot start %s",
                                             process->argv[0])
                            : collect_output(process, child, ends[0], output, err);
    close(ends[0]);
    if (problem)
        return false;
    if (!finished)
        kill(-child, SIGKILL);
    *exit_status = gsp_process_wait(child);
    return finished;
}

bool gsp_process_start(const char *const *argv, const int passed[2], pid_t *child,
                       gpuspec_error **err) {
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    int problem = nowhere < 0 ? errno : spawn(&(gsp_process){.argv = argv}, nowhere, passed, child);
    if (nowhere >= 0)
        close(nowhere);
    return !problem || gsp_fail_errno(err, GPUSPEC_ERROR_FILE, problem, "cannot start %s", argv[0]);
}

void gsp_process_stop(pid_t child) {
    kill(-child, SIGKILL);
    gsp_process_wait(child);
}
