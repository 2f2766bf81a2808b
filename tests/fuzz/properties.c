/* Every reader on seeded changes to its seeds. MUTATION_ROUNDS asks for a longer run. */
#include "base/file.h"
#include "conformance/random.h"
#include "fuzz/mutate.h"
#include "fuzz/readers.h"
#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_ROUNDS = 2000, MOST_CHANGES = 3 };

TEST_EACH(changed_inputs_are_read_or_refused, readers) {
    gsp_arena arena = {0};
    const char *wanted = getenv("MUTATION_ROUNDS");
    const char *folder =
        test_path("BUILD_DIR", gsp_arena_printf(&arena, "tests/fuzz/seeds/%s", readers[row].name));
    long rounds = wanted ? strtol(wanted, NULL, 10) : USUAL_ROUNDS, accepted = 0;
    int seed_count = test_count_files(folder);
    ck_assert_int_gt(seed_count, 0);
    stop_templates_early();
    /* What kernels print must not pass for results, and their reports would flood the log. */
    ck_assert(freopen("/dev/null", "w", stdout));
    ck_assert(wanted || readers[row].read != read_kernel || freopen("/dev/null", "w", stderr));
    for (long round = 0; round < rounds; round++) {
        uint64_t seed = (uint64_t)round << 8 | (unsigned)row;
        gsp_buffer input = {0};
        ck_assert(gsp_file_read(gsp_arena_printf(&arena, "%s/%ld", folder, round % seed_count),
                                &input, NULL));
        for (int changes = random_integer(&seed, 1, MOST_CHANGES); changes; changes--)
            mutate(&input, &seed);
        accepted += try_reader(&readers[row], gsp_buffer_text(&input), input.size);
        gsp_buffer_free(&input);
    }
    gsp_arena_free(&arena);
    ck_assert_msg(accepted > 0 && accepted < rounds, "%s: %ld of %ld inputs were accepted",
                  readers[row].name, accepted, rounds);
}
