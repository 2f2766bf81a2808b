#ifndef TESTS_COMPILE_BOTH_H
#define TESTS_COMPILE_BOTH_H

#include "support/library.h"

/* Rows are nvcc, then NVRTC. */
#define TEST_BOTH(name)                                                                            \
    static void name##_body(void);                                                                 \
    TEST_ROWS(name, 2) {                                                                           \
        if (row)                                                                                   \
            need_nvrtc();                                                                          \
        setenv("GPUSPEC_COMPILER", row ? "nvrtc" : "nvcc", 1);                                     \
        name##_body();                                                                             \
    }                                                                                              \
    static void name##_body(void)

#endif
