/* Whether a candidate gives the right answer, and leaves all else alone. */
#include "tune/worker/worker.h"

#include "config/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SCALE_SAMPLES = 4096 };

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `it` */
#define EACH_SPAN(it, self)                                                                        \
    for (const gsp_span *it = (self)->spans; it < (self)->spans + (self)->span_count; it++)
/* NOLINTEND(bugprone-macro-parentheses) */

static size_t size_of(const gsp_span *span) {
    return span->count * gpuspec_type_size(span->type);
}

static char *shared_answer(const worker *self, const gsp_span *span) {
    return self->shared + self->setup->arena_size + span->answer_offset;
}

static double number_at(gpuspec_type type, const char *array, uint64_t index) {
    double number = NAN;
    gsp_value value = gsp_number_load(type, array + index * gpuspec_type_size(type));
    gsp_number_store(&value, GPUSPEC_F64, &number);
    return number;
}

/* The median of a sample's distinct sizes, so that neither a few huge answers nor many copies of
 * one, such as a mask's, excuse errors in the rest. */
static double typical_size(const worker *self, const gsp_span *span) {
    static double sizes[SCALE_SAMPLES];
    size_t count = 0;
    for (uint64_t i = 0; i < span->count && count < SCALE_SAMPLES;
         i += span->count / SCALE_SAMPLES | 1) {
        sizes[count] = fabs(number_at(span->type, shared_answer(self, span), i));
        count += isfinite(sizes[count]) && sizes[count] > 0;
    }
    gsp_timing_of(sizes, count); /* which sorts them */
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (!distinct || sizes[i] != sizes[distinct - 1])
            sizes[distinct++] = sizes[i];
    return distinct ? sizes[(distinct - 1) / 2] : 0;
}

static bool upload_answers(worker *self, gpuspec_error **err) {
    if (!(self->scales = calloc(self->span_count, sizeof *self->scales)))
        return gsp_fail_memory(err);
    EACH_SPAN(span, self)
    if (span->is_checked && span->tolerance > 0)
        self->scales[span - self->spans] = typical_size(self, span);
    return gpuspec_copy(self->context, self->answers, self->shared + self->setup->arena_size,
                        self->setup->answers_size, err);
}

static bool restore_all(const worker *self, gpuspec_error **err) {
    return gpuspec_copy_async(self->context, self->work, self->start, self->setup->arena_size, NULL,
                              err);
}

bool restore_outputs(const worker *self, gpuspec_error **err) {
    EACH_SPAN(span, self)
    gpuspec_copy_async(self->context, self->work + span->offset, self->start + span->offset,
                       size_of(span), NULL, err);
    return !*err;
}

/* `result` may be NULL. */
static void poison_all(worker *self, char *arena, const char *result, gpuspec_error **err) {
    EACH_SPAN(span, self)
    if (span->may_be_poisoned)
        LAUNCH_OWN(self, poison, span->count, err, arena + span->offset,
                   result ? result + span->offset : result, self->answers + span->answer_offset,
                   span->count, (int)gpuspec_type_size(span->type), (int)span->type,
                   span->tolerance, self->scales[span - self->spans]);
}

static bool record_answers(worker *self, image *reference, gpuspec_error **err) {
    bool has_run = false;
    EACH_SPAN(span, self)
    if (span->is_checked && !span->has_answer &&
        (has_run || (has_run = restore_all(self, err) && image_launch(self, reference, err))))
        gpuspec_copy(self->context, shared_answer(self, span), self->work + span->offset,
                     size_of(span), err);
    return !*err;
}

/* An output that happens to hold the answer already would let a lazy candidate pass. But an element
 * that the kernel adds to, or leaves alone, must keep the caller's value. */
bool take_reference(worker *self, image *reference, gpuspec_error **err) {
    if ((reference && !record_answers(self, reference, err)) || !upload_answers(self, err))
        return false;
    if (reference) {
        restore_all(self, err);
        poison_all(self, self->work, NULL, err);
        image_launch(self, reference, err);
    }
    poison_all(self, self->start, reference ? self->work : NULL, err);
    EACH_SPAN(span, self)
    if (span->may_be_poisoned)
        gpuspec_copy(self->context, self->shared + span->offset, self->start + span->offset,
                     size_of(span), err);
    return !*err;
}

typedef struct faults {
    uint64_t count, first;
} faults;

static faults compare(worker *self, const char *result, const char *answer, const gsp_span *span,
                      double scale, gpuspec_error **err) {
    faults found = {0};
    gpuspec_fill_async(self->context, self->faults, 0, sizeof found, NULL, err);
    LAUNCH_OWN(self, compare, span->count, err, self->faults, result, answer, span->count,
               (int)gpuspec_type_size(span->type), (int)span->type, span->tolerance, scale);
    gpuspec_copy(self->context, &found, self->faults, sizeof found, err);
    found.first = ~found.first;
    return found;
}

static bool check_output(worker *self, const gsp_span *span, gsp_outcome_of_run *outcome,
                         gpuspec_error **err) {
    char element[sizeof(uint64_t)];
    size_t size = gpuspec_type_size(span->type);
    faults found = compare(self, self->work + span->offset, self->answers + span->answer_offset,
                           span, self->scales[span - self->spans], err);
    if (!found.count || !gpuspec_copy(self->context, element,
                                      self->work + span->offset + found.first * size, size, err))
        return !*err;
    bool is_unwritten =
        memcmp(element, self->shared + span->offset + found.first * size, size) == 0;
    *outcome = (gsp_outcome_of_run){.verdict = GPUSPEC_WRONG};
    snprintf(outcome->complaint, sizeof outcome->complaint,
             "%" PRIu64 " of %" PRIu64 " values in buffer %d are wrong; element %" PRIu64
             " %s %.9g, not %.9g",
             found.count, span->count, span->number, found.first,
             is_unwritten ? "was not written and is" : "is", number_at(span->type, element, 0),
             number_at(span->type, shared_answer(self, span), found.first));
    return false;
}

static bool check_rest(worker *self, gsp_outcome_of_run *outcome, gpuspec_error **err) {
    restore_outputs(self, err);
    if (!compare(
             self, self->work, self->start,
             &(gsp_span){.type = GPUSPEC_U64, .count = self->setup->arena_size / sizeof(uint64_t)},
             0, err)
             .count)
        return !*err;
    /* It may have written further than the guards show. */
    *outcome =
        (gsp_outcome_of_run){GPUSPEC_WRONG, .spoils_worker = true,
                             .complaint = "it writes to an input, or beyond the end of a buffer"};
    return false;
}

bool run_and_check(worker *self, image *it, gsp_outcome_of_run *outcome, gpuspec_error **err) {
    bool right = (self->scales || upload_answers(self, err)) && restore_all(self, err) &&
                 image_launch(self, it, err) && gpuspec_wait(self->context, NULL, err);
    EACH_SPAN(span, self)
    right = right && (!span->is_checked || check_output(self, span, outcome, err));
    return !*err && check_rest(self, outcome, err) && right;
}
