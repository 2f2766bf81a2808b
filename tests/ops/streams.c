/* Scratch memory belongs to one call on one stream, and tuning leaves the result right. */
#include "core/context.h"
#include "ops/tensor.h"

#include <dlfcn.h>

enum { LENGTH = 400000 };

typedef struct work {
    tensor in, running, sum;
} work;

static work new_work(void) {
    return (work){randomised(GPUSPEC_I32, (shape){1, {LENGTH}}, PACKED, 1000),
                  poisoned(GPUSPEC_I64, (shape){1, {LENGTH}}, PACKED),
                  poisoned(GPUSPEC_I64, (shape){0}, PACKED)};
}

static void queue(const work *it, gpuspec_stream stream) {
    gpuspec_scan(context(), GPUSPEC_SCAN(), &it->running.array, &it->in.array, stream, &err);
    gpuspec_reduce(context(), GPUSPEC_REDUCE(), &it->sum.array, &it->in.array, 1, stream, &err);
}

static void check(work *it) {
    real sum = 0;
    download(&it->running);
    download(&it->sum);
    for (int64_t i = 0; i < LENGTH; i++)
        expect_at(&it->running, i, sum += value_at(&it->in, i), 0);
    expect_at(&it->sum, 0, sum, 0);
}

TEST(one_operation_runs_on_two_streams_at_once) {
    work both[] = {new_work(), new_work()};
    gpuspec_stream streams[] = {gpuspec_stream_new(context(), &err),
                                gpuspec_stream_new(context(), &err)};
    for (int turn = 0; turn < 8; turn++)
        queue(&both[turn % 2], streams[turn % 2]);
    check(&both[0]);
    check(&both[1]);
}

#define DRIVER(name)                                                                               \
    (__extension__(__typeof__(name) *) dlsym(dlopen("libcuda.so.1", RTLD_NOW), SPELT(name)))
#define SPELT(name) #name

TEST(operations_with_scratch_are_captured_and_replayed) {
    need_gpu();
    work it = new_work();
    gpuspec_stream stream = gpuspec_stream_new(context(), &err);
    CUgraph graph;
    CUgraphExec executable;
    ck_assert(gsp_device_enter(&context()->device, &(gsp_scope){0}, &err));
    ck_assert_int_eq(DRIVER(cuStreamBeginCapture)(stream, CU_STREAM_CAPTURE_MODE_GLOBAL),
                     CUDA_SUCCESS);
    queue(&it, stream);
    ASSERT_OK(err);
    ck_assert_int_eq(DRIVER(cuStreamEndCapture)(stream, &graph), CUDA_SUCCESS);
    ck_assert_int_eq(DRIVER(cuGraphInstantiateWithFlags)(&executable, graph, 0), CUDA_SUCCESS);
    for (int turn = 0; turn < 2; turn++) {
        set_value(&it.in, 0, turn);
        upload(&it.in);
        ck_assert_int_eq(DRIVER(cuGraphLaunch)(executable, stream), CUDA_SUCCESS);
        check(&it);
    }
}

static const struct {
    const char *operation, *options;
    shape extents;
    size_t input_count;
} tuned[] = {
    {"stencil", "{\"weights\": [[1, 2], [3, 4]]}", {2, {70, 260}}, 1},
    {"stencil", "{\"weights\": [[[1, 2]], [[3, 4]]]}", {3, {20, 9, 130}}, 1},
    {"rank", "{\"size\": 3}", {2, {70, 260}}, 1},
    {"gemm", "{\"transa\": true}", {3, {70, 7, 7}}, 2},
    {"solve", NULL, {3, {70, 5, 5}}, 2},
    {"constmul", "{\"matrix\": [[1, 2], [0, 3]]}", {2, {2, 300}}, 1},
    {"map", "{\"expr\": \"a * b\"}", {1, {9001}}, 2},
    {"reduce", "{\"op\": \"argmax\", \"axis\": 0}", {2, {30000, 4}}, 1},
    {"scan", "{\"axis\": 1}", {2, {300, 100}}, 1},
    {"scan", "{\"axis\": 0}", {2, {300, 100}}, 1},
    {"sort", "{\"indices\": true}", {2, {70, 100}}, 1},
    {"permute", "{\"axes\": [2, 0, 1]}", {3, {20, 36, 40}}, 1},
};

/* The tuner compares each config with the default, which the other tests check. */
TEST_EACH(other_configs_of_each_operation_are_right_too, tuned) {
    seed_random(row);
    gpuspec_array out = {0},
                  inputs[] = {randomised(GPUSPEC_F64, tuned[row].extents, PACKED, 0).array,
                              randomised(GPUSPEC_F64, tuned[row].extents, PACKED, 0).array};
    const char *tries = getenv("TEST_TRIES");
    gpuspec_tuning *tuning = gpuspec_apply_tuned(
        context(), tuned[row].operation, config_of(tuned[row].options), &out, inputs,
        tuned[row].input_count,
        GPUSPEC_TUNE(.tries = tries ? strtoul(tries, NULL, 10) : 4, .strategy = GPUSPEC_RANDOM),
        &err);
    ASSERT_OK(err);
    ck_assert_uint_ge(tuning->trial_count, 3);
    for (size_t i = 0; i < tuning->trial_count; i++)
        ck_assert_msg(tuning->trials[i]->verdict <= GPUSPEC_SAME_CODE ||
                          tuning->trials[i]->verdict == GPUSPEC_TOO_LARGE,
                      "%s: %s", gpuspec_config_to_json(tuning->trials[i]->values, NULL),
                      tuning->trials[i]->message);
    gpuspec_tuning_free(tuning);
}
