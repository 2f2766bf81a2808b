/* What is tried, and how the winner reaches the caller. */
#include "tune/support.h"

TEST(lists_may_depend_on_earlier_values) {
    gpuspec_tuning *tuning =
        tune_doubler(doubler("local a = tune('a', {1, 2, 3})\n$ local b = tune('b', {a, 2 * a})\n$ "
                             "if a == 2 then tune('c', {'x', 'y'}) end\n$ constrain(b ~= 6)"),
                     GPUSPEC_TUNE(.where = (const char *[]){"a + b ~= 3", NULL}));
    const char *expected[] = {"{\"a\":1,\"b\":1}",
                              "{\"a\":2,\"b\":2,\"c\":\"x\"}",
                              "{\"a\":2,\"b\":2,\"c\":\"y\"}",
                              "{\"a\":2,\"b\":4,\"c\":\"x\"}",
                              "{\"a\":2,\"b\":4,\"c\":\"y\"}",
                              "{\"a\":3,\"b\":3}"};
    for (size_t i = 0; i < 6; i++)
        trial_with(tuning, expected[i]);
    ck_assert_uint_eq(tuning->trial_count, 6);
    ck_assert_uint_eq(count_verdicts(tuning, GPUSPEC_SAME_CODE), 5);
    ck_assert_ptr_eq(tuning->best, tuning->baseline);
    ck_assert_str_eq(values_of(tuning->best), expected[0]);
    gpuspec_tuning_free(tuning);
}

TEST_ROWS(huge_space_is_sampled_within_the_budget, 3) {
    gpuspec_tuning *tuning =
        tune_doubler(doubler("local n = 0\n$ for i = 1, 10 do n = n + tune('p' .. i, {0, 1, 2, 3, "
                             "4, 5, 6, 7, 8, 9}) end\n$ constrain(n % 2 == 0)"),
                     GPUSPEC_TUNE(.tries = 25, .strategy = (gpuspec_strategy)row));
    ASSERT_OK(err);
    ck_assert_uint_eq(tuning->trial_count, 25);
    ck_assert_uint_eq(count_verdicts(tuning, GPUSPEC_CONSTRAINED), 0);
    ck_assert(tuning->space_size > 3e9 && tuning->space_size < 7e9);
    gpuspec_tuning_free(tuning);
}

TEST(named_values_stay_fixed) {
    gpuspec_tuning *tuning = tune_doubler(doubler("tune('a', {1, 2}) tune('b', {1, 2})"),
                                          GPUSPEC_TUNE(.values = config_of("{\"a\": 5}")));
    ASSERT_OK(err);
    ck_assert_uint_eq(tuning->trial_count, 2);
    ck_assert_str_eq(values_of(tuning->best), "{\"b\":1}");
    gpuspec_tuning_free(tuning);
}

struct knobs {
    int unused;
    enum { SLOW, FAST } pace;
    const char *flaw;
    struct inner {
        short level;
    } inner;
};
static const gpuspec_enumerator paces[] = {{"slow", SLOW}, {"fast", FAST}, {NULL, 0}};
static const gpuspec_field inner_fields[] = {GPUSPEC_FIELD(struct inner, level), GPUSPEC_END};
static const gpuspec_field fields[] = {
    GPUSPEC_ENUM(struct knobs, pace, paces), GPUSPEC_FIELD(struct knobs, flaw),
    GPUSPEC_NESTED(struct knobs, inner, inner_fields), GPUSPEC_END};

/* Only one config gives the right answer, so no timing decides. */
TEST(winner_fills_the_struct) {
    gives_answers = true;
    struct knobs knobs = {.unused = 9};
    gpuspec_program *program =
        PROGRAM(.name = "t.cu.tpl", .fields = fields,
                .source =
                    "$ allow_nvrtc() local right = (tune('pace', {'slow', 'fast'}) .. tune('flaw', "
                    "{'a', 'b'}) .. tune('inner.level', {1, 300})) == 'fastb300'\n"
                    "__global__ void k(float *y, float *x, int n) { int i = blockIdx.x * 256 + "
                    "threadIdx.x; if (i < n) y[i] = 2 * x[i] + ${right}; }");
    gpuspec_tuning_free(tune_doubler(program, GPUSPEC_TUNE(.config = &knobs)));
    ASSERT_OK(err);
    ck_assert(knobs.unused == 9 && knobs.pace == FAST && knobs.inner.level == 300);
    ck_assert_str_eq(knobs.flaw, "b");
}

static void generate(gpuspec_writer *writer, const void *config, void *user,
                     gpuspec_error **error) {
    (void)user;
    (void)error;
    gpuspec_emit(writer,
                 "__global__ void k(float *y, float *x, int n) { int i = blockIdx.x * 256 + "
                 "threadIdx.x; if (i < n) y[i] = %d * x[i] + 1; }",
                 ((const struct knobs *)config)->inner.level);
}

TEST(generator_is_tuned_through_its_struct) {
    gives_answers = true;
    struct knobs knobs = {.inner = {7}};
    gpuspec_program *program =
        PROGRAM(.generator = generate, .fields = fields, .allow_nvrtc = true);
    tune_doubler(program, GPUSPEC_TUNE(.config = &knobs,
                                       .choices = (const char *[]){"inner.level=3,4", NULL}));
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "none of 2");
    ck_assert_int_eq(knobs.inner.level, 7);
    gpuspec_tuning_free(tune_doubler(
        program, GPUSPEC_TUNE(.config = &knobs,
                              .choices = (const char *[]){"inner.level = [1, 2, 3]", NULL})));
    ASSERT_OK(err);
    ck_assert_int_eq(knobs.inner.level, 2);
}

/* The default does thousands of times the work, which no noise can hide, not even on a shared GPU.
 */
TEST(faster_config_wins_after_interleaved_finals) {
    bool is_emulated = gpuspec_context_device(context(), &err)->emulated;
    gpuspec_tuning *tuning =
        tune_doubler(doubler(is_emulated ? "waste = tune('waste', {10, 0, 30})"
                                         : "waste = 20 * tune('waste', {10, 0, 30})"),
                     GPUSPEC_TUNE(.strategy = GPUSPEC_EXHAUSTIVE, .candidate_seconds = 100));
    ASSERT_OK(err);
    ck_assert_str_eq(values_of(tuning->best), "{\"waste\":0}");
    ck_assert(tuning->finished && tuning->best->final.count >= 5 &&
              tuning->best->final.spread >= 0);
    ck_assert_uint_eq(tuning->baseline->final.count, tuning->best->final.count);
    ck_assert_uint_eq(trial_with(tuning, "30")->final.count, 0);
    gpuspec_tuning_free(tuning);
}
