/* Specialises a 7x7 filter to its weights, checks the answer, and times it beside a generic kernel
 * that takes the same weights at run time. */
#include <gpuspec/ops.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WINDOW = 7, TAPS = WINDOW * WINDOW, CHECKED_ROWS = 64 };

static const char generic_source[] =
    "__constant__ float weights[63 * 63];\n"
    "__global__ void generic(float *out, const float *__restrict__ in, int side, int window) {\n"
    "  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
    "  if (x >= side || y >= side) return;\n"
    "  float sum = 0;\n"
    "  for (int j = 0; j < window; j++) {\n"
    "    const float *row = in + min(max(y + j - window / 2, 0), side - 1) * side;\n"
    "    for (int i = 0; i < window; i++)\n"
    "      sum += weights[j * window + i] * row[min(max(x + i - window / 2, 0), side - 1)];\n"
    "  }\n"
    "  out[y * side + x] = sum;\n"
    "}\n";

typedef struct demo {
    gpuspec_context *gs;
    gpuspec_error *err;
    int side, runs;
    double weights[TAPS];
    float *image, *result;
    gpuspec_array in, out;
    gpuspec_kernel *generic;
} demo;

static void run_specialised(demo *d) {
    gpuspec_stencil(d->gs,
                    GPUSPEC_STENCIL(.weights = d->weights, .ndim = 2, .shape = {WINDOW, WINDOW},
                                    .border = GPUSPEC_NEAREST),
                    &d->out, &d->in, NULL, &d->err);
}

static void run_generic(demo *d) {
    GPUSPEC_LAUNCH(d->generic, GPUSPEC_OVER(d->side, d->side), &d->err, (float *)d->out.data,
                   (float *)d->in.data, d->side, WINDOW);
}

static size_t clamp(int index, int side) {
    return (size_t)(index < 0 ? 0 : index >= side ? side - 1 : index);
}

/* Checks rows spread from the first to the last. */
static void check(demo *d, const char *name) {
    size_t side = (size_t)d->side;
    for (int row = 0; row < CHECKED_ROWS && !d->err; row++) {
        int y = row * (d->side - 1) / (CHECKED_ROWS - 1);
        gpuspec_copy(d->gs, d->result, (float *)d->out.data + (size_t)y * side,
                     side * sizeof(float), &d->err);
        for (int x = 0; x < d->side && !d->err; x++) {
            double sum = 0;
            for (int tap = 0; tap < TAPS; tap++)
                sum += d->weights[tap] *
                       d->image[clamp(y + tap / WINDOW - WINDOW / 2, d->side) * side +
                                clamp(x + tap % WINDOW - WINDOW / 2, d->side)];
            if (!(fabs(d->result[x] - sum) < 1e-4))
                gpuspec_error_set(&d->err, GPUSPEC_ERROR_DEVICE,
                                  "the %s kernel is wrong at (%d, %d)", name, y, x);
        }
    }
}

static double check_and_time(demo *d, const char *name, void (*run)(demo *)) {
    gpuspec_fill_async(d->gs, d->out.data, 0xff, (size_t)d->side * (size_t)d->side * sizeof(float),
                       NULL, &d->err);
    run(d);
    check(d, name);
    gpuspec_event start = gpuspec_event_record(d->gs, NULL, &d->err);
    for (int i = 0; i < d->runs; i++)
        run(d);
    gpuspec_event end = gpuspec_event_record(d->gs, NULL, &d->err);
    double milliseconds = gpuspec_event_milliseconds(d->gs, start, end, &d->err) / d->runs;
    gpuspec_event_free(d->gs, start);
    gpuspec_event_free(d->gs, end);
    if (!d->err)
        printf("  %-12s %8.3f ms, and matches the CPU's answer\n", name, milliseconds);
    return milliseconds;
}

static double fraction(unsigned *state) {
    *state = *state * 1664525 + 1013904223;
    return (*state >> 8) / 16777216.0;
}

static void prepare(demo *d) {
    size_t count = (size_t)d->side * (size_t)d->side;
    float narrow_weights[TAPS];
    unsigned state = 1;
    d->image = malloc(count * sizeof(float));
    d->result = malloc((size_t)d->side * sizeof(float));
    if (!d->image || !d->result) {
        gpuspec_error_set(&d->err, GPUSPEC_ERROR_MEMORY, "out of host memory");
        return;
    }
    for (size_t i = 0; i < count; i++)
        d->image[i] = (float)fraction(&state);
    for (int i = 0; i < TAPS; i++)
        d->weights[i] = narrow_weights[i] = (float)(fraction(&state) - 0.5);
    d->in = d->out = (gpuspec_array){.type = GPUSPEC_F32, .ndim = 2, .shape = {d->side, d->side}};
    d->in.data = gpuspec_upload(d->gs, d->image, count * sizeof(float), &d->err);
    d->out.data = gpuspec_alloc(d->gs, count * sizeof(float), &d->err);
    gpuspec_program *program =
        gpuspec_program_new(d->gs, GPUSPEC_PROGRAM(.source = generic_source), &d->err);
    gpuspec_program_set_variable(program, "weights", narrow_weights, sizeof narrow_weights,
                                 &d->err);
    d->generic = gpuspec_kernel_get(program, "generic", NULL, &d->err);
}

int main(void) {
    demo d = {0};
    /* The plain road: nvcc, PTX, cuModuleLoadData. */
    d.gs = gpuspec_context_new(GPUSPEC_CONTEXT(.compiler = "nvcc", .image = "ptx"), &d.err);
    const gpuspec_device_info *device = gpuspec_context_device(d.gs, &d.err);
    if (device) {
        d.side = device->emulated ? 1024 : 8192;
        d.runs = device->emulated ? 2 : 20;
        printf("A %dx%d filter on %dx%d floats, on %s:\n", WINDOW, WINDOW, d.side, d.side,
               device->name);
        prepare(&d);
        double generic = check_and_time(&d, "generic", run_generic);
        double specialised = check_and_time(&d, "specialised", run_specialised);
        if (!d.err)
            printf("Specialising made it %.1f times as fast.\n", generic / specialised);
    }
    int status = d.err ? EXIT_FAILURE : EXIT_SUCCESS;
    if (d.err)
        fprintf(stderr, "%s\n%s", gpuspec_error_message(d.err), gpuspec_error_log(d.err));
    gpuspec_free(d.gs, d.in.data);
    gpuspec_free(d.gs, d.out.data);
    free(d.image);
    free(d.result);
    gpuspec_context_free(d.gs);
    gpuspec_error_clear(&d.err);
    return status;
}
