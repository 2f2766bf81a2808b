#include "base/pool.h"

#include "base/fork.h"
#include "base/thread.h"

void gsp_pool_init(gsp_pool *pool, size_t thread_limit) {
    *pool = (gsp_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER,
                       .thread_limit = thread_limit};
}

static void *work(void *argument) {
    gsp_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (pool->first || !pool->stopping) {
        gsp_task *task = pool->first;
        if (!task) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        pool->first = task->next;
        pthread_mutex_unlock(&pool->lock);
        task->run(task);
        pthread_mutex_lock(&pool->lock);
        pool->unfinished--;
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static size_t thread_count(const gsp_pool *pool) {
    return GSP_BUFFER_COUNT(&pool->threads, pthread_t);
}

static void add_thread_if_all_are_busy(gsp_pool *pool) {
    if (!pool->thread_limit)
        pool->thread_limit = gsp_usable_cores();
    if (pool->unfinished < thread_count(pool) || thread_count(pool) >= pool->thread_limit)
        return;
    pthread_t *thread = gsp_buffer_extend(&pool->threads, sizeof *thread);
    if (thread && !gsp_thread_start(thread, work, pool))
        gsp_buffer_truncate(&pool->threads, pool->threads.size - sizeof *thread);
    pool->threads.failed = false;
}

bool gsp_pool_submit(gsp_pool *pool, gsp_task *task, gpuspec_error **err) {
    gsp_fork_watch();
    if (!gsp_fork_check(err))
        return false;
    pthread_mutex_lock(&pool->lock);
    add_thread_if_all_are_busy(pool);
    bool staffed = thread_count(pool) > 0;
    if (staffed) {
        task->next = NULL;
        *(pool->first ? &pool->last->next : &pool->first) = task;
        pool->last = task;
        pool->unfinished++;
        pthread_cond_signal(&pool->changed);
    }
    pthread_mutex_unlock(&pool->lock);
    return staffed || gsp_fail(err, GPUSPEC_ERROR_MEMORY, "cannot start a thread to build on");
}

bool gsp_pool_withdraw(gsp_pool *pool, gsp_task *task) {
    pthread_mutex_lock(&pool->lock);
    gsp_task *before = NULL, **link = &pool->first;
    for (; *link && *link != task; link = &before->next)
        before = *link;
    bool queued = *link;
    if (queued) {
        *link = task->next;
        if (pool->last == task)
            pool->last = before;
        pool->unfinished--;
    }
    pthread_mutex_unlock(&pool->lock);
    return queued;
}

void gsp_pool_destroy(gsp_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < thread_count(pool); i++)
        pthread_join(((pthread_t *)pool->threads.data)[i], NULL);
    gsp_buffer_free(&pool->threads);
}
