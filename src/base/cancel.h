#ifndef GSP_BASE_CANCEL_H
#define GSP_BASE_CANCEL_H

#include <stdatomic.h>
#include <stdbool.h>

/* A request to stop, for one piece of work or for all that share a parent. */
typedef struct gsp_cancel {
    atomic_bool requested;
    const struct gsp_cancel *parent;
} gsp_cancel;

/* NULL is never cancelled. */
static inline bool gsp_cancelled(const gsp_cancel *cancel) {
    return cancel && (cancel->requested || gsp_cancelled(cancel->parent));
}

#endif
