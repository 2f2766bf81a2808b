/* What the host and the kernels agree on. */
#ifndef TESTS_CONFORMANCE_REPORT_H
#define TESTS_CONFORMANCE_REPORT_H

/* A kernel gets this many random words, and as many zeroed ones to work in. */
enum { WORDS = 1 << 15 };

typedef struct report {
    unsigned checks, failures, finished_threads;
    unsigned line, thread; /* of the first failure, like the values */
    unsigned long long got, expected;
} report;

#endif
