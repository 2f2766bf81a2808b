/* A server that meets new configs without end. */
#include "faults/injector.h"
#include "support/library.h"

#include <pthread.h>

enum {
    THREADS = 16,
    ROUNDS = 10,
    CYCLES_PER_ROUND = 625,
    CYCLES = THREADS * ROUNDS * CYCLES_PER_ROUND,
    IDLE_KERNELS = 32,
    SHARED_CONFIGS = 2 * IDLE_KERNELS
};

static const char source[] = ".version 7.0\n.target sm_75\n.address_size 64\n"
                             ".visible .entry k(.param .u64 out) {\n"
                             "  .reg .u64 %p;\n  ld.param.u64 %p, [out];\n"
                             "  st.u32 [%p], ${option('value')};\n}\n";

typedef struct config {
    int value;
} config;

typedef struct client {
    pthread_t thread;
    gpuspec_program *program;
    int *out;
    int next_own_value, right_answers;
    gpuspec_error *error;
} client;

/* Every fourth config is new. The rest are shared, and too many to all stay in memory. */
static void *run_cycles(void *argument) {
    client *self = argument;
    for (int cycle = 0; cycle < CYCLES_PER_ROUND; cycle++) {
        config wanted = {cycle % 4 ? cycle / 8 % SHARED_CONFIGS : self->next_own_value++};
        int found = -1;
        gpuspec_kernel *kernel = gpuspec_kernel_get(self->program, "k", &wanted, &self->error);
        GPUSPEC_LAUNCH(kernel, GPUSPEC_LAUNCH_OPTIONS(.grid = {1}, .block = {1}), &self->error,
                       self->out);
        gpuspec_kernel_release(kernel);
        gpuspec_copy(context(), &found, self->out, sizeof found, &self->error);
        self->right_answers += found == wanted.value;
    }
    return NULL;
}

static void run_round(client *clients) {
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&clients[i].thread, NULL, run_cycles, &clients[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(clients[i].thread, NULL);
    for (int i = 0; i < THREADS; i++)
        ASSERT_OK(clients[i].error);
    ck_assert_uint_eq(count(GPUSPEC_KERNELS_IN_MEMORY), IDLE_KERNELS);
}

TEST(memory_stays_flat_while_16_threads_get_launch_and_release_100000_times) {
    static const gpuspec_field fields[] = {GPUSPEC_FIELD(config, value), GPUSPEC_END};
    renew_context(GPUSPEC_CONTEXT(.device = "cpu", .idle_kernels = IDLE_KERNELS));
    gpuspec_program *program = PROGRAM(.source = source, .name = "k.ptx.tpl", .fields = fields);
    client clients[THREADS];
    for (int i = 0; i < THREADS; i++)
        clients[i] = (client){.program = program,
                              .out = device_zeros(sizeof(int)),
                              .next_own_value = (i + 1) * CYCLES};
    run_round(clients);
    long blocks = live_blocks(), bytes = live_bytes();
    int descriptors = test_count_files("/proc/self/fd");
    for (int round = 1; round < ROUNDS; round++)
        run_round(clients);
    printf("# after %d cycles %ld blocks of %ld bytes, after %d cycles %ld blocks of %ld bytes\n",
           CYCLES / ROUNDS, blocks, bytes, CYCLES, live_blocks(), live_bytes());
    fflush(stdout);
    /* A table may have doubled. Two bytes lost for each new config would exceed this bound. */
    ck_assert_int_le(live_bytes(), bytes + 2 * (CYCLES - CYCLES / ROUNDS) / 4);
    ck_assert_int_le(live_blocks(), blocks + THREADS);
    ck_assert_int_eq(test_count_files("/proc/self/fd"), descriptors);
    ck_assert_uint_gt(count(GPUSPEC_LOADS), CYCLES / 4);
    ck_assert_uint_gt(count(GPUSPEC_MEMORY_HITS), 0);
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(clients[i].right_answers, CYCLES / THREADS);
}
