/* The library's main paths, each from no context to an answer, as a user would write it. */
#ifndef TESTS_FAULTS_SCENARIOS_H
#define TESTS_FAULTS_SCENARIOS_H

#include <gpuspec/ops.h>

enum { RIGHT_ANSWER = 42 };

/* What a user would keep for a second try. Start it as {0}. */
typedef struct session {
    gpuspec_context *context;
    gpuspec_program *program;
    _Atomic bool has_warned;
    bool is_tuned;
} session;

typedef struct scenario {
    const char *name;
    void (*prepare)(const struct scenario *self); /* NULL, or leaves files for all tries */
    int (*answer)(session *user, gpuspec_error **err);
    const char *path; /* of the program */
    gpuspec_context_options options;
    gpuspec_counter road; /* is 1 after a try in which nothing failed */
    bool keeps_cache, has_tuning;
} scenario;

enum { SCENARIO_COUNT = 7 };
extern const scenario scenarios[SCENARIO_COUNT];

/* Writes the sources, and leaves the process fit to fork. */
void scenario_write_files(const scenario *self);
/* Makes what the session still lacks, and goes on to the answer. */
int scenario_try(const scenario *self, session *user, gpuspec_error **err);

#endif
