#include "conformance/programs/program.h"

#include "base/arena.h"
#include "conformance/random.h"

/* A GPU's default is too small for recursion in code built with -G. */
enum { STACK_BYTES = 8192 };

CUmodule program_load(const char *name) {
    gsp_arena arena = {0};
    driver_start();
    DRIVER(cuCtxSetLimit, CU_LIMIT_STACK_SIZE, STACK_BYTES);
    CUmodule module =
        driver_load_built(gsp_arena_printf(&arena, "tests/conformance/programs/%s", name));
    gsp_arena_free(&arena);
    return module;
}

static report read_verdict(CUmodule module) {
    CUdeviceptr address;
    size_t size;
    report verdict;
    DRIVER(cuModuleGetGlobal, &address, &size, module, "verdict");
    ck_assert_uint_eq(size, sizeof verdict);
    DRIVER(cuMemcpyDtoH, &verdict, address, size);
    return verdict;
}

const program_run *program_try(CUmodule module, const char *kernel, launch_shape shape) {
    static program_run run;
    memset(&run, 0, sizeof run);
    uint64_t state = 0;
    for (int i = 0; i < WORDS; i++)
        run.data[i] = (unsigned)random_bits(&state);
    CUdeviceptr data = driver_upload(run.data, sizeof run.data);
    CUdeviceptr work = driver_upload(run.work, sizeof run.work);
    run.result = driver_run(driver_kernel(module, kernel), &shape, (void *[]){&data, &work});
    if (run.result == CUDA_SUCCESS) {
        DRIVER(cuMemcpyDtoH, run.work, work, sizeof run.work);
        run.verdict = read_verdict(module);
    }
    return &run;
}

static void assert_no_failures(report verdict) {
    ck_assert_msg(
        verdict.failures == 0,
        "%u of %u checks fail, the first at line %u of the .cu file: thread %u has %#llx, "
        "not %#llx",
        verdict.failures, verdict.checks, verdict.line, verdict.thread, verdict.got,
        verdict.expected);
}

const program_run *program_finish(CUmodule module, const char *kernel, launch_shape shape) {
    const program_run *run = program_try(module, kernel, shape);
    ck_assert_msg(run->result == CUDA_SUCCESS, "%s: %s", kernel, driver_result_name(run->result));
    assert_no_failures(run->verdict);
    ck_assert_uint_eq(run->verdict.finished_threads, launch_thread_count(&shape));
    return run;
}

void program_assert_checked(CUmodule module) {
    report verdict = read_verdict(module);
    assert_no_failures(verdict);
    ck_assert_uint_gt(verdict.checks, 0);
}
