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

enum { RAW, WITH_QUERIES, OURS, WAYS };
typedef struct launch_times {
    double floor, queries, extra;
} launch_times;

/* They take turns, in batches too short to fill the driver's queue. */
static launch_times time_launches(gpuspec_context *context, gpuspec_program *program) {
    __typeof__(cuLaunchKernel) *launch = DRIVER(cuLaunchKernel);
    __typeof__(cuCtxGetCurrent) *ask_current = DRIVER(cuCtxGetCurrent);
    __typeof__(cuCtxGetId) *ask_context = DRIVER(cuCtxGetId);
    __typeof__(cuPointerGetAttribute) *ask_pointer = DRIVER(cuPointerGetAttribute);
    CUfunction function =
        gpuspec_kernel_function(gpuspec_kernel_get(program, "fir", configs, &err), &err);
    float *x = gpuspec_alloc(context, sizeof(float) * 2 * COUNT, &err),
          *y = gpuspec_alloc(context, sizeof(float) * COUNT, &err);
    long long n = COUNT;
    unsigned long long answer;
    CUcontext current;
    static double seconds[WAYS][SAMPLES];
    for (int turn = 0; turn < SAMPLES * WAYS && gpuspec_wait(context, NULL, &err); turn++) {
        int way = turn % WAYS, sample = turn / WAYS;
        double start = seconds_now();
        for (int i = 0; i < LAUNCHES; i++) {
            if (way == WITH_QUERIES) {
                ask_current(&current);
                ask_context(current, &answer);
                ask_pointer(&answer, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)x);
                ask_pointer(&answer, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)y);
            }
            if (way == OURS)
                GPUSPEC_LAUNCH(gpuspec_kernel_get(program, "fir", configs, &err), GPUSPEC_OVER(n),
                               &err, y, x, n);
            else
                launch(function, 1, 1, 1, 256, 1, 1, 0, NULL, (void *[]){&y, &x, &n}, NULL);
        }
        seconds[way][sample] =
            (seconds_now() - start) / LAUNCHES - (way == RAW ? 0 : seconds[RAW][sample]);
    }
    return (launch_times){median(seconds[RAW], SAMPLES), median(seconds[WITH_QUERIES], SAMPLES),
                          median(seconds[OURS], SAMPLES)};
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
    double find = time_finds(program);
    launch_times launches = time_launches(context, program);
    stop_on_error();
    printf("find among %d variants   %6.1f ns    target 50 ns: %s\n", VARIANTS, find * 1e9,
           verdict(find <= 50e-9));
    printf("cuLaunchKernel           %6.2f us\n", launches.floor * 1e6);
    printf("  with the checks' driver queries   %+.2f us\n", launches.queries * 1e6);
    printf("find + checked launch    %6.2f us    %+.2f us, target +0.3: %s\n",
           (launches.floor + launches.extra) * 1e6, launches.extra * 1e6,
           verdict(launches.extra <= 0.3e-6));
    gpuspec_context_free(context);
    return EXIT_SUCCESS;
}
