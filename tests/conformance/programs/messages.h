/* What a device prints, and the host's printf must print alike. */
#ifndef TESTS_CONFORMANCE_MESSAGES_H
#define TESTS_CONFORMANCE_MESSAGES_H

#define MESSAGES(PRINT, word)                                                                      \
    PRINT("no arguments, 100%%\n");                                                                \
    PRINT("%d %u %x %#X %o %i\n", (int)(word), word, word, word, word, -7);                        \
    PRINT("[%8d] [%-8d] [%08d] [%+d] [%.5d]\n", 42, 42, -42, 42, 42);                              \
    PRINT("%c %lld %hd %llx %lu\n", 'q', -1000LL * (word), (short)(word), 77ULL * (word), 5UL);    \
    PRINT("%d %f %d %e %g %G\n", 1, (word) / 64.0, 2, (word) / 64.0, 0.25F, 1e-10);                \
    PRINT("[%10.3f] [%-12.2e] [%a]\n", 3.14159, -2.5e8, 0.75);                                     \
    PRINT("[%s] [%8s] [%-8s] [%.2s]\n", (word) % 2 ? "odd" : "even", "ab", "cd", "efgh")

#endif
