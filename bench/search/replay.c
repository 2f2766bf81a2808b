/* Replays the search on recorded spaces, and reports optimum / best found. */
#include "../measure.h"
#include "recording.h"

#include <glob.h>
#include <math.h>
#include <string.h>

enum { DEFAULT_SEEDS = 40, MARKS = 2, MOST_TRIES = 100, NAME_WIDTH = 28 };

static const struct {
    int tries;
    double target;
} marks[MARKS] = {{50, 0.93}, {MOST_TRIES, 0.98}};

typedef struct method {
    const char *name;
    gpuspec_strategy strategy;
    int in_flight;
} method;

enum { METHODS = 3 };
static const method methods[METHODS] = {{"model, 1 at a time", GPUSPEC_MODEL, 1},
                                        {"model, 16 in flight", GPUSPEC_MODEL, 16},
                                        {"random", GPUSPEC_RANDOM, 1}};

/* Sums over runs, one for each seed. */
typedef struct tally {
    double sum, sum_of_squares;
} tally;

/* A mean over seeds, and the variance of that mean. */
typedef struct score {
    double mean, variance;
} score;

static bool is_recorded(const uint32_t *point, void *space) {
    return recording_find(space, point);
}

static void add_run(tally *runs, const recording *space, const gpuspec_search *search) {
    double best;
    double ratio = gpuspec_search_best(search, NULL, &best) ? space->optimum / best : 0;
    runs->sum += ratio;
    runs->sum_of_squares += ratio * ratio;
}

/* Results are told in the order asked, and each makes room for one more ask. */
static void replay(recording *space, const method *way, uint64_t seed, tally runs[MARKS]) {
    gpuspec_search *search = gpuspec_search_new(
        GPUSPEC_SEARCH(.axes = space->axes, .axis_count = space->axis_count, .allows = is_recorded,
                       .user = space, .strategy = way->strategy, .seed = seed),
        &err);
    uint32_t points[MOST_TRIES][MOST_AXES];
    int asked = 0;
    for (int told = 0, mark = 0; told < MOST_TRIES; told++) {
        while (asked < MOST_TRIES && asked - told < way->in_flight &&
               gpuspec_search_ask(search, points[asked], &err))
            asked++;
        if (told < asked)
            gpuspec_search_tell(search, points[told], recording_find(space, points[told])->cost,
                                &err);
        if (told + 1 == marks[mark].tries)
            add_run(&runs[mark++], space, search);
    }
    stop_on_error();
    gpuspec_search_free(search);
}

static void score_method(recording *space, const method *way, int seeds, score scores[MARKS]) {
    tally runs[MARKS] = {0};
    for (int seed = 0; seed < seeds; seed++)
        replay(space, way, (uint64_t)seed, runs);
    for (int mark = 0; mark < MARKS; mark++) {
        double mean = runs[mark].sum / seeds;
        double spread = fmax(runs[mark].sum_of_squares / seeds - mean * mean, 0);
        scores[mark] = (score){mean, spread / (seeds - 1)};
    }
}

/* Prints the space's row, and adds its share to the overall scores. */
static void score_space(const char *path, int seeds, double share, score overall[METHODS][MARKS]) {
    recording space = recording_read(path);
    printf("%-*s", NAME_WIDTH, strrchr(path, '/') + 1);
    for (int i = 0; i < METHODS; i++) {
        score scores[MARKS];
        score_method(&space, &methods[i], seeds, scores);
        for (int mark = 0; mark < MARKS; mark++) {
            printf("%11.3f", scores[mark].mean);
            overall[i][mark].mean += share * scores[mark].mean;
            overall[i][mark].variance += share * share * scores[mark].variance;
        }
    }
    printf("\n");
    fflush(stdout);
    recording_free(&space);
}

static void print_heading(int seeds) {
    printf("\nsearch: optimum / best found, mean of %d seeds\n%*s", seeds, NAME_WIDTH, "");
    for (int i = 0; i < METHODS; i++)
        printf("%22s", methods[i].name);
    printf("\n%-*s", NAME_WIDTH, "tries");
    for (int i = 0; i < METHODS * MARKS; i++)
        printf("%11d", marks[i % MARKS].tries);
    printf("\n");
}

static void print_overall(const method *way, const score scores[MARKS]) {
    for (int mark = 0; mark < MARKS; mark++) {
        printf("%-20s after %3d: %.3f, standard error %.3f", way->name, marks[mark].tries,
               scores[mark].mean, sqrt(scores[mark].variance));
        if (way->strategy == GPUSPEC_MODEL)
            printf("; target %.2f %s", marks[mark].target,
                   verdict(scores[mark].mean >= marks[mark].target));
        printf("\n");
    }
}

static int seed_count(void) {
    const char *text = getenv("SEARCH_SEEDS");
    char *end = NULL;
    long seeds = text ? strtol(text, &end, 10) : DEFAULT_SEEDS;
    if (seeds < 2 || seeds > INT_MAX || (end && *end))
        gpuspec_error_set(&err, GPUSPEC_ERROR_USAGE, "SEARCH_SEEDS must be a number from 2 up");
    return (int)seeds;
}

static glob_t list_spaces(const char *directory) {
    char pattern[PATH_MAX];
    glob_t files = {0};
    snprintf(pattern, sizeof pattern, "%s/*.csv", directory);
    if (glob(pattern, 0, NULL, &files))
        gpuspec_error_set(&err, GPUSPEC_ERROR_FILE, "SEARCH_SPACES: %s has no CSV file", directory);
    return files;
}

int main(void) {
    const char *directory = getenv("SEARCH_SPACES");
    if (!directory || !*directory) {
        printf("\nsearch: skipped, since SEARCH_SPACES names no directory of recorded spaces\n");
        return EXIT_SUCCESS;
    }
    int seeds = seed_count();
    glob_t files = list_spaces(directory);
    stop_on_error();
    score overall[METHODS][MARKS] = {0};
    print_heading(seeds);
    for (size_t i = 0; i < files.gl_pathc; i++)
        score_space(files.gl_pathv[i], seeds, 1 / (double)files.gl_pathc, overall);
    for (int i = 0; i < METHODS; i++)
        print_overall(&methods[i], overall[i]);
    globfree(&files);
    return EXIT_SUCCESS;
}
