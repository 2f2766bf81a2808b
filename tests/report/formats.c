/* What holds for every format. */
#include "report/tunings.h"

static const struct {
    gpuspec_report_format format;
    const char *when_empty, *when_all_fail;
} formats[] = {
    {GPUSPEC_TABLE, "No config was tried.", "No config gave the right answer."},
    {GPUSPEC_HTML, "No config was tried.", "No config gave the right answer."},
    {GPUSPEC_T4, "\"results\":[\n]", "\"invalidity\":\"runtime\""},
};

TEST_EACH(report_of_an_empty_tuning, formats) {
    tuning = (gpuspec_tuning){0};
    ASSERT_CONTAINS(report(formats[row].format), formats[row].when_empty);
}

TEST_EACH(report_of_a_search_in_which_all_failed, formats) {
    tuning.baseline = add_failed("{\"block\":1}", GPUSPEC_FAULTED, NULL);
    add_failed("{}", GPUSPEC_FAULTED, "")->values = NULL;
    ASSERT_CONTAINS(report(formats[row].format), formats[row].when_all_fail);
}

TEST_EACH(report_is_the_same_in_any_locale, formats) {
    add_small_search();
    const char *plain = report(formats[row].format);
    use_german_locale();
    ck_assert(gsp_equal(report(formats[row].format), plain));
}

TEST(report_refuses_wrong_use) {
    ck_assert_ptr_null(gpuspec_tuning_report(NULL, GPUSPEC_TABLE, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "tuning is NULL");
    ck_assert_ptr_null(gpuspec_tuning_report(&tuning, (gpuspec_report_format)9, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "9 is not a report format");
    add_failed("{}", (gpuspec_verdict)99, "");
    ck_assert_ptr_null(gpuspec_tuning_report(&tuning, GPUSPEC_TABLE, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "trial 0");
}
