/* NVRTC's precompiled headers. One is good for one process only and NVRTC never notices that it is
 * stale, so each is known by a key over all that went into it. Each is an open file with no name,
 * which no way of ending can leave behind. */
#ifndef GSP_COMPILE_PRECOMPILED_H
#define GSP_COMPILE_PRECOMPILED_H

#include "base/digest.h"

#include <pthread.h>

enum { GSP_MOST_PRECOMPILED = 8, GSP_NOT_PRECOMPILED = -1, GSP_PRECOMPILE_IT = -2 };

typedef struct gsp_precompiled_headers {
    pthread_mutex_t lock;
    pthread_cond_t made;
    struct gsp_precompiled {
        gsp_digest key;
        int descriptor; /* or one of the two constants */
    } items[GSP_MOST_PRECOMPILED];
    size_t count;
} gsp_precompiled_headers;

void gsp_precompiled_init(gsp_precompiled_headers *headers);
void gsp_precompiled_destroy(gsp_precompiled_headers *headers);

/* Returns a descriptor, or one of the constants. It waits while another thread makes the header.
 * After GSP_PRECOMPILE_IT the caller must deliver a descriptor or GSP_NOT_PRECOMPILED. */
int gsp_precompiled_claim(gsp_precompiled_headers *headers, const gsp_digest *key);
void gsp_precompiled_deliver(gsp_precompiled_headers *headers, const gsp_digest *key,
                             int descriptor);

#endif
