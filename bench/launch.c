/* Host time to find a built kernel, and to find and launch it, beside cuLaunchKernel. */
#include "floor.h"

enum { VARIANTS = 16, FINDS = 200000, LAUNCHES = 200, SAMPLES = 301, COUNT = 256 };

struct fir {
    int ntaps;
    float taps[64];
    bool clamp;
};
static const gpuspec_field fields[] = {GPUSPEC_ARRAY(struct fir, taps, ntaps),
                                       GPUSPEC_FIELD(struct fir, clamp), GPUSPEC_END};

static struct fir configs[VARIANTS];

static double time_finds(gpuspec_program *program) {
    double samples[9];
    for (size_t sample = 0; sample < 9; sample++) {
        double start = seconds_now();
        for (int i = 0; i < FINDS; i++)
            gpuspec_kernel_get(program, "fir", &configs[i % VARIANTS], &err);
        samples[sample] = (seconds_now() - start) / FINDS;
    }
    return median(samples, 9);
}

/* The two take turns, in batches too short to fill the driver's queue. */
static void time_launches(gpuspec_context *context, gpuspec_program *program, double *floor,
                          double *extra) {
    __typeof__(cuLaunchKernel) *launch = DRIVER(cuLaunchKernel);
    CUfunction function =
        gpuspec_kernel_function(gpuspec_kernel_get(program, "fir", configs, &err), &err);
    float *x = gpuspec_alloc(context, sizeof(float) * 2 * COUNT, &err),
          *y = gpuspec_alloc(context, sizeof(float) * COUNT, &err);
    long long n = COUNT;
    static double raw[SAMPLES], difference[SAMPLES];
    for (int sample = 0; sample < SAMPLES && gpuspec_wait(context, NULL, &err); sample++) {
        double start = seconds_now();
        for (int i = 0; i < LAUNCHES; i++)
            launch(function, 1, 1, 1, 256, 1, 1, 0, NULL, (void *[]){&y, &x, &n}, NULL);
        raw[sample] = (seconds_now() - start) / LAUNCHES;
        gpuspec_wait(context, NULL, &err);
        start = seconds_now();
        for (int i = 0; i < LAUNCHES; i++)
            GPUSPEC_LAUNCH(gpuspec_kernel_get(program, "fir", configs, &err), GPUSPEC_OVER(n), &err,
                           y, x, n);
        difference[sample] = (seconds_now() - start) / LAUNCHES - raw[sample];
    }
    *floor = median(raw, SAMPLES);
    *extra = median(difference, SAMPLES);
}

int main(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/examples/fir.cu.tpl", getenv("SOURCE_DIR"));
    gpuspec_context *context =
        open_gpu("finding and launching", GPUSPEC_CONTEXT(.cache_dir = "off"));
    gpuspec_program *program = gpuspec_program_new(
        context, GPUSPEC_PROGRAM(.path = path, .fields = fields, .allow_nvrtc = true), &err);
    enter_primary_context();
    for (int i = 0; i < VARIANTS; i++) {
        configs[i] = (struct fir){5, {1, 2, 3, 4, (float)i}, i % 2};
        gpuspec_kernel_get(program, "fir", &configs[i], &err);
    }
    double find = time_finds(program), floor, extra;
    time_launches(context, program, &floor, &extra);
    stop_on_error();
    printf("find among %d variants   %6.1f ns    target 50 ns: %s\n", VARIANTS, find * 1e9,
           verdict(find <= 50e-9));
    printf("cuLaunchKernel           %6.2f us\n", floor * 1e6);
    printf("find + checked launch    %6.2f us    %+.2f us, target +0.3: %s\n",
           (floor + extra) * 1e6, extra * 1e6, verdict(extra <= 0.3e-6));
    gpuspec_context_free(context);
    return EXIT_SUCCESS;
}
