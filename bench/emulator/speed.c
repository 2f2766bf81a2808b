/* Times the emulator against plain C loops on one core, and against itself on all cores. */
#include "jobs.h"

#include "base/clock.h"
#include "base/thread.h"
#include "conformance/driver.h"
#include "conformance/random.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { IMAGE_SIDE = 2048, ELEMENTS = IMAGE_SIDE * IMAGE_SIDE, MATRIX_SIDE = 20 * TILE };
/* Collatz's rule keeps all of these within 32 bits. */
enum { COLLATZ_STARTS = 400 * BLOCK_THREADS };
enum { REDUCTION_BLOCKS = 1024, PASSES = 5, REPEATS = 5, TARGET_RATIO = 4 };

typedef struct job {
    const char *name;
    job_loop *loop;
    int n;
    launch_shape shape;
} job;

static const job jobs[] = {
    {"saxpy", saxpy_loop, ELEMENTS, {.grid = {ELEMENTS / BLOCK_THREADS}, .block = {BLOCK_THREADS}}},
    {"matrix_product",
     matrix_product_loop,
     MATRIX_SIDE,
     {.grid = {MATRIX_SIDE / TILE, MATRIX_SIDE / TILE}, .block = {TILE, TILE}}},
    {"reduction", reduction_loop, ELEMENTS, {.grid = {REDUCTION_BLOCKS}, .block = {BLOCK_THREADS}}},
    {"stencil",
     stencil_loop,
     IMAGE_SIDE,
     {.grid = {IMAGE_SIDE / 32, IMAGE_SIDE / 8}, .block = {32, 8}}},
    {"divergent",
     divergent_loop,
     COLLATZ_STARTS,
     {.grid = {COLLATZ_STARTS / BLOCK_THREADS}, .block = {BLOCK_THREADS}}},
};

enum { JOBS = GSP_COUNT(jobs) };

/* The shortest times, in seconds: other work on the machine only ever adds to them. */
typedef struct timing {
    double loop_cpu, emulator_cpu, emulator_wall;
} timing;

static float a[ELEMENTS], b[ELEMENTS], expected[ELEMENTS], got[ELEMENTS];
static CUdeviceptr device_a, device_b, device_out;

_Noreturn static void fail(const char *what) {
    perror(what);
    exit(EXIT_FAILURE);
}

/* Counts the emulator's own threads too, and a busy machine does not stretch it. */
static double process_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Whole numbers this small keep every result exact, whatever the order of the sums. */
static void fill(float *values, uint64_t seed) {
    for (int i = 0; i < ELEMENTS; i++)
        values[i] = (float)random_integer(&seed, -3, 3);
}

static void emulate(const job *j, CUfunction kernel) {
    int n = j->n;
    void *arguments[] = {&device_out, &device_a, &device_b, &n};
    driver_require(driver_run(kernel, &j->shape, arguments), j->name);
}

/* Both outputs start as the same noise, so a missing store shows and so does a stray one. */
static void verify(const job *j, CUfunction kernel) {
    fill(expected, 3);
    DRIVER(cuMemcpyHtoD, device_out, expected, sizeof expected);
    j->loop(expected, a, b, j->n);
    emulate(j, kernel);
    DRIVER(cuMemcpyDtoH, got, device_out, sizeof got);
    for (int i = 0; i < ELEMENTS; i++) {
        if (got[i] != expected[i]) {
            fprintf(stderr, "%s: element %d is %g, not %g\n", j->name, i, got[i], expected[i]);
            exit(EXIT_FAILURE);
        }
    }
}

/* Each side runs many times in a row, so that neither meets a cache that the other has filled. */
static void time_job(const job *j, CUfunction kernel, timing *best) {
    for (int i = 0; i < REPEATS; i++) {
        double start = process_seconds();
        j->loop(expected, a, b, j->n);
        best->loop_cpu = fmin(best->loop_cpu, process_seconds() - start);
    }
    for (int i = 0; i < REPEATS; i++) {
        double start = process_seconds(), wall_start = gsp_now();
        emulate(j, kernel);
        best->emulator_wall = fmin(best->emulator_wall, gsp_now() - wall_start);
        best->emulator_cpu = fmin(best->emulator_cpu, process_seconds() - start);
    }
}

static void time_jobs(timing *timings) {
    driver_start_emulator();
    CUmodule module = driver_load_built("bench/emulator/kernels.O3.ptx");
    fill(a, 1);
    fill(b, 2);
    device_a = driver_upload(a, sizeof a);
    device_b = driver_upload(b, sizeof b);
    device_out = driver_upload(got, sizeof got);
    for (int i = 0; i < JOBS; i++) {
        verify(&jobs[i], driver_kernel(module, jobs[i].name));
        timings[i] = (timing){INFINITY, INFINITY, INFINITY};
    }
    for (int pass = 0; pass < PASSES; pass++)
        for (int i = 0; i < JOBS; i++)
            time_job(&jobs[i], driver_kernel(module, jobs[i].name), &timings[i]);
}

static void pin_to_one_core(void) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET((size_t)sched_getcpu(), &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0)
        fail("sched_setaffinity");
}

/* The emulator counts its cores when it starts, so each setting needs a process of its own. */
static const timing *time_in_child(bool pinned) {
    timing *timings = mmap(NULL, JOBS * sizeof(timing), PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (timings == MAP_FAILED)
        fail("mmap");
    pid_t child = fork();
    if (child == 0) {
        if (pinned)
            pin_to_one_core();
        time_jobs(timings);
        exit(EXIT_SUCCESS);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        fail("fork");
    if (status != 0) {
        fputs("the emulator's benchmark failed\n", stderr);
        exit(EXIT_FAILURE);
    }
    return timings;
}

int main(void) {
    const timing *one = time_in_child(true), *all = time_in_child(false);
    printf("Emulator against a C loop (-O2 -fno-tree-vectorize): best of %d runs\n",
           PASSES * REPEATS);
    printf("%-16s %12s %12s %8s   speed-up on %u cores\n", "", "loop, CPU ms", "emulator", "ratio",
           gsp_usable_cores());
    double ratios = 1, speed_ups = 1;
    for (int i = 0; i < JOBS; i++) {
        double ratio = one[i].emulator_cpu / one[i].loop_cpu;
        double speed_up = one[i].emulator_wall / all[i].emulator_wall;
        printf("%-16s %12.2f %12.2f %7.2fx %9.2fx\n", jobs[i].name, 1e3 * one[i].loop_cpu,
               1e3 * one[i].emulator_cpu, ratio, speed_up);
        ratios *= ratio;
        speed_ups *= speed_up;
    }
    double mean = pow(ratios, 1.0 / JOBS);
    printf("%-42s %7.2fx %9.2fx\n", "geometric mean", mean, pow(speed_ups, 1.0 / JOBS));
    printf("%-42s %7.2fx   %s\n", "target: at most", (double)TARGET_RATIO,
           mean <= TARGET_RATIO ? "met" : "MISSED");
    return EXIT_SUCCESS;
}
