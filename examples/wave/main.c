/* A 3D wave solver whose order, boundaries and physics are chosen on the command line. It tunes its
 * kernel on the first run, checks the answer, and times it beside the generic form of the same
 * kernel, which is tuned too. Run it in the folder of wave.cu.tpl. */
#include "../support/support.h"
#include "check.h"
#include "options.h"

#include <gpuspec/tune.h>

#include <stdio.h>
#include <stdlib.h>

struct solver {
    gpuspec_context *gs;
    struct model model;
    int steps, tries;
    size_t bytes;                       /* of one field */
    float *field[2], *speeds_squared;   /* on the device; step t is in field[t % 2] */
    float *before, *now, *after, *kept; /* on the host */
};

static void allocate(struct solver *s, gpuspec_error **err) {
    s->bytes = model_elements(&s->model) * sizeof(float);
    s->field[0] = gpuspec_alloc(s->gs, s->bytes, err);
    s->field[1] = gpuspec_alloc(s->gs, s->bytes, err);
    s->before = host_alloc(s->bytes, err);
    s->now = host_alloc(s->bytes, err);
    s->after = host_alloc(s->bytes, err);
    s->kept = host_alloc(s->bytes, err);
    if (s->model.varying && !*err) {
        model_fill_speeds_squared(&s->model, s->now);
        s->speeds_squared = gpuspec_upload(s->gs, s->now, s->bytes, err);
    }
}

static void release(struct solver *s) {
    gpuspec_free(s->gs, s->field[0]);
    gpuspec_free(s->gs, s->field[1]);
    gpuspec_free(s->gs, s->speeds_squared);
    free(s->before);
    free(s->now);
    free(s->after);
    free(s->kept);
}

static void start_over(struct solver *s, gpuspec_error **err) {
    for (int step = -1; step <= 0 && !*err; step++) {
        model_fill_standing_wave(&s->model, step, s->now);
        gpuspec_copy(s->gs, s->field[-step], s->now, s->bytes, err);
    }
}

/* The struct reaches the kernel twice: as its config, and as the generic form's argument. */
static gpuspec_program *new_program(gpuspec_context *gs, gpuspec_error **err) {
    char *header = GPUSPEC_STRUCT_SOURCE(struct model, "model", model_fields, err);
    gpuspec_program *program = gpuspec_program_new(
        gs,
        GPUSPEC_PROGRAM(.path = "wave.cu.tpl", .fields = model_fields,
                        .headers = (const gpuspec_header[]){{"model.h", header}, {NULL, NULL}}),
        err);
    free(header);
    return program;
}

/* Searches only if no result is stored. Either way, the kernel that is asked for next is the
 * winner, since the config leaves the tunables out. */
static gpuspec_kernel *tuned_kernel(struct solver *s, gpuspec_program *program, struct model *model,
                                    const gpuspec_config *values, gpuspec_error **err) {
    int n = s->model.n;
    size_t count = model_elements(&s->model);
    const gpuspec_buffer buffers[] = {
        {.data = s->field[1], .type = GPUSPEC_F32, .count = count, .role = GPUSPEC_INOUT},
        {.data = s->field[0], .type = GPUSPEC_F32, .count = count},
        {.data = s->speeds_squared, .type = GPUSPEC_F32, .count = count}, /* NULL ends the list */
        {0}};
    gpuspec_tuning *tuning = gpuspec_tune(
        program,
        GPUSPEC_TUNE(.config = model, .values = values, .launch = GPUSPEC_OVER(n, n, n),
                     GPUSPEC_ARGS(s->field[1], s->field[0], s->speeds_squared, 1.0F, s->model),
                     .buffers = buffers, .tries = (size_t)s->tries),
        err);
    char *winner = tuning ? gpuspec_config_to_json(tuning->best->values, err) : NULL;
    if (winner && tuning->recalled)
        printf("  stored   %s\n", winner);
    else if (winner)
        printf("  tuned    %s, of %zu in %.1f s\n", winner, tuning->trial_count, tuning->seconds);
    free(winner);
    gpuspec_tuning_free(tuning);
    return gpuspec_kernel_get_variant(
        program, GPUSPEC_VARIANT(.config = model, .values = values, .size = GPUSPEC_SIZE(n, n, n)),
        err);
}

static void advance(struct solver *s, gpuspec_kernel *kernel, int step, gpuspec_error **err) {
    int n = s->model.n;
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(n, n, n), err, s->field[1 - step % 2], s->field[step % 2],
                   s->speeds_squared, model_pulse(step), s->model);
}

/* Takes one more step, which the host checks, and leaves its result in s->after. */
static void checked_step(struct solver *s, gpuspec_kernel *kernel, int step, gpuspec_error **err) {
    gpuspec_copy(s->gs, s->before, s->field[1 - step % 2], s->bytes, err);
    gpuspec_copy(s->gs, s->now, s->field[step % 2], s->bytes, err);
    advance(s, kernel, step, err);
    if (gpuspec_copy(s->gs, s->after, s->field[1 - step % 2], s->bytes, err))
        check_step(&s->model, s->before, s->now, s->after, step, err);
}

/* Gives the milliseconds of a step. The first, which loads the kernel, and the last are not timed.
 */
static double solve(struct solver *s, gpuspec_program *program, bool generic, gpuspec_error **err) {
    if (!*err)
        puts(generic ? "generic" : "specialised");
    gpuspec_config *values = gpuspec_config_new(err);
    gpuspec_config_set_bool(values, "generic", generic, err);
    start_over(s, err);
    gpuspec_kernel *kernel = tuned_kernel(s, program, generic ? NULL : &s->model, values, err);
    gpuspec_config_free(values);

    advance(s, kernel, 0, err);
    gpuspec_event start = gpuspec_event_record(s->gs, NULL, err);
    for (int step = 1; step < s->steps - 1 && !*err; step++)
        advance(s, kernel, step, err);
    double milliseconds = milliseconds_since(s->gs, start, err) / (s->steps - 2);
    checked_step(s, kernel, s->steps - 1, err);

    gpuspec_kernel_info info = {.struct_size = sizeof info};
    if (gpuspec_kernel_describe(kernel, &info, err)) {
        double side = s->model.n, rate = side * side * side / milliseconds / 1e6;
        printf("  kernel   %d registers, %d bytes of local memory\n", info.registers,
               info.local_bytes);
        printf("  step     %.4f ms, %.3g billion cells/s, %.4g GB/s; matches the host's\n",
               milliseconds, rate, rate * (s->model.varying ? 16 : 12));
    }
    return milliseconds;
}

static void compare_results(struct solver *s, gpuspec_error **err) {
    double apart = distance(&s->model, s->after, s->kept);
    printf("root mean square\n  of the field             %.6g\n",
           distance(&s->model, s->after, NULL));
    printf("  between the two kernels  %.2g\n", apart);
    /* The two may round differently in each step. */
    if (!(apart <= 1e-6 * s->steps))
        gpuspec_error_set(err, GPUSPEC_ERROR_DEVICE, "the two kernels disagree");
    if (model_keeps_standing_wave(&s->model)) {
        model_fill_standing_wave(&s->model, s->steps, s->now);
        printf("  from the exact wave      %.2g\n", distance(&s->model, s->after, s->now));
    }
}

static void run(struct solver *s, gpuspec_error **err) {
    gpuspec_program *program = new_program(s->gs, err);
    allocate(s, err);
    double generic = solve(s, program, true, err);
    float *generic_result = s->after;
    s->after = s->kept;
    s->kept = generic_result;
    double specialised = solve(s, program, false, err);
    if (!*err)
        compare_results(s, err);
    if (!*err)
        printf("Specialising made it %.2f times as fast.\n", generic / specialised);
    release(s);
}

static void choose(struct solver *s, const struct options *options, bool emulated) {
    s->model = options->model;
    s->model.n = s->model.n ? s->model.n : emulated ? 32 : 384;
    s->steps = options->steps ? options->steps : emulated ? 40 : 500;
    s->tries = options->tries ? options->tries : emulated ? 2 : 48;
    model_complete(&s->model, options->has_source);
}

int main(int argc, char **argv) {
    gpuspec_error *err = NULL;
    struct options options;
    options_read(&options, argc, argv, &err);
    struct solver s = {.gs = gpuspec_context_new(NULL, &err)};
    const gpuspec_device_info *device = gpuspec_context_device(s.gs, &err);
    if (device) {
        choose(&s, &options, device->emulated);
        printf("%d steps of order %d on %d^3 cells with %s walls, on %s\n", s.steps,
               2 * s.model.radius, s.model.n, boundary_names[s.model.boundary].name, device->name);
        run(&s, &err);
    }
    gpuspec_context_free(s.gs);
    return exit_status("wave", &err);
}
