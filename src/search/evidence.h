/* The trials that the model learns from. There is a limit to them, so that an ask takes no longer
 * as results pile up. */
#ifndef GSP_SEARCH_EVIDENCE_H
#define GSP_SEARCH_EVIDENCE_H

#include "search/trials.h"

enum { GSP_MOST_TOLD = 160, GSP_MOST_PENDING = 64 };

typedef struct gsp_evidence {
    size_t told_count, pending_count;
    const gsp_trial *told[GSP_MOST_TOLD]; /* the cheapest first, failures last */
    float scores[GSP_MOST_TOLD]; /* from their ranks: mean 0, variance 1, lower is better */
    const gsp_trial *pending[GSP_MOST_PENDING];
} gsp_evidence;

void gsp_evidence_gather(gsp_evidence *evidence, const gsp_trials *trials);

#endif
