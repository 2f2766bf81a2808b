/* Separate compilation: a new config of a kernel that uses a large library, and the cost of a call.
 */
#include "measure.h"

#include <string.h>

enum { FUNCTIONS = 100, SAMPLES = 3, COUNT = 1 << 24 };

struct salted {
    int salt;
};
static const gpuspec_field fields[] = {GPUSPEC_FIELD(struct salted, salt), GPUSPEC_END};

/* Every function is reached, so that a full rebuild cannot drop any. */
static char *large_library(void) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    for (int i = 0; i < FUNCTIONS; i++)
        fprintf(file,
                "__device__ __noinline__ double f%d(double x) { return exp(x / %d) * log(x + %d) + "
                "atan(x) / sqrt(x + %d); }\n",
                i, i + 1, i, i);
    fputs("__device__ double f(int which, double x) { switch (which) {\n", file);
    for (int i = 0; i < FUNCTIONS; i++)
        fprintf(file, "case %d: return f%d(x);\n", i, i);
    fputs("} return 0; }\n", file);
    fclose(file);
    return text;
}

static double seconds_for_next_config(gpuspec_context *context,
                                      const gpuspec_program_options *options) {
    gpuspec_program *program = gpuspec_program_new(context, options, &err);
    double samples[1 + SAMPLES];
    for (int i = 0; i <= SAMPLES; i++) {
        double start = seconds_now();
        gpuspec_kernel_get(program, "k", &(struct salted){i}, &err);
        samples[i] = seconds_now() - start;
    }
    stop_on_error();
    return median(samples + 1, SAMPLES);
}

static void time_relink(gpuspec_context *context, bool nvrtc) {
    char *library = large_library();
    const gpuspec_header headers[] = {{"library.cu", library}, {NULL, NULL}};
    const gpuspec_unit units[] = {{.name = "library.cu", .data = library}, {0}};
#define KERNEL "__global__ void k(double *y, int which) { *y = f(which, *y + salt); }\n"
    double whole = seconds_for_next_config(
        context, GPUSPEC_PROGRAM(.source = "#include \"library.cu\"\n" KERNEL, .headers = headers,
                                 .fields = fields, .allow_nvrtc = nvrtc));
    double linked = seconds_for_next_config(
        context, GPUSPEC_PROGRAM(.source = "__device__ double f(int, double);\n" KERNEL,
                                 .link = units, .fields = fields, .allow_nvrtc = nvrtc));
    printf("new config, %d functions, %-5s  full rebuild %5.0f ms   relink %4.0f ms   %.1fx, "
           "target 5x: %s\n",
           FUNCTIONS, nvrtc ? "NVRTC" : "nvcc", whole * 1e3, linked * 1e3, whole / linked,
           verdict(whole >= 5 * linked));
    free(library);
}

typedef struct call {
    gpuspec_kernel *kernel;
    float *data;
} call;

static void queue_call(void *user) {
    call *work = user;
    GPUSPEC_LAUNCH(work->kernel, GPUSPEC_OVER(COUNT), &err, work->data);
}

static void time_calls(gpuspec_context *context) {
#define CALLEE "__device__ float f(float x) { return fmaf(x, x, -0.5f); }\n"
#define CALLER                                                                                     \
    "__device__ float f(float);\n__global__ void k(float *y) {\n  y += blockIdx.x * blockDim.x + " \
    "threadIdx.x;\n"                                                                               \
    "  float x = *y;\n  for (int i = 0; i < 256; i++) x = f(x);\n  *y = x;\n}\n"
    const gpuspec_unit units[] = {{.name = "f.cu", .data = CALLEE}, {0}};
    const gpuspec_program_options *ways[] = {
        GPUSPEC_PROGRAM(.source = CALLEE CALLER), GPUSPEC_PROGRAM(.source = CALLER, .link = units),
        GPUSPEC_PROGRAM(.source = CALLER, .link = units, .lto = true)};
    double times[3];
    call work = {.data = gpuspec_alloc(context, COUNT * sizeof(float), &err)};
    gpuspec_fill_async(context, work.data, 0x3e, COUNT * sizeof(float), NULL, &err);
    for (int i = 0; i < 3; i++) {
        work.kernel =
            gpuspec_kernel_get(gpuspec_program_new(context, ways[i], &err), "k", NULL, &err);
        times[i] = device_milliseconds(context, queue_call, &work);
    }
    printf("256 calls a thread   one file %.4f ms   linked %.4f ms   with LTO %.4f ms   %+.1f%%, "
           "target 3%%: %s\n",
           times[0], times[1], times[2], 100 * (times[2] / times[0] - 1),
           verdict(times[2] <= 1.03 * times[0]));
}

int main(void) {
    gpuspec_context *context =
        open_gpu("separate compilation", GPUSPEC_CONTEXT(.cache_dir = "off"));
    time_calls(context);
    time_relink(context, false);
    time_relink(context, true);
    gpuspec_context_free(context);
    return EXIT_SUCCESS;
}
