/* A program is one source and the variants built from it. It belongs to its context. */
#ifndef GPUSPEC_PROGRAM_H
#define GPUSPEC_PROGRAM_H

#include <gpuspec/context.h>
#include <gpuspec/generator.h>

typedef struct gpuspec_program gpuspec_program;

/* A file in memory, for #include, import() and include(). A list ends with {NULL, NULL}. */
typedef struct gpuspec_header {
    const char *name;
    const char *text;
} gpuspec_header;

/* A further unit of a program: a file, or with `data` the bytes of one. The name's ending gives its
 * kind: .o and .a (from `nvcc -dc` and `ar`), .cubin and .fatbin are compiled code, and all else is
 * source, which gets the program's config too. A list ends with {NULL}. */
typedef struct gpuspec_unit {
    const char *name;
    const void *data;
    size_t size; /* 0 if `data` is text */
} gpuspec_unit;

/* Give one of path, source, shipped and generator. All but `fields` and `user` is copied.
 * Lists of texts end with NULL. */
typedef struct gpuspec_program_options {
    size_t struct_size;
    const char *path;    /* a file, read now */
    const char *source;  /* text */
    const char *shipped; /* one of the library's own templates, such as "stencil.cu.tpl" */
    gpuspec_generator *generator;
    void *user; /* for the generator */
    /* For messages, and its ending gives the kind: ".tpl" is a template, ".ptx" or ".ptx.tpl" is
     * PTX, all else is CUDA C. The default is the path, or "source.cu". */
    const char *name;
    bool is_template; /* whatever the name */
    const gpuspec_field *fields;
    const gpuspec_header *headers;
    const char *const *include_dirs;
    const char *const *flags;
    /* C++ template kernels to build into one module, so that they share its variables. */
    const char *const *kernels;
    /* The launch shape, each a Lua expression over the config, such as "block_size_x, 4".
     * They win over a template's launch{}. */
    const char *block, *tile, *grid, *shared;
    bool allow_nvrtc;         /* NVRTC suits this source, so use it where it is installed */
    bool line_info;           /* keep the generated text as a file, for debuggers and profilers */
    const gpuspec_unit *link; /* units to compile one by one and link with this one, read now */
    bool lto;                 /* optimise across units when linking, so that calls can be inlined */
} gpuspec_program_options;

#define GPUSPEC_PROGRAM(...) GPUSPEC_OPTIONS_(gpuspec_program_options, __VA_ARGS__)

GPUSPEC_API gpuspec_program *gpuspec_program_new(gpuspec_context *context,
                                                 const gpuspec_program_options *options,
                                                 gpuspec_error **err);
/* The context's one program for these options, made at first use: for libraries of kernels.
 * `options` is a static object, whose address is the key. Do not free the result. */
GPUSPEC_API gpuspec_program *gpuspec_program_shared(gpuspec_context *context,
                                                    const gpuspec_program_options *options,
                                                    gpuspec_error **err);
/* Also frees its kernels and its background builds. No other thread may be using any of them. */
GPUSPEC_API void gpuspec_program_free(gpuspec_program *program);

/* Sets the start of a __constant__ or __device__ variable in every variant that has it, now and
 * later. It first waits for kernels that are running. */
GPUSPEC_API bool gpuspec_program_set_variable(gpuspec_program *program, const char *name,
                                              const void *data, size_t size, gpuspec_error **err);

/* A problem size, x first. It counts its extents, since 0 is a size too: nothing runs. */
typedef struct gpuspec_size {
    int ndim;
    int64_t extent[3];
} gpuspec_size;

/* Names one variant of a program. Nothing that it points to is kept. */
typedef struct gpuspec_variant {
    size_t struct_size;
    const char *kernel;           /* plain or C++ name; NULL if there is only one */
    const void *config;           /* a struct that the program's fields describe */
    const gpuspec_config *values; /* a config by name; with both, these win */
    /* For text, code and bundles only: "sm_90". The default is the device's, or sm_80 with none. */
    const char *arch;
    gpuspec_size size; /* if given, the stored tuning result of the nearest size is used */
} gpuspec_variant;

#define GPUSPEC_VARIANT(...) GPUSPEC_OPTIONS_(gpuspec_variant, __VA_ARGS__)

typedef enum gpuspec_format {
    GPUSPEC_SOURCE, /* of the main unit */
    GPUSPEC_PTX,    /* of the main unit */
    GPUSPEC_CUBIN,  /* of all units, linked */
    GPUSPEC_OBJECT, /* as from `nvcc -dc`, with machine code, PTX and LTO input */
    GPUSPEC_ARCHIVE /* a static library with an object for each unit */
} gpuspec_format;

/* A variant's text or code, with no need of a GPU. A zero byte follows it. `variant` and `size`
 * may be NULL. Release it with free(). */
GPUSPEC_API char *gpuspec_program_output(gpuspec_program *program, const gpuspec_variant *variant,
                                         gpuspec_format format, size_t *size, gpuspec_error **err);

#endif
