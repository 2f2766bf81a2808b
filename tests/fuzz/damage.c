/* Stored files that are well formed, with the right checksum, but hold what no writer gives. */
#include "base/file.h"
#include "fuzz/readers.h"
#include "support/harness.h"

#define BUNDLE "bundle/0", read_bundle, "index is damaged"
#define RESULT "result/0", read_result, "not a tuning result"

static const struct {
    const char *seed;
    reader_function *read;
    const char *message, *old, *replacement;
} changes[] = {
    {"trials/0", read_trials, "damaged line", "0.0046890000812709332", "null"},
    {"trials/0", read_trials, "damaged line", "0.0046890000812709332", "-1"},
    {RESULT, "\"format\": 1", "\"format\": 0"},
    {RESULT, "    300\n", "  \"300\"\n"},
    {RESULT, "    300\n", "   -300\n"},
    {BUNDLE, "{\"factor\":0.10000000000000001}", "\"text\""},
    {BUNDLE, "{\"block\":64,\"factor\":0.10000000000000001,\"twice\":false}", "[1]"},
    {BUNDLE, "\"kernel\":null,\"shared\":0", "\"shared\":2147483648"},
    {BUNDLE, "\"kernel\":null,\"shared\":0,\"cooperative\":false,\"block\":[64",
     "\"shared\":0,\"cooperative\":false,\"block\":[2147483648"},
    {BUNDLE, "\"tile\":[0,0,0]", "\"tile\":[0,1,0]"},
};

TEST_EACH(impossible_contents_are_refused, changes) {
    gsp_arena arena = {0};
    gsp_buffer file = {0};
    gpuspec_error *err = NULL;
    size_t length = strlen(changes[row].old);
    gsp_file_read(
        test_path("BUILD_DIR", gsp_arena_printf(&arena, "tests/fuzz/seeds/%s", changes[row].seed)),
        &file, &err);
    ck_assert(!err && changes[row].read(file.data, file.size, &err));
    /* Spaces keep the length, which a bundle's header has. */
    char *place = memmem(file.data, file.size, changes[row].old, length);
    ck_assert(place && strlen(changes[row].replacement) <= length);
    memcpy(memset(place, ' ', length), changes[row].replacement, strlen(changes[row].replacement));
    changes[row].read(file.data, file.size, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, changes[row].message);
    gsp_buffer_free(&file);
    gsp_arena_free(&arena);
}
