/* No PTX crashes the process: seeded changes to nvcc's output are linked, loaded and run. */
#include "conformance/random.h"
#include "emulator/link.h"
#include "ptx/module.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_ROUNDS = 150, MOST_CHANGES = 3, DATA_BYTES = 1 << 16, MOST_PARAMETERS = 64 };

static const char *const originals[] = {
    "tests/emulator/faults.lines.ptx",
    "tests/conformance/programs/asynchronous.O3.ptx",
    "tests/conformance/programs/atomics.O3.ptx",
    "tests/conformance/programs/barriers.G.ptx",
    "tests/conformance/programs/memory.O3.ptx",
    "tests/conformance/programs/objects.O3.ptx",
    "tests/conformance/programs/services.O3.ptx",
    "tests/conformance/programs/tensor.O3.ptx",
    "tests/conformance/programs/warps.O3.ptx",
};

static const char *const extremes[] = {
    "0",     "1",          "-1",         "31",          "33",
    "65536", "2147483647", "4294967295", "-2147483648", "0x7fffffffffffffff",
};

typedef struct piece {
    size_t start, length;
} piece;

/* From just after one of the separators up to the next. */
static piece pick(const gsp_buffer *text, const char *separators, uint64_t *seed) {
    size_t start = random_bits(seed) % text->size;
    start += strcspn(text->data + start, separators);
    start += strspn(text->data + start, separators);
    return (piece){start, strcspn(text->data + start, separators)};
}

/* One that starts as `model` does, such as a register for a register, is likelier to load. */
static piece pick_similar(const gsp_buffer *text, piece model, const char *separators,
                          uint64_t *seed) {
    piece found = pick(text, separators, seed);
    for (int tries = 0; tries < 50 && text->data[found.start] != text->data[model.start]; tries++)
        found = pick(text, separators, seed);
    return found;
}

static void mutate(gsp_buffer *text, uint64_t *seed) {
    static const char *const grains[] = {"\n", " \t\n,;[]{}()+", ". \t\n,;"};
    const char *separators = grains[random_bits(seed) % GSP_COUNT(grains)];
    piece old = pick(text, separators, seed), other = pick_similar(text, old, separators, seed);
    gsp_buffer changed = {0};
    gsp_buffer_append(&changed, text->data, old.start);
    switch (random_bits(seed) % 8) {
    case 0: break;
    case 1: gsp_buffer_putc(&changed, (char)random_integer(seed, 1, 127)); break;
    default:
        if (gsp_is_digit(text->data[old.start]))
            gsp_buffer_puts(&changed, extremes[random_bits(seed) % GSP_COUNT(extremes)]);
        else
            gsp_buffer_append(&changed, text->data + other.start, other.length);
    }
    gsp_buffer_puts(&changed, text->data + old.start + old.length);
    gsp_buffer_free(text);
    *text = changed;
}

typedef struct tally {
    unsigned refused, finished, faulted;
} tally;

/* Every parameter, however large, is filled with the address of some memory. */
static void run_kernels(CUmodule module, const char *text, uint64_t *seed, tally *outcomes) {
    static CUdeviceptr filler[1 << 12];
    void *arguments[MOST_PARAMETERS];
    CUdeviceptr data = allocate_zeroed(DATA_BYTES);
    for (size_t i = 0; i < GSP_COUNT(filler); i++) {
        filler[i] = data;
        arguments[i % MOST_PARAMETERS] = filler;
    }
    gsp_ptx_module *ptx = gsp_ptx_read(text, SIZE_MAX, NULL);
    size_t first = random_bits(seed) % 1000;
    for (size_t i = 0; i < ptx->function_count && cuCtxSynchronize() == CUDA_SUCCESS; i++) {
        const gsp_ptx_function *function = &ptx->functions[(first + i) % ptx->function_count];
        if (gsp_ptx_is_defined_kernel(function) && function->parameter_count <= MOST_PARAMETERS)
            cuLaunchKernel(find_kernel(module, function->name), 2, 1, 1, 64, 1, 1, 1024, NULL,
                           arguments, NULL);
        outcomes->finished += function->is_kernel && cuCtxSynchronize() == CUDA_SUCCESS;
    }
    outcomes->faulted += cuCtxSynchronize() != CUDA_SUCCESS;
    gsp_ptx_free(ptx);
}

static void try_text(const gsp_buffer *text, uint64_t *seed, tally *outcomes) {
    CUcontext context = start_emulator();
    CUmodule module;
    linker link;
    void *image = text->data;
    linker_open(&link);
    bool is_linked = random_bits(seed) % 4 ||
                     (cuLinkAddData(link.state, CU_JIT_INPUT_PTX, text->data, text->size, "unit", 0,
                                    NULL, NULL) == CUDA_SUCCESS &&
                      cuLinkComplete(link.state, &image, NULL) == CUDA_SUCCESS);
    if (is_linked && cuModuleLoadData(&module, image) == CUDA_SUCCESS)
        run_kernels(module, image, seed, outcomes);
    else
        outcomes->refused++;
    SUCCEEDS(cuLinkDestroy(link.state));
    SUCCEEDS(cuCtxDestroy(context));
}

TEST_EACH(mutated_ptx_never_crashes, originals) {
    const char *wanted = getenv("MUTATION_ROUNDS");
    long rounds = wanted ? strtol(wanted, NULL, 10) : USUAL_ROUNDS;
    const char *original = read_file(test_path("BUILD_DIR", originals[row]), NULL);
    tally outcomes = {0};
    /* What kernels print must not pass for results, and their reports would flood the log. */
    ck_assert(freopen("/dev/null", "w", stdout) && (wanted || freopen("/dev/null", "w", stderr)));
    for (long round = 0; round < rounds; round++) {
        uint64_t seed = (uint64_t)round << 8 | (unsigned)row;
        gsp_buffer text = {0};
        gsp_buffer_puts(&text, original);
        for (long i = 0; i <= round % MOST_CHANGES; i++)
            mutate(&text, &seed);
        setenv("GPUSPEC_CHECK", round % 2 ? "timeout=0.01" : "all,timeout=0.01", true);
        try_text(&text, &seed, &outcomes);
        gsp_buffer_free(&text);
    }
    ck_assert_msg(outcomes.refused && outcomes.finished + outcomes.faulted,
                  "%u texts were refused, %u kernels finished and %u faulted", outcomes.refused,
                  outcomes.finished, outcomes.faulted);
}
