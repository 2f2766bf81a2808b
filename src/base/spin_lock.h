/* A lock for a few instructions on a hot path: one atomic operation where a mutex takes two.
 * Start it as {0}. */
#ifndef GSP_BASE_SPIN_LOCK_H
#define GSP_BASE_SPIN_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

typedef struct gsp_spin_lock {
    atomic_bool taken;
} gsp_spin_lock;

/* A waiter soon sleeps, since the holder may need its core. */
static inline void gsp_spin_acquire(gsp_spin_lock *lock) {
    enum { SPINS = 1000 };
    while (atomic_exchange_explicit(&lock->taken, true, memory_order_acquire))
        for (unsigned spins = 0; atomic_load_explicit(&lock->taken, memory_order_relaxed); spins++)
            if (spins >= SPINS)
                nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
}

static inline void gsp_spin_release(gsp_spin_lock *lock) {
    atomic_store_explicit(&lock->taken, false, memory_order_release);
}

#endif
