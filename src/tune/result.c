/* The stored result: what names it, when it saves a search, and its writing. */
#include "tune/session.h"

#include "base/file.h"
#include "core/stored.h"

static void digest_program(const gsp_session *session, gsp_digest *digest) {
    const gpuspec_program_options *options = &session->program->origin.options;
    const char *expressions[] = {options->block, options->tile, options->grid, options->shared};
    for (size_t i = 0; i < GSP_COUNT(expressions); i++)
        gsp_digest_add_text(digest, expressions[i]);
}

bool gsp_result_begin(gsp_session *session, gpuspec_error **err) {
    gsp_arena *arena = &session->ledger->arena;
    const gpuspec_tuning *tuning = &session->ledger->public;
    const gsp_settings *settings = &session->program->context->settings;
    gsp_digest digest = session->rig.digest;
    digest_program(session, &digest);
    session->trial_digest = digest;
    arena->failed |= !gsp_space_add_to_digest(&session->space, &digest);
    session->result =
        (gsp_result){.program = gsp_path_name(tuning->program),
                     .device = tuning->device,
                     .arch = gsp_result_arch(&session->order),
                     .kernel_as_asked = session->options.kernel ? session->options.kernel : "",
                     .launch = session->program->origin.launch,
                     .options = session->space.fixed,
                     .size = tuning->size,
                     .search = gsp_arena_text(arena, gsp_digest_to_hex(&digest).text),
                     .budget_seconds = session->options.seconds,
                     .budget_tries = (int64_t)session->options.tries};
    const char *directory =
        gsp_is_member(session) ? NULL : gsp_results_directory(session->program, arena);
    session->stem = directory ? gsp_result_stem(arena, directory, &session->result) : NULL;
    if (settings->tuning_absence && !gsp_is_member(session))
        gsp_log_write(
            &settings->log, GPUSPEC_LOG_WARN,
            "the result will not be stored, since %s; GPUSPEC_TUNING_DIR names a directory",
            settings->tuning_absence);
    return gsp_arena_ok(arena, err);
}

/* Fills what comes from generating the winner. */
static bool describe_winner(gsp_session *session, const gsp_value *values, gsp_result *result,
                            gpuspec_error **err) {
    gsp_arena *arena = &session->ledger->arena;
    gsp_order order;
    gsp_digest_hex content;
    bool generated = gsp_yard_order(&session->yard, values, &order, err) &&
                     gsp_order_generate(&order, NULL, err) &&
                     gsp_order_content(&order, &content, err);
    if (generated) {
        gsp_value implied = gsp_value_merge(&order.arena, &order.shapes.resolved, &order.config);
        arena->failed |= order.arena.failed;
        result->implied = gsp_value_copy(arena, &implied);
        result->content = gsp_arena_text(arena, content.text);
    }
    gsp_order_destroy(&order);
    return generated && gsp_arena_ok(arena, err);
}

/* A finished result whose winner would still get the same text. */
static bool read_finished(gsp_session *session, gsp_result *stored, gpuspec_error **err) {
    gsp_result now;
    return session->stem && gsp_result_read(&session->ledger->arena, session->stem, stored, err) &&
           stored->finished && describe_winner(session, &stored->best.values, &now, err) &&
           gsp_equal(now.content, stored->content);
}

static bool covers(double stored, double wanted) {
    return stored == 0 || (wanted > 0 && stored >= wanted);
}

static const gpuspec_trial *recall_trial(gsp_ledger *ledger, const gsp_timed_values *timed) {
    gsp_trial *trial = gsp_ledger_find(ledger, &timed->values);
    bool is_right = timed->milliseconds >= 0;
    gsp_trial recalled = {.public = {.verdict = is_right ? GPUSPEC_MEASURED : GPUSPEC_WRONG,
                                     .message = is_right ? "" : "it failed in the stored search"},
                          .values = {.record = timed->values},
                          .content = ""};
    if (!trial && (trial = gsp_ledger_add(ledger, &recalled)) && is_right)
        trial->public.timing =
            (gpuspec_timing){.median = timed->milliseconds, .spread = timed->spread};
    return trial ? &trial->public : NULL;
}

bool gsp_result_recall(gsp_session *session, gpuspec_error **err) {
    gpuspec_tuning *tuning = &session->ledger->public;
    gsp_result stored;
    gpuspec_error *problem = NULL;
    bool serves =
        read_finished(session, &stored, &problem) && !session->options.afresh &&
        gsp_equal(stored.search, session->result.search) &&
        (stored.complete || (covers(stored.budget_seconds, session->options.seconds) &&
                             covers((double)stored.budget_tries, (double)session->options.tries)));
    /* A damaged file is replaced, but not that of a later release, nor for lack of memory. */
    gpuspec_status code = gpuspec_error_code(problem);
    gsp_error_move(code == GPUSPEC_ERROR_UNSUPPORTED || code == GPUSPEC_ERROR_MEMORY ? err : NULL,
                   problem);
    if (!serves)
        return false;
    tuning->baseline = recall_trial(session->ledger, &stored.baseline);
    tuning->best = recall_trial(session->ledger, &stored.best);
    tuning->kernel = stored.kernel;
    tuning->earlier_count = tuning->trial_count;
    tuning->recalled = tuning->finished = true;
    return gsp_arena_ok(&session->ledger->arena, err);
}

static gsp_timed_values timed_values_of(const gpuspec_trial *trial) {
    const gpuspec_timing *timing = gsp_last_timing(trial);
    return (gsp_timed_values){trial->values->record, timing->count ? timing->median : -1,
                              timing->count ? timing->spread : -1};
}

bool gsp_result_store(gsp_session *session, gpuspec_error **err) {
    const gpuspec_tuning *tuning = &session->ledger->public;
    gsp_result *result = &session->result, earlier;
    gpuspec_error *problem = NULL;
    if (!session->stem || !tuning->baseline ||
        (!tuning->finished && read_finished(session, &earlier, NULL)))
        return true;
    result->kernel = tuning->kernel;
    result->best = timed_values_of(tuning->best);
    result->baseline = timed_values_of(tuning->baseline);
    result->finished = tuning->finished;
    result->complete = tuning->finished && session->is_exhausted &&
                       gpuspec_search_complete(session->search) && !session->has_lost_trials;
    if (!describe_winner(session, &result->best.values, result, err))
        return false;
    /* The caller gets the winner all the same. */
    if (!gsp_result_write(session->stem, result, &problem))
        gsp_log_write(&session->program->context->settings.log, GPUSPEC_LOG_WARN,
                      "the tuning result is not stored: %s", gpuspec_error_message(problem));
    gpuspec_error_clear(&problem);
    gsp_program_forget_results(session->program);
    return true;
}
