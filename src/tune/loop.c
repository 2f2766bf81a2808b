/* The search: threads compile while workers measure, and this thread keeps both supplied. */
#include "tune/session.h"

#include "base/clock.h"
#include "base/thread.h"

#include <math.h>

enum {
    TICK_MILLISECONDS = 50,
    TEAM_TICK_MILLISECONDS = 2,
    REFERENCE_SECONDS = 600,
    LEAST_SECONDS = 5,
    RUNS_OF_DEFAULT = 30
};
#define REPORT_SECONDS 0.1

size_t gsp_most_in_flight(const gsp_session *session) {
    size_t threads = session->program->context->settings.options.build_threads;
    /* A search that learns nothing from its trials can have the next ones ready for every core. */
    size_t rounds = session->options.strategy == GPUSPEC_MODEL ? 1 : 2;
    return rounds * (threads ? threads : gsp_usable_cores()) + session->crew.count;
}

static bool is_out_of_time(const gsp_session *session) {
    return session->options.seconds > 0 && gsp_now() - session->start >= session->options.seconds;
}

static void estimate_time_left(gsp_session *session) {
    gpuspec_tuning *tuning = &session->ledger->public;
    const gpuspec_tune_options *options = &session->options;
    double done = (double)(tuning->trial_count - tuning->earlier_count);
    double goal =
        options->tries ? fmin((double)options->tries, tuning->space_size) : tuning->space_size;
    double by_rate =
        done > 0 ? fmax(goal - (double)tuning->trial_count, 0) * tuning->seconds / done : INFINITY;
    tuning->seconds_left =
        options->seconds > 0 ? fmin(fmax(options->seconds - tuning->seconds, 0), by_rate) : by_rate;
}

bool gsp_report_progress(gsp_session *session) {
    gpuspec_tuning *tuning = &session->ledger->public;
    double now = gsp_now();
    tuning->seconds = now - session->start;
    if (session->options.progress && !gsp_is_member(session) &&
        now - session->last_report >= REPORT_SECONDS) {
        session->last_report = now;
        estimate_time_left(session);
        session->is_stopped |= !session->options.progress(tuning, session->options.user);
    }
    session->is_stopped |= gsp_cancelled(&session->program->context->interruption);
    return !session->is_stopped;
}

bool gsp_next_values(gsp_session *session, gsp_value *values, gpuspec_error **err) {
    if (gsp_is_member(session)) {
        if (!session->inbox.size)
            return false;
        memcpy(values, session->inbox.data, sizeof *values);
        memmove(session->inbox.data, session->inbox.data + sizeof *values,
                session->inbox.size - sizeof *values);
        gsp_buffer_truncate(&session->inbox, session->inbox.size - sizeof *values);
        return true;
    }
    if (session->is_exhausted || is_out_of_time(session) ||
        (session->options.tries && session->tries >= session->options.tries))
        return false;
    gsp_arena scratch = {0};
    bool found = gpuspec_search_ask(session->search, session->point, err) &&
                 gsp_space_values(&session->space, session->point, &scratch, values);
    if (found)
        *values = gsp_value_copy(&session->ledger->arena, values);
    gsp_arena_free(&scratch);
    if (session->space.error)
        gsp_error_copy(err, session->space.error);
    session->is_exhausted = !found;
    session->tries += found;
    return found && gsp_arena_ok(&session->ledger->arena, err);
}

bool gsp_record_trial(gsp_session *session, const gsp_trial *ended, gpuspec_error **err) {
    if (gsp_ledger_find(session->ledger, &ended->values.record))
        return true;
    gsp_trial *trial = gsp_ledger_add(session->ledger, ended);
    if (!trial)
        return gsp_fail_memory(err);
    trial->public.ended_seconds = gsp_now() - session->start;
    if (gsp_is_member(session)) {
        gsp_team_send_trial(session, trial);
        return true;
    }
    gsp_journal_append(session, trial);
    return !gsp_space_point(&session->space, &trial->values.record, session->point) ||
           gpuspec_search_tell(session->search, session->point, trial->public.timing.median, err);
}

/* `outcome` is NULL for a candidate that was never run. It is freed. */
static bool conclude(gsp_session *session, gsp_candidate *candidate, const gpuspec_trial *outcome,
                     gpuspec_error **err) {
    gsp_buffer message = {0};
    if (candidate->kernel && !session->result.kernel) {
        session->result.only_kernel =
            candidate->kernel->function.module->interface.entry_count == 1;
        session->result.kernel = session->ledger->public.kernel =
            gsp_arena_text(&session->ledger->arena, candidate->kernel->function.entry->name);
    }
    gsp_trial trial = {.values = {.record = candidate->values},
                       .content = candidate->content.text,
                       .code = candidate->code};
    gsp_buffer_printf(&message, "%s%s%s", gpuspec_error_message(candidate->error),
                      *gpuspec_error_log(candidate->error) ? "\n" : "",
                      gpuspec_error_log(candidate->error));
    trial.public = outcome ? *outcome
                           : (gpuspec_trial){.verdict = candidate->verdict,
                                             .message = gsp_buffer_text(&message)};
    trial.public.compile_seconds = candidate->compile_seconds;
    bool recorded = gsp_record_trial(session, &trial, err);
    gsp_buffer_free(&message);
    gsp_candidate_free(candidate);
    return recorded;
}

static gpuspec_trial trial_of(const gsp_outcome_of_run *outcome) {
    return (gpuspec_trial){.verdict = outcome->verdict,
                           .message = outcome->complaint,
                           .timing = {.samples = outcome->samples,
                                      .count = outcome->verdict == GPUSPEC_MEASURED
                                                   ? (size_t)outcome->sample_count
                                                   : 0}};
}

static void begin_run(gsp_session *session, gsp_worker *worker, gsp_candidate *candidate,
                      bool is_reference) {
    const gpuspec_trial *best = session->ledger->public.best;
    gsp_request request = {
        .is_reference = is_reference,
        .best_milliseconds = is_reference
                                 ? INFINITY
                                 : fmin(best ? best->timing.median : INFINITY, session->team_best)};
    gsp_worker_ask(worker, &request, &candidate, candidate != NULL, session->limit_seconds);
    worker->candidate = candidate;
    if (candidate)
        candidate->is_running = true;
}

/* These would fail every candidate, and say nothing about one. */
static bool is_fatal(const gpuspec_error *error) {
    return gpuspec_error_code(error) == GPUSPEC_ERROR_TOOLKIT || gsp_is_mishap(error);
}

static gsp_worker *idle_worker(const gsp_crew *crew) {
    for (size_t i = 0; i < crew->count; i++)
        if (crew->workers[i].state == GSP_IDLE)
            return &crew->workers[i];
    return NULL;
}

static bool dispatch(gsp_session *session, gsp_candidate *candidate, gpuspec_error **err) {
    if (gpuspec_error_code(candidate->error) == GPUSPEC_ERROR_CANCELLED)
        return true;
    if (is_fatal(candidate->error)) {
        gsp_error_copy(err, candidate->error);
        return false;
    }
    if (candidate->error)
        return conclude(session, candidate, NULL, err);
    const gsp_trial *twin =
        gsp_map_get(&session->ledger->by_code, &candidate->code, sizeof candidate->code);
    gsp_worker *worker = idle_worker(&session->crew);
    if (twin) {
        gpuspec_trial same = twin->public;
        same.verdict = gsp_trial_is_right(&same) ? GPUSPEC_SAME_CODE : same.verdict;
        return conclude(session, candidate, &same, err);
    }
    if (worker)
        begin_run(session, worker, candidate, false);
    return true;
}

/* A further GPU may be full, or somebody else's. */
static void dismiss(gsp_session *session, gsp_worker *worker, gpuspec_error **err) {
    gsp_log_write(&session->program->context->settings.log, GPUSPEC_LOG_WARN,
                  "going on with one worker fewer, since %s", gpuspec_error_message(*err));
    gpuspec_error_clear(err);
    gsp_worker_stop(worker);
    worker->state = GSP_DISMISSED;
}

static bool tend_workers(gsp_session *session, gpuspec_error **err) {
    for (gsp_worker *worker = session->crew.workers;
         !*err && worker < session->crew.workers + session->crew.count; worker++) {
        gsp_outcome_of_run outcome;
        bool was_starting = worker->state == GSP_STARTING;
        if (gsp_worker_poll(worker, &outcome, 1, err)) {
            gpuspec_trial trial = trial_of(&outcome);
            conclude(session, worker->candidate, &trial, err);
        }
        if (*err && was_starting && worker != session->crew.workers)
            dismiss(session, worker, err);
        if (!*err && worker->state == GSP_ABSENT)
            gsp_worker_start(&session->crew, worker, err);
    }
    for (gsp_candidate *it = session->yard.first, *next; !*err && it; it = next) {
        next = it->next;
        if (it->is_built && !it->is_running)
            dispatch(session, it, err);
    }
    return !*err;
}

static bool supply(gsp_session *session, gpuspec_error **err) {
    gsp_value values;
    if (session->options.team)
        gsp_team_exchange(session, err);
    while (!*err && session->yard.count < gsp_most_in_flight(session) &&
           gsp_next_values(session, &values, err))
        gsp_candidate_start(&session->yard, &values, err);
    return !*err;
}

static bool wait_and_go_on(gsp_session *session) {
    gsp_crew_wait(&session->crew, session->yard.bell,
                  session->options.team ? TEAM_TICK_MILLISECONDS : TICK_MILLISECONDS);
    return gsp_report_progress(session) && !session->has_ended;
}

/* Has the first worker run `candidate`, or only take the given answers if that is NULL. */
static bool run_reference(gsp_session *session, gsp_candidate *candidate,
                          gsp_outcome_of_run *outcome, gpuspec_error **err) {
    gsp_worker *worker = session->crew.workers;
    do {
        if (worker->state == GSP_ABSENT)
            gsp_worker_start(&session->crew, worker, err);
        if (gsp_worker_poll(worker, outcome, 1, err))
            return true;
        if (worker->state == GSP_IDLE)
            begin_run(session, worker, candidate, true);
    } while (supply(session, err) && wait_and_go_on(session));
    return false;
}

static bool refuse_default(const gsp_candidate *candidate, const gsp_outcome_of_run *outcome,
                           gpuspec_error **err) {
    if (candidate->error)
        gsp_error_copy(err, candidate->error);
    else
        gpuspec_error_set(
            err, outcome->verdict == GPUSPEC_TOO_LARGE ? GPUSPEC_ERROR_LIMIT : GPUSPEC_ERROR_DEVICE,
            "%s%s", outcome->complaint,
            outcome->verdict == GPUSPEC_WRONG
                ? "; if its output varies from run to run, raise the tolerance, and declare each "
                  "buffer that it both reads and writes as such"
                : "");
    gsp_error_prefix(err, "the default config fails: ");
    return false;
}

/* It runs even if its time is stored, since it gives the answers. */
static bool measure_default(gsp_session *session, gsp_candidate *candidate, gpuspec_error **err) {
    gsp_outcome_of_run outcome = {.verdict = GPUSPEC_NOT_COMPILED}, unused;
    while (!candidate->is_built)
        if (!supply(session, err) || gsp_worker_poll(session->crew.workers, &unused, 1, err) ||
            *err || !wait_and_go_on(session))
            return false;
    if (!candidate->error && !run_reference(session, candidate, &outcome, err))
        return false;
    gpuspec_status code = gpuspec_error_code(candidate->error);
    if (outcome.verdict != GPUSPEC_MEASURED &&
        (!session->rig.has_all_answers || is_fatal(candidate->error) ||
         code == GPUSPEC_ERROR_ARGUMENT || code == GPUSPEC_ERROR_NOT_FOUND))
        return code != GPUSPEC_ERROR_CANCELLED && refuse_default(candidate, &outcome, err);
    if (outcome.verdict != GPUSPEC_MEASURED && !run_reference(session, NULL, &unused, err))
        return false;
    if (session->options.candidate_seconds <= 0)
        session->limit_seconds = LEAST_SECONDS + (outcome.verdict == GPUSPEC_MEASURED
                                                      ? RUNS_OF_DEFAULT * outcome.samples[0] / 1e3
                                                      : REFERENCE_SECONDS / 10.0);
    gpuspec_trial trial = trial_of(&outcome);

    return conclude(session, candidate, candidate->error ? NULL : &trial, err);
}

static bool has_work(const gsp_session *session) {
    return gsp_is_member(session) ||
           (!is_out_of_time(session) && (session->yard.count || gsp_team_unanswered(session)));
}

bool gsp_run_search(gsp_session *session, gpuspec_error **err) {
    session->limit_seconds = session->options.candidate_seconds > 0
                                 ? session->options.candidate_seconds
                                 : REFERENCE_SECONDS;
    gsp_candidate *baseline = gsp_candidate_start(&session->yard, &session->default_values, err);
    if (baseline && gsp_crew_init(&session->crew, session->program, &session->rig, err) &&
        gsp_worker_start(&session->crew, session->crew.workers, err) &&
        measure_default(session, baseline, err)) {
        gsp_team_join(session);
        session->ledger->public.baseline =
            &gsp_ledger_find(session->ledger, &session->default_values)->public;
        while (tend_workers(session, err) && supply(session, err) && has_work(session) &&
               wait_and_go_on(session))
            continue;
    }
    session->has_lost_trials |= session->yard.count || gsp_team_unanswered(session);
    for (size_t i = 0; i < session->crew.count; i++)
        if (i > 0 || session->crew.workers[i].state == GSP_BUSY)
            gsp_worker_stop(&session->crew.workers[i]);
    gsp_yard_cancel_all(&session->yard);
    return !*err;
}
