/* Threads that run tasks in order of arrival. They start as they are needed. */
#ifndef GSP_BASE_POOL_H
#define GSP_BASE_POOL_H

#include "base/buffer.h"

#include <pthread.h>

typedef struct gsp_task {
    struct gsp_task *next;
    void (*run)(struct gsp_task *task); /* may free the task */
} gsp_task;

typedef struct gsp_pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    gsp_task *first, *last;
    gsp_buffer threads;  /* of pthread_t */
    size_t thread_limit; /* 0 for all usable cores */
    size_t unfinished;
    bool stopping;
} gsp_pool;

void gsp_pool_init(gsp_pool *pool, size_t thread_limit);
bool gsp_pool_submit(gsp_pool *pool, gsp_task *task, gpuspec_error **err);
/* Takes back a task that has not begun. */
bool gsp_pool_withdraw(gsp_pool *pool, gsp_task *task);
/* Waits for all tasks. */
void gsp_pool_destroy(gsp_pool *pool);

#endif
