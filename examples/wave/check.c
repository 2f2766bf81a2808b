#include "check.h"

#include <math.h>

enum { ROWS_PER_AXIS = 48 };

static void check_row(const struct model *model, const float *before, const float *now,
                      const float *after, int step, int cell[3], gpuspec_error **err) {
    for (cell[0] = 0; cell[0] < model->n && !*err; cell[0]++) {
        double found = after[model_element(model, cell)];
        double expected = model_next_value(model, before, now, step, cell);
        if (!(fabs(found - expected) <= 1e-5 * (1 + fabs(expected))))
            gpuspec_error_set(err, GPUSPEC_ERROR_DEVICE, "cell (%d, %d, %d) is %g, not %g", cell[0],
                              cell[1], cell[2], found, expected);
    }
}

void check_step(const struct model *model, const float *before, const float *now,
                const float *after, int step, gpuspec_error **err) {
    int last = model->n - 1, gaps = last < ROWS_PER_AXIS ? last : ROWS_PER_AXIS - 1;
    for (int k = 0; k <= gaps; k++)
        for (int j = 0; j <= gaps; j++)
            check_row(model, before, now, after, step, (int[]){0, j * last / gaps, k * last / gaps},
                      err);
}

double distance(const struct model *model, const float *a, const float *b) {
    double sum = 0;
    for (int z = 0; z < model->n; z++) {
        for (int y = 0; y < model->n; y++) {
            size_t start = model_element(model, (int[]){0, y, z});
            for (size_t i = start; i < start + (size_t)model->n; i++) {
                double difference = a[i] - (b ? b[i] : 0);
                sum += difference * difference;
            }
        }
    }
    return sqrt(sum / pow(model->n, 3));
}
