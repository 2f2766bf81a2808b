/* Each trial is appended in one write, so searches can share the file and a kill loses only the
 * trials in flight. A later line about the same values replaces an earlier one. */
#include "tune/session.h"

#include "base/file.h"
#include "config/json.h"

#include <fcntl.h>
#include <unistd.h>

static const char *path_of(const gsp_session *session, gsp_arena *arena) {
    return session->stem ? gsp_arena_printf(arena, "%s.trials", session->stem) : NULL;
}

/* If it cannot be written, neither can the result, which then says so. */
void gsp_journal_append(gsp_session *session, const gsp_trial *trial) {
    gsp_arena arena = {0};
    gsp_buffer line = {0};
    const char *path = path_of(session, &arena);
    int file = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (file >= 0) {
        /* The first newline ends a line that a kill has cut short. */
        gsp_buffer_putc(&line, '\n');
        gsp_json_append(&line, json_pack("{s:i, s:s, s:o}", "format", GSP_RESULT_FORMAT, "key",
                                         gsp_digest_to_hex(&session->trial_digest).text, "trial",
                                         gsp_trial_to_json(trial)));
        if (!line.failed && write(file, line.data, line.size) < 0)
            gsp_log_write(&session->program->context->settings.log, GPUSPEC_LOG_INFO,
                          "cannot write %s", path);
        close(file);
    }
    gsp_buffer_free(&line);
    gsp_arena_free(&arena);
}

static bool has_same_content(gsp_session *session, const gsp_trial *trial) {
    gsp_order order;
    gsp_digest_hex content;
    bool generated = gsp_yard_order(&session->yard, &trial->values.record, &order, NULL) &&
                     gsp_order_generate(&order, NULL, NULL) &&
                     gsp_order_content(&order, &content, NULL);
    gsp_order_destroy(&order);
    return gsp_equal(generated ? content.text : "", trial->content);
}

static bool take_line(gsp_session *session, const char *line, gpuspec_error **err) {
    gsp_arena arena = {0};
    gsp_trial trial;
    json_t *json = gsp_json_load(line, NULL);
    const char *key = json_string_value(json_object_get(json, "key"));
    if (key && gsp_equal(key, gsp_digest_to_hex(&session->trial_digest).text) &&
        json_integer_value(json_object_get(json, "format")) == GSP_RESULT_FORMAT &&
        gsp_trial_from_json(&arena, json_object_get(json, "trial"), &trial) &&
        !gsp_ledger_find(session->ledger, &trial.values.record) &&
        gsp_space_point(&session->space, &trial.values.record, session->point) &&
        has_same_content(session, &trial)) {
        const gsp_trial *added = gsp_ledger_add(session->ledger, &trial);
        session->tries++;
        if (added || gsp_fail_memory(err))
            gpuspec_search_tell(session->search, session->point, added->public.timing.median, err);
    }
    json_decref(json);
    gsp_arena_free(&arena);
    return !*err;
}

bool gsp_journal_read(gsp_session *session, gpuspec_error **err) {
    gsp_arena arena = {0};
    gsp_buffer text = {0};
    const char *path = session->options.afresh ? NULL : path_of(session, &arena);
    if (path && gsp_file_read(path, &text, NULL))
        for (size_t end = text.size; end && !*err;) {
            const char *newline = memrchr(text.data, '\n', end);
            take_line(session, newline ? newline + 1 : text.data, err);
            end = newline ? (size_t)(newline - text.data) : 0;
            text.data[end] = '\0';
        }
    gsp_buffer_free(&text);
    gsp_arena_free(&arena);
    return !*err;
}
