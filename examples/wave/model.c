#include "model.h"

#include <math.h>

/* The room between rows holds the images along x, and keeps rows aligned to cache lines. */
enum { ROW_GAP = 32 };

static const double pi = 3.14159265358979323846;

const gpuspec_enumerator boundary_names[] = {
    {"periodic", PERIODIC}, {"fixed", FIXED}, {"free", FREE}, {"absorbing", ABSORBING}, {NULL, 0}};

const gpuspec_field model_fields[] = {
    GPUSPEC_FIELD(struct model, n),
    GPUSPEC_FIELD(struct model, radius),
    GPUSPEC_ENUM(struct model, boundary, boundary_names),
    GPUSPEC_FIELD(struct model, varying),
    GPUSPEC_FIELD(struct model, damping),
    GPUSPEC_FIELD(struct model, row),
    GPUSPEC_FIELD(struct model, plane),
    GPUSPEC_FIELD(struct model, origin),
    GPUSPEC_FIELD(struct model, source),
    GPUSPEC_FIELD(struct model, sponge_width),
    GPUSPEC_FIELD(struct model, sponge_loss),
    GPUSPEC_FIELD(struct model, speed),
    GPUSPEC_FIXED_ARRAY(struct model, weights),
    GPUSPEC_END,
};

/* The central difference for a second derivative. */
static void set_weights(struct model *model) {
    double ratio = -1, sum = 0;
    for (int k = 1; k <= model->radius; k++) {
        ratio *= -(double)(model->radius - k + 1) / (model->radius + k);
        model->weights[k] = (float)(2 * ratio / (k * k));
        sum += model->weights[k];
    }
    model->weights[0] = (float)(-2 * sum);
}

void model_complete(struct model *model, bool has_source) {
    int n = model->n;
    model->row = n + ROW_GAP;
    model->plane = (n + 2 * MAX_RADIUS) * model->row;
    model->origin = MAX_RADIUS * (model->plane + model->row) + ROW_GAP;
    model->source = has_source ? (int)model_element(model, (int[]){n / 3, n / 2, n / 4}) : 0;
    model->sponge_width = model->boundary == ABSORBING ? n / 4 : 0;
    /* With these two, order 16 is stable even in a corner of the sponge with the most damping. */
    model->sponge_loss = 0.2F;
    model->speed = 0.3F;
    set_weights(model);
}

size_t model_elements(const struct model *model) {
    return (size_t)(model->n + 2 * MAX_RADIUS) * (size_t)model->plane + ROW_GAP;
}

size_t model_element(const struct model *model, const int cell[3]) {
    int element = model->origin + cell[2] * model->plane + cell[1] * model->row + cell[0];
    return (size_t)element;
}

/* A Ricker wavelet. */
float model_pulse(int step) {
    double t = (step - 30) / 10.0;
    return (float)((1 - 2 * t * t) * exp(-t * t));
}

/* A slow layer lies on a sloping floor. */
static float speed_squared(const struct model *model, const int cell[3]) {
    bool is_slow = model->varying && cell[2] + cell[1] / 4 + cell[0] / 8 > model->n * 2 / 3;
    return model->speed * model->speed * (is_slow ? 0.5F : 1);
}

void model_fill_speeds_squared(const struct model *model, float *field) {
    int cell[3];
    for (cell[2] = 0; cell[2] < model->n; cell[2]++)
        for (cell[1] = 0; cell[1] < model->n; cell[1]++)
            for (cell[0] = 0; cell[0] < model->n; cell[0]++)
                field[model_element(model, cell)] = speed_squared(model, cell);
}

/* Whole waves of about 8, 12 and 16 cells. */
static double wavenumber(const struct model *model, int axis) {
    int waves = model->n / (8 + 4 * axis);
    return 2 * pi * waves / model->n;
}

/* A fixed wall is at a node and a free one at a crest. A periodic one is at neither. */
static double profile(const struct model *model, int axis, int i) {
    double phase = model->boundary == PERIODIC ? 1 : model->boundary == FREE ? pi / 2 : 0;
    return sin(wavenumber(model, axis) * (i + 0.5) + phase);
}

/* Leapfrog's frequency with exact derivatives in space, so that only their error shows. */
static double frequency(const struct model *model) {
    double k = hypot(hypot(wavenumber(model, 0), wavenumber(model, 1)), wavenumber(model, 2));
    return 2 * asin(model->speed * k / 2);
}

void model_fill_standing_wave(const struct model *model, int step, float *field) {
    int end = model->n + MAX_RADIUS;
    double amplitude = cos(frequency(model) * step), along_x[MAX_SIDE + 2 * MAX_RADIUS];
    for (int x = -MAX_RADIUS; x < end; x++)
        along_x[x + MAX_RADIUS] = profile(model, 0, x);
    for (int z = -MAX_RADIUS; z < end; z++) {
        for (int y = -MAX_RADIUS; y < end; y++) {
            double scale = amplitude * profile(model, 1, y) * profile(model, 2, z);
            float *row = field + model_element(model, (int[]){0, y, z});
            for (int x = -MAX_RADIUS; x < end; x++)
                row[x] = (float)(scale * along_x[x + MAX_RADIUS]);
        }
    }
}

bool model_keeps_standing_wave(const struct model *model) {
    return !model->varying && model->damping == 0 && !model->sponge_width && !model->source;
}

static double neighbour(const struct model *model, const float *field, const int cell[3], int axis,
                        int distance) {
    int other[3] = {cell[0], cell[1], cell[2]}, i = cell[axis] + distance, n = model->n;
    bool is_mirrored = (i < 0 || i >= n) && model->boundary != PERIODIC;
    other[axis] = is_mirrored ? n - 1 - (i + n) % n : (i + n) % n;
    double value = field[model_element(model, other)];
    return is_mirrored && model->boundary != FREE ? -value : value;
}

static double sponge(const struct model *model, int i) {
    double to_wall = fmin(i, model->n - 1 - i), width = model->sponge_width;
    return to_wall < width ? model->sponge_loss * pow(1 - to_wall / width, 2) : 0;
}

double model_next_value(const struct model *model, const float *before, const float *now, int step,
                        const int cell[3]) {
    size_t here = model_element(model, cell);
    double laplacian = 0, kept = 1 - model->damping;
    for (int axis = 0; axis < 3; axis++) {
        kept -= sponge(model, cell[axis]);
        for (int k = -model->radius; k <= model->radius; k++)
            laplacian += model->weights[k < 0 ? -k : k] * neighbour(model, now, cell, axis, k);
    }
    return now[here] + kept * (now[here] - before[here]) + speed_squared(model, cell) * laplacian +
           (here == (size_t)model->source ? model_pulse(step) : 0);
}
