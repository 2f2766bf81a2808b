#include "device/arguments.h"
#include "device/geometry.h"

#include <inttypes.h>

static CUresult launch_with_attributes(const gsp_driver *driver, CUfunction function,
                                       const gsp_shape *shape, CUstream stream, void **addresses) {
    const int64_t *grid = shape->extents[GSP_GRID], *block = shape->extents[GSP_BLOCK],
                  *cluster = shape->extents[GSP_CLUSTER];
    CUlaunchAttribute attributes[2];
    CUlaunchConfig config = {(unsigned)grid[0],
                             (unsigned)grid[1],
                             (unsigned)grid[2],
                             (unsigned)block[0],
                             (unsigned)block[1],
                             (unsigned)block[2],
                             (unsigned)shape->shared_bytes,
                             stream,
                             attributes,
                             0};
    if (cluster[0])
        attributes[config.numAttrs++] = (CUlaunchAttribute){
            .id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
            .value.clusterDim = {(unsigned)cluster[0], (unsigned)cluster[1], (unsigned)cluster[2]}};
    if (shape->cooperative)
        attributes[config.numAttrs++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    return driver->LaunchKernelEx(&config, function, addresses, NULL);
}

static int64_t volume(const int64_t extents[3]) {
    return extents[0] * extents[1] * extents[2];
}

static bool count_resident(const gsp_driver *driver, const gsp_binding *binding,
                           const gsp_shape *shape, int *blocks_per_sm, gpuspec_error **err) {
    return gsp_driver_ok(driver,
                         driver->OccupancyMaxActiveBlocksPerMultiprocessor(
                             blocks_per_sm, binding->handle, (int)volume(shape->extents[GSP_BLOCK]),
                             (size_t)shape->shared_bytes),
                         "work out the occupancy", err);
}

static bool was_launched(const gsp_function *function, CUresult result, gpuspec_error **err) {
    if (result != CUDA_SUCCESS)
        gsp_driver_report(&function->device->driver, result, err, "cannot launch %s",
                          function->entry->name);
    return result == CUDA_SUCCESS;
}

__attribute__((noinline)) static bool launch_in_general(const gsp_function *function,
                                                        const gsp_binding *binding,
                                                        const gpuspec_launch_options *options,
                                                        const gpuspec_arg *args, size_t count,
                                                        gpuspec_error **err) {
    const gsp_driver *driver = &function->device->driver;
    gsp_shape shape;
    gsp_arguments checked;
    if (!gsp_resolve_geometry(function, binding, options, &shape, err))
        return false;
    bool has_work = shape.extents[GSP_GRID][0];
    bool fits = gsp_arguments_check(function, args, count, has_work, &checked, err);
    if (!fits || !has_work)
        return fits;
    CUresult result =
        launch_with_attributes(driver, binding->handle, &shape, options->stream, checked.addresses);
    int resident;
    if (result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE &&
        count_resident(driver, binding, &shape, &resident, err))
        gpuspec_error_set(err, GPUSPEC_ERROR_LIMIT,
                          "a cooperative launch of %s can have %d blocks, not %" PRId64,
                          function->entry->name, resident * function->device->info.sm_count,
                          volume(shape.extents[GSP_GRID]));
    return was_launched(function, result, err);
}

static bool launch_bound(const gsp_function *function, const gsp_binding *binding,
                         const gpuspec_launch_options *options, const gpuspec_arg *args,
                         size_t count, gpuspec_error **err) {
    unsigned grid[3];
    gsp_arguments checked;
    const gsp_plain_geometry *plain = gsp_plain_grid(function, binding, options, grid);
    if (!plain)
        return launch_in_general(function, binding, options, args, count, err);
    return gsp_arguments_check(function, args, count, true, &checked, err) &&
           was_launched(function,
                        function->device->driver.LaunchKernel(
                            binding->handle, grid[0], grid[1], grid[2], plain->block[0],
                            plain->block[1], plain->block[2],
                            (unsigned)function->shape.shared_bytes, options->stream,
                            checked.addresses, NULL),
                        err);
}

bool gsp_function_launch(gsp_function *function, const gpuspec_launch_options *options,
                         const gpuspec_arg *args, size_t count, gpuspec_error **err) {
    gsp_scope scope;
    if (!gsp_device_enter(function->device, &scope, err))
        return false;
    const gsp_binding *binding = gsp_function_bind(function, &scope, true, err);
    bool launched = binding && launch_bound(function, binding, options, args, count, err);
    gsp_device_leave(&scope);
    return launched;
}

static bool describe_binding(const gsp_function *function, const gsp_binding *binding,
                             gpuspec_kernel_info *info, gpuspec_error **err) {
    const gsp_driver *driver = &function->device->driver;
    gsp_shape shape;
    *info = (gpuspec_kernel_info){.name = function->entry->name,
                                  .parameter_count = (int)function->entry->parameter_count,
                                  .max_threads = binding->max_threads};
    if (!gsp_resolve_geometry(function, binding, GPUSPEC_OVER(1), &shape, err) ||
        !count_resident(driver, binding, &shape, &info->blocks_per_sm, err) ||
        !gsp_driver_ok(
            driver,
            driver->FuncGetAttribute(&info->registers, CU_FUNC_ATTRIBUTE_NUM_REGS, binding->handle),
            "count the registers", err) ||
        !gsp_driver_ok(driver,
                       driver->FuncGetAttribute(
                           &info->local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, binding->handle),
                       "measure local memory", err))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        info->block[axis] = (int)shape.extents[GSP_BLOCK][axis];
        info->tile[axis] = shape.extents[GSP_TILE][axis];
    }
    info->shared_bytes = binding->static_shared + (int)shape.shared_bytes;
    info->occupancy = (double)(info->blocks_per_sm * volume(shape.extents[GSP_BLOCK])) /
                      function->device->threads_per_sm;
    return true;
}

bool gsp_function_describe(gsp_function *function, gpuspec_kernel_info *info, gpuspec_error **err) {
    gsp_scope scope;
    if (!gsp_device_enter(function->device, &scope, err))
        return false;
    const gsp_binding *binding = gsp_function_bind(function, &scope, false, err);
    bool described = binding && describe_binding(function, binding, info, err);
    gsp_device_leave(&scope);
    return described;
}
