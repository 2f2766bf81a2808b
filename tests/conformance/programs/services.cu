// printf, assert, traps and clocks.
#include "check.cuh"
#include "messages.h"

#include <assert.h>
#include <stdio.h>

KERNEL(print_formats) {
    MESSAGES(printf, data[0]);
}

KERNEL(print_divergent) {
    if (data[rank_in_grid()] % 3 == 0)
        CHECK_EQUAL(printf("<%u %u>\n", rank_in_grid(), data[rank_in_grid()]), 2);
}

KERNEL(assertion_holds) {
    assert(work[rank_in_grid()] == 0);
    CHECK_EQUAL(work[rank_in_grid()], 0);
}

KERNEL(assertion_fails) {
    assert(rank_in_grid() != 70);
}

KERNEL(check_fails) {
    CHECK_EQUAL(data[rank_in_grid()], data[rank_in_grid()] ^ (rank_in_grid() == 70));
}

KERNEL(one_thread_traps) {
    if (rank_in_grid() == 70)
        __trap();
}

KERNEL(clocks_advance) {
    long long start = clock64();
    SPIN_UNTIL(clock64() != start);
    CHECK(clock64() > start);
}
