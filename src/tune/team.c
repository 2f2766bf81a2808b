/* One search over several processes. Messages are JSON objects, told apart by their first name:
 *
 *     member to leader   {"wants": N, "device": NAME}, {"trial": ...} and last {"leaves": true}
 *     leader to member   {"values": ..., "best": MS} and last {"ends": WINNER or null} */
#include "tune/session.h"

#include "config/json.h"

#include <stdlib.h>

enum { NAP_MILLISECONDS = 2 };

static void send_json(const gsp_session *session, int rank, json_t *json) {
    gsp_buffer text = {0};
    gsp_json_append(&text, json);
    session->options.team->send(session->options.team->user, rank,
                                text.failed ? "{\"leaves\":true,\"ends\":null}" : text.data);
    gsp_buffer_free(&text);
}

/* NULL if nothing has come. */
static json_t *receive_json(const gsp_session *session, int *rank) {
    const gpuspec_team *team = session->options.team;
    char *text = team->receive(team->user, rank);
    json_t *json = text && *rank >= 0 && *rank < team->size ? gsp_json_load(text, NULL) : NULL;
    free(text);
    return json;
}

void gsp_team_join(const gsp_session *session) {
    if (gsp_is_member(session))
        send_json(session, 0,
                  json_pack("{s:I, s:s}", "wants", (json_int_t)gsp_most_in_flight(session),
                            "device", session->ledger->public.device));
}

void gsp_team_send_trial(const gsp_session *session, const gsp_trial *trial) {
    if (gsp_ledger_find(session->ledger, &session->default_values) != trial)
        send_json(session, 0, json_pack("{s:o}", "trial", gsp_trial_to_json(trial)));
}

size_t gsp_team_unanswered(const gsp_session *session) {
    size_t count = 0;
    for (int rank = 1; session->members && rank < session->options.team->size; rank++)
        count += session->members[rank].unanswered;
    return count;
}

static void hear_leader(gsp_session *session, json_t *json) {
    gsp_arena *arena = &session->ledger->arena;
    json_t *ends = json_object_get(json, "ends"), *values = json_object_get(json, "values");
    gsp_value record;
    if (values && gsp_json_to_value(arena, values, &record, NULL))
        gsp_buffer_append(&session->inbox, &record, sizeof record);
    if (json_is_number(json_object_get(json, "best")))
        session->team_best = json_number_value(json_object_get(json, "best"));
    session->has_ended |= ends != NULL;
    session->has_winner |=
        json_is_object(ends) && gsp_json_to_value(arena, ends, &session->winner, NULL);
}

static void hear_member(gsp_session *session, int rank, json_t *json, gpuspec_error **err) {
    gsp_member *member = &session->members[rank];
    const char *device = json_string_value(json_object_get(json, "device"));
    gsp_arena arena = {0};
    gsp_trial trial;
    if (device && !session->has_ended && gsp_equal(device, session->ledger->public.device))
        member->wanted = (size_t)json_integer_value(json_object_get(json, "wants"));
    else if (device && !session->has_ended)
        gsp_log_write(&session->program->context->settings.log, GPUSPEC_LOG_WARN,
                      "rank %d gets no work, since it has another device: %s", rank, device);
    if (member->unanswered && !session->has_ended &&
        gsp_trial_from_json(&arena, json_object_get(json, "trial"), &trial)) {
        member->unanswered--;
        gsp_record_trial(session, &trial, err);
    }
    if (json_object_get(json, "leaves")) {
        session->has_lost_trials |= member->unanswered > 0;
        *member = (gsp_member){.has_left = true};
    }
    gsp_arena_free(&arena);
}

static void hear_all(gsp_session *session, gpuspec_error **err) {
    int rank = 0;
    for (json_t *json; (json = receive_json(session, &rank)); json_decref(json))
        if (gsp_is_member(session))
            hear_leader(session, json);
        else
            hear_member(session, rank, json, err);
}

bool gsp_team_exchange(gsp_session *session, gpuspec_error **err) {
    gsp_value values;
    hear_all(session, err);
    for (int rank = 1; session->members && rank < session->options.team->size; rank++) {
        gsp_member *member = &session->members[rank];
        const gpuspec_trial *best = session->ledger->public.best;
        for (;
             !*err && member->unanswered < member->wanted && gsp_next_values(session, &values, err);
             member->unanswered++)
            send_json(session, rank,
                      json_pack("{s:o, s:o}", "values",
                                gsp_json_with_suffixes(&values, GSP_ALL_SUFFIXES), "best",
                                best ? json_real(best->timing.median) : json_null()));
    }
    return gsp_buffer_ok(&session->inbox, err) && !*err;
}

static bool is_anyone_left(const gsp_session *session) {
    for (int rank = 1; session->members && rank < session->options.team->size; rank++)
        if (!session->members[rank].has_left)
            return true;
    return gsp_is_member(session) && !session->has_ended;
}

void gsp_team_part(gsp_session *session) {
    if (gsp_is_member(session))
        send_json(session, 0, json_pack("{s:b}", "leaves", true));
    for (int rank = 1; !gsp_is_member(session) && rank < session->options.team->size; rank++)
        send_json(session, rank,
                  json_pack("{s:o}", "ends",
                            session->has_winner
                                ? gsp_json_with_suffixes(&session->winner, GSP_ALL_SUFFIXES)
                                : json_null()));
    session->has_ended |= !gsp_is_member(session);
    for (hear_all(session, NULL); is_anyone_left(session); hear_all(session, NULL))
        poll(NULL, 0, NAP_MILLISECONDS);
}
