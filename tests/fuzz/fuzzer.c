/* libFuzzer's entry points. FUZZ_READER names the reader. */
#include "fuzz/mutate.h"
#include "fuzz/readers.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const reader *chosen;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    const char *name = getenv("FUZZ_READER");
    for (size_t i = 0; name && i < READER_COUNT; i++)
        if (gsp_equal(readers[i].name, name))
            chosen = &readers[i];
    if (!chosen) {
        fputs("FUZZ_READER must be one of:", stderr);
        for (size_t i = 0; i < READER_COUNT; i++)
            fprintf(stderr, " %s", readers[i].name);
        fputs("\n", stderr);
        exit(2);
    }
    stop_templates_early();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_reader(chosen, (const char *)data, size);
    return 0;
}

/* libFuzzer's own changes seldom keep a text's syntax, so half are made by words and lines. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    if (seed % 2)
        return LLVMFuzzerMutate(data, size, room);
    gsp_buffer input = {0};
    gsp_buffer_append(&input, data, size);
    mutate(&input, &(uint64_t){seed});
    size = GSP_MIN(input.size, room);
    memcpy(data, gsp_buffer_text(&input), size);
    gsp_buffer_free(&input);
    return size;
}
