/* Driver API: devices, contexts, streams, events, errors and look-up. */
#include "emulator/support.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(calls_need_init_and_a_context) {
    CUdeviceptr address;
    int count, major, minor;
    CUdevice device;
    ASSERT_RESULT(cuDeviceGetCount(&count), CUDA_ERROR_NOT_INITIALIZED);
    SUCCEEDS(cuInit(0));
    SUCCEEDS(cuDeviceGetCount(&count));
    SUCCEEDS(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
    SUCCEEDS(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0));
    ck_assert(count == 1 && major == 8 && minor == 0);
    ASSERT_RESULT(cuDeviceGet(&device, 1), CUDA_ERROR_INVALID_DEVICE);
    ASSERT_RESULT(cuMemAlloc(&address, 4), CUDA_ERROR_INVALID_CONTEXT);
}

static void *current_context(void *unused) {
    CUcontext context = unused;
    SUCCEEDS(cuCtxGetCurrent(&context));
    return context;
}

TEST(each_thread_has_a_stack_of_contexts) {
    CUcontext first = start_emulator(), second = start_emulator(), popped;
    pthread_t thread;
    void *in_thread;
    ck_assert(pthread_create(&thread, NULL, current_context, first) == 0 &&
              pthread_join(thread, &in_thread) == 0);
    ck_assert(in_thread == NULL && current_context(NULL) == second);
    SUCCEEDS(cuCtxPopCurrent(&popped));
    ck_assert(popped == second && current_context(NULL) == first);
    SUCCEEDS(cuCtxDestroy(second));
    ASSERT_RESULT(cuCtxPushCurrent(second), CUDA_ERROR_INVALID_CONTEXT);
}

TEST(primary_context_lives_while_it_is_retained) {
    CUcontext first, second;
    unsigned flags;
    int is_active;
    SUCCEEDS(cuInit(0));
    SUCCEEDS(cuDevicePrimaryCtxRetain(&first, 0));
    SUCCEEDS(cuDevicePrimaryCtxRetain(&second, 0));
    SUCCEEDS(cuCtxSetCurrent(first));
    CUdeviceptr address = allocate_zeroed(4);
    SUCCEEDS(cuDevicePrimaryCtxRelease(0));
    ck_assert(first == second && read_word(address) == 0);
    SUCCEEDS(cuDevicePrimaryCtxRelease(0));
    SUCCEEDS(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
    ck_assert(!is_active);
    ASSERT_RESULT(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    ASSERT_RESULT(cuMemFree(address), CUDA_ERROR_INVALID_VALUE);
}

TEST(forked_child_gets_an_error) {
    start_emulator();
    pid_t child = fork();
    if (child == 0)
        _exit(cuCtxSynchronize() == CUDA_ERROR_NOT_INITIALIZED ? EXIT_SUCCESS : EXIT_FAILURE);
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    SUCCEEDS(cuCtxSynchronize());
}

static void count_call(void *count) {
    ++*(int *)count;
}

TEST(streams_and_events) {
    CUcontext context = start_emulator(), owner;
    CUstream stream;
    CUevent start, end;
    unsigned flags;
    int priority, calls = 0;
    float milliseconds = -1;
    SUCCEEDS(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -1));
    SUCCEEDS(cuStreamGetFlags(stream, &flags));
    SUCCEEDS(cuStreamGetPriority(stream, &priority));
    SUCCEEDS(cuStreamGetCtx(stream, &owner));
    ck_assert(flags == CU_STREAM_NON_BLOCKING && priority == -1 && owner == context);
    SUCCEEDS(cuEventCreate(&start, 0));
    SUCCEEDS(cuEventCreate(&end, 0));
    SUCCEEDS(cuEventRecord(start, stream));
    ASSERT_RESULT(cuEventElapsedTime(&milliseconds, start, end), CUDA_ERROR_INVALID_HANDLE);
    SUCCEEDS(cuLaunchHostFunc(stream, count_call, &calls));
    SUCCEEDS(cuEventRecord(end, stream));
    SUCCEEDS(cuStreamWaitEvent(CU_STREAM_PER_THREAD, end, 0));
    SUCCEEDS(cuEventElapsedTime(&milliseconds, start, end));
    ck_assert(calls == 1 && milliseconds >= 0);
    SUCCEEDS(cuStreamDestroy(stream));
    SUCCEEDS(cuEventDestroy(end));
    ASSERT_RESULT(cuStreamQuery(stream), CUDA_ERROR_INVALID_HANDLE);
    ASSERT_RESULT(cuEventQuery(end), CUDA_ERROR_INVALID_HANDLE);
}

TEST(errors_have_strings) {
    const char *text;
    SUCCEEDS(cuGetErrorString(CUDA_ERROR_MISALIGNED_ADDRESS, &text));
    ASSERT_CONTAINS(text, "misaligned");
    ASSERT_RESULT(cuGetErrorString((CUresult)12345, &text), CUDA_ERROR_INVALID_VALUE);
    ck_assert_ptr_null(text);
}

static void (*look_up(const char *name, int version))(void) {
    void (*function)(void);
    CUdriverProcAddressQueryResult status;
    SUCCEEDS(cuGetProcAddress(name, (void **)&function, version, 0, &status));
    ck_assert_int_eq(status == CU_GET_PROC_ADDRESS_SUCCESS, function != NULL);
    return function;
}

TEST(get_proc_address_follows_the_version) {
    CUcontext context;
    CUdeviceptr address;
    CUgraph graph;
    SUCCEEDS(cuInit(0));
    CUresult (*create)(CUcontext *, unsigned, CUdevice) =
        (__typeof__(create))look_up("cuCtxCreate", 11030);
    SUCCEEDS(create(&context, 0, 0));
    ck_assert(look_up("cuCtxCreate", 11030) != look_up("cuCtxCreate", 11040));
    SUCCEEDS(((__typeof__(&cuMemAlloc))look_up("cuMemAlloc", CUDA_VERSION))(&address, 4));
    SUCCEEDS(cuMemFree(address));
    ASSERT_RESULT(((__typeof__(&cuGraphCreate))look_up("cuGraphCreate", CUDA_VERSION))(&graph, 0),
                  CUDA_ERROR_NOT_SUPPORTED);
    ck_assert(!look_up("cuNoSuchCall", CUDA_VERSION));
}
