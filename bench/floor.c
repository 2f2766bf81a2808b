#include "floor.h"

#include <dlfcn.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void require(bool holds, const char *what) {
    if (!holds)
        gpuspec_error_set(&err, GPUSPEC_ERROR_DEVICE, "the floor's %s failed", what);
    stop_on_error();
}

static void bind(void *function, const char *library, const char *symbol) {
    void *handle = dlopen(library, RTLD_NOW), *address = handle ? dlsym(handle, symbol) : NULL;
    require(address, symbol);
    memcpy(function, &address, sizeof address);
}

void (*driver_function(const char *symbol))(void) {
    void (*function)(void);
    bind(&function, "libcuda.so.1", symbol);
    return function;
}

void enter_primary_context(void) {
    CUcontext primary;
    require(DRIVER(cuDevicePrimaryCtxRetain)(&primary, 0) == CUDA_SUCCESS &&
                DRIVER(cuCtxSetCurrent)(primary) == CUDA_SUCCESS,
            "context");
}

double floor_of_load(const void *image, const char *kernel) {
    __typeof__(cuModuleLoadData) *load = DRIVER(cuModuleLoadData);
    __typeof__(cuModuleGetFunction) *get = DRIVER(cuModuleGetFunction);
    CUmodule module;
    CUfunction function;
    double start = seconds_now();
    require(load(&module, image) == CUDA_SUCCESS && get(&function, module, kernel) == CUDA_SUCCESS,
            "load");
    return seconds_now() - start;
}

double floor_of_nvcc(const char *source, int arch) {
    char option[32], input[32], output[32];
    snprintf(input, sizeof input, "floor-%d.cu", gettid());
    snprintf(output, sizeof output, "floor-%d.ptx", gettid());
    FILE *file = fopen(input, "w");
    require(file && fputs(source, file) >= 0 && fclose(file) == 0, "file");
    snprintf(option, sizeof option, "-arch=compute_%d", arch);
    const char *argv[] = {NVCC_PATH, "-ptx", option, input, "-o", output, NULL};
    pid_t child;
    int status;
    double start = seconds_now();
    require(posix_spawn(&child, argv[0], NULL, NULL, (char **)argv, environ) == 0 &&
                waitpid(child, &status, 0) == child && status == 0,
            "nvcc");
    double seconds = seconds_now() - start;
    unlink(input);
    unlink(output);
    return seconds;
}

/* The library under test has loaded NVRTC already, so its name finds the same one. */
double floor_of_nvrtc(const char *source, int arch) {
    int (*create)(void **, const char *, const char *, int, const void *, const void *);
    int (*compile)(void *, int, const char **);
    char library[32], option[32];
    snprintf(library, sizeof library, "libnvrtc.so.%d", CUDA_VERSION / 1000);
    snprintf(option, sizeof option, "-arch=sm_%d", arch);
    bind(&create, library, "nvrtcCreateProgram");
    bind(&compile, library, "nvrtcCompileProgram");
    void *program;
    double start = seconds_now();
    require(create(&program, source, "floor.cu", 0, NULL, NULL) == 0 &&
                compile(program, 1, (const char *[]){option}) == 0,
            "NVRTC");
    return seconds_now() - start;
}
