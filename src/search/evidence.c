#include "search/evidence.h"

#include <math.h>

/* The other places go to an even sample of the older trials. */
enum { CHEAPEST_KEPT = 64, LATEST_KEPT = 48 };

/* Keeps the order by cost, and drops the dearest if there would be more than `limit`. */
static void insert_told(gsp_evidence *evidence, const gsp_trial *trial, size_t limit) {
    size_t at = evidence->told_count;
    for (; at && trial->cost < evidence->told[at - 1]->cost; at--)
        if (at < limit)
            evidence->told[at] = evidence->told[at - 1];
    if (at < limit)
        evidence->told[at] = trial;
    evidence->told_count = GSP_MIN(evidence->told_count + 1, limit);
}

static bool holds(const gsp_evidence *evidence, const gsp_trial *trial) {
    for (size_t i = 0; i < evidence->told_count; i++)
        if (evidence->told[i] == trial)
            return true;
    return false;
}

static void take_cheapest_and_pending(gsp_evidence *evidence, const gsp_trials *trials) {
    for (size_t i = gsp_trials_count(trials); i--;) {
        const gsp_trial *trial = gsp_trials_at(trials, i);
        if (trial->told)
            insert_told(evidence, trial, CHEAPEST_KEPT);
        else if (evidence->pending_count < GSP_MOST_PENDING)
            evidence->pending[evidence->pending_count++] = trial;
    }
}

/* The latest show where the search has just been, and the older ones keep the wider picture. */
static void take_others(gsp_evidence *evidence, const gsp_trials *trials) {
    size_t left = gsp_trials_count(trials);
    while (left && evidence->told_count < GSP_MOST_TOLD) {
        size_t stride = evidence->told_count < CHEAPEST_KEPT + LATEST_KEPT
                            ? 1
                            : left / (GSP_MOST_TOLD - evidence->told_count);
        left -= GSP_MAX(stride, 1);
        const gsp_trial *trial = gsp_trials_at(trials, left);
        if (trial->told && !holds(evidence, trial))
            insert_told(evidence, trial, GSP_MOST_TOLD);
    }
}

/* The quantile of the logistic distribution, which is bell-shaped and has a closed form. */
static float score_of_share(float share) {
    return logf(share / (1 - share));
}

/* Equal costs, and so all failures, share the middle of their ranks. */
static void score_ranks(gsp_evidence *evidence) {
    size_t count = evidence->told_count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && evidence->told[end]->cost == evidence->told[first]->cost)
            end++;
        for (size_t i = first; i < end; i++)
            evidence->scores[i] = score_of_share((float)(first + end) / (float)(2 * count));
    }
}

static void standardise(float *scores, size_t count) {
    float mean = 0, variance = 0;
    for (size_t i = 0; i < count; i++)
        mean += scores[i] / (float)count;
    for (size_t i = 0; i < count; i++) {
        scores[i] -= mean;
        variance += scores[i] * scores[i] / (float)count;
    }
    for (size_t i = 0; variance > 0 && i < count; i++)
        scores[i] /= sqrtf(variance);
}

void gsp_evidence_gather(gsp_evidence *evidence, const gsp_trials *trials) {
    evidence->told_count = evidence->pending_count = 0;
    take_cheapest_and_pending(evidence, trials);
    take_others(evidence, trials);
    score_ranks(evidence);
    standardise(evidence->scores, evidence->told_count);
}
