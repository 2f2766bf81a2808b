/* The rule that picks the winner, on times that the test makes up. */
#include "support/harness.h"
#include "tune/session.h"

#include <stdlib.h>

static const struct {
    double baseline[5], challenger[5];
    bool challenger_wins;
} races[] = {
    {{10, 10, 10, 10, 10}, {9, 9, 9, 9, 9}, true},
    {{10, 10, 10, 10, 10}, {9.95, 9.95, 9.95, 9.95, 9.95}, false}, /* under 1% */
    {{8, 9, 10, 11, 12}, {7, 8, 9, 10, 11}, false},                /* within the spread */
    {{10, 10, 10, 10, 10}, {1, 11, 11, 11, 11}, false},            /* one lucky run */
    {{10, 10, 10, 10, 10}, {9, 9, 9, 9, 90}, true},                /* one unlucky run */
};

static gsp_trial *add(gsp_ledger *ledger, int64_t number, double searched) {
    gsp_value value = {.kind = GSP_INTEGER, .name = "n", .integer = number};
    return gsp_ledger_add(
        ledger,
        &(gsp_trial){.public = {.message = "", .timing = {.samples = &searched, .count = 1}},
                     .values = {.record = {.count = 1, .items = &value}},
                     .content = ""});
}

TEST_EACH(only_final_times_beyond_the_noise_unseat_the_default, races) {
    gsp_ledger *ledger = calloc(1, sizeof *ledger);
    gsp_trial *baseline = add(ledger, 0, 20), *challenger = add(ledger, 1, 5);
    add(ledger, 2, 0.5); /* lucky in the search, and no finalist */
    baseline->public.final = gsp_ledger_timing(ledger, races[row].baseline, 5);
    challenger->public.final = gsp_ledger_timing(ledger, races[row].challenger, 5);
    ledger->public.baseline = &baseline->public;
    ck_assert(gsp_choose_winner(&(gsp_session){.ledger = ledger, .is_stopped = true},
                                &(gpuspec_error *){NULL}));
    ck_assert_ptr_eq(ledger->public.best,
                     races[row].challenger_wins ? &challenger->public : &baseline->public);
    gpuspec_tuning_free(&ledger->public);
}
