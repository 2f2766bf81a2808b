/* One call of gpuspec_tune. Its steps are spread over this folder. */
#ifndef GSP_TUNE_SESSION_H
#define GSP_TUNE_SESSION_H

#include "store/results.h"
#include "tune/crew.h"
#include "tune/ledger.h"
#include "tune/space.h"

typedef struct gsp_member {
    size_t wanted, unanswered;
    bool has_left;
} gsp_member;

typedef struct gsp_session {
    gpuspec_tune_options options; /* with the budget filled in */
    gpuspec_program *program;
    gsp_order order; /* the caller's config as it came */
    gsp_space space;
    gsp_rig rig;
    gsp_yard yard;
    gsp_crew crew;
    gsp_ledger *ledger;
    gpuspec_search *search;
    uint32_t *point; /* room for one */
    gsp_value default_values;
    gsp_result result;       /* what will be stored */
    const char *stem;        /* of its files; NULL if nothing is stored */
    gsp_digest trial_digest; /* of all that a stored trial must share with this search */
    double start, last_report;
    double limit_seconds; /* on one candidate */
    size_t tries;         /* begun, or found stored */

    bool is_exhausted, is_stopped, has_lost_trials;
    /* In a team: the leader knows the members, and a member what it was sent. */
    gsp_member *members;
    gsp_buffer inbox; /* of gsp_value */
    double team_best;
    bool has_ended, has_winner;
    gsp_value winner;
} gsp_session;

static inline bool gsp_is_member(const gsp_session *session) {
    return session->options.team && session->options.team->rank > 0;
}

/* loop.c */
/* Measures the default config, and then others until the budget or the space is used up. */
bool gsp_run_search(gsp_session *session, gpuspec_error **err);
/* The next config that the search wants. False with no error if there is none, or no budget. */
bool gsp_next_values(gsp_session *session, gsp_value *values, gpuspec_error **err);
/* Adds a trial that has just ended, tells the search and stores it. */
bool gsp_record_trial(gsp_session *session, const gsp_trial *trial, gpuspec_error **err);
/* False once the search is to stop. */
bool gsp_report_progress(gsp_session *session);
size_t gsp_most_in_flight(const gsp_session *session);

static inline const gpuspec_timing *gsp_last_timing(const gpuspec_trial *trial) {
    return trial->final.count ? &trial->final : &trial->timing;
}

/* finals.c: times the best few again, and sets the ledger's `best` to the winner. */
bool gsp_choose_winner(gsp_session *session, gpuspec_error **err);

/* result.c */
bool gsp_result_begin(gsp_session *session, gpuspec_error **err);
/* True if a stored result makes the search needless, and is now in the ledger. */
bool gsp_result_recall(gsp_session *session, gpuspec_error **err);
bool gsp_result_store(gsp_session *session, gpuspec_error **err);

/* journal.c: every trial is a line in a file that all searches for this result append to. */
void gsp_journal_append(gsp_session *session, const gsp_trial *trial);
/* Adds those that are new to the ledger, lie in the space, and would still get the same text. */
bool gsp_journal_read(gsp_session *session, gpuspec_error **err);

/* team.c */
/* A member that knows the answers asks for work. */
void gsp_team_join(const gsp_session *session);
/* Deals with all messages that have come, and hands out work. */
bool gsp_team_exchange(gsp_session *session, gpuspec_error **err);
void gsp_team_send_trial(const gsp_session *session, const gsp_trial *trial);
size_t gsp_team_unanswered(const gsp_session *session);
/* Every rank must call it, after a failure too. It gives the leader's winner to the members. */
void gsp_team_part(gsp_session *session);

#endif
