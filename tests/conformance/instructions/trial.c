#include "conformance/instructions/trial.h"

#include "base/file.h"
#include "conformance/instructions/device.h"
#include "conformance/instructions/digest.h"
#include "conformance/instructions/inputs.h"
#include "conformance/instructions/kernel.h"
#include "conformance/instructions/pattern.h"
#include "support/harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The ISA promises that a result is NaN, but not which one. */
static uint64_t canonical(const operand *op, uint64_t value) {
    int bits = op->format.bits, fraction_bits = op->format.fraction_bits;
    uint64_t magnitude = low_bits(bits - 1), infinity = magnitude & ~low_bits(fraction_bits);
    for (int lane = 0; fraction_bits && lane < op->lanes; lane++)
        if ((operand_lane(op, value, lane) & magnitude) > infinity)
            value |= low_bits(bits) << lane_shift(op, lane);
    return value & low_bits(operand_bits(op));
}

static void canonicalise_outputs(trial *t) {
    for (int i = 0; i < t->form.operand_count; i++) {
        const operand *op = &t->form.operands[i];
        for (int reg = 0; op->is_output && reg < op->registers; reg++) {
            uint64_t *row = t->outputs[op->output_row + reg];
            for (int index = 0; index < CASES; index++)
                row[index] = canonical(op, row[index]);
        }
    }
}

static void describe_operands(const trial *t, int index, bool outputs, gsp_buffer *text) {
    for (int i = 0; i < t->form.operand_count; i++) {
        const operand *op = &t->form.operands[i];
        if (outputs ? !op->is_output : !op->is_input)
            continue;
        case_row *rows = outputs ? t->outputs + op->output_row : t->inputs + op->input_row;
        gsp_buffer_printf(text, " %c=", op->name);
        for (int reg = 0; reg < op->registers; reg++)
            gsp_buffer_printf(text, "%s%#" PRIx64, reg ? "," : "", rows[reg][index]);
    }
}

void trial_describe_case(const trial *t, int index, gsp_buffer *text) {
    gsp_buffer_printf(text, "case %d:", index);
    describe_operands(t, index, false, text);
    gsp_buffer_puts(text, " gives");
    describe_operands(t, index, true, text);
}

const char *trial_file(gsp_arena *arena, const form *f, const char *variable, const char *suffix) {
    const char *directory = getenv(variable);
    if (!directory)
        return NULL;
    return gsp_arena_printf(arena, "%s/%s%s", directory, digest_key(arena, f->text), suffix);
}

static void save(gsp_arena *arena, const form *f, const char *suffix, const void *bytes,
                 size_t size) {
    const char *path = trial_file(arena, f, "CONFORMANCE_SAVE", suffix);
    gpuspec_error *err = NULL;
    if (path && !gsp_file_write(path, bytes, size, &err))
        ASSERT_OK(err);
}

static bool passes(const char *text, trial_judge *judge, void *context) {
    gsp_arena arena = {0};
    gsp_buffer complaint = {0};
    trial t = {.form = form_parse(&arena, text)};
    t.inputs = gsp_arena_alloc(&arena, (size_t)t.form.input_rows, sizeof(case_row));
    t.outputs = gsp_arena_alloc(&arena, (size_t)t.form.output_rows, sizeof(case_row));
    const char *ptx = kernel_write(&arena, &t.form);
    ck_assert(!arena.failed);
    save(&arena, &t.form, ".ptx", ptx, strlen(ptx));
    inputs_fill(&t.form, t.inputs);
    if (device_run_trial(ptx, &t, &complaint)) {
        canonicalise_outputs(&t);
        save(&arena, &t.form, ".out", t.outputs, (size_t)t.form.output_rows * sizeof(case_row));
        judge(&t, context, &complaint);
    }
    bool passed = complaint.size == 0;
    if (!passed)
        fprintf(stderr, "%s  [%s]\n    %s\n", text, digest_key(&arena, text), complaint.data);
    gsp_buffer_free(&complaint);
    gsp_arena_free(&arena);
    return passed;
}

int trials_run(const char *const *patterns, trial_judge *judge, void *context) {
    gsp_arena arena = {0};
    gsp_buffer forms = {0};
    for (; *patterns; patterns++)
        pattern_expand(&arena, *patterns, &forms);
    size_t count = GSP_BUFFER_COUNT(&forms, const char *);
    ck_assert(count > 0 && !arena.failed && !forms.failed);
    int failures = 0;
    for (size_t i = 0; i < count; i++)
        failures += !passes(((const char **)forms.data)[i], judge, context);
    gsp_buffer_free(&forms);
    gsp_arena_free(&arena);
    return failures;
}
