/* What ten times the input costs each reader. It needs no GPU. Arguments choose jobs by part of
 * their names. The readers are the fuzzer's, so times include their checks of what was read. */
#include "jobs.h"

#include "base/clock.h"
#include "base/scratch_dir.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { RUNS = 3, FACTOR = 10 };

static double least_seconds(const job *it, size_t count, gpuspec_error **err) {
    gsp_buffer input = {0};
    if (it->write)
        it->write(&input, count);
    else
        expand(&input, it->pattern, count);
    double least = INFINITY;
    for (int run = 0; run < RUNS && gsp_buffer_ok(&input, err) && !*err; run++) {
        double start = gsp_thread_seconds();
        it->read(input.data, input.size, err);
        least = fmin(least, gsp_thread_seconds() - start);
    }
    gsp_buffer_free(&input);
    return least;
}

static bool is_chosen(const job *it, char **parts) {
    bool chosen = !*parts;
    for (; *parts; parts++)
        chosen |= strstr(it->name, *parts) != NULL;
    return chosen;
}

static void measure(const job *jobs, char **parts, gpuspec_error **err) {
    for (const job *it = jobs; it->name && !*err; it++) {
        if (!is_chosen(it, parts))
            continue;
        double small = least_seconds(it, it->count, err),
               large = least_seconds(it, FACTOR * it->count, err);
        if (*err)
            gsp_error_prefix(err, "%s: ", it->name);
        else
            printf("%-40s %8zu %9.1f %9.1f %6.1f\n", it->name, it->count, 1e3 * small, 1e3 * large,
                   large / small);
        fflush(stdout);
    }
}

int main(int argc, char **argv) {
    (void)argc;
    gsp_arena arena = {0};
    gpuspec_error *err = NULL;
    char *directory = gsp_scratch_dir_make(&arena, &err);
    if (directory && chdir(directory) != 0)
        gpuspec_error_set(&err, GPUSPEC_ERROR_FILE, "cannot enter %s", directory);
    printf("%-40s %8s %9s %9s %6s\n", "processor time of", "n", "n, ms", "10n, ms", "ratio");
    measure(text_jobs, argv + 1, &err);
    measure(store_jobs, argv + 1, &err);
    gsp_scratch_dir_remove(directory);
    gsp_arena_free(&arena);
    if (err)
        fprintf(stderr, "%s\n", gpuspec_error_message(err));
    return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
