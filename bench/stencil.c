/* The stencil beside NPP and a copy. Each argument is JSON with tunables to time as well. */
#include "measure.h"

#include "support/reference.h"

#include <math.h>

#ifdef HAVE_NPP
#include <nppi_filtering_functions.h>
#endif

enum { LARGEST_WINDOW = 31, CHECKED_POINTS = 400, MOST_PIXELS = 8200 * 8200 };

static const struct bench_case {
    int window, height, width;
    double target; /* 0 for a case that no default was chosen on */
} cases[] = {
    {3, 8192, 8192, 0.195}, {5, 8192, 8192, 0.200}, {7, 8192, 8192, 0.220}, {11, 8192, 8192, 0.360},
    {3, 8191, 8191, 0},     {7, 8191, 8191, 0},     {11, 8191, 8191, 0},    {4, 6000, 10002, 0},
    {9, 4000, 6000, 0},     {15, 4096, 4096, 0},    {31, 4096, 4096, 0},    {3, 1080, 1920, 0},
    {7, 1080, 1920, 0},     {5, 256, 256, 0},       {5, 1000000, 50, 0},
};

typedef struct job {
    gpuspec_context *context;
    const struct bench_case *shape;
    gpuspec_stencil_config config;
    gpuspec_config *named; /* if set, in place of `config` */
    gpuspec_array in, out;
    const float *image;
    float *flipped_weights; /* on the device: NPP convolves */
} job;

static size_t bytes_of(const job *work) {
    return (size_t)work->shape->height * (size_t)work->shape->width * sizeof(float);
}

static void queue_ours(void *user) {
    job *work = user;
    if (work->named)
        gpuspec_apply(work->context, "stencil", work->named, &work->out, &work->in, 1, NULL, &err);
    else
        gpuspec_stencil(work->context, &work->config, &work->out, &work->in, NULL, &err);
}

static void queue_copy(void *user) {
    job *work = user;
    gpuspec_copy_async(work->context, work->out.data, work->in.data, bytes_of(work), NULL, &err);
}

#ifdef HAVE_NPP
static void queue_npp(void *user) {
    job *work = user;
    const gpuspec_device_info *gpu = gpuspec_context_device(work->context, &err);
    NppStreamContext stream = {.nMultiProcessorCount = gpu->sm_count,
                               .nMaxThreadsPerMultiProcessor = 2048,
                               .nMaxThreadsPerBlock = 1024,
                               .nSharedMemPerBlock = 48 << 10,
                               .nCudaDevAttrComputeCapabilityMajor = gpu->arch / 10,
                               .nCudaDevAttrComputeCapabilityMinor = gpu->arch % 10};
    int window = work->shape->window, step = work->shape->width * (int)sizeof(float);
    NppiSize size = {work->shape->width, work->shape->height};
    NppStatus status = nppiFilterBorder_32f_C1R_Ctx(
        work->in.data, step, size, (NppiPoint){0, 0}, work->out.data, step, size,
        work->flipped_weights, (NppiSize){window, window}, (NppiPoint){window / 2, window / 2},
        NPP_BORDER_REPLICATE, stream);
    if (status < NPP_SUCCESS)
        gpuspec_error_set(&err, GPUSPEC_ERROR_DEVICE, "NPP failed with %d", status);
}
#endif

/* NaN unless the corners and a random sample of points are right. */
static double check_and_time(job *work, void (*queue)(void *)) {
    int64_t height = work->shape->height, width = work->shape->width;
    uint64_t seed = 7;
    gpuspec_fill_async(work->context, work->out.data, 0xff, bytes_of(work), NULL, &err);
    queue(work);
    for (int i = 0; i < CHECKED_POINTS; i++) {
        int64_t y = i < 4 ? i / 2 * (height - 1)
                          : (int64_t)((random_signed(&seed) + 1) / 2 * (double)height);
        int64_t x =
            i < 4 ? i % 2 * (width - 1) : (int64_t)((random_signed(&seed) + 1) / 2 * (double)width);
        float result = NAN;
        gpuspec_copy(work->context, &result, (float *)work->out.data + y * width + x, sizeof result,
                     &err);
        stop_on_error();
        if (!correlation_matches(&work->config, work->image, height, width, y, x, result))
            return NAN;
    }
    return device_milliseconds(work->context, queue, work);
}

static void time_tunables(job *work, const char *json) {
    work->named = gpuspec_config_new(&err);
    gpuspec_config_add_json(work->named, json, &err);
    gpuspec_config_set_string(work->named, "border", "nearest", &err);
    gpuspec_config_set_array(work->named, "weights", GPUSPEC_F64, work->config.weights, 2,
                             (int64_t[]){work->shape->window, work->shape->window}, &err);
    printf(" %7.4f", check_and_time(work, queue_ours));
    gpuspec_config_free(work->named);
    work->named = NULL;
}

static bool run_case(job work, const struct bench_case *shape, char **tunables) {
    static double weights[LARGEST_WINDOW * LARGEST_WINDOW];
    static float flipped[LARGEST_WINDOW * LARGEST_WINDOW];
    static uint64_t seed = 1;
    int taps = shape->window * shape->window;
    for (int i = 0; i < taps; i++)
        weights[i] = flipped[taps - 1 - i] = (float)random_signed(&seed);
    gpuspec_copy(work.context, work.flipped_weights, flipped, sizeof flipped, &err);
    work.shape = shape;
    work.config =
        *GPUSPEC_STENCIL(.weights = weights, .ndim = 2, .shape = {shape->window, shape->window},
                         .border = GPUSPEC_NEAREST);
    work.in.shape[0] = work.out.shape[0] = shape->height;
    work.in.shape[1] = work.out.shape[1] = shape->width;
    double start = seconds_now();
    queue_ours(&work);
    double first_call = seconds_now() - start, ours = check_and_time(&work, queue_ours), npp = NAN;
#ifdef HAVE_NPP
    npp = check_and_time(&work, queue_npp);
#endif
    printf("%2dx%-2d %7d x %-5d %7.4f %7.4f %7.4f %6.2fx %8.0f", shape->window, shape->window,
           shape->height, shape->width, ours, device_milliseconds(work.context, queue_copy, &work),
           npp, npp / ours, first_call * 1e3);
    if (shape->target > 0)
        printf("  %.3f %-6s", shape->target, verdict(ours <= shape->target));
    else
        printf("%14s", "");
    for (; *tunables; tunables++)
        time_tunables(&work, *tunables);
    printf("\n");
    return !isnan(ours);
}

int main(int argc, char **argv) {
    (void)argc;
    uint64_t seed = 0;
    job work = {.context = open_gpu("stencil, f32, ms (nan: absent or wrong)",
                                    GPUSPEC_CONTEXT(.cache_dir = "off"))};
    float *image = random_floats(MOST_PIXELS, &seed);
    work.image = image;
    work.in = work.out = (gpuspec_array){.type = GPUSPEC_F32, .ndim = 2};
    work.in.data = gpuspec_upload(work.context, image, MOST_PIXELS * sizeof(float), &err);
    work.out.data = gpuspec_alloc(work.context, MOST_PIXELS * sizeof(float), &err);
    work.flipped_weights =
        gpuspec_alloc(work.context, sizeof(float) * LARGEST_WINDOW * LARGEST_WINDOW, &err);
    printf("window     size         ours    copy     NPP  NPP/ours 1st call  target\n");
    bool right = true;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        right &= run_case(work, &cases[i], argv + 1);
    free(image);
    gpuspec_context_free(work.context);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
