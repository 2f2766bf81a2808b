#include "config/json.h"
#include "report/tunings.h"

#include <math.h>

/* It lives until the next call. */
static json_t *document(void) {
    static json_t *json;
    json_error_t problem;
    json_decref(json);
    json = gsp_json_load(report(GPUSPEC_T4), &problem);
    ck_assert_msg(json, "%s", problem.text);
    return json;
}

static json_t *result_at(size_t index) {
    return json_array_get(json_object_get(document(), "results"), index);
}

static void assert_member(const json_t *object, const char *name, const char *expected) {
    const json_t *member = json_object_get(object, name);
    json_t *wanted = gsp_json_load(expected, NULL);
    ck_assert_msg(json_equal(member, wanted), "%s is %s", name,
                  member ? json_dumps(member, JSON_ENCODE_ANY) : "missing");
    json_decref(wanted);
}

TEST(t4_names_its_version_and_unit) {
    add_small_search();
    assert_member(document(), "schema_version", "\"1.0.0\"");
    assert_member(json_object_get(document(), "metadata"), "timeunit", "\"milliseconds\"");
    ck_assert_uint_eq(json_array_size(json_object_get(document(), "results")), 8);
}

TEST(t4_holds_values_and_times) {
    add_finalist(
        "{\"block\":64,\"tile\":{\"rows\":2},\"mode\":\"a\",\"scale\":0.5,\"padded\":true}", 100,
        50);
    const json_t *result = result_at(0);
    assert_member(result, "configuration",
                  "{\"block\":64,\"tile.rows\":2,\"mode\":\"a\",\"scale\":0.5,\"padded\":true}");
    assert_member(result, "times", "{\"compilation_time\":500.0,\"runtimes\":[99.0,100.0,101.0]}");
    assert_member(result, "objectives", "[\"time\"]");
    assert_member(result, "measurements",
                  "[{\"name\":\"time\",\"value\":100.0,\"unit\":\"ms\"},"
                  "{\"name\":\"final_time\",\"value\":50.0,\"unit\":\"ms\"}]");
}

static const struct {
    gpuspec_verdict verdict;
    const char *name, *invalidity, *correctness;
} verdicts[] = {
    {GPUSPEC_MEASURED, "measured", "\"correct\"", "1"},
    {GPUSPEC_SAME_CODE, "same code", "\"correct\"", "1"},
    {GPUSPEC_CONSTRAINED, "constrained", "\"constraints\"", "0"},
    {GPUSPEC_NOT_COMPILED, "not compiled", "\"compile\"", "0"},
    {GPUSPEC_TOO_LARGE, "too large", "\"runtime\"", "0"},
    {GPUSPEC_FAULTED, "faulted", "\"runtime\"", "0"},
    {GPUSPEC_TIMED_OUT, "timed out", "\"timeout\"", "0"},
    {GPUSPEC_WRONG, "wrong", "\"correctness\"", "0"},
};

TEST_EACH(t4_has_the_required_members_for_each_verdict, verdicts) {
    add_failed("{\"block\":1}", verdicts[row].verdict, "");
    ck_assert_str_eq(gpuspec_verdict_name(verdicts[row].verdict), verdicts[row].name);
    const json_t *result = result_at(0);
    assert_member(result, "configuration", "{\"block\":1}");
    assert_member(result, "times", "{\"compilation_time\":500.0,\"runtimes\":[]}");
    assert_member(result, "invalidity", verdicts[row].invalidity);
    assert_member(result, "correctness", verdicts[row].correctness);
}

TEST(t4_leaves_out_what_json_cannot_hold) {
    gpuspec_trial *trial = add_measured("{}", INFINITY);
    trial->compile_seconds = NAN;
    assert_member(result_at(0), "times", "{\"compilation_time\":0.0,\"runtimes\":[]}");
    assert_member(result_at(0), "measurements", "[]");
}

/* Kept: two, three and four bytes. Replaced: overlong, a surrogate, too high, and cut short. */
TEST(t4_mends_text_that_is_not_utf8) {
    add_search_with_text("\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80\n"
                         "\xc0\x80|\xed\xa0\x80|\xf4\x90\x80\x80|\xe2\x82");
    assert_member(result_at(1), "configuration",
                  "{\"mode\":\"\\u00e9\\u20ac\\ud83d\\ude00\\n\\ufffd\\ufffd|\\ufffd\\ufffd\\ufffd|"
                  "\\ufffd\\ufffd\\ufffd\\ufffd|\\ufffd\\ufffd\"}");
}
