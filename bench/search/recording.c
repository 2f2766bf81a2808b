#include "recording.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The distinct texts of one column, in order of first appearance. */
typedef struct column {
    char **texts;
    size_t count;
} column;

typedef struct reader {
    const char *path;
    size_t line_number;
    column columns[MOST_AXES];
    recording space;
} reader;

static _Noreturn void fail(const reader *in, const char *problem) {
    fprintf(stderr, "%s:%zu: %s\n", in->path, in->line_number, problem);
    exit(EXIT_FAILURE);
}

static void *allocated(const reader *in, void *memory) {
    if (!memory)
        fail(in, "out of memory");
    return memory;
}

/* Makes room for one more item, doubling whenever the count reaches a power of two. */
static void *grown(const reader *in, void *items, size_t count, size_t size) {
    return count & (count - 1) ? items : allocated(in, realloc(items, (2 * count + 1) * size));
}

static bool read_number(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

static size_t count_commas(const char *line) {
    size_t count = 0;
    for (; *line; line++)
        count += *line == ',';
    return count;
}

static uint32_t index_of(const reader *in, column *known, const char *text) {
    for (uint32_t i = 0; i < known->count; i++)
        if (strcmp(known->texts[i], text) == 0)
            return i;
    known->texts = grown(in, known->texts, known->count, sizeof(char *));
    known->texts[known->count] = allocated(in, strdup(text));
    return (uint32_t)known->count++;
}

static void read_header(reader *in, const char *line) {
    in->space.axis_count = count_commas(line);
    if (in->space.axis_count > MOST_AXES)
        fail(in, "there are too many columns");
}

static void read_row(reader *in, char *line) {
    recording *space = &in->space;
    if (count_commas(line) != space->axis_count)
        fail(in, "this row and the header differ in their number of columns");
    recorded_row row = {.cost = NAN};
    for (size_t axis = 0; axis < space->axis_count; axis++)
        row.point[axis] = index_of(in, &in->columns[axis], strsep(&line, ","));
    if (strcmp(line, "failed") != 0 && !(read_number(line, &row.cost) && row.cost > 0))
        fail(in, "the last column must be a positive time, or `failed`");
    space->optimum = fmin(space->optimum, row.cost);
    space->rows = grown(in, space->rows, space->row_count, sizeof row);
    space->rows[space->row_count++] = row;
}

static void read_lines(reader *in, FILE *file) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        line[strcspn(line, "\r\n")] = '\0';
        if (++in->line_number == 1)
            read_header(in, line);
        else if (*line)
            read_row(in, line);
    }
    free(line);
}

/* Frees the column. One that holds anything but numbers is unordered. */
static gpuspec_axis take_axis(const reader *in, column *known) {
    double *values = allocated(in, calloc(known->count + 1, sizeof *values));
    bool ordered = true;
    for (size_t i = 0; i < known->count; i++) {
        ordered &= read_number(known->texts[i], &values[i]);
        free(known->texts[i]);
    }
    free(known->texts);
    if (ordered)
        return (gpuspec_axis){known->count, values};
    free(values);
    return (gpuspec_axis){known->count, NULL};
}

static int compare_points(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint32_t[MOST_AXES]));
}

recording recording_read(const char *path) {
    reader in = {.path = path, .space.optimum = INFINITY};
    FILE *file = fopen(path, "r");
    if (!file)
        fail(&in, strerror(errno));
    read_lines(&in, file);
    fclose(file);
    if (!in.space.rows || isinf(in.space.optimum))
        fail(&in, "no row has a time");
    for (size_t axis = 0; axis < in.space.axis_count; axis++)
        in.space.axes[axis] = take_axis(&in, &in.columns[axis]);
    qsort(in.space.rows, in.space.row_count, sizeof(recorded_row), compare_points);
    return in.space;
}

const recorded_row *recording_find(const recording *space, const uint32_t *point) {
    uint32_t key[MOST_AXES] = {0};
    memcpy(key, point, space->axis_count * sizeof *point);
    return bsearch(key, space->rows, space->row_count, sizeof(recorded_row), compare_points);
}

void recording_free(recording *space) {
    for (size_t axis = 0; axis < space->axis_count; axis++)
        free((void *)space->axes[axis].values);
    free(space->rows);
}
