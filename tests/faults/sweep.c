/* Fails a scenario's allocations, or its file operations, one by one, each in a new process.
 * By default it tries a spread of the places that they are called from. FAULTS=places tries each
 * place, and FAULTS=all each operation. */
#include "base/file.h"
#include "base/map.h"
#include "base/scratch_dir.h"
#include "faults/injector.h"
#include "faults/scenarios.h"
#include "support/library.h"

#include <execinfo.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

enum { PLACES_BY_DEFAULT = 60, TRIAL_SECONDS = 120 };

/* A trial's process writes this, for the test's to read. */
typedef struct outcome {
    char complaint[512];
    bool gave_error, took_road;
    long blocks; /* the emulator keeps a few for the life of the process */
    int descriptors;
    fault_record faults;
} outcome;

static const scenario *subject;
static outcome *last;

static void complain(const char *when, const char *what) {
    if (!*last->complaint)
        snprintf(last->complaint, sizeof last->complaint, "%s: %s", when, what);
}

/* Returns whether it gave an error. The default may serve for a tuning result, but not silently. */
static bool try_and_judge(session *user, const char *when, bool may_fail) {
    gpuspec_error *error = NULL;
    int answer = scenario_try(subject, user, &error);
    gpuspec_status code = gpuspec_error_code(error);
    bool blames_the_cause = code == GPUSPEC_ERROR_MEMORY ||
                            strstr(gpuspec_error_message(error), "Input/output error") ||
                            strstr(gpuspec_error_message(error), "Not a directory");
    if (error && !(may_fail && blames_the_cause))
        complain(when, gpuspec_error_message(error));
    if (!error && answer != RIGHT_ANSWER)
        complain(when, "a wrong answer");
    if (!error && subject->has_tuning && !user->is_tuned && !user->has_warned)
        complain(when, "the tuning result was dropped in silence");
    gpuspec_error_clear(&error);
    return code != GPUSPEC_OK;
}

/* A lease that could not be removed holds the next builder up for seconds, unless it is old. */
static void pause_and_let_time_pass(fault_kind kind) {
    glob_t leases = {0};
    faults_pause(true);
    if (glob("cache/*.lease", 0, NULL, &leases) == 0 && kind == FAULT_MEMORY)
        complain("under the fault", "a lease is left");
    for (size_t i = 0; i < leases.gl_pathc; i++)
        utime(leases.gl_pathv[i], &(struct utimbuf){0});
    globfree(&leases);
}

static void run_trial(fault_plan plan) {
    session user = {0}, next_user = {0};
    alarm(TRIAL_SECONDS);
    faults_start(plan, &last->faults);
    last->gave_error = try_and_judge(&user, "under the fault", true);
    pause_and_let_time_pass(plan.kind);
    last->took_road = gpuspec_context_count(user.context, subject->road) == 1;
    if (last->gave_error)
        try_and_judge(&user, "on a retry", false);
    faults_pause(false);
    gpuspec_context_free(user.context);
    faults_pause(true);
    if (waitpid(-1, NULL, WNOHANG) >= 0)
        complain("at the end", "a child process is left");
    if (test_count_files("scratch") && !last->faults.spared_a_file)
        complain("at the end", "a temporary file is left");
    try_and_judge(&next_user, "in a new context", false);
    if (next_user.has_warned)
        complain("in a new context", "a warning");
    gpuspec_context_free(next_user.context);
}

static bool exits_cleanly(pid_t child) {
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void run_trial_apart(fault_plan plan) {
    if (!subject->keeps_cache)
        gsp_scratch_dir_remove("cache");
    gsp_scratch_dir_remove("scratch");
    gsp_directory_make("scratch", NULL);
    memset(last, 0, offsetof(outcome, faults.places));
    pid_t child = fork();
    if (child == 0) {
        long blocks = live_blocks();
        run_trial(plan);
        last->blocks = live_blocks() - blocks;
        last->descriptors = test_count_files("/proc/self/fd");
        _exit(0);
    }
    if (!exits_cleanly(child))
        complain("the process", "crashed or hung");
}

static void prepare_apart(void) {
    pid_t child = fork();
    if (child == 0) {
        if (subject->prepare)
            subject->prepare(subject);
        _exit(0);
    }
    ck_assert(exits_cleanly(child));
}

/* Lists the numbers of the operations to fail, from a trial in which none did. */
static void choose_operations(gsp_buffer *numbers) {
    const char *extent = getenv("FAULTS");
    bool takes_all = extent && gsp_equal(extent, "all");
    gsp_map seen = {0};
    ck_assert_uint_le(last->faults.operations, MOST_OPERATIONS);
    for (size_t number = 1; number <= last->faults.operations; number++) {
        uintptr_t *place = &last->faults.places[number - 1];
        if (takes_all || !gsp_map_get(&seen, place, sizeof *place))
            gsp_buffer_append(numbers, &number, sizeof number);
        gsp_map_put(&seen, place, sizeof *place, place);
    }
    gsp_map_free(&seen);
    size_t *items = (size_t *)numbers->data, count = GSP_BUFFER_COUNT(numbers, size_t);
    size_t kept = extent ? count : GSP_MIN(count, PLACES_BY_DEFAULT);
    for (size_t i = 0; i < kept; i++)
        items[i] = items[i * count / kept];
    gsp_buffer_truncate(numbers, kept * sizeof *items);
}

static bool survives(fault_plan plan, long blocks, int descriptors) {
    run_trial_apart(plan);
    if (last->blocks > blocks)
        complain("at the end", "memory has leaked");
    if (last->descriptors != descriptors)
        complain("at the end", "a descriptor has leaked");
    if (!*last->complaint)
        return true;
    fprintf(stderr, "%s, operation %zu%s fails; %s\n", subject->name, plan.first,
            plan.lasting ? " and each later one" : "", last->complaint);
    backtrace_symbols_fd(last->faults.stack, STACK_DEPTH, STDERR_FILENO);
    return false;
}

static void sweep(int row, fault_kind kind) {
    subject = &scenarios[row];
    last = mmap(NULL, sizeof *last, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(last, MAP_FAILED);
    unsetenv("GPUSPEC_COMPILER");
    scenario_write_files(subject);
    prepare_apart();
    setenv("TMPDIR", "scratch", 1);
    run_trial_apart((fault_plan){.kind = kind});
    ck_assert_msg(!*last->complaint, "%s", last->complaint);
    ck_assert(last->took_road);

    gsp_buffer numbers = {0};
    choose_operations(&numbers);
    size_t operations = last->faults.operations, trials = 2 * GSP_BUFFER_COUNT(&numbers, size_t);
    size_t errors = 0, fired = 0, failures = 0;
    long blocks = last->blocks;
    int descriptors = last->descriptors;
    for (size_t i = 0; i < trials; i++) {
        fault_plan plan = {kind, ((size_t *)numbers.data)[i / 2], .lasting = i % 2};
        failures += !survives(plan, blocks, descriptors);
        errors += last->gave_error;
        fired += last->faults.fired;
    }
    gsp_buffer_free(&numbers);
    printf("# %s: %zu operations, %zu trials, %zu errors\n", subject->name, operations, trials,
           errors);
    fflush(stdout);
    ck_assert_uint_eq(failures, 0);
    ck_assert_msg(fired > trials / 2, "the faults do not reach the library");
}

TEST_EACH(any_allocation_can_fail, scenarios) {
    sweep(row, FAULT_MEMORY);
}

TEST_EACH(any_file_operation_can_fail, scenarios) {
    sweep(row, FAULT_FILE);
}
