/* The launches of the kernels that check themselves. */
#include "conformance/programs/parameters.h"
#include "conformance/programs/program.h"

/* After the threads of a block may come other fields of the launch_shape. */
#define SELF_CHECKING(file, kernel, blocks, ...)                                                   \
    PROGRAM_TEST(file, kernel) {                                                                   \
        program_finish(module, #kernel,                                                            \
                       (launch_shape){.grid = {blocks}, .block[0] = __VA_ARGS__});                 \
        program_assert_checked(module);                                                            \
    }

SELF_CHECKING(warps, segmented_shuffles, 3, 128)
SELF_CHECKING(warps, teams_side_by_side, 3, 128)
SELF_CHECKING(warps, teams_in_branches, 3, 128)
SELF_CHECKING(warps, meeting_across_branches, 3, 128)
SELF_CHECKING(warps, shrinking_mask, 3, 128)
SELF_CHECKING(warps, lanes_that_exit, 3, 128)
SELF_CHECKING(warps, aggregated_counter, 3, 128)
SELF_CHECKING(warps, shuffles_in_recursion, 3, 128)
SELF_CHECKING(warps, indexed_branch, 3, 128)

SELF_CHECKING(barriers, block_scan, 2, 1000, .shared_bytes = 4000)
SELF_CHECKING(barriers, counting, 2, 100)
SELF_CHECKING(barriers, producer_and_consumers, 3, 128)
SELF_CHECKING(barriers, independent_pairs, 2, 256)
SELF_CHECKING(barriers, warps_that_exit, 3, 128)
SELF_CHECKING(barriers, unaligned_arrival, 3, 128)
SELF_CHECKING(barriers, barrier_in_recursion, 3, 128)

SELF_CHECKING(atomics, global_contention, 12, 128)
SELF_CHECKING(atomics, shared_contention, 3, 128)
SELF_CHECKING(atomics, lock_within_warps, 2, 96)
SELF_CHECKING(atomics, lock_across_blocks, 16, 64)
SELF_CHECKING(atomics, relay_backwards, 2, 70)
SELF_CHECKING(atomics, ticket_lock, 6, 64)
SELF_CHECKING(atomics, first_block_waits_for_last, 20, 32, .cooperative = true)
SELF_CHECKING(atomics, look_back_scan, 150, 64)

SELF_CHECKING(memory, initialisers, 3, 128)
SELF_CHECKING(memory, generic_addresses, 3, 128)
SELF_CHECKING(memory, access_widths, 3, 128)
SELF_CHECKING(memory, static_and_dynamic_shared, 3, 128, .shared_bytes = 32768)
SELF_CHECKING(memory, large_local_array, 3, 128)
SELF_CHECKING(memory, stack_allocation, 3, 128)

SELF_CHECKING(idioms, hinted_quads, 3, 100)
SELF_CHECKING(idioms, staged_tile, 2, 100, .shared_bytes = 1600)
SELF_CHECKING(idioms, packed_extremes, 8, 128)

SELF_CHECKING(objects, virtual_calls, 3, 128)
SELF_CHECKING(objects, new_and_delete, 3, 128)
SELF_CHECKING(objects, heap_exchange, 3, 128)
SELF_CHECKING(objects, heap_exhaustion, 1, 1)

SELF_CHECKING(services, assertion_holds, 3, 128)
SELF_CHECKING(services, clocks_advance, 3, 128)

SELF_CHECKING(asynchronous, copy_groups, 3, 128)
SELF_CHECKING(asynchronous, zero_fill, 3, 128)
SELF_CHECKING(asynchronous, block_pipeline, 3, 128)
SELF_CHECKING(asynchronous, group_copy, 3, 128)
SELF_CHECKING(asynchronous, copy_with_barrier, 3, 128)
SELF_CHECKING(asynchronous, barrier_dropouts, 3, 128)
SELF_CHECKING(asynchronous, barrier_primitives, 3, 128)

SELF_CHECKING(tensor, wmma_half, 2, 32, .shared_bytes = 40960)
SELF_CHECKING(tensor, wmma_bfloat, 2, 32, .shared_bytes = 40960)
SELF_CHECKING(tensor, wmma_tf32, 2, 32, .shared_bytes = 40960)
SELF_CHECKING(tensor, wmma_double, 2, 32, .shared_bytes = 40960)
SELF_CHECKING(tensor, wmma_integer, 2, 32, .shared_bytes = 40960)
SELF_CHECKING(tensor, ldmatrix_into_mma, 2, 32)

SELF_CHECKING(cub, block_reduce, 3, 128)
SELF_CHECKING(cub, block_scan, 3, 128)
SELF_CHECKING(cub, block_radix_sort, 3, 128)
SELF_CHECKING(cub, block_merge_sort, 3, 128)
SELF_CHECKING(cub, block_load_and_store, 3, 128)
SELF_CHECKING(cub, block_histogram, 3, 128)
SELF_CHECKING(cub, warp_algorithms, 3, 128)

SELF_CHECKING(groups, tiles_within_warps, 3, 128)
SELF_CHECKING(groups, tiles_of_several_warps, 3, 128)
SELF_CHECKING(groups, labelled_partitions, 3, 128)
SELF_CHECKING(groups, coalesced_threads, 3, 128)

static void check_grid_sync(const char *ptx) {
    CUmodule module = program_load(ptx);
    program_finish(module, "grid_sync",
                   (launch_shape){.grid = {24}, .block = {96}, .cooperative = true});
    program_assert_checked(module);
}

TEST(groups_grid_sync_O3) {
    check_grid_sync("groups.O3.ptx");
}

TEST(groups_grid_sync_G) {
    if (driver_gpu_is_chosen())
        SKIP("grid.sync() from nvcc -G 13.0 does not hold on an H100");
    check_grid_sync("groups.G.ptx");
}

PROGRAM_TEST(memory, struct_parameters) {
    parameters values = {.tiny = -5, .real = 1e100, .single = 0.3F, .wide = -(1LL << 40)};
    for (int i = 0; i < TABLE_LENGTH; i++)
        values.table[i] = (short)(100 - i * i);
    CUdeviceptr expected;
    DRIVER(cuModuleGetGlobal, &expected, NULL, module, "expected");
    DRIVER(cuMemcpyHtoD, expected, &values, sizeof values);
    void *arguments[] = {&values.tiny, &values, &values.single, &values};
    launch_shape shape = {.grid = {2}, .block = {TABLE_LENGTH}};
    ck_assert_int_eq(driver_run(driver_kernel(module, "struct_parameters"), &shape, arguments),
                     CUDA_SUCCESS);
    program_assert_checked(module);
}
