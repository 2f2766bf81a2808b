#include "compile/precompiled.h"

#include <unistd.h>

void gsp_precompiled_init(gsp_precompiled_headers *headers) {
    *headers = (gsp_precompiled_headers){.lock = PTHREAD_MUTEX_INITIALIZER,
                                         .made = PTHREAD_COND_INITIALIZER};
}

void gsp_precompiled_destroy(gsp_precompiled_headers *headers) {
    for (size_t i = 0; i < headers->count; i++)
        if (headers->items[i].descriptor >= 0)
            close(headers->items[i].descriptor);
}

static struct gsp_precompiled *find(gsp_precompiled_headers *headers, const gsp_digest *key) {
    for (size_t i = 0; i < headers->count; i++)
        if (gsp_digest_equal(&headers->items[i].key, key))
            return &headers->items[i];
    return NULL;
}

int gsp_precompiled_claim(gsp_precompiled_headers *headers, const gsp_digest *key) {
    pthread_mutex_lock(&headers->lock);
    const struct gsp_precompiled *item = find(headers, key);
    while (item && item->descriptor == GSP_PRECOMPILE_IT)
        pthread_cond_wait(&headers->made, &headers->lock);
    if (!item && headers->count < GSP_MOST_PRECOMPILED) {
        headers->items[headers->count] = (struct gsp_precompiled){*key, GSP_PRECOMPILE_IT};
        item = &headers->items[headers->count++];
    }
    int descriptor = item ? item->descriptor : GSP_NOT_PRECOMPILED;
    pthread_mutex_unlock(&headers->lock);
    return descriptor;
}

void gsp_precompiled_deliver(gsp_precompiled_headers *headers, const gsp_digest *key,
                             int descriptor) {
    pthread_mutex_lock(&headers->lock);
    struct gsp_precompiled *item = find(headers, key);
    if (item)
        item->descriptor = descriptor;
    pthread_cond_broadcast(&headers->made);
    pthread_mutex_unlock(&headers->lock);
}
