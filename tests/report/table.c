#include "report/tunings.h"

#include <math.h>

static size_t widest_line(const char *text) {
    size_t widest = 0;
    for (size_t width; *text; text += width + 1) {
        width = strcspn(text, "\n");
        widest = GSP_MAX(widest, width);
    }
    return widest;
}

TEST(table_shows_the_finalists_and_the_failures) {
    add_small_search();
    ck_assert_str_eq(report(GPUSPEC_TABLE),
                     "Tuning of blur: blur.cu on Test GPU, size 640x480\n"
                     "\n"
                     "             winner        #2   default\n"
                     "time       1.600 ms  2.000 ms  4.000 ms\n"
                     "spread         2.0%      2.0%      2.0%\n"
                     "speed-up      2.50x     2.00x     1.00x\n"
                     "block           256        64       128\n"
                     "tile.rows         4         2         -\n"
                     "mode          tiled     tiled     plain\n"
                     "scale           0.5         -         -\n"
                     "padded         true      true     false\n"
                     "\n"
                     "The winner takes 1.600 ms, and is 2.50x as fast as the default.\n"
                     "8 tries in 2.5 s: 4 measured, 1 with the same code, 3 failed. The space has "
                     "about 96 configs.\n"
                     "  2 not compiled  blur.cu(3): error: odd block\n"
                     "  1 wrong         out[3] is 1, not 2\n");
}

TEST(table_keeps_a_winning_default_first) {
    add_finalist("{\"block\":64}", 0.99, 0.99);
    tuning.best = tuning.baseline = add_finalist("{\"block\":128}", 1, 1);
    ASSERT_CONTAINS(report(GPUSPEC_TABLE), " winner (default)         #2\n");
    ASSERT_CONTAINS(report(GPUSPEC_TABLE),
                    "stays, at 1.000 ms. None beat it by more than the noise.");
}

TEST(table_has_no_speedup_over_a_default_that_failed) {
    tuning.baseline = add_failed("{\"block\":128}", GPUSPEC_TOO_LARGE, "");
    tuning.best = add_measured("{\"block\":64}", 0.0125);
    const char *table = report(GPUSPEC_TABLE);
    ASSERT_CONTAINS(table, "12.50 us  too large\n");
    ASSERT_CONTAINS(table, "speed-up          -          -\n");
    ASSERT_CONTAINS(table, "The winner takes 12.50 us.\n");
    ASSERT_CONTAINS(table, "  1 too large\n");
}

TEST(table_shows_a_stored_result) {
    gpuspec_trial *baseline = add_measured("{}", 3), *best = add_measured("{}", 1);
    baseline->timing = (gpuspec_timing){.median = 3, .spread = NAN};
    best->timing = (gpuspec_timing){.median = 1, .spread = NAN};
    tuning.baseline = baseline;
    tuning.best = best;
    tuning.recalled = true;
    ASSERT_CONTAINS(report(GPUSPEC_TABLE),
                    "3.00x as fast as the default.\nThis is a stored result");
}

TEST(table_says_that_a_search_was_resumed_and_stopped) {
    add_small_search();
    tuning.earlier_count = 3;
    tuning.finished = false;
    ASSERT_CONTAINS(report(GPUSPEC_TABLE), "Earlier searches made 3 of them.");
    ASSERT_CONTAINS(report(GPUSPEC_TABLE), "The search did not finish.");
}

TEST(table_stays_within_100_columns) {
    char message[300] = "";
    memset(message, 'x', sizeof message - 1);
    add_large_search(200);
    add_failed("{}", GPUSPEC_FAULTED, message);
    const char *table = report(GPUSPEC_TABLE);
    ck_assert_uint_eq(widest_line(table), 100);
    ASSERT_CONTAINS(table, "xxx...\n");
    ASSERT_CONTAINS(table, "#31   default\n");
}

TEST(table_holds_no_control_characters) {
    add_search_with_text("a\x1b[2J\b\x7f\xc2\x9b\x9b\tz\r\n");
    const char *table = report(GPUSPEC_TABLE);
    ck_assert_ptr_null(strpbrk(table, "\x1b\b\x7f\x9b\t\r"));
    ck_assert_int_eq(occurrences(table, "[2J"), 6);
}
