#include "store/lease.h"

#include "base/clock.h"
#include "base/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    BEAT_MILLISECONDS = 250,
    SILENT_SECONDS = 3, /* some file systems keep times to 2 s */
    LONG_DEAD_SECONDS = 60,
    LONGEST_POLL_MILLISECONDS = 50,
    MOST_WAITS = 3 /* a source that cannot compile must not fail one process at a time */
};

struct gsp_lease {
    const char *path;
    int file, stop;
    pthread_t heart;
    gsp_arena arena;
};

static void *beat(void *argument) {
    const gsp_lease *lease = argument;
    while (poll(&(struct pollfd){.fd = lease->stop, .events = POLLIN}, 1, BEAT_MILLISECONDS) <= 0)
        futimens(lease->file, NULL);
    return NULL;
}

static bool same_beat(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* Silence is timed by our own clock, since the holder's may differ. */
static void wait_for_holder(const char *path, const gsp_cancel *cancel) {
    struct stat last = {0}, now;
    double last_beat = 0;
    for (int pause = 1; stat(path, &now) == 0 && !gsp_cancelled(cancel);
         pause += pause < LONGEST_POLL_MILLISECONDS) {
        if (!same_beat(&now, &last)) {
            last = now;
            last_beat = gsp_now();
        }
        if (gsp_now() - last_beat > SILENT_SECONDS ||
            time(NULL) - now.st_mtime > LONG_DEAD_SECONDS) {
            unlink(path);
            return;
        }
        poll(NULL, 0, pause);
    }
}

static void free_lease(gsp_lease *lease) {
    struct stat ours, named;
    /* After a takeover the name is another's. */
    if (lease->path && fstat(lease->file, &ours) == 0 && stat(lease->path, &named) == 0 &&
        ours.st_ino == named.st_ino)
        unlink(lease->path);
    if (lease->file >= 0)
        close(lease->file);
    if (lease->stop >= 0)
        close(lease->stop);
    gsp_arena_free(&lease->arena);
    free(lease);
}

void gsp_lease_release(gsp_lease *lease) {
    if (!lease)
        return;
    eventfd_write(lease->stop, 1);
    pthread_join(lease->heart, NULL);
    free_lease(lease);
}

bool gsp_cache_get_or_lease(gsp_cache *cache, const gsp_digest *key, const gsp_cancel *cancel,
                            gsp_code *code, gsp_lease **held) {
    *held = NULL;
    if (gsp_cache_get(cache, key, code))
        return true;
    gsp_lease *lease = gsp_cache_prepare(cache) ? malloc(sizeof *lease) : NULL;
    if (!lease)
        return false;
    *lease = (gsp_lease){.file = -1, .stop = -1};
    lease->path = gsp_cache_path(cache, &lease->arena, key, GSP_LEASE_SUFFIX);
    bool hit = false, contended = lease->path;
    for (int waits = 0; contended && !hit && waits < MOST_WAITS; waits++) {
        lease->file = open(lease->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        contended = lease->file < 0 && errno == EEXIST;
        if (contended)
            wait_for_holder(lease->path, cancel);
        hit = gsp_cache_get(cache, key, code);
    }
    if (!hit && lease->file >= 0 && (lease->stop = eventfd(0, EFD_CLOEXEC)) >= 0 &&
        gsp_thread_start(&lease->heart, beat, lease))
        *held = lease;
    else
        free_lease(lease);
    return hit;
}
