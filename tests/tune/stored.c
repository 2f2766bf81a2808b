/* Results and trials on disk. */
#include "tune/support.h"

/* With answers given, only `pick` equal to the header's RIGHT is right. */
static gpuspec_program *picker(void) {
    gives_answers = true;
    return PROGRAM(
            .name = "pick.cu.tpl", .include_dirs = (const char *[]){".", NULL},
            .source =
                "$ allow_nvrtc() option('fixed', 0)\n#include \"right.h\"\n"
                "__global__ void k(float *y, float *x, int n) { // ${tune('pick', {1, 2, 3})}\n"
                "  for (int i = threadIdx.x; i < n && !blockIdx.x; i += 256) y[i] = 2 * x[i] + "
                "(${tune('pick', {1, 2, 3})} == RIGHT(gridDim.x)); }\n");
}

static gpuspec_program *picker_of(const char *right) {
    test_write_file("right.h", right);
    return picker();
}

static void tune_and_free(gpuspec_program *program, const gpuspec_tune_options *options) {
    gpuspec_tuning_free(tune_doubler(program, options));
    ASSERT_OK(err);
}

static const char *render_for_device(gpuspec_program *program, const char *json) {
    static char *text;
    free(text);
    text = gpuspec_program_output(program, GPUSPEC_VARIANT(.values = config_of(json)),
                                  GPUSPEC_SOURCE, NULL, &err);
    ASSERT_OK(err);
    return text;
}

static bool is_right(gpuspec_kernel *kernel, int blocks) {
    float *out = device_zeros(sizeof(float));
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(256 * blocks), &err, out,
                   (float *)device_zeros(sizeof(float)), 1);
    return *(float *)fetch(out, sizeof(float)) == 1;
}

TEST(stored_winner_fills_what_a_config_leaves_out) {
    gpuspec_program *program = picker_of("#define RIGHT(blocks) 2");
    ck_assert(!is_right(kernel_of(program, "k", NULL), 1));
    tune_and_free(program, GPUSPEC_TUNE());
    ck_assert(is_right(kernel_of(program, "k", NULL), 1));
    renew_context(NULL);
    program = picker();
    ASSERT_CONTAINS(render_for_device(program, NULL), "// 2");
    ASSERT_CONTAINS(render_for_device(program, "{\"fixed\": 0}"), "// 2");
    ASSERT_CONTAINS(render_for_device(program, "{\"pick\": 3}"), "// 3");
    ASSERT_CONTAINS(render_for_device(program, "{\"fixed\": 1}"), "// 1");
    gpuspec_tuning *tuning = tune_doubler(program, GPUSPEC_TUNE(.tries = 1000));
    ck_assert_str_eq(values_of(tuning->best), "{\"pick\":2}");
    ck_assert(tuning->recalled && count(GPUSPEC_COMPILES) + count(GPUSPEC_DISK_HITS) == 0);
    gpuspec_tuning_free(tuning);
}

TEST(changed_header_retires_results_and_timings) {
    tune_and_free(picker_of("#define RIGHT(blocks) 2"), GPUSPEC_TUNE());
    renew_context(NULL);
    gpuspec_program *program = picker_of("#define RIGHT(blocks) 3");
    ASSERT_CONTAINS(render_for_device(program, NULL), "// 1");
    gpuspec_tuning *tuning = tune_doubler(program, GPUSPEC_TUNE());
    ck_assert_str_eq(values_of(tuning->best), "{\"pick\":3}");
    ck_assert_uint_eq(tuning->earlier_count, 0);
    gpuspec_tuning_free(tuning);
}

TEST(result_of_another_device_is_not_used) {
    tune_and_free(picker_of("#define RIGHT(blocks) 2"), GPUSPEC_TUNE());
    bool emulated = gpuspec_context_device(context(), &err)->emulated;
    char *offline =
        gpuspec_program_output(picker(), GPUSPEC_VARIANT(.arch = emulated ? "sm_80" : "sm_75"),
                               GPUSPEC_SOURCE, NULL, &err);
    ASSERT_CONTAINS(offline, "// 1");
    free(offline);
    ck_assert_int_eq(shell("sed -i 's/\"device\": \"/&Other /' tuning/*/*.json"), 0);
    ASSERT_CONTAINS(render_for_device(picker(), NULL), "// 1");
}

static void assert_each_size_is_right(gpuspec_program *program) {
    ck_assert(is_right(
        gpuspec_kernel_get_sized(program, NULL, NULL, &(gpuspec_size){1, {700}}, &err), 1));
    ck_assert(is_right(
        gpuspec_kernel_get_sized(program, NULL, NULL, &(gpuspec_size){1, {4000}}, &err), 20));
    ck_assert(is_right(gpuspec_kernel_get(program, NULL, NULL, &err), 20));
}

TEST(nearest_size_is_taken_from_files_and_from_a_bundle) {
    gpuspec_program *program = picker_of("#define RIGHT(blocks) (blocks < 10 ? 2 : 3)");
    tune_and_free(program, GPUSPEC_TUNE());
    tune_and_free(program, GPUSPEC_TUNE(.launch = GPUSPEC_OVER(10000)));
    assert_each_size_is_right(program);

    /* The emulator's results go into no bundle, so these pose as a GPU's. */
    char arch[16], command[100];
    snprintf(arch, sizeof arch, "sm_%d", gpuspec_context_device(context(), &err)->arch);
    snprintf(command, sizeof command, "sed -i 's/\"arch\": \"cpu/\"arch\": \"%s/' tuning/*/*.json",
             arch);
    ck_assert_int_eq(shell(command), 0);
    size_t size = 0;
    gpuspec_bundle *bundle = gpuspec_bundle_new(&err);
    gpuspec_bundle_add(bundle, picker(), GPUSPEC_VARIANT(.arch = arch), &err);
    void *bytes = gpuspec_bundle_bytes(bundle, &size, &err);
    gpuspec_bundle_free(bundle);
    renew_context(GPUSPEC_CONTEXT(.bundle_data = bytes, .bundle_size = size,
                                  .nvcc = "/nowhere/nvcc", .tuning_dir = "off"));
    assert_each_size_is_right(picker());
    free(bytes);
}

TEST(a_size_that_was_tuned_gets_its_own_winner) {
    gpuspec_program *program = picker_of("#define RIGHT(blocks) (blocks == 16 ? 2 : 3)");
    tune_and_free(program, GPUSPEC_TUNE(.launch = GPUSPEC_OVER(4096)));
    tune_and_free(program, GPUSPEC_TUNE(.launch = GPUSPEC_OVER(4099)));
    ck_assert(is_right(
        gpuspec_kernel_get_sized(program, NULL, NULL, &(gpuspec_size){1, {4096}}, &err), 16));
    ck_assert(is_right(
        gpuspec_kernel_get_sized(program, NULL, NULL, &(gpuspec_size){1, {4099}}, &err), 17));
}

TEST(a_retired_result_does_not_hide_a_fresh_one) {
    tune_and_free(picker_of("#define RIGHT(blocks) 2"), GPUSPEC_TUNE(.launch = GPUSPEC_OVER(9000)));
    tune_and_free(picker_of("#define RIGHT(blocks) 3"), GPUSPEC_TUNE());
    ASSERT_CONTAINS(render_for_device(picker(), NULL), "// 3");
}

TEST(an_option_that_changes_no_text_need_not_be_given_again) {
    tune_and_free(picker_of("#define RIGHT(blocks) 2"),
                  GPUSPEC_TUNE(.values = config_of("{\"fixed\": 7}")));
    ASSERT_CONTAINS(render_for_device(picker(), NULL), "// 2");
}

TEST(one_more_value_measures_only_that_one) {
    gpuspec_program *program = picker_of("#define RIGHT(blocks) 2");
    tune_and_free(program, GPUSPEC_TUNE());
    ck_assert_int_eq(
        shell("for f in tuning/*/*.trials; do printf '\\n{\"format\":1,\"ke' >>$f; done"), 0);
    gpuspec_tuning *tuning =
        tune_doubler(program, GPUSPEC_TUNE(.choices = (const char *[]){"pick=1,2,3,4", NULL}));
    ck_assert_str_eq(values_of(tuning->trials[3]), "{\"pick\":4}");
    ck_assert(tuning->earlier_count == 3 && tuning->trial_count == 4);
    gpuspec_tuning_free(tuning);
    tuning = tune_doubler(program, GPUSPEC_TUNE(.afresh = true));
    ck_assert(tuning->earlier_count == 0 && tuning->trial_count == 3);
    gpuspec_tuning_free(tuning);
}

static bool stop_after_five(const gpuspec_tuning *tuning, void *calls) {
    ++*(int *)calls;
    return tuning->trial_count < 5;
}

TEST(stopped_search_keeps_its_trials_and_resumes) {
    gpuspec_program *program =
        doubler("for i = 1, 9 do tune('p' .. i, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}) end");
    int calls = 0;
    gpuspec_tuning *first = tune_doubler(
        program, GPUSPEC_TUNE(.seconds = 1000, .progress = stop_after_five, .user = &calls));
    ASSERT_OK(err);
    ck_assert(calls > 0 && !first->finished && first->best);
    gpuspec_tuning *second = tune_doubler(program, GPUSPEC_TUNE(.tries = first->trial_count + 3));
    ASSERT_OK(err);
    ck_assert(second->finished && second->earlier_count == first->trial_count &&
              second->trial_count == first->trial_count + 3);
    gpuspec_tuning_free(first);
    gpuspec_tuning_free(second);
}

TEST(damaged_result_is_replaced_and_a_later_format_is_kept) {
    tune_and_free(picker_of("#define RIGHT(blocks) 2"), GPUSPEC_TUNE());
    ck_assert_int_eq(shell("sed -i '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' tuning/*/*.json"), 0);
    ASSERT_CONTAINS(render_for_device(picker(), NULL), "// 2");
    ck_assert_int_eq(shell("truncate -s 50 tuning/*/*.json"), 0);
    ASSERT_CONTAINS(render_for_device(picker(), NULL), "// 1");
    ASSERT_CONTAINS(logged, "a tuning result is not used");
    tune_and_free(picker(), GPUSPEC_TUNE());
    ck_assert_int_eq(shell("sed -i 's/\"format\": 1/\"format\": 2/' tuning/*/*.json"), 0);
    tune_doubler(picker(), GPUSPEC_TUNE());
    ASSERT_ERROR(err, GPUSPEC_ERROR_UNSUPPORTED, "has format 2");
    tune_doubler(picker(), GPUSPEC_TUNE(.afresh = true));
    ASSERT_ERROR(err, GPUSPEC_ERROR_UNSUPPORTED, "has format 2");
}

TEST(unwritable_directory_still_gives_the_winner) {
    test_write_file("file", "");
    renew_context(GPUSPEC_CONTEXT(.tuning_dir = "file/tuning"));
    tune_and_free(picker_of("#define RIGHT(blocks) 2"), GPUSPEC_TUNE());
    ASSERT_CONTAINS(logged, "the tuning result is not stored");
}

/* It was stored on the emulator, for picker()'s text, which so must not change. */
TEST(stored_result_of_format_1_opens) {
    char command[4200];
    snprintf(command, sizeof command, "cp -R '%s' tuning && chmod -R u+w tuning",
             test_path("SOURCE_DIR", "tests/tune/sample-1"));
    ck_assert_int_eq(shell(command), 0);
    renew_context(GPUSPEC_CONTEXT(.device = "cpu"));
    ASSERT_CONTAINS(render_for_device(picker_of("#define RIGHT(blocks) 2"), NULL), "// 2");
    gpuspec_tuning *tuning =
        tune_doubler(picker(), GPUSPEC_TUNE(.choices = (const char *[]){"pick=1,2,3,4", NULL}));
    ASSERT_OK(err);
    ck_assert_uint_eq(tuning->earlier_count, 3);
    gpuspec_tuning_free(tuning);
}
