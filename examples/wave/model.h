/* The problem that is solved, in units of one cell and one step, and its mathematics on the host.
 */
#ifndef WAVE_MODEL_H
#define WAVE_MODEL_H

#include <gpuspec.h>

enum { MAX_RADIUS = 8, MIN_SIDE = 2 * MAX_RADIUS, MAX_SIDE = 1024 };

/* Walls lie between cells. An absorbing wall is a fixed one behind a sponge. */
enum boundary { PERIODIC, FIXED, FREE, ABSORBING };

/* The specialised kernel's config, and the generic kernel's argument. */
struct model {
    int n;      /* cells along each side, a multiple of 4 */
    int radius; /* half the order in space */
    enum boundary boundary;
    bool varying;  /* the speed differs from cell to cell */
    float damping; /* the share of its velocity that every cell loses in a step */

    /* model_complete sets the rest. */
    int row, plane, origin; /* cell (x, y, z) is element origin + z * plane + y * row + x */
    int source;             /* the element that gets the pulse, or 0 */
    int sponge_width;
    float sponge_loss;
    float speed; /* the greatest, if it varies */
    float weights[MAX_RADIUS + 1];
};

extern const gpuspec_enumerator boundary_names[];
extern const gpuspec_field model_fields[];

void model_complete(struct model *model, bool has_source);
/* Of one field, with the images beyond its walls. */
size_t model_elements(const struct model *model);
size_t model_element(const struct model *model, const int cell[3]);

/* What the source adds to its cell in a step. */
float model_pulse(int step);
void model_fill_speeds_squared(const struct model *model, float *field);

/* Every run starts as a standing wave, and it stays one if nothing scatters, damps or drives it. */
void model_fill_standing_wave(const struct model *model, int step, float *field);
bool model_keeps_standing_wave(const struct model *model);

/* One cell after `step`, worked out plainly and from cells inside the walls alone. */
double model_next_value(const struct model *model, const float *before, const float *now, int step,
                        const int cell[3]);

#endif
