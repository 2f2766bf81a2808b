/* Runs the kernels of the .cu files, which make compiles to PTX in two ways. */
#ifndef TESTS_CONFORMANCE_PROGRAM_H
#define TESTS_CONFORMANCE_PROGRAM_H

#include "conformance/driver.h"
#include "conformance/programs/report.h"
#include "support/harness.h"

/* Defines two tests, whose body gets the module of FILE.cu: one optimised, one built with -G. */
#define PROGRAM_TEST(file, name)                                                                   \
    static void file##_##name(CUmodule module);                                                    \
    TEST(file##_##name##_O3) {                                                                     \
        file##_##name(program_load(#file ".O3.ptx"));                                              \
    }                                                                                              \
    TEST(file##_##name##_G) {                                                                      \
        file##_##name(program_load(#file ".G.ptx"));                                               \
    }                                                                                              \
    static void file##_##name(CUmodule module)

CUmodule program_load(const char *name);

/* One launch of a kernel that is defined with KERNEL. */
typedef struct program_run {
    CUresult result;
    unsigned data[WORDS];
    unsigned work[WORDS]; /* this and the verdict are read back if the result is success */
    report verdict;
} program_run;

/* The run lasts until the next one. */
const program_run *program_try(CUmodule module, const char *kernel, launch_shape shape);
/* Asserts that every thread gets to the kernel's end, and that no check fails. */
const program_run *program_finish(CUmodule module, const char *kernel, launch_shape shape);
/* Asserts that the module's kernels have made checks, and that all hold. */
void program_assert_checked(CUmodule module);

#endif
