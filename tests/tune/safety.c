/* No candidate can harm the caller, and no wrong one can win. */
#include "tune/support.h"

static const struct {
    const char *flaw;
    gpuspec_verdict verdict;
    const char *message;
} flaws[] = {
    {"close", GPUSPEC_MEASURED, ""},
    {"unused", GPUSPEC_SAME_CODE, ""},
    {"late", GPUSPEC_CONSTRAINED, "too late"},
    {"syntax", GPUSPEC_NOT_COMPILED, "oops"},
    {"threads", GPUSPEC_TOO_LARGE, "2048 threads"},
    {"shared", GPUSPEC_TOO_LARGE, "1048576 bytes"},
    {"half", GPUSPEC_WRONG, "150 of 300 values in buffer 2 are wrong; element 1 was not written"},
    {"nan", GPUSPEC_WRONG, "element 7 is "},
    {"rough", GPUSPEC_WRONG, "values in buffer 2"},
    {"input", GPUSPEC_WRONG, "writes to an input"},
    {"beyond", GPUSPEC_WRONG, "beyond the end"},
    {"fault", GPUSPEC_FAULTED, "ILLEGAL_ADDRESS"},
};

TEST_ROWS(each_flaw_gets_its_own_verdict, 2) {
    gives_answers = row;
    gpuspec_tuning *tuning = tune_doubler(
        doubler("flaw = tune('flaw', {'none', 'fault', 'beyond', 'input', 'rough', 'nan', 'half', "
                "'shared', 'threads', 'syntax', 'late', 'unused', 'close'})\n"
                "// text\n$ constrain(flaw ~= 'late', 'too late')"),
        GPUSPEC_TUNE(.workers = (unsigned)row + 1));
    for (size_t i = 0; i < sizeof flaws / sizeof *flaws; i++) {
        const gpuspec_trial *trial = trial_with(tuning, flaws[i].flaw);
        ck_assert_msg(trial->verdict == flaws[i].verdict, "%s is %s: %s", flaws[i].flaw,
                      gpuspec_verdict_name(trial->verdict), trial->message);
        ASSERT_CONTAINS(trial->message, flaws[i].message);
    }
    ck_assert_int_eq(tuning->best->verdict, GPUSPEC_MEASURED);
    const float *in = fetch(x, COUNT * sizeof *x), *out = fetch(y, COUNT * sizeof *y);
    for (int i = 0; i < COUNT; i++)
        ck_assert(in[i] == (float)i && out[i] == 2 * (float)i + 1);
    gpuspec_tuning_free(tuning);
}

TEST(endless_candidate_costs_only_itself) {
    if (!gpuspec_context_device(context(), &err)->emulated)
        SKIP("an endless kernel is for the emulator only");
    gpuspec_tuning *tuning =
        tune_doubler(doubler("flaw = tune('flaw', {'none', 'endless', 'close'})"),
                     GPUSPEC_TUNE(.candidate_seconds = 2, .strategy = GPUSPEC_EXHAUSTIVE));
    ck_assert_int_eq(trial_with(tuning, "endless")->verdict, GPUSPEC_TIMED_OUT);
    ck_assert_int_eq(trial_with(tuning, "close")->verdict, GPUSPEC_MEASURED);
    gpuspec_tuning_free(tuning);
}

TEST(default_that_fails_is_an_error_unless_answers_are_given) {
    tune_doubler(doubler("flaw = tune('flaw', {'syntax', 'none'})"), GPUSPEC_TUNE());
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "the default config fails: cannot compile t.cu.tpl");
    tune_doubler(doubler("flaw = tune('flaw', {'fault', 'none'})"), GPUSPEC_TUNE());
    ASSERT_ERROR(err, GPUSPEC_ERROR_DEVICE, "the default config fails");
    gives_answers = true;
    const char *heads[] = {"flaw = tune('flaw', {'fault', 'half', 'none'})",
                           "flaw = tune('flaw', {'rough', 'half', 'none'})"};
    for (size_t i = 0; i < 2; i++) {
        gpuspec_tuning *tuning = tune_doubler(doubler(heads[i]), GPUSPEC_TUNE());
        ASSERT_OK(err);
        ck_assert_str_eq(values_of(tuning->best), "{\"flaw\":\"none\"}");
        ck_assert_int_eq(trial_with(tuning, "half")->verdict, GPUSPEC_WRONG);
        gpuspec_tuning_free(tuning);
    }
    tune_doubler(doubler("flaw = tune('flaw', {'rough', 'half'})"), GPUSPEC_TUNE());
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "none of 2 configs");
}

struct view {
    int *data;
    int n;
};

/* It adds in place through a struct, an alias and a variable, and counts into an output. */
TEST(in_place_aliased_and_hidden_pointers_are_copied) {
    gpuspec_program *program =
        PROGRAM(.allow_nvrtc = true, .block = "32",
                .source =
                    "struct view { int *data; int n; }; __constant__ int *step;\n"
                    "__global__ void k(view v, const int *second, int *total) { if (threadIdx.x) "
                    "return;\n"
                    "  for (int i = 0; i < v.n; i++) v.data[i] += *step + (WAY == 2); "
                    "atomicAdd(total + (WAY == 3), *second); if (WAY == 1) __threadfence(); }");
    int host[] = {1, 2, 3, 10}, answer[] = {11, 12, 13}, counts[] = {100, 0}, counted[] = {112, 0};
    int *data = gpuspec_upload(context(), host, sizeof host, &err),
        *total = gpuspec_upload(context(), counts, sizeof counts, &err), *step = data + 3;
    gpuspec_program_set_variable(program, "step", &step, sizeof step, &err);
    const gpuspec_buffer buffers[] = {{data, GPUSPEC_I32, 3, GPUSPEC_INOUT, answer, 0},
                                      {data + 1, GPUSPEC_I32, 3, GPUSPEC_INPUT, NULL, 0},
                                      {total, GPUSPEC_I32, 2, GPUSPEC_OUTPUT, counted, 0},
                                      {0}};
    gpuspec_tuning *tuning = gpuspec_tune(
        program,
        GPUSPEC_TUNE(.launch = GPUSPEC_OVER(1),
                     GPUSPEC_ARGS(((struct view){data, 3}), data + 1, total), .buffers = buffers,
                     .choices = (const char *[]){"WAY=0,1,2,3", NULL}),
        &err);
    ck_assert_uint_eq(count_verdicts(tuning, GPUSPEC_MEASURED), 2);
    ck_assert_uint_eq(count_verdicts(tuning, GPUSPEC_WRONG), 2);
    ck_assert_int_eq(memcmp(fetch(data, sizeof host), host, sizeof host), 0);
    ck_assert_int_eq(memcmp(fetch(total, sizeof counts), counts, sizeof counts), 0);
    gpuspec_tuning_free(tuning);
}

static const struct {
    gpuspec_type type;
    const char *header, *near, *far;
} tolerances[] = {{GPUSPEC_F64, "", "1e-13", "1e-7"},
                  {GPUSPEC_F32, "", "1e-6", "1e-2"},
                  {GPUSPEC_F16, "#include <cuda_fp16.h>", "1e-3", "0.05"},
                  {GPUSPEC_BF16, "#include <cuda_bf16.h>", "1e-2", "0.2"},
                  {GPUSPEC_I64, "", "1e-4", "1e-3"}};

TEST_EACH(tolerance_follows_the_type, tolerances) {
    char source[400], choices[100];
    snprintf(source, sizeof source,
             "%s\n$ allow_nvrtc() local T = ctype('%s')\n__global__ void k(${T} *y) { *y = "
             "(${T})(1000.5 * (1 + ${lit(option('error', 0.0), 'f64')})); }",
             tolerances[row].header, gpuspec_type_name(tolerances[row].type));
    snprintf(choices, sizeof choices, "error=0,%s,%s", tolerances[row].near, tolerances[row].far);
    uint64_t host = 0;
    const gpuspec_buffer buffers[] = {
        {.data = &host, .type = tolerances[row].type, .count = 1, .role = GPUSPEC_OUTPUT}, {0}};
    gpuspec_tuning *tuning = gpuspec_tune(
        TEMPLATE(source),
        GPUSPEC_TUNE(.launch = GPUSPEC_LAUNCH_OPTIONS(.grid = {1}, .block = {1}),
                     GPUSPEC_ARGS((void *)&host), .buffers = buffers,
                     .choices = (const char *[]){choices, NULL}, .strategy = GPUSPEC_EXHAUSTIVE),
        &err);
    ck_assert_uint_eq(count_verdicts(tuning, GPUSPEC_WRONG), 1);
    gpuspec_tuning_free(tuning);
}

TEST(wrong_use_is_named) {
    gpuspec_program *program = doubler("flaw = tune('flaw', {'none'})");
    float *other = device_zeros(4);
    const gpuspec_buffer output[] = {
        {.data = other, .type = GPUSPEC_F32, .count = 1, .role = GPUSPEC_OUTPUT}, {0}};
    gpuspec_tune(program, GPUSPEC_TUNE(.launch = GPUSPEC_OVER(1), GPUSPEC_ARGS(other, other, 1)),
                 &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "needs an output buffer");
    gpuspec_tune(program,
                 GPUSPEC_TUNE(.launch = GPUSPEC_OVER(1),
                              GPUSPEC_ARGS(other, (float *)device_zeros(4), 1), .buffers = output),
                 &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "argument 2 of k points into none of the buffers");
    gpuspec_tune(
        program,
        GPUSPEC_TUNE(.launch = GPUSPEC_OVER(1), GPUSPEC_ARGS(other, other, 1.5), .buffers = output),
        &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_ARGUMENT, "argument 3");
    tune_doubler(doubler(""), GPUSPEC_TUNE());
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "nothing to tune");
    tune_doubler(program, GPUSPEC_TUNE(.where = (const char *[]){"flwa == 1", NULL}));
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "the config has no flwa");
    tune_doubler(program, GPUSPEC_TUNE(.where = (const char *[]){"1 == 2", NULL}));
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "no config of t.cu.tpl is allowed");
    tune_doubler(program, GPUSPEC_TUNE(.choices = (const char *[]){"flaw=none,,half", NULL}));
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "an empty one");
    setenv("GPUSPEC_WORKER", "/nowhere", 1);
    renew_context(NULL);
    tune_doubler(doubler("flaw = tune('flaw', {'none'})"), GPUSPEC_TUNE());
    ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, "helper /nowhere is missing");
}

static bool until_dismissal(const gpuspec_tuning *tuning, void *user) {
    (void)tuning, (void)user;
    return !strstr(logged, "one worker fewer");
}

TEST(further_worker_that_cannot_start_is_left_out) {
    if (!gpuspec_context_device(context(), &err)->emulated)
        SKIP("a GPU has only one worker");
    setenv("REAL_WORKER", test_path("BUILD_DIR", "gpuspec-worker"), 1);
    test_write_file("worker",
                    "#!/bin/sh\n[ $# = 0 ] && mkdir first 2>/dev/null && exec \"$REAL_WORKER\"\n");
    ck_assert_int_eq(shell("chmod +x worker"), 0);
    setenv("GPUSPEC_WORKER", "./worker", 1);
    renew_context(NULL);
    gpuspec_tuning *tuning =
        tune_doubler(doubler("for i = 1, 9 do tune('p' .. i, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}) end"),
                     GPUSPEC_TUNE(.workers = 2, .progress = until_dismissal));
    ASSERT_OK(err);
    ASSERT_CONTAINS(logged, "one worker fewer");
    ck_assert(tuning->best);
    gpuspec_tuning_free(tuning);
}

struct narrow {
    int first;
    unsigned char second;
};

TEST(a_winner_that_does_not_fit_leaves_the_struct_as_it_was) {
    static const gpuspec_field fields[] = {GPUSPEC_FIELD(struct narrow, first),
                                           GPUSPEC_FIELD(struct narrow, second), GPUSPEC_END};
    struct narrow config = {1, 64};
    tune_doubler(
        PROGRAM(.source = "__global__ void k(float *y, float *, int) {}", .fields = fields),
        GPUSPEC_TUNE(.config = &config,
                     .choices = (const char *[]){"first=2", "second=256", NULL}));
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "member second cannot hold");
    ck_assert(config.first == 1 && config.second == 64);
}

struct wide {
    uint64_t n;
};

TEST(choices_are_tried_in_the_type_of_their_member) {
    static const gpuspec_field fields[] = {GPUSPEC_FIELD(struct wide, n), GPUSPEC_END};
    gpuspec_tuning *tuning = tune_doubler(
        PROGRAM(.source = "static_assert(sizeof n == 8, \"\");\n__global__ void k(float *, float "
                          "*, int) {}",
                .fields = fields),
        GPUSPEC_TUNE(.config = &(struct wide){4}, .choices = (const char *[]){"n=4,8", NULL}));
    ck_assert_uint_eq(count_verdicts(tuning, GPUSPEC_NOT_COMPILED), 0);
    gpuspec_tuning_free(tuning);
}

TEST(a_variable_that_a_larger_config_filled_first_still_fits) {
    gpuspec_program *program =
        PROGRAM(.allow_nvrtc = true, .block = "1",
                .source = "__constant__ int taps[2];\n"
                          "__global__ void k(int *y) { *y = taps[0] + taps[1] + WAY; }");
    int longer[] = {1, 2, 3}, shorter = 10, answer = 12,
        *sum = gpuspec_alloc(context(), sizeof *sum, &err);
    gpuspec_program_set_variable(program, "taps", longer, sizeof longer, &err);
    gpuspec_program_set_variable(program, "taps", &shorter, sizeof shorter, &err);
    const gpuspec_buffer buffers[] = {{sum, GPUSPEC_I32, 1, GPUSPEC_OUTPUT, &answer, 0}, {0}};
    gpuspec_tuning *tuning =
        gpuspec_tune(program,
                     GPUSPEC_TUNE(.launch = GPUSPEC_OVER(1), GPUSPEC_ARGS(sum), .buffers = buffers,
                                  .choices = (const char *[]){"WAY=1,0", NULL}),
                     &err);
    ASSERT_OK(err);
    ck_assert_str_eq(values_of(tuning->best), "{\"WAY\":0}");
    gpuspec_tuning_free(tuning);
}
