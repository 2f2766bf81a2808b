#include "conformance/programs/program.h"
#include "conformance/programs/scalar_functions.h"

static void compare_with_host(CUmodule module, const char *kernel,
                              uint32_t (*function)(const uint32_t *)) {
    /* Three dimensions, and a last warp that is not full. */
    launch_shape shape = {.grid = {2, 3, 2}, .block = {7, 5, 3}};
    const program_run *run = program_finish(module, kernel, shape);
    for (size_t i = 0; i < launch_thread_count(&shape); i++) {
        uint32_t expected = function(run->data + i);
        ck_assert_msg(run->work[i] == expected, "thread %zu has %#x, not %#x", i, run->work[i],
                      expected);
    }
}

#define SCALAR_TEST(function)                                                                      \
    PROGRAM_TEST(scalar, function) {                                                               \
        compare_with_host(module, "run_" #function, function);                                     \
    }

SCALAR_PROGRAMS(SCALAR_TEST)
