#include "base/text.h"
#include "report/tunings.h"

static void assert_balanced(const char *page) {
    static const char *const tags[] = {"section", "div", "svg", "table", "tr", "details", "pre"};
    for (size_t i = 0; i < GSP_COUNT(tags); i++) {
        char opening[16], closing[16];
        snprintf(opening, sizeof opening, "<%s", tags[i]);
        snprintf(closing, sizeof closing, "</%s>", tags[i]);
        ck_assert_int_eq(occurrences(page, opening), occurrences(page, closing));
    }
    ck_assert(gsp_ends_with(page, "</html>\n"));
    const char *body = strstr(page, "<body>");
    ck_assert_int_eq(occurrences(body, "nan") + occurrences(body, "inf"), 0);
}

TEST(page_has_every_section_and_needs_no_other_file) {
    add_small_search();
    const char *page = report(GPUSPEC_HTML);
    assert_balanced(page);
    ck_assert_int_eq(occurrences(page, "<h2>"), 5);
    ASSERT_CONTAINS(page, "<dt>Speed-up</dt><dd>2.50x</dd>");
    ASSERT_CONTAINS(page, "<code>tile.rows=<b>4</b></code>");
    ASSERT_CONTAINS(page, "Within 10% of the fastest: 1 of 5.");
    GSP_EACH_TEXT(outside, ((const char *const[]){"<script", "src=", "href=", "url(", NULL})) {
        ck_assert_int_eq(occurrences(page, *outside), 0);
    }
}

TEST(page_draws_one_step_for_each_improvement) {
    const double times[] = {100, 200, 10, 50, 1};
    for (size_t i = 0; i < GSP_COUNT(times); i++)
        tuning.best = add_measured("{}", times[i]);
    ASSERT_CONTAINS(report(GPUSPEC_HTML), "d=\"M20.0 15.8H60.0V56.1H100.0V96.3H100.0\"");
    ASSERT_CONTAINS(report(GPUSPEC_HTML), "against the seconds");
    tuning.earlier_count = 2;
    ASSERT_CONTAINS(report(GPUSPEC_HTML), "against the number of tries");
}

TEST(page_ranks_the_parameters_by_their_effect) {
    add_small_search();
    const char *page = report(GPUSPEC_HTML);
    const char *block = strstr(page, "<h3>block <small>6.00x");
    const char *scale = strstr(page, "<h3>scale <small>1.17x");
    ck_assert(block && scale && block < scale);
    ASSERT_CONTAINS(page, "<title>plain: best 4.250 ms, median 9.000 ms, 3 tries");
    ASSERT_CONTAINS(page, "<g class=\"box best\"><title>tiled: best 1.500 ms, median 1.625 ms");
    ASSERT_CONTAINS(page, "<title>(not used): best 4.250 ms");
    ck_assert(strstr(page, "<title>64:") < strstr(page, "<title>128:"));
}

TEST(page_joins_failures_with_the_same_reason) {
    add_small_search();
    const char *page = report(GPUSPEC_HTML);
    ck_assert_int_eq(occurrences(page, "<details>"), 2);
    ASSERT_CONTAINS(page, "<b>2&times;</b> <code>blur.cu(3): error: odd block</code>");
    ASSERT_CONTAINS(page, "First with <code>block=5</code>");
    ASSERT_CONTAINS(page,
                    "<pre>nvcc failed\nblur.cu(3): error: odd block\n1 error detected\n</pre>");
}

TEST(page_keeps_names_and_logs_as_text) {
    add_search_with_text("</pre><i a=\"'&\x1b\xff");
    const char *page = report(GPUSPEC_HTML);
    assert_balanced(page);
    ASSERT_CONTAINS(page,
                    "<pre>&lt;/pre&gt;&lt;i a=&quot;&#39;&amp;\xef\xbf\xbd\xef\xbf\xbd</pre>");
    ck_assert_int_eq(occurrences(page, "<i"), 0);
    ck_assert_ptr_null(strpbrk(page, "\x1b\xff"));
}

TEST(page_stays_small_with_50000_trials) {
    add_large_search(50000);
    const char *page = report(GPUSPEC_HTML);
    assert_balanced(page);
    ck_assert_uint_lt(strlen(page), 250000);
    ASSERT_CONTAINS(page, "And 4990 with other messages.");
    ASSERT_CONTAINS(page, "\xe2\x80\x93"
                          "49998: best");
}

static const double edge_times[] = {0, 1e-300, 1, 1e300};

TEST_EACH(page_draws_equal_and_extreme_times, edge_times) {
    tuning.baseline = add_measured("{\"block\":1}", 1);
    tuning.best = add_measured("{\"block\":2}", edge_times[row]);
    assert_balanced(report(GPUSPEC_HTML));
}

TEST(page_of_a_stored_result_has_no_charts) {
    tuning.best = add_measured("{\"block\":1}", 1);
    tuning.baseline = add_measured("{\"block\":2}", 2);
    tuning.recalled = true;
    ck_assert_int_eq(occurrences(report(GPUSPEC_HTML), "<svg"), 0);
    ASSERT_CONTAINS(report(GPUSPEC_HTML), "<dd>2.00x</dd>");
}
