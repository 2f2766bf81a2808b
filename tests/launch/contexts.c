/* CUDA contexts that the caller makes, threads and processes. */
#include "core/context.h"
#include "emulator/lookup.h"
#include "support/library.h"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

/* A driver call that the library itself never makes. */
static void bind_call(void *function, const char *symbol) {
    bool built_in = context()->settings.device == GSP_EMULATOR;
    ck_assert(gpuspec_context_device(context(), &err));
    void *address =
        built_in ? gsp_emulator_lookup(symbol) : dlsym(dlopen("libcuda.so.1", RTLD_NOW), symbol);
    ck_assert_msg(address, "no %s", symbol);
    memcpy(function, &address, sizeof address);
}

#define CALL(symbol, parameters, ...)                                                              \
    do {                                                                                           \
        CUresult(*function) parameters; /* NOLINT(bugprone-macro-parentheses): a list of types */  \
        bind_call(&function, symbol);                                                              \
        ck_assert_int_eq(function(__VA_ARGS__), CUDA_SUCCESS);                                     \
    } while (0)

static CUcontext current_context(void) {
    CUcontext current;
    CALL("cuCtxGetCurrent", (CUcontext *), &current);
    return current;
}

static CUcontext new_context(void) {
    CUcontext made;
    CALL("cuCtxCreate_v2", (CUcontext *, unsigned, CUdevice), &made, 0, 0);
    return made;
}

static gpuspec_kernel *kernel_with_constant(void) {
    gpuspec_program *program = PROGRAM(.source = "__constant__ int value;\n" STORES("value"));
    gpuspec_program_set_variable(program, "value", &(int){7}, sizeof(int), &err);
    return kernel_of(program, "k", NULL);
}

TEST(each_context_gets_its_own_load_and_stays_current) {
    gpuspec_kernel *kernel = kernel_with_constant();
    ck_assert_int_eq(result_of(kernel), 7);
    ck_assert_ptr_null(current_context());
    for (uint64_t loads = 2; loads <= 3; loads++) {
        CUcontext own = new_context();
        ck_assert_int_eq(result_of(kernel), 7);
        ck_assert_ptr_eq(current_context(), own);
        ck_assert_uint_eq(count(GPUSPEC_LOADS), loads);
        CALL("cuCtxDestroy_v2", (CUcontext), own);
    }
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), 1);
    renew_context(NULL);
}

TEST(reset_primary_context_gets_a_fresh_load) {
    gpuspec_kernel *kernel = kernel_with_constant();
    ck_assert_int_eq(result_of(kernel), 7);
    CALL("cuDevicePrimaryCtxReset_v2", (CUdevice), 0);
    ck_assert_int_eq(result_of(kernel), 7);
    ck_assert_uint_eq(count(GPUSPEC_LOADS), 2);
    renew_context(NULL);
}

enum { THREADS = 16, ROUNDS = 50 };

struct addend {
    int N;
};

typedef struct shared_work {
    gpuspec_program *program;
    int *total;
} shared_work;

static void *get_launch_and_release(void *argument) {
    const shared_work *work = argument;
    gpuspec_error *own = NULL;
    for (int round = 0; round < ROUNDS; round++) {
        gpuspec_kernel *kernel =
            gpuspec_kernel_get(work->program, "k", &(struct addend){1 + round % 2}, &own);
        GPUSPEC_LAUNCH(kernel, GPUSPEC_LAUNCH_OPTIONS(.grid = {1}, .block = {1}), &own,
                       work->total);
        gpuspec_kernel_release(kernel);
    }
    return own;
}

TEST(sixteen_threads_compile_each_variant_once) {
    static const gpuspec_field fields[] = {GPUSPEC_FIELD(struct addend, N), GPUSPEC_END};
    renew_context(GPUSPEC_CONTEXT(.cache_dir = "off"));
    shared_work work = {PROGRAM(.source = "__global__ void k(int *total) { atomicAdd(total, N); }",
                                .fields = fields),
                        device_zeros(sizeof(int))};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, get_launch_and_release, &work);
    for (int i = 0; i < THREADS; i++) {
        void *failure;
        pthread_join(threads[i], &failure);
        ASSERT_OK((gpuspec_error *)failure);
    }
    ck_assert_int_eq(*(int *)fetch(work.total, sizeof(int)), THREADS * ROUNDS * 3 / 2);
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), 2);
    ck_assert_uint_eq(count(GPUSPEC_LOADS), 2);
    ck_assert_uint_ge(count(GPUSPEC_MEMORY_HITS), (uint64_t)THREADS * (ROUNDS - 2));
}

TEST(forked_child_gets_a_named_error) {
    gpuspec_program *program = PROGRAM(.source = STORES("1"));
    gpuspec_kernel *kernel = kernel_of(program, "k", NULL);
    int *out = device_zeros(sizeof *out), status;
    if (fork() == 0) {
        gpuspec_error *errors[3] = {NULL};
        GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(1), &errors[0], out);
        gpuspec_kernel_get(program, "k", NULL, &errors[1]);
        gpuspec_alloc(gpuspec_context_new(NULL, NULL), 1, &errors[2]);
        gpuspec_context_free(context());
        int named = 0;
        for (int i = 0; i < 3; i++)
            named += gpuspec_error_code(errors[i]) == GPUSPEC_ERROR_FORKED;
        _exit(named);
    }
    wait(&status);
    ck_assert_int_eq(WEXITSTATUS(status), 3);
    ck_assert_int_eq(result_of(kernel), 1);
}

TEST(unloading_waits_for_a_running_kernel) {
    need_gpu();
    gpuspec_program *program = PROGRAM(.source = "__global__ void k(int *out) { for (int i = 0; i "
                                                 "< 200; i++) __nanosleep(1000000); *out = 5; }");
    int *out = device_zeros(sizeof *out);
    GPUSPEC_LAUNCH(kernel_of(program, NULL, NULL), GPUSPEC_OVER(1), &err, out);
    gpuspec_program_free(program);
    ck_assert_int_eq(result_of(kernel_of(PROGRAM(.source = STORES("1")), NULL, NULL)), 1);
    ck_assert_int_eq(*(int *)fetch(out, sizeof *out), 5);
}

TEST(graph_captures_a_first_launch_and_sees_later_variables) {
    need_gpu();
    renew_context(GPUSPEC_CONTEXT(.idle_kernels = 1));
    new_context();
    gpuspec_stream stream = gpuspec_stream_new(context(), &err);
    gpuspec_program *program =
        PROGRAM(.source =
                    "__constant__ float value;\n__global__ void k(float *out) { *out = value; }");
    float *cells = device_zeros(3 * sizeof *cells);
    gpuspec_array in = {cells, GPUSPEC_F32, 2, {1, 1}, {0}, false}, out = in, spare = in;
    out.data = cells + 1, spare.data = cells + 2;
    CUgraph graph;
    CUgraphExec executable;
    gpuspec_program_set_variable(program, "value", &(float){1}, sizeof(float), &err);
    CALL("cuStreamBeginCapture_v2", (CUstream, CUstreamCaptureMode), stream,
         CU_STREAM_CAPTURE_MODE_GLOBAL);
    GPUSPEC_LAUNCH(kernel_of(program, NULL, NULL), GPUSPEC_OVER_ON(stream, 1), &err, cells);
    gpuspec_stencil(context(), GPUSPEC_STENCIL(.weights = &(double){2}, .ndim = 2, .shape = {1, 1}),
                    &out, &in, stream, &err);
    ASSERT_OK(err);
    CALL("cuStreamEndCapture", (CUstream, CUgraph *), stream, &graph);
    CALL("cuGraphInstantiateWithFlags", (CUgraphExec *, CUgraph, unsigned long long), &executable,
         graph, 0);
    for (int weight = 3; weight < 6; weight++) /* enough to evict a kernel that nothing holds */
        gpuspec_stencil(context(),
                        GPUSPEC_STENCIL(.weights = &(double){weight}, .ndim = 2, .shape = {1, 1}),
                        &spare, &in, stream, &err);
    gpuspec_program_set_variable(program, "value", &(float){21}, sizeof(float), &err);
    CALL("cuGraphLaunch", (CUgraphExec, CUstream), executable, stream);
    ck_assert(*(float *)fetch(out.data, sizeof(float)) == 42);
}
