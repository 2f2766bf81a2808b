/* A kernel is one entry point of one variant, ready to launch in any CUDA context of its device.
 *
 * The program owns it. Each call that returns a kernel holds it once more; a caller that meets
 * endless configs releases each hold, and the kernel may then leave memory. */
#ifndef GPUSPEC_KERNEL_H
#define GPUSPEC_KERNEL_H

#include <gpuspec/program.h>

typedef struct gpuspec_kernel gpuspec_kernel;
struct CUfunc_st; /* CUfunction points to one */

/* Finds or builds the kernel for a config struct; cheap enough to call before every launch.
 * `name` may be NULL if there is one kernel, and `config` if there is no config. */
GPUSPEC_API gpuspec_kernel *gpuspec_kernel_get(gpuspec_program *program, const char *name,
                                               const void *config, gpuspec_error **err);
/* The same, but tunables that the config leaves out come from the stored result of the nearest
 * size. Without a size they come from that of the largest. */
GPUSPEC_API gpuspec_kernel *gpuspec_kernel_get_sized(gpuspec_program *program, const char *name,
                                                     const void *config, const gpuspec_size *size,
                                                     gpuspec_error **err);
/* The same for any form of config. */
GPUSPEC_API gpuspec_kernel *gpuspec_kernel_get_variant(gpuspec_program *program,
                                                       const gpuspec_variant *variant,
                                                       gpuspec_error **err);
/* Keep a hold while a CUDA graph, or a pointer from the two calls below, refers to the kernel. */
GPUSPEC_API void gpuspec_kernel_release(gpuspec_kernel *kernel);

/* The CUfunction in the current CUDA context. */
GPUSPEC_API struct CUfunc_st *gpuspec_kernel_function(gpuspec_kernel *kernel, gpuspec_error **err);
/* The device address of one of the variant's __constant__ or __device__ variables in the current
 * CUDA context. `size` may be NULL. */
GPUSPEC_API void *gpuspec_kernel_variable(gpuspec_kernel *kernel, const char *name, size_t *size,
                                          gpuspec_error **err);
/* The type of its elements. GPUSPEC_VOID unless its declaration plainly names a number type. */
GPUSPEC_API gpuspec_type gpuspec_kernel_variable_type(gpuspec_kernel *kernel, const char *name,
                                                      gpuspec_error **err);

typedef struct gpuspec_kernel_info {
    size_t struct_size; /* set it before the call */
    const char *name;   /* as C++ spells it; lives as long as the kernel */
    int parameter_count;
    int registers;    /* per thread */
    int local_bytes;  /* per thread */
    int shared_bytes; /* per block, static and dynamic */
    int max_threads;  /* per block */
    int block[3];     /* of a launch that names none */
    int64_t tile[3];  /* the part of the problem that such a block covers */
    int blocks_per_sm;
    double occupancy; /* resident threads over the most that a multiprocessor holds */
} gpuspec_kernel_info;

GPUSPEC_API bool gpuspec_kernel_describe(gpuspec_kernel *kernel, gpuspec_kernel_info *info,
                                         gpuspec_error **err);

/* A build makes a kernel in the background. Start many and they use all cores.
 * One thread at a time may use a given build. */
typedef struct gpuspec_build gpuspec_build;

GPUSPEC_API gpuspec_build *gpuspec_build_start(gpuspec_program *program,
                                               const gpuspec_variant *variant, gpuspec_error **err);
/* True once gpuspec_build_finish would not wait for the compiler. */
GPUSPEC_API bool gpuspec_build_done(gpuspec_build *build);
/* Waits and returns the kernel. It frees the build, even when it fails or *err is set. */
GPUSPEC_API gpuspec_kernel *gpuspec_build_finish(gpuspec_build *build, gpuspec_error **err);
/* Stops the work if it can, and frees the build, without waiting. */
GPUSPEC_API void gpuspec_build_cancel(gpuspec_build *build);

#endif
