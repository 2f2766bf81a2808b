#include "support/library.h"

static void assert_json(const gpuspec_config *config, const char *expected) {
    char *json = gpuspec_config_to_json(config, &err);
    ASSERT_OK(err);
    ck_assert_str_eq(json, expected);
    free(json);
}

static const struct {
    const char *text, *json;
} texts[] = {
    {"42", "42"},
    {"-0x10", "-16"},
    {"010", "8"},
    {"7ULL", "{\"$number\":\"7ULL\"}"},
    {"2.5f", "{\"$number\":\"2.5f\"}"},
    {"0x1p-2", "0.25"},
    {"1e3", "1000.0"},
    {"-9223372036854775808", "-9223372036854775808"},
    {"18446744073709551615", "{\"$number\":\"18446744073709551615\"}"},
    {"-inf", "{\"$number\":\"-inf\"}"},
    {"true", "true"},
    {"[1, [NaN, \"NaN\"]]", "[1,[{\"$number\":\"nan\"},\"NaN\"]]"},
    {"\"5\"", "\"5\""},
    {"a + b", "\"a + b\""},
    {"3 apples", "\"3 apples\""},
    {"", "\"\""},
    {"info", "\"info\""},
};

TEST_EACH(text_is_a_c_number_else_json_else_a_string, texts) {
    char expected[128];
    gpuspec_config *config = gpuspec_config_new(&err);
    gpuspec_config_set_text(config, "v", texts[row].text, &err);
    snprintf(expected, sizeof expected, "{\"v\":%s}", texts[row].json);
    assert_json(config, expected);
    assert_json(config_of(expected), expected);
    gpuspec_config_free(config);
}

TEST(later_names_replace_and_records_merge) {
    gpuspec_config *config = gpuspec_config_new(&err);
    gpuspec_config_add_json(config, "{\"b\": 1, \"n\": {\"x\": 1, \"y\": 2}, \"gone\": null}",
                            &err);
    gpuspec_config_set_string(config, "b", "text", &err);
    gpuspec_config_set_float(config, "n.y", 0.5, &err);
    gpuspec_config_set_array(config, "a", GPUSPEC_I8, (int8_t[]){-1, 2}, 2, (int64_t[]){1, 2},
                             &err);
    assert_json(config, "{\"a\":[[-1,2]],\"b\":\"text\",\"n\":{\"x\":1,\"y\":0.5}}");
    int cell = 0;
    ck_assert(gpuspec_config_get(config, "a.0.1", GPUSPEC_I32, &cell, &err) && cell == 2);
    ck_assert_uint_eq(gpuspec_config_count(config, "a.0"), 2);
    ck_assert_uint_eq(gpuspec_config_count(config, "z"), 0);
    gpuspec_config_get(config, "n.y", GPUSPEC_I32, &cell, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "n.y is a float that does not fit in i32");
    gpuspec_config_free(config);
}

static const struct {
    const char *json, *message;
} wrong_json[] = {
    {"{\n\"a\": 1,\n}", "JSON:3:"},
    {"[1]", "holds a list, but a config is an object"},
    {"{\"a\": 1, \"a\": 2}", "duplicate"},
    {"{\"a b\": 1}", "\"a b\" is not a C identifier"},
    {"{\"a\": [null]}", "null is not a value"},
    {"{\"a\": 18446744073709551616}", "not a number of 64 bits"},
};

TEST_EACH(wrong_json_is_named_and_changes_nothing, wrong_json) {
    gpuspec_config *config = gpuspec_config_new(&err);
    gpuspec_config_set_int(config, "a", 5, &err);
    gpuspec_config_add_json(config, wrong_json[row].json, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, wrong_json[row].message);
    assert_json(config, "{\"a\":5}");
    gpuspec_config_free(config);
}

TEST(a_set_error_makes_calls_do_nothing) {
    gpuspec_config *config = gpuspec_config_new(&err);
    gpuspec_config_set_text(config, "a", "[1, 2", &err);
    ck_assert(!gpuspec_config_set_int(config, "b", 1, &err));
    ck_assert_ptr_null(gpuspec_context_new(NULL, &err));
    ck_assert(!GPUSPEC_LAUNCH(NULL, GPUSPEC_OVER(1), &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "a:1:");
    assert_json(config, "{}");
    gpuspec_config_free(config);
}

static const char *const wrong_choices[][2] = {{"GPUSPEC_DEVICE", "gpu:x"},
                                               {"GPUSPEC_COMPILER", "gcc"},
                                               {"GPUSPEC_IMAGE", "elf"},
                                               {"GPUSPEC_LOG", "loud"}};

TEST_EACH(wrong_variable_is_named_unless_an_option_wins, wrong_choices) {
    setenv(wrong_choices[row][0], wrong_choices[row][1], 1);
    ck_assert_ptr_null(renew_context(NULL));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, wrong_choices[row][0]);
    ck_assert_ptr_nonnull(renew_context(
        GPUSPEC_CONTEXT(.device = "cpu", .compiler = "nvcc", .image = "ptx", .log = "off")));
}

TEST(names_set_in_any_order_are_all_found) {
    enum { COUNT = 101, STRIDE = 37 };
    gpuspec_config *config = gpuspec_config_new(&err);
    char name[16];
    for (int i = 0; i < COUNT; i++) {
        snprintf(name, sizeof name, "n%d", i * STRIDE % COUNT);
        gpuspec_config_set_int(config, name, i * STRIDE % COUNT, &err);
        if (i % 20 == 0)
            gpuspec_config_set_int(config, "n", i, &err);
    }
    for (int32_t i = 0, value; i < COUNT; i++) {
        snprintf(name, sizeof name, "n%d", i);
        ck_assert(gpuspec_config_get(config, name, GPUSPEC_I32, &value, &err) && value == i);
    }
    gpuspec_config_free(config);
}
