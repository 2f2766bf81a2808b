#include "conformance/instructions/device.h"

#include "conformance/driver.h"
#include "conformance/instructions/kernel.h"

enum { ROWS_BYTES = sizeof(case_row) * MOST_OPERANDS * MOST_REGISTERS };

static CUdeviceptr inputs, outputs, work_area;

static void allocate(void) {
    DRIVER(cuMemAlloc, &inputs, ROWS_BYTES);
    DRIVER(cuMemAlloc, &outputs, ROWS_BYTES);
    DRIVER(cuMemAlloc, &work_area, WORK_AREA_BYTES);
}

static CUresult launch(CUmodule module, trial *t) {
    static const launch_shape shape = {.grid = {CASES / BLOCK_THREADS}, .block = {BLOCK_THREADS}};
    size_t output_bytes = (size_t)t->form.output_rows * sizeof(case_row);
    memset(t->outputs, (uint8_t)POISON, output_bytes);
    DRIVER(cuMemcpyHtoD, outputs, t->outputs, output_bytes);
    DRIVER(cuMemcpyHtoD, inputs, t->inputs, (size_t)t->form.input_rows * sizeof(case_row));
    CUresult result = driver_run(driver_kernel(module, KERNEL_NAME), &shape,
                                 (void *[]){&inputs, &outputs, &work_area});
    if (result == CUDA_SUCCESS)
        DRIVER(cuMemcpyDtoH, t->outputs, outputs, output_bytes);
    return result;
}

bool device_run_trial(const char *ptx, trial *t, gsp_buffer *complaint) {
    if (!inputs) {
        driver_start();
        allocate();
    }
    CUmodule module;
    CUresult result = driver_load(&module, ptx, complaint);
    if (result != CUDA_SUCCESS) {
        gsp_buffer_printf(complaint, " (does not load: %s)", driver_result_name(result));
        return false;
    }
    result = launch(module, t);
    if (result != CUDA_SUCCESS) {
        gsp_buffer_printf(complaint, "does not run: %s", driver_result_name(result));
        driver_recover();
        allocate();
        return false;
    }
    DRIVER(cuModuleUnload, module);
    return true;
}
