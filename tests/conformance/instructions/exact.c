/* A line of answers has a form's key, a digest of all its results, its clues and its opcode.
 * A clue is one character that digests the cases where an input has one of two edge values, so the
 * clues that differ point at the operands that go wrong. */
#include "conformance/instructions/exact.h"

#include "base/file.h"
#include "conformance/driver.h"
#include "conformance/instructions/digest.h"
#include "conformance/instructions/inputs.h"
#include "conformance/instructions/trial.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DIGEST_LENGTH = 6, EDGES_PER_CLUE = 2, CLUES = EDGES / EDGES_PER_CLUE, CASES_SHOWN = 4 };

static int clued_inputs(const form *f) {
    int count = 0;
    while (count < PAIRED_INPUTS && form_input(f, count))
        count++;
    return count;
}

static size_t output_bytes(const trial *t) {
    return (size_t)t->form.output_rows * sizeof(case_row);
}

static void append_clue(gsp_buffer *line, const trial *t, int position, int clue) {
    uint64_t values[MOST_OPERANDS * MOST_REGISTERS * EDGES * EDGES_PER_CLUE];
    size_t count = 0;
    for (int index = 0; index < EDGE_CASES; index++)
        if (edge_of_case(position, index) / EDGES_PER_CLUE == clue)
            for (int row = 0; row < t->form.output_rows; row++)
                values[count++] = t->outputs[row][index];
    digest_append(line, values, count * sizeof *values, 1);
}

static const char *summarise(gsp_arena *arena, const trial *t) {
    gsp_buffer summary = {0};
    digest_append(&summary, t->outputs, output_bytes(t), DIGEST_LENGTH);
    for (int position = 0; position < clued_inputs(&t->form); position++)
        for (int clue = 0; clue < CLUES; clue++)
            append_clue(&summary, t, position, clue);
    return gsp_arena_take(arena, &summary);
}

static void explain_input(const trial *t, int position, const char *got, const char *recorded,
                          gsp_buffer *complaint) {
    const operand *op = form_input(&t->form, position);
    int differing = 0;
    for (int clue = 0; clue < CLUES; clue++)
        differing += got[clue] != recorded[clue];
    if (differing == 0 || differing >= CLUES - 1) {
        gsp_buffer_printf(complaint, "; for %s edge value of %c", differing ? "nearly every" : "no",
                          op->name);
        return;
    }
    gsp_buffer_printf(complaint, "; for %c among", op->name);
    for (int edge = 0; edge < EDGES; edge++)
        if (got[edge / EDGES_PER_CLUE] != recorded[edge / EDGES_PER_CLUE])
            gsp_buffer_printf(complaint, " %#" PRIx64,
                              t->inputs[op->input_row][edge * EDGES + edge]);
}

static bool case_differs(const trial *t, const trial *reference, int index) {
    for (int row = 0; row < t->form.output_rows; row++)
        if (t->outputs[row][index] != reference->outputs[row][index])
            return true;
    return false;
}

/* With a GPU's full results at hand, the cases themselves can be shown. */
static void explain_cases(const trial *t, const char *path, gsp_buffer *complaint) {
    gsp_buffer saved = {0};
    if (gsp_file_read(path, &saved, NULL) && saved.size == output_bytes(t)) {
        trial reference = {t->form, t->inputs, (case_row *)saved.data};
        int count = 0;
        for (int index = 0; index < CASES; index++) {
            if (!case_differs(t, &reference, index) || count++ >= CASES_SHOWN)
                continue;
            gsp_buffer_puts(complaint, "\n    here, ");
            trial_describe_case(t, index, complaint);
            gsp_buffer_puts(complaint, "\n    GPU,  ");
            trial_describe_case(&reference, index, complaint);
        }
        gsp_buffer_printf(complaint, "\n    %d of %d cases differ", count, CASES);
    }
    gsp_buffer_free(&saved);
}

static void explain(gsp_arena *arena, const trial *t, const char *got, const char *recorded,
                    gsp_buffer *complaint) {
    gsp_buffer_puts(complaint, "differs from the recorded answer");
    for (int position = 0; position < clued_inputs(&t->form); position++) {
        int start = DIGEST_LENGTH + position * CLUES;
        explain_input(t, position, got + start, recorded + start, complaint);
    }
    const char *path = trial_file(arena, &t->form, "CONFORMANCE_COMPARE", ".out");
    if (path)
        explain_cases(t, path, complaint);
}

static void compare(const trial *t, void *answers, gsp_buffer *complaint) {
    gsp_arena arena = {0};
    const char *start = gsp_arena_printf(&arena, "%s ", digest_key(&arena, t->form.text));
    const char *line = strstr(gsp_buffer_text(answers), start), *got = summarise(&arena, t);
    if (!line || strcspn(line + strlen(start), " ") != strlen(got))
        gsp_buffer_puts(complaint, "has no recorded answer");
    else if (!gsp_starts_with(line + strlen(start), got))
        explain(&arena, t, got, line + strlen(start), complaint);
    gsp_arena_free(&arena);
}

static void record(const trial *t, void *answers, gsp_buffer *complaint) {
    (void)complaint;
    gsp_arena arena = {0};
    const char *text = t->form.text;
    gsp_buffer_printf(answers, "%s %s %.*s\n", digest_key(&arena, text), summarise(&arena, t),
                      (int)strcspn(text, " "), text);
    gsp_arena_free(&arena);
}

void exact_check(const char *group, const char *const *patterns) {
    gsp_arena arena = {0};
    gsp_buffer answers = {0};
    gpuspec_error *err = NULL;
    const char *path = test_path(
        "SOURCE_DIR", gsp_arena_printf(&arena, "tests/conformance/answers/%s.txt", group));
    bool recording = getenv("CONFORMANCE_RECORD");
    ck_assert_msg(!recording || driver_gpu_is_chosen(), "only a GPU's answers may be recorded");
    if (!recording)
        gsp_file_read(path, &answers, &err);
    ASSERT_OK(err);
    int failures = trials_run(patterns, recording ? record : compare, &answers);
    ck_assert_msg(failures == 0, "%d forms fail", failures);
    if (recording)
        test_write_file(path, gsp_buffer_text(&answers));
    gsp_buffer_free(&answers);
    gsp_arena_free(&arena);
}
