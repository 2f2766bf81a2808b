#ifndef TESTS_COMPILE_BOTH_H
#define TESTS_COMPILE_BOTH_H

#include "support/library.h"

/* Rows are nvcc, then NVRTC; the body can ask `with_nvrtc`. */
#define TEST_BOTH(name)                                                                            \
    static void name##_body(bool with_nvrtc);                                                      \
    TEST_ROWS(name, 2) {                                                                           \
        if (row)                                                                                   \
            need_nvrtc();                                                                          \
        setenv("GPUSPEC_COMPILER", row ? "nvrtc" : "nvcc", 1);                                     \
        name##_body(row);                                                                          \
    }                                                                                              \
    static void name##_body(bool with_nvrtc __attribute__((unused)))

#endif
