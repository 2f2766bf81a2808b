/* Compiles a query over a table's columns into a kernel, checks every row of its answer on the
 * host, and times it beside an interpreter. Run it in the folder of interpreter.cu. */
#include "../support/support.h"
#include "engine.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const char usage[] = "usage: filter [--rows N] [--show N] [--source] [--] [QUERY]\n"
                            "columns: price cost discount day quantity region returned";

struct options {
    const char *query;
    int rows; /* 0 leaves it to the device */
    int show;
    bool source;
};

struct filter {
    gpuspec_context *gs;
    struct query query;
    struct table table;
    int runs;
    uint8_t *expected, *found, *mask; /* the last is on the device */
};

static struct options read_options(int argc, char **argv, gpuspec_error **err) {
    static const struct option known[] = {{"rows", required_argument, NULL, 'r'},
                                          {"show", required_argument, NULL, 'n'},
                                          {"source", no_argument, NULL, 's'},
                                          {0}};
    struct options options = {.query = "price > 10 and (region == 3 or not returned)", .show = 3};
    for (int key; !*err && (key = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (key) {
        case 'r': options.rows = whole_number("--rows", optarg, 1, 1 << 30, err); break;
        case 'n': options.show = whole_number("--show", optarg, 0, INT_MAX, err); break;
        case 's': options.source = true; break;
        default: gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "%s", usage);
        }
    }
    if (optind + 1 < argc)
        gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "put the query in quotes\n%s", usage);
    if (optind < argc)
        options.query = argv[optind];
    return options;
}

static bool has_row(const uint8_t *mask, int row) {
    return mask[row / GROUP] >> row % GROUP & 1;
}

static void evaluate_on_host(struct filter *f) {
    for (int row = 0; row < f->table.groups * GROUP; row++)
        f->expected[row / GROUP] |=
            (uint8_t)(query_matches(&f->query, &f->table, row) << row % GROUP);
}

static void launch(struct filter *f, struct engine engine, gpuspec_error **err) {
    GPUSPEC_LAUNCH(engine.kernel,
                   GPUSPEC_LAUNCH_OPTIONS(.size = GPUSPEC_SIZE(f->table.groups),
                                          .shared_bytes = engine.shared_bytes),
                   err, f->mask, f->table.on_device, f->table.groups);
}

/* The mask starts out wrong in every bit, so a row that is skipped cannot pass. */
static void check(struct filter *f, const char *name, struct engine engine, gpuspec_error **err) {
    size_t bytes = (size_t)f->table.groups;
    for (size_t i = 0; i < bytes; i++)
        f->found[i] = (uint8_t)~f->expected[i];
    gpuspec_copy(f->gs, f->mask, f->found, bytes, err);
    launch(f, engine, err);
    gpuspec_copy(f->gs, f->found, f->mask, bytes, err);
    for (int row = 0; row < f->table.rows && !*err; row++)
        if (has_row(f->found, row) != has_row(f->expected, row))
            gpuspec_error_set(err, GPUSPEC_ERROR_DEVICE, "the %s query is wrong in row %d", name,
                              row);
}

static double bytes_per_row(const struct query *query) {
    double bytes = 1.0 / GROUP;
    for (int i = 0; i < COLUMNS; i++)
        bytes += query_reads(query, i) ? (double)gpuspec_type_size(columns[i].type) : 0;
    return bytes;
}

static double check_and_time(struct filter *f, const char *name, struct engine engine,
                             gpuspec_error **err) {
    check(f, name, engine, err);
    double milliseconds = 0;
    /* The first round brings an idle device up to speed. */
    for (int round = 0; round < 2; round++) {
        gpuspec_event start = gpuspec_event_record(f->gs, NULL, err);
        for (int run = 0; run < f->runs; run++)
            launch(f, engine, err);
        milliseconds = milliseconds_since(f->gs, start, err) / f->runs;
    }
    double rate = f->table.rows / milliseconds / 1e6;
    if (!*err)
        printf("%-12s %.4f ms, %.3g billion rows/s, %.4g GB/s; matches the host's\n", name,
               milliseconds, rate, rate * bytes_per_row(&f->query));
    return milliseconds;
}

static void show_matches(const struct filter *f, int most) {
    printf("%10s", "row");
    for (int i = 0; i < COLUMNS; i++)
        printf(" %11s", columns[i].name);
    int matches = 0;
    for (int row = 0; row < f->table.rows; row++) {
        if (has_row(f->found, row) && matches++ < most) {
            printf("\n%10d", row);
            for (int i = 0; i < COLUMNS; i++)
                printf(" %11.9g", table_value(&f->table, i, row));
        }
    }
    printf("\n%d of %d rows match.\n", matches, f->table.rows);
}

static double wall_milliseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static struct engine compile(struct filter *f, gpuspec_error **err) {
    double start = wall_milliseconds();
    uint64_t compiles = gpuspec_context_count(f->gs, GPUSPEC_COMPILES);
    gpuspec_kernel *kernel = gpuspec_kernel_get(compiler_new(f->gs, err), "filter", &f->query, err);
    bool is_new = gpuspec_context_count(f->gs, GPUSPEC_COMPILES) > compiles;
    if (kernel)
        printf("The query's kernel was %s in %.1f ms.\n", is_new ? "built" : "found in the cache",
               wall_milliseconds() - start);
    return (struct engine){.kernel = kernel};
}

static void run(struct filter *f, const struct options *options, gpuspec_error **err) {
    const gpuspec_device_info *device = gpuspec_context_device(f->gs, err);
    if (!device)
        return;
    printf("%s, on %s\n", options->query, device->name);
    struct engine compiled = compile(f, err);
    struct engine interpreted = interpreter_new(f->gs, &f->query, err);
    int suitable_rows = device->emulated ? 100000 : 1 << 26;
    f->runs = device->emulated ? 1 : 200;
    table_make(&f->table, f->gs, options->rows ? options->rows : suitable_rows, err);
    f->expected = host_alloc((size_t)f->table.groups, err);
    f->found = host_alloc((size_t)f->table.groups, err);
    if (!(f->mask = gpuspec_alloc(f->gs, (size_t)f->table.groups, err)))
        return;
    evaluate_on_host(f);
    double slow = check_and_time(f, "interpreted", interpreted, err);
    double fast = check_and_time(f, "compiled", compiled, err);
    if (*err)
        return;
    show_matches(f, options->show);
    printf("Compiling made it %.2f times as fast.\n", slow / fast);
}

static void print_source(struct filter *f, gpuspec_error **err) {
    char *source = gpuspec_program_output(
        compiler_new(f->gs, err), GPUSPEC_VARIANT(.config = &f->query), GPUSPEC_SOURCE, NULL, err);
    if (source)
        fputs(source, stdout);
    free(source);
}

int main(int argc, char **argv) {
    gpuspec_error *err = NULL;
    struct options options = read_options(argc, argv, &err);
    struct filter f = {.gs = gpuspec_context_new(NULL, &err)};
    query_parse(&f.query, options.query, &err);
    if (options.source)
        print_source(&f, &err);
    else
        run(&f, &options, &err);
    table_free(&f.table, f.gs);
    gpuspec_free(f.gs, f.mask);
    free(f.expected);
    free(f.found);
    gpuspec_context_free(f.gs);
    return exit_status("filter", &err);
}
