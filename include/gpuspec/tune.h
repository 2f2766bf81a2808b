/* The tuner finds a kernel's fastest tunable values on the caller's arguments, and stores them.
 *
 * Candidates run in a helper program on copies of the buffers, so the caller's memory and CUDA
 * context are safe from them. Each must give the right answer before its time counts. */
#ifndef GPUSPEC_TUNE_H
#define GPUSPEC_TUNE_H

#include <gpuspec.h>
#include <gpuspec/search.h>

typedef enum gpuspec_role {
    GPUSPEC_INPUT,  /* must stay as it is */
    GPUSPEC_OUTPUT, /* is checked */
    GPUSPEC_INOUT,  /* is read, written and checked */
    GPUSPEC_SCRATCH /* may end up as anything */
} gpuspec_role;

/* Memory that the kernel's arguments point into, on the device or the host. It is only read.
 * Buffers may overlap. A list ends with {0}; one with a type but no data is passed over. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order in which it is written */
typedef struct gpuspec_buffer {
    const void *data;
    gpuspec_type type;
    size_t count;
    gpuspec_role role;
    const void *answer; /* NULL takes the default config's output for the answer */
    double tolerance;   /* relative; 0 for the type's own */
} gpuspec_buffer;

typedef enum gpuspec_verdict {
    GPUSPEC_MEASURED,
    GPUSPEC_SAME_CODE,   /* as a measured one, whose time it has */
    GPUSPEC_CONSTRAINED, /* the template refused it */
    GPUSPEC_NOT_COMPILED,
    GPUSPEC_TOO_LARGE, /* for the device's threads, registers or shared memory */
    GPUSPEC_FAULTED,
    GPUSPEC_TIMED_OUT,
    GPUSPEC_WRONG
} gpuspec_verdict;

/* "measured", "same code", "not compiled" and so on. */
GPUSPEC_API const char *gpuspec_verdict_name(gpuspec_verdict verdict);

/* Times are in milliseconds. With no samples, the other two are NaN. */
typedef struct gpuspec_timing {
    const double *samples;
    size_t count;
    double median;
    double spread; /* between the quartiles */
} gpuspec_timing;

typedef struct gpuspec_trial {
    const gpuspec_config *values; /* of the tunables that this candidate has */
    gpuspec_verdict verdict;
    const char *message;   /* why it failed, with the compiler's log; else "" */
    gpuspec_timing timing; /* in the search */
    gpuspec_timing final;  /* of a finalist, interleaved with the others */
    double compile_seconds;
    double ended_seconds; /* since this search began; 0 if an earlier one measured it */
} gpuspec_trial;

/* A search's state. It belongs to the library, and only grows at its end. */
typedef struct gpuspec_tuning {
    const char *program, *kernel, *device;
    gpuspec_size size;
    const gpuspec_config *options;      /* the part of the config that stays fixed */
    const char *const *names;           /* of the tunables; ends with NULL */
    const gpuspec_trial *const *trials; /* in the order in which they ended */
    size_t trial_count;
    size_t earlier_count;          /* the first trials, which earlier searches stored */
    const gpuspec_trial *baseline; /* the default config's; NULL until it has ended */
    const gpuspec_trial *best;     /* so far, and at the end the winner; NULL while none is right */
    double space_size;             /* allowed configs; an estimate for a large space */
    double seconds, seconds_left;  /* the second is an estimate */
    bool finished;                 /* it was not stopped early */
    bool recalled;                 /* a stored result served, and nothing was measured */
} gpuspec_tuning;

/* Called on the caller's thread, several times a second. False stops the search, which keeps what
 * it has found. */
typedef bool gpuspec_progress_function(const gpuspec_tuning *tuning, void *user);

/* Several processes that make the same call and share one search, as over MPI. Rank 0 leads and
 * stores; all get the winner. Messages between two ranks must keep their order. */
typedef struct gpuspec_team {
    int rank, size;
    void (*send)(void *user, int rank, const char *message);
    /* Does not wait: NULL if nothing has come. The library releases the message with free(). */
    char *(*receive)(void *user, int *rank);
    void *user;
} gpuspec_team;

typedef struct gpuspec_tune_options {
    size_t struct_size;
    const char *kernel; /* NULL if there is only one */
    /* A struct that the program's fields describe. Its tunable members are the default config, if
     * the space has that, and get the winner. */
    void *config;
    const gpuspec_config *values; /* these stay fixed, tunables too */
    const gpuspec_launch_options *launch;
    const gpuspec_arg *args; /* GPUSPEC_ARGS fills these two */
    size_t arg_count;
    const gpuspec_buffer *buffers;
    /* Lists of texts, ended by NULL, that add to the template's tune() and constrain(). */
    const char *const *choices; /* "block=128,64,256"; the first value is the default */
    const char *const *where;   /* "block * items <= 2048", in Lua */
    /* The budget. With neither it is 30 seconds, or no limit for an exhaustive search.
     * Tries count those of earlier searches too. */
    double seconds;
    size_t tries;
    gpuspec_strategy strategy;
    uint64_t seed;
    double candidate_seconds; /* limit on one candidate: 5, plus 30 runs of the default config */
    bool warm_cache;          /* leave the L2 cache as the last run left it, in place of cold */
    bool afresh;              /* use no stored result or timing */
    unsigned workers;         /* the default is one for each visible GPU of the device's model */
    gpuspec_progress_function *progress;
    void *user;
    const gpuspec_team *team;
} gpuspec_tune_options;

#define GPUSPEC_TUNE(...) GPUSPEC_OPTIONS_(gpuspec_tune_options, __VA_ARGS__)

/* Returns at once if a finished search of this space, with at least this budget, is stored.
 * Release the result with gpuspec_tuning_free. */
GPUSPEC_API gpuspec_tuning *gpuspec_tune(gpuspec_program *program,
                                         const gpuspec_tune_options *options, gpuspec_error **err);
GPUSPEC_API void gpuspec_tuning_free(gpuspec_tuning *tuning);

typedef enum gpuspec_report_format {
    GPUSPEC_TABLE, /* plain text: the finalists, and the failures by cause */
    GPUSPEC_HTML,  /* one page that needs no other file */
    GPUSPEC_T4     /* the JSON results format of Kernel Tuner and KTT */
} gpuspec_report_format;

/* Release it with free(). */
GPUSPEC_API char *gpuspec_tuning_report(const gpuspec_tuning *tuning, gpuspec_report_format format,
                                        gpuspec_error **err);

/* `.args = ..., .arg_count = ...` for a kernel's arguments, as GPUSPEC_LAUNCH takes them. In C++
 * they live until the end of the statement. */
#ifdef __cplusplus
template <class... T> struct gpuspec_args_ { gpuspec_arg items[sizeof...(T) + 1]; };
template <class... T> inline gpuspec_args_<T...> gpuspec_make_args_(const T &...values) {
    return {{gpuspec_arg_(values)..., gpuspec_arg()}};
}
#define GPUSPEC_ARGS(...)                                                                          \
    .args = gpuspec_temporary_(gpuspec_make_args_(__VA_ARGS__))->items,                            \
    .arg_count = sizeof(gpuspec_make_args_(__VA_ARGS__)) / sizeof(gpuspec_arg) - 1
#else
#define GPUSPEC_ARGS(...) GPUSPEC_COUNTED_ARGS_(GPUSPEC_COUNT_(0, __VA_ARGS__), __VA_ARGS__, 0)
#define GPUSPEC_COUNTED_ARGS_(count, ...)                                                          \
    .args = (const gpuspec_arg[]){GPUSPEC_JOIN_(GPUSPEC_ARGS, count)(__VA_ARGS__)},                \
    .arg_count = (count)
#endif

#endif
