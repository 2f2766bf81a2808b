/* A search's times are taken minutes apart, and the least of many is usually lucky. So the best few
 * and the default config are timed again, in turns, and only those times choose the winner. */
#include "tune/session.h"

#include <math.h>

enum {
    MOST_FINALISTS = 6,
    MOST_ROUNDS = 21,
    FEWEST_ROUNDS = 5,
    FINALS_MILLISECONDS = 2000,
    TICK_MILLISECONDS = 50
};
#define LEAST_GAIN 0.01
#define HOPELESS 1.5

typedef struct finals {
    gsp_trial *trials[MOST_FINALISTS];
    gsp_candidate *candidates[MOST_FINALISTS];
    gsp_outcome_of_run outcomes[MOST_FINALISTS];
    size_t count;
} finals;

static bool is_entered(const finals *self, const gpuspec_trial *trial) {
    for (size_t i = 0; i < self->count; i++)
        if (&self->trials[i]->public == trial)
            return true;
    return false;
}

static void enter_fastest(finals *self, const gpuspec_tuning *tuning) {
    if (gsp_trial_is_right(tuning->baseline))
        self->trials[self->count++] = (gsp_trial *)tuning->baseline;
    while (self->count < MOST_FINALISTS) {
        const gpuspec_trial *next = NULL;
        for (size_t i = 0; i < tuning->trial_count; i++) {
            const gpuspec_trial *it = tuning->trials[i];
            if (it->verdict == GPUSPEC_MEASURED && !is_entered(self, it) &&
                (!next || it->timing.median < next->timing.median))
                next = it;
        }
        if (!next || next->timing.median > HOPELESS * tuning->best->timing.median)
            return;
        self->trials[self->count++] = (gsp_trial *)next;
    }
}

static bool build_all(gsp_session *session, finals *self, gpuspec_error **err) {
    for (size_t i = 0; i < self->count; i++)
        if (!(self->candidates[i] =
                  gsp_candidate_start(&session->yard, &self->trials[i]->values.record, err)))
            return false;
    for (size_t i = 0; i < self->count; i++) {
        while (!self->candidates[i]->is_built)
            gsp_yard_wait(&session->yard, TICK_MILLISECONDS);
        if (!gsp_report_progress(session))
            return false;
        if (self->candidates[i]->error) {
            gsp_error_copy(err, self->candidates[i]->error);
            return false;
        }
    }
    return true;
}

static bool race(gsp_session *session, finals *self, gpuspec_error **err) {
    gsp_worker *worker = session->crew.workers;
    double round_milliseconds = 0;
    for (size_t i = 0; i < self->count; i++)
        round_milliseconds += self->trials[i]->public.timing.median;
    gsp_request request = {
        .rounds =
            (int)fmax(fmin(FINALS_MILLISECONDS / round_milliseconds, MOST_ROUNDS), FEWEST_ROUNDS)};
    while (!*err && gsp_report_progress(session)) {
        if (worker->state == GSP_ABSENT)
            gsp_worker_start(&session->crew, worker, err);
        if (worker->state == GSP_IDLE)
            gsp_worker_ask(worker, &request, self->candidates, self->count,
                           session->limit_seconds * (double)self->count);
        gsp_crew_wait(&session->crew, session->yard.bell, TICK_MILLISECONDS);
        if (gsp_worker_poll(worker, self->outcomes, self->count, err))
            return true;
    }
    return false;
}

/* One that fails now was right before only by chance. True if there was none. */
static bool take_outcomes(gsp_session *session, finals *self) {
    bool all_right = true;
    for (size_t i = 0; i < self->count && all_right; i++) {
        gpuspec_trial *trial = &self->trials[i]->public;
        const gsp_outcome_of_run *outcome = &self->outcomes[i];
        all_right = outcome->verdict == GPUSPEC_MEASURED;
        if (all_right)
            continue;
        trial->verdict = outcome->verdict;
        trial->timing = gsp_timing_of(NULL, 0);
        trial->message = gsp_arena_text(&session->ledger->arena, outcome->complaint);
        gsp_journal_append(session, self->trials[i]);
    }
    for (size_t i = 0; i < self->count && all_right; i++)
        self->trials[i]->public.final = gsp_ledger_timing(
            session->ledger, self->outcomes[i].samples, (size_t)self->outcomes[i].sample_count);
    return all_right;
}

/* Once there are finalists, only they can win. A twin is no better than what it copies. */
static const gpuspec_trial *fastest(const gpuspec_tuning *tuning) {
    const gpuspec_trial *best = gsp_trial_is_right(tuning->baseline) ? tuning->baseline : NULL;
    for (size_t i = 0; i < tuning->trial_count; i++) {
        const gpuspec_trial *it = tuning->trials[i];
        int standing = best ? !!it->final.count - !!best->final.count : 1;
        if (it->verdict == GPUSPEC_MEASURED &&
            (standing > 0 ||
             (standing == 0 && gsp_last_timing(it)->median < gsp_last_timing(best)->median)))
            best = it;
    }
    return best;
}

static bool beats(const gpuspec_timing *challenger, const gpuspec_timing *holder) {
    return holder->median - challenger->median >
           fmax((holder->spread + challenger->spread) / 2, LEAST_GAIN * holder->median);
}

bool gsp_choose_winner(gsp_session *session, gpuspec_error **err) {
    gpuspec_tuning *tuning = &session->ledger->public;
    for (bool is_settled = false;
         (tuning->best = fastest(tuning)) && !is_settled && !session->is_stopped && !*err;) {
        finals self = {0};
        enter_fastest(&self, tuning);
        is_settled = !build_all(session, &self, err) || !race(session, &self, err) ||
                     take_outcomes(session, &self);
        gsp_yard_cancel_all(&session->yard);
    }
    if (tuning->best && gsp_trial_is_right(tuning->baseline) &&
        !beats(gsp_last_timing(tuning->best), gsp_last_timing(tuning->baseline)))
        tuning->best = tuning->baseline;
    return !*err && gsp_arena_ok(&session->ledger->arena, err);
}
