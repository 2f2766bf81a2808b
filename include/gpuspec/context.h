/* A context holds the choices of device, compiler, cache and log. Programs are made from it.
 *
 * It opens the device at first need, so rendering and compiling work with no GPU. Device calls use
 * the thread's current CUDA context, else the primary one, and leave the current one as it was. */
#ifndef GPUSPEC_CONTEXT_H
#define GPUSPEC_CONTEXT_H

#include <gpuspec/types.h>

typedef struct gpuspec_context gpuspec_context;

typedef enum gpuspec_log_level {
    GPUSPEC_LOG_OFF,
    GPUSPEC_LOG_WARN,
    GPUSPEC_LOG_INFO,
    GPUSPEC_LOG_DEBUG
} gpuspec_log_level;

/* Called from any thread. It must not call into the library. */
typedef void gpuspec_log_function(void *user, gpuspec_log_level level, const char *message);

/* A text field takes the same values as its variable, and wins over it. All are copied. */
typedef struct gpuspec_context_options {
    size_t struct_size;
    const char *device;                 /* GPUSPEC_DEVICE: "gpu", "gpu:N" or "cpu" */
    const char *compiler;               /* GPUSPEC_COMPILER: "nvcc" or "nvrtc" */
    const char *nvcc;                   /* GPUSPEC_NVCC: its path */
    const char *image;                  /* GPUSPEC_IMAGE: "cubin" or "ptx" */
    const char *cache_dir;              /* GPUSPEC_CACHE_DIR: a directory, or "off" */
    const char *bundle;                 /* GPUSPEC_BUNDLE: a file that is searched first */
    const char *dump_dir;               /* GPUSPEC_DUMP_DIR: gets each variant's source and PTX */
    const char *log;                    /* GPUSPEC_LOG: "off", "warn", "info" or "debug" */
    gpuspec_log_function *log_function; /* in place of stderr */
    void *log_user;
    const void *bundle_data; /* a bundle in memory, in place of a file */
    size_t bundle_size;
    double compile_seconds;  /* limit on one nvcc run: 600 */
    double template_seconds; /* limit on one template run's processor time: 10 */
    size_t template_memory;  /* limit on its memory: 512 MiB */
    size_t source_bytes;     /* limit on generated text: 64 MiB */
    uint64_t cache_bytes;    /* cap on the disk cache: 1 GiB */
    uint64_t cache_files;    /* and on its entries: 10,000 */
    size_t idle_kernels;     /* released kernels that each program keeps in memory: 256 */
    unsigned build_threads;  /* for background builds: the cores that the process may use */
    const char *tuning_dir;  /* GPUSPEC_TUNING_DIR: a directory, or "off" */
} gpuspec_context_options;

#define GPUSPEC_CONTEXT(...) GPUSPEC_OPTIONS_(gpuspec_context_options, __VA_ARGS__)

/* `options` may be NULL. */
GPUSPEC_API gpuspec_context *gpuspec_context_new(const gpuspec_context_options *options,
                                                 gpuspec_error **err);
/* Also frees its programs, with their kernels. No other thread may be using any of them. */
GPUSPEC_API void gpuspec_context_free(gpuspec_context *context);

/* For a signal handler, where it is safe: stops nvcc and removes its files. From then on, every
 * call that would compile fails with GPUSPEC_ERROR_CANCELLED. */
GPUSPEC_API void gpuspec_context_interrupt(gpuspec_context *context);

GPUSPEC_API const char *gpuspec_version(void);

typedef struct gpuspec_device_info {
    char name[256];
    int index;
    int arch;           /* 90 for sm_90 */
    int driver_version; /* 13000 for CUDA 13.0 */
    int sm_count;
    int shared_per_block; /* bytes, static and dynamic together */
    size_t memory_bytes;
    bool emulated;
} gpuspec_device_info;

/* Opens the device, or says why it cannot. The result lives as long as the context. */
GPUSPEC_API const gpuspec_device_info *gpuspec_context_device(gpuspec_context *context,
                                                              gpuspec_error **err);

/* Lines of text on driver, devices, compilers and directories, and on what is wrong with any.
 * Release it with free(). */
GPUSPEC_API char *gpuspec_context_describe(gpuspec_context *context, gpuspec_error **err);

typedef enum gpuspec_counter {
    GPUSPEC_MEMORY_HITS,         /* requests that found their kernel in memory */
    GPUSPEC_BUNDLE_HITS,         /* kernels made from the bundle */
    GPUSPEC_DISK_HITS,           /* variants read from the disk cache */
    GPUSPEC_COMPILES,            /* misses: compiler runs, failed ones too */
    GPUSPEC_COMPILE_NANOSECONDS, /* their time, summed over threads */
    GPUSPEC_LOADS,               /* modules loaded into a CUDA context */
    GPUSPEC_LINKS,               /* of programs with several units */
    GPUSPEC_KERNELS_IN_MEMORY
} gpuspec_counter;

GPUSPEC_API uint64_t gpuspec_context_count(gpuspec_context *context, gpuspec_counter counter);

#endif
