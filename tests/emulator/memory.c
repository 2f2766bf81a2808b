/* Driver API: allocating, copying and setting. */
#include "emulator/support.h"

static const char increment[] =
    PTX_HEADING ".entry k(.param .u64 p) { .reg .b64 %a; ld.param.u64 %a, [p];\n"
                "red.add.u32 [%a], 1; }";

static unsigned memory_type(CUdeviceptr address) {
    unsigned type;
    SUCCEEDS(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address));
    return type;
}

TEST(kernels_reach_each_kind_of_memory) {
    static uint32_t registered;
    CUdeviceptr managed, mapped, pooled;
    uint32_t *pinned;
    start_emulator();
    CUfunction kernel = find_kernel(load_image(increment), "k");
    SUCCEEDS(cuMemAllocManaged(&managed, 4, CU_MEM_ATTACH_GLOBAL));
    SUCCEEDS(cuMemAllocHost((void **)&pinned, 4));
    SUCCEEDS(cuMemHostRegister(&registered, 4, 0));
    SUCCEEDS(cuMemHostGetDevicePointer(&mapped, &registered, 0));
    SUCCEEDS(cuMemAllocAsync(&pooled, 4, NULL));
    const CUdeviceptr all[] = {managed, (uintptr_t)pinned, mapped, pooled};
    for (unsigned i = 0; i < GSP_COUNT(all); i++) {
        SUCCEEDS(cuMemsetD32Async(all[i], 1000 * i, 1, NULL));
        SUCCEEDS(run_on(kernel, 3, 33, all[i]));
    }
    ck_assert(*(uint32_t *)managed == 99 && *pinned == 1099 && registered == 2099);
    ck_assert_uint_eq(read_word(pooled), 3099);
    ck_assert(memory_type(pooled) == CU_MEMORYTYPE_DEVICE &&
              memory_type(mapped) == CU_MEMORYTYPE_HOST);
    ASSERT_RESULT(cuMemHostRegister(&registered, 4, 0), CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    SUCCEEDS(cuMemHostUnregister(&registered));
    SUCCEEDS(cuMemFreeHost(pinned));
    SUCCEEDS(cuMemFreeAsync(pooled, NULL));
    ASSERT_RESULT(run_on(kernel, 1, 1, mapped), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST(pitched_copies_and_fills) {
    enum { WIDTH = 5, HEIGHT = 3 };
    char host[HEIGHT][WIDTH + 1] = {"abcde", "fghij", "klmno"};
    CUdeviceptr device;
    size_t pitch;
    start_emulator();
    SUCCEEDS(cuMemAllocPitch(&device, &pitch, WIDTH, HEIGHT, 4));
    SUCCEEDS(cuMemsetD2D8(device, pitch, '.', WIDTH, HEIGHT));
    SUCCEEDS(cuMemcpy2D(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                         .srcHost = host,
                                         .srcPitch = sizeof *host,
                                         .srcXInBytes = 2,
                                         .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                         .dstDevice = device,
                                         .dstPitch = pitch,
                                         .dstXInBytes = 1,
                                         .dstY = 1,
                                         .WidthInBytes = 3,
                                         .Height = 2}));
    SUCCEEDS(cuMemcpy2DAsync(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                              .srcDevice = device,
                                              .srcPitch = pitch,
                                              .dstMemoryType = CU_MEMORYTYPE_HOST,
                                              .dstHost = host,
                                              .dstPitch = sizeof *host,
                                              .WidthInBytes = WIDTH,
                                              .Height = HEIGHT},
                             NULL));
    ck_assert_mem_eq(host, ".....\0.cde.\0.hij.", sizeof host);
}

TEST(wrong_copies_and_frees_are_refused) {
    char host[32] = {0};
    CUdeviceptr huge;
    start_emulator();
    CUdeviceptr device = allocate_zeroed(16);
    ASSERT_RESULT(cuMemcpyHtoD(device, host, 17), CUDA_ERROR_INVALID_VALUE);
    ASSERT_RESULT(cuMemcpyDtoH(host, device - 1, 4), CUDA_ERROR_INVALID_VALUE);
    ASSERT_RESULT(cuMemcpyDtoH(host, (uintptr_t)host, 4), CUDA_ERROR_INVALID_VALUE);
    ASSERT_RESULT(cuMemsetD32(device + 2, 0, 1), CUDA_ERROR_INVALID_VALUE);
    ASSERT_RESULT(cuMemAlloc(&huge, SIZE_MAX), CUDA_ERROR_OUT_OF_MEMORY);
    ASSERT_RESULT(cuMemFree(device + 4), CUDA_ERROR_INVALID_VALUE);
    SUCCEEDS(cuMemFree(device));
    ASSERT_RESULT(cuMemFree(device), CUDA_ERROR_INVALID_VALUE);
    ASSERT_RESULT(cuMemcpyDtoH(host, device, 4), CUDA_ERROR_INVALID_VALUE);
    SUCCEEDS(cuCtxSynchronize());
}

TEST(address_gives_its_allocation) {
    CUdeviceptr start;
    size_t size, before, after, total;
    start_emulator();
    SUCCEEDS(cuMemGetInfo(&before, &total));
    CUdeviceptr device = allocate_zeroed(1000);
    SUCCEEDS(cuMemGetInfo(&after, &total));
    SUCCEEDS(cuMemGetAddressRange(&start, &size, device + 999));
    ck_assert(start == device && size == 1000 && before - after == 1000 && device % 256 == 0);
    ASSERT_RESULT(cuMemGetAddressRange(&start, &size, device + 1000), CUDA_ERROR_NOT_FOUND);
}

TEST(each_of_many_allocations_is_found_while_others_come_and_go) {
    enum { LIVE = 700, ROUNDS = 6000 };
    CUdeviceptr addresses[LIVE] = {0}, base;
    size_t size;
    start_emulator();
    for (size_t round = 0; round < ROUNDS; round++) {
        size_t i = round * 37 % LIVE;
        if (addresses[i])
            SUCCEEDS(cuMemFree(addresses[i]));
        SUCCEEDS(cuMemAlloc(&addresses[i], 8 + i));
    }
    for (size_t i = 0; i < LIVE; i++) {
        SUCCEEDS(cuMemGetAddressRange(&base, &size, addresses[i] + 7));
        ck_assert(base == addresses[i] && size == 8 + i);
    }
}
