#include "tune/session.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/options.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_SECONDS = 30 };

static bool describe(gsp_session *session, gpuspec_error **err) {
    gsp_ledger *ledger = session->ledger;
    gsp_arena *arena = &ledger->arena;
    gsp_texts names = {0};
    for (size_t i = 0; i < gsp_space_count(&session->space); i++)
        gsp_texts_add(&names, gsp_arena_text(arena, gsp_space_at(&session->space, i)->name));
    session->yard.fixed = session->space.fixed;
    session->point =
        gsp_arena_alloc(arena, gsp_space_count(&session->space), sizeof *session->point);
    ledger->options.record = gsp_value_copy(arena, &session->space.fixed);
    ledger->public = (gpuspec_tuning){
        .program = gsp_arena_text(arena, session->program->origin.options.name),
        .kernel = gsp_arena_text(arena, session->options.kernel ? session->options.kernel : ""),
        .device = gsp_arena_text(arena, session->program->context->device.info.name),
        .size = session->rig.setup.launch.size,
        .options = &ledger->options,
        .names = gsp_texts_finish(&names, arena),
        .seconds_left = INFINITY};
    return gsp_arena_ok(arena, err);
}

static bool open_session(gsp_session *session, gpuspec_error **err) {
    const gpuspec_tune_options *options = &session->options;
    return gsp_rig_init(&session->rig, options, err) &&
           gsp_yard_init(&session->yard, session->program, &session->rig, err) &&
           gsp_order_init(&session->order, session->program,
                          GPUSPEC_VARIANT(.kernel = options->kernel, .config = options->config,
                                          .values = options->values),
                          GSP_FOR_TRIAL, err) &&
           gsp_space_init(&session->space, &session->order, options, err) &&
           describe(session, err) && gsp_result_begin(session, err);
}

static void close_session(gsp_session *session) {
    gpuspec_search_free(session->search);
    gsp_crew_destroy(&session->crew);
    gsp_yard_destroy(&session->yard);
    gsp_space_destroy(&session->space);
    gsp_rig_destroy(&session->rig);
    gsp_order_destroy(&session->order);
    gsp_buffer_free(&session->inbox);
    free(session->members);
}

/* The default config is told as failed until it has a time, so that it is not asked for. */
static bool prepare_search(gsp_session *session, gpuspec_error **err) {
    gsp_ledger *ledger = session->ledger;
    gsp_value values;
    if (!gsp_space_default(&session->space, &session->order.given, session->point, err) ||
        !gsp_space_values(&session->space, session->point, &ledger->arena, &values) ||
        !(session->search = gsp_space_search(&session->space, session->options.strategy, err)) ||
        !gpuspec_search_tell(session->search, session->point, NAN, err) ||
        !gsp_rig_fill(&session->rig, session->program->context, err))
        return gsp_fail_memory(err); /* unless an error is set already */
    session->default_values = gsp_value_copy(&ledger->arena, &values);
    gsp_digest_add(&session->trial_digest, &session->rig.answers_digest, sizeof(gsp_digest));
    const char *directory =
        session->stem ? gsp_path_directory(&ledger->arena, session->stem) : NULL;
    if (directory)
        gsp_directory_make(directory, NULL);
    if (!gsp_arena_ok(&ledger->arena, err) || !gsp_journal_read(session, err))
        return false;
    session->tries += !gsp_ledger_find(ledger, &session->default_values);
    ledger->public.earlier_count = ledger->public.trial_count;
    ledger->public.space_size = gsp_is_member(session) ? 0 : gpuspec_search_size(session->search);
    return true;
}

static bool explain_no_winner(const gsp_session *session, gpuspec_error **err) {
    const gpuspec_tuning *tuning = &session->ledger->public;
    if (session->is_stopped)
        return gsp_fail(err, GPUSPEC_ERROR_CANCELLED,
                        "tuning was stopped before any config was measured");
    const gpuspec_trial *sample = tuning->baseline ? tuning->baseline : tuning->trials[0];
    return gsp_fail(err, GPUSPEC_ERROR_CONFIG,
                    "none of %zu configs of %s works; the default one: %s: %s", tuning->trial_count,
                    tuning->program, gpuspec_verdict_name(sample->verdict), sample->message);
}

static bool search(gsp_session *session, gpuspec_error **err) {
    gpuspec_tuning *tuning = &session->ledger->public;
    if (!prepare_search(session, err) || !gsp_run_search(session, err) || gsp_is_member(session))
        return !*err;
    if ((!session->is_stopped && !gsp_journal_read(session, err)) ||
        !gsp_choose_winner(session, err))
        return false;
    tuning->finished = !session->is_stopped;
    tuning->space_size = session->is_exhausted && !session->has_lost_trials
                             ? (double)tuning->trial_count
                             : tuning->space_size;
    return tuning->best ? gsp_result_store(session, err) : explain_no_winner(session, err);
}

/* A member shows the leader's winner as its best, with a time only if it measured it. */
static void adopt_winner(gsp_session *session, gpuspec_error **err) {
    gsp_trial *trial = gsp_ledger_find(session->ledger, &session->winner);
    if (!session->has_winner)
        gpuspec_error_set(err, GPUSPEC_ERROR_CANCELLED,
                          "the search ended without a winner; rank 0 says why");
    else if (trial ||
             (trial = gsp_ledger_add(session->ledger,
                                     &(gsp_trial){.public = {.message = ""},
                                                  .values = {.record = session->winner},
                                                  .content = ""})) ||
             gsp_fail_memory(err))
        session->ledger->public.best = &trial->public;
}

static void run(gsp_session *session, gpuspec_error **err) {
    gpuspec_tuning *tuning = &session->ledger->public;
    if (open_session(session, err) && !gsp_result_recall(session, err) && !*err)
        search(session, err);
    if (!*err && !gsp_is_member(session)) {
        session->has_winner = true;
        session->winner = tuning->best->values->record;
    }
    if (session->options.team)
        gsp_team_part(session);
    if (!*err && gsp_is_member(session))
        adopt_winner(session, err);
    /* A generator's candidates have been through the struct, which gets its own values back. */
    if (tuning->names && session->program->origin.options.generator)
        gsp_yard_restore_config(&session->yard, tuning->names, &session->order.given);
    if (!*err && !gsp_yard_write_config(&session->yard, &tuning->best->values->record, err))
        gsp_yard_restore_config(&session->yard, tuning->names, &session->order.given);
    tuning->seconds = gsp_now() - session->start;
    tuning->seconds_left = 0;
}

gpuspec_tuning *gpuspec_tune(gpuspec_program *program, const gpuspec_tune_options *given,
                             gpuspec_error **err) {
    gsp_session session = {.program = program, .start = gsp_now(), .team_best = INFINITY};
    gpuspec_tune_options *options = &session.options;
    gpuspec_error *error = NULL;
    if (!GSP_GIVEN(program, err) || !GSP_GIVEN(given, err) ||
        !GSP_OPTIONS_READ(gpuspec_tune_options, options, given, err) ||
        !GSP_GIVEN(options->launch, err))
        return NULL;
    if (!(options->seconds > 0))
        options->seconds =
            options->tries || options->strategy == GPUSPEC_EXHAUSTIVE ? 0 : DEFAULT_SECONDS;
    if (options->team && options->team->size < 2)
        options->team = NULL;
    bool leads = options->team && !gsp_is_member(&session);
    session.ledger = calloc(1, sizeof *session.ledger);
    session.members = leads ? calloc((size_t)options->team->size, sizeof *session.members) : NULL;
    if (session.ledger && (session.members || !leads))
        run(&session, &error);
    else
        gsp_error_set_no_memory(&error);
    close_session(&session);
    if (!error)
        return &session.ledger->public;
    gpuspec_tuning_free((gpuspec_tuning *)session.ledger);
    gsp_error_move(err, error);
    return NULL;
}
