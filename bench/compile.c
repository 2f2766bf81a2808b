/* Time from a config to a loaded kernel: cold, in parallel, and from the disk cache.
 * Every cold source holds a number from the clock, so no cache of the driver's has seen it. */
#include "floor.h"

#include <dlfcn.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SAMPLES = 9, MANY = 64, ALONE = 5, BATCHES = 3, FLOOR_THREADS = 16 };

struct salted {
    int salt;
};
static const gpuspec_field fields[] = {GPUSPEC_FIELD(struct salted, salt), GPUSPEC_END};

static const char small_source[] =
    "extern \"C\" __global__ void k(float *y, const float *x, int n) {\n"
    "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "  if (i < n) y[i] = x[i] * ${option('salt')} + 1;\n}\n";
static const char ptx_source[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n"
    ".visible .entry k(.param .u64 y) {\n.reg .b64 %p; .reg .b32 %v;\n"
    "ld.param.u64 %p, [y]; ld.global.u32 %v, [%p];\n"
    "mad.lo.u32 %v, %v, ${option('salt')}, 1; st.global.u32 [%p], %v; ret;\n}\n";
static const char cub_source[] =
    "#include <cub/block/block_reduce.cuh>\n"
    "extern \"C\" __global__ void k(float *y, const float *x) {\n"
    "  float sum = cub::BlockReduce<float, 256>().Sum(x[threadIdx.x] * ${option('salt')});\n"
    "  if (threadIdx.x == 0) *y = sum;\n}\n";

/* A 9x9 filter: most of its time goes to the optimiser, as with the kernels that people tune. */
static const char filter_source[] =
    "extern \"C\" __global__ void k(float *y, const float *x, int n) {\n"
    "  float sum[4] = {};\n  x += blockIdx.x * blockDim.x + threadIdx.x;\n"
    "$ for i = 0, 4 * 81 - 1 do\n"
    "  sum[${i % 4}] += x[${i // 36 + i % 4} * n + ${i // 4 % 9}] * ${option('salt') + i // 4};\n"
    "$ end\n  for (int i = 0; i < 4; i++) y[i * n + threadIdx.x] = sum[i];\n}\n";

static int next_salt;

static gpuspec_program *program_of(gpuspec_context *context, const char *source, bool nvrtc) {
    return gpuspec_program_new(
        context,
        GPUSPEC_PROGRAM(.source = source, .name = source == ptx_source ? "k.ptx.tpl" : "k.cu.tpl",
                        .fields = fields, .allow_nvrtc = nvrtc),
        &err);
}

static double time_get(gpuspec_program *program, int salt) {
    double start = seconds_now();
    gpuspec_kernel_get(program, "k", &(struct salted){salt}, &err);
    stop_on_error();
    return seconds_now() - start;
}

static char *output_of(gpuspec_program *program, int salt, gpuspec_format format) {
    char *output = gpuspec_program_output(
        program, GPUSPEC_VARIANT(.config = &(struct salted){salt}), format, NULL, &err);
    stop_on_error();
    return output;
}

static double floor_of_jit(const char *ptx, int arch) {
    (void)arch;
    return floor_of_load(ptx, "k");
}

static void time_cold(const char *label, gpuspec_program *program, int arch,
                      floor_of_compile *floor_of) {
    double ours[SAMPLES], floors[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        ours[i] = time_get(program, next_salt++);
        char *source = output_of(program, next_salt++, GPUSPEC_SOURCE);
        floors[i] = floor_of(source, arch);
        free(source);
    }
    double typical = median(ours, SAMPLES), floor = median(floors, SAMPLES);
    printf("cold, %-22s %8.1f ms   floor %6.1f ms   %.2fx\n", label, typical * 1e3, floor * 1e3,
           typical / floor);
}

static void time_cub(gpuspec_program *program) {
    double first = time_get(program, next_salt++), next[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        next[i] = time_get(program, next_salt++);
    printf("cold, next CUB variant       %8.1f ms   first %6.1f ms\n", median(next, SAMPLES) * 1e3,
           first * 1e3);
}

typedef struct batch_times {
    double one_by_one, together;
} batch_times;

static batch_times time_batch(gpuspec_program *program) {
    gpuspec_build *builds[MANY];
    double alone[ALONE];
    for (int i = 0; i < ALONE; i++)
        alone[i] = time_get(program, next_salt++);
    double start = seconds_now();
    for (int i = 0; i < MANY; i++)
        builds[i] = gpuspec_build_start(
            program, GPUSPEC_VARIANT(.config = &(struct salted){next_salt++}), &err);
    for (int i = 0; i < MANY; i++)
        gpuspec_build_finish(builds[i], &err);
    double together = seconds_now() - start;
    stop_on_error();
    return (batch_times){MANY * median(alone, ALONE), together};
}

typedef struct floor_batch {
    floor_of_compile *floor_of;
    int arch;
    char *sources[MANY + ALONE];
    atomic_int taken;
} floor_batch;

static void *run_floor_thread(void *given) {
    floor_batch *batch = given;
    for (int i; (i = batch->taken++) < MANY;)
        batch->floor_of(batch->sources[i], batch->arch);
    return NULL;
}

/* The compiler on threads, with no library around it. */
static batch_times time_floor_batch(gpuspec_program *program, int arch,
                                    floor_of_compile *floor_of) {
    floor_batch batch = {floor_of, arch, .taken = 0};
    pthread_t threads[FLOOR_THREADS];
    double alone[ALONE];
    for (int i = 0; i < MANY + ALONE; i++)
        batch.sources[i] = output_of(program, next_salt++, GPUSPEC_SOURCE);
    for (int i = 0; i < ALONE; i++)
        alone[i] = floor_of(batch.sources[MANY + i], arch);
    double start = seconds_now();
    for (int i = 0; i < FLOOR_THREADS; i++)
        pthread_create(&threads[i], NULL, run_floor_thread, &batch);
    for (int i = 0; i < FLOOR_THREADS; i++)
        pthread_join(threads[i], NULL);
    double together = seconds_now() - start;
    for (int i = 0; i < MANY + ALONE; i++)
        free(batch.sources[i]);
    return (batch_times){MANY * median(alone, ALONE), together};
}

static void print_batches(const char *label, const batch_times *batches) {
    double together[BATCHES], gains[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
        together[i] = batches[i].together;
        gains[i] = batches[i].one_by_one / together[i];
    }
    double first = gains[0];
    printf("%d variants, %-15s %8.0f ms   %.1fx one by one, the first time %.1fx\n", MANY, label,
           median(together, BATCHES) * 1e3, median(gains, BATCHES), first);
}

/* They take turns, since what shared cores give changes from minute to minute. */
static void time_many(const char *label, gpuspec_program *program, int arch,
                      floor_of_compile *floor_of) {
    batch_times ours[BATCHES], floors[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
        ours[i] = time_batch(program);
        floors[i] = time_floor_batch(program, arch, floor_of);
    }
    print_batches(label, ours);
    print_batches("  its floor", floors);
}

/* In a process of its own, whose CUDA context is up already. */
static int report_disk_hits(bool nvrtc, int first_salt) {
    double later[SAMPLES], floors[SAMPLES];
    DRIVER(cuInit)(0);
    enter_primary_context();
    double start = seconds_now();
    gpuspec_context *context = gpuspec_context_new(NULL, &err);
    gpuspec_program *program = program_of(context, small_source, nvrtc);
    time_get(program, first_salt);
    double first = seconds_now() - start;
    for (int i = 0; i < SAMPLES; i++)
        later[i] = time_get(program, first_salt + 1 + i);
    char library[32];
    snprintf(library, sizeof library, "libnvrtc.so.%d", CUDA_VERSION / 1000);
    if (gpuspec_context_count(context, GPUSPEC_DISK_HITS) != 1 + SAMPLES ||
        dlopen(library, RTLD_NOW | RTLD_NOLOAD))
        gpuspec_error_set(&err, GPUSPEC_ERROR_FILE, "a disk hit missed, or loaded a compiler");
    char *cubin = output_of(program, first_salt, GPUSPEC_CUBIN);
    for (int i = 0; i < SAMPLES; i++)
        floors[i] = floor_of_load(cubin, "k");
    printf("disk hit, %-5s first %6.3f ms, later %6.3f ms   floor %6.3f ms\n",
           nvrtc ? "NVRTC" : "nvcc", first * 1e3, median(later, SAMPLES) * 1e3,
           median(floors, SAMPLES) * 1e3);
    free(cubin);
    return EXIT_SUCCESS;
}

static void run_self(const char *compiler, int first_salt) {
    char salt[16];
    pid_t child;
    int status;
    snprintf(salt, sizeof salt, "%d", first_salt);
    fflush(stdout);
    if (posix_spawn(&child, "/proc/self/exe", NULL, NULL,
                    (char **)(const char *[]){"compile.bench", compiler, salt, NULL},
                    environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0)
        exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    if (argc == 3)
        return report_disk_hits(strcmp(argv[1], "nvrtc") == 0, (int)strtol(argv[2], NULL, 10));
    char directory[] = "/tmp/gpuspec-bench-XXXXXX";
    gpuspec_context_free(open_gpu("compiling and caching", NULL));
    if (!mkdtemp(directory) || chdir(directory) != 0)
        return EXIT_FAILURE;
    setenv("GPUSPEC_CACHE_DIR", directory, true);
    next_salt = (int)(time(NULL) % 10000) * 1000;
    gpuspec_context *context = gpuspec_context_new(NULL, &err);
    gpuspec_program *by_nvcc = program_of(context, small_source, false),
                    *by_nvrtc = program_of(context, small_source, true);
    int arch = gpuspec_context_device(context, &err)->arch;
    enter_primary_context();
    time_cold("small kernel, nvcc", by_nvcc, arch, floor_of_nvcc);
    time_cold("small kernel, NVRTC", by_nvrtc, arch, floor_of_nvrtc);
    time_cold("PTX template", program_of(context, ptx_source, false), arch, floor_of_jit);
    time_cub(program_of(context, cub_source, true));
    for (int nvrtc = 0; nvrtc < 2; nvrtc++) {
        int first_salt = next_salt;
        time_many(nvrtc ? "NVRTC" : "nvcc", nvrtc ? by_nvrtc : by_nvcc, arch,
                  nvrtc ? floor_of_nvrtc : floor_of_nvcc);
        for (int i = 0; i < 3; i++)
            run_self(nvrtc ? "nvrtc" : "nvcc", first_salt);
    }
    time_many("NVRTC, filter", program_of(context, filter_source, true), arch, floor_of_nvrtc);
    gpuspec_cache_manage(context, GPUSPEC_CACHE_CLEAR, NULL, &err);
    gpuspec_context_free(context);
    return rmdir(directory) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
