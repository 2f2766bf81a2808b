/* The objects behind the Driver API's handles. One lock guards them all and is held for the whole
 * of a call. Work is done at once, within the call that asks for it, so every stream is idle. */
#ifndef GSP_EMULATOR_DRIVER_DRIVER_H
#define GSP_EMULATOR_DRIVER_DRIVER_H

#include "emulator/decode/unit.h"
#include "emulator/driver/calls.h"
#include "emulator/hardware.h"
#include "emulator/run/grid.h"
#include "ptx/link.h"

typedef enum gsp_object_kind {
    GSP_OBJECT_CONTEXT,
    GSP_OBJECT_MODULE,
    GSP_OBJECT_FUNCTION,
    GSP_OBJECT_LIBRARY,
    GSP_OBJECT_KERNEL,
    GSP_OBJECT_LINK,
    GSP_OBJECT_STREAM,
    GSP_OBJECT_EVENT
} gsp_object_kind;

/* The start of every object. Each is destroyed with its owner. */
typedef struct gsp_object {
    struct gsp_object *self; /* the key in the table of live handles */
    gsp_object_kind kind;
    uint64_t id;
    void (*release)(void *object); /* NULL, or frees what the object holds */
    struct gsp_object *owner, *first_owned, *next, *previous;
} gsp_object;

struct CUctx_st {
    gsp_object object;
    bool is_active;
    unsigned flags;
    CUfunc_cache cache_config;
    size_t limits[CU_LIMIT_MAX];
    gsp_checks checks;
    gsp_heap heap;
    uint64_t workspace, launch_count;
    CUresult fault;
    gsp_buffer report;
};

struct CUmod_st {
    gsp_object object;
    gsp_unit unit;
    gsp_arena arena;
    CUfunction *functions; /* by index; NULL for all but kernels */
    size_t constant_bytes;
    CUlibrary library; /* NULL, or what it was loaded for */
};

struct CUfunc_st {
    gsp_object object;
    const gsp_ptx_function *kernel;
    const gsp_emu_program *program; /* NULL if it was refused */
    const char *refusal;
    int most_dynamic_shared, carveout;
};

typedef struct gsp_emu_driver {
    /* The stand-in library sets these two as it loads. */
    bool prints_reports;
    void *(*find_uncovered)(const char *symbol);
    gsp_map handles;
    uint64_t last_id;
    gsp_regions regions;
} gsp_emu_driver;

extern gsp_emu_driver gsp_emu;

/* What a call needs before it can begin. Each level includes those before it. */
typedef enum gsp_need {
    GSP_NEEDS_NOTHING,
    GSP_NEEDS_INIT,
    GSP_NEEDS_CONTEXT,
    GSP_NEEDS_HEALTH /* a context that no fault has spoilt */
} gsp_need;

typedef struct gsp_call_scope {
    CUresult result;
    bool is_locked;
    CUcontext context;
} gsp_call_scope;

/* state.c. Calls may nest. */
gsp_call_scope gsp_emu_enter(gsp_need need, CUstream stream);
void gsp_emu_leave(const gsp_call_scope *scope);

#define GSP_UNUSED __attribute__((unused))

#define GSP_REQUIRE(condition, failure)                                                            \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return failure;                                                                        \
    } while (0)
#define GSP_REQUIRE_VALUE(condition) GSP_REQUIRE(condition, CUDA_ERROR_INVALID_VALUE)
#define GSP_REQUIRE_DEVICE(device) GSP_TRY(gsp_emu_check_device(device))
#define GSP_REQUIRE_HANDLE(handle, kind)                                                           \
    GSP_REQUIRE(gsp_object_is(handle, GSP_OBJECT_##kind), CUDA_ERROR_INVALID_HANDLE)
#define GSP_TRY(call)                                                                              \
    do {                                                                                           \
        CUresult tried = (call);                                                                   \
        GSP_REQUIRE(tried == CUDA_SUCCESS, tried);                                                 \
    } while (0)

/* Begins a call: takes the lock until the end of the block, and declares `call`. */
#define GSP_ENTER_WITH(need, stream)                                                               \
    __attribute__((cleanup(gsp_emu_leave))) const gsp_call_scope call =                            \
        gsp_emu_enter(need, stream);                                                               \
    GSP_TRY(call.result)
#define GSP_ENTER(need) GSP_ENTER_WITH(GSP_NEEDS_##need, NULL)
#define GSP_ENTER_STREAM(stream) GSP_ENTER_WITH(GSP_NEEDS_HEALTH, stream)
/* Stores a call's one result. */
#define GSP_ANSWER(pointer, value)                                                                 \
    ((CUresult)((pointer) ? (*(pointer) = (value), CUDA_SUCCESS) : CUDA_ERROR_INVALID_VALUE))

void gsp_emu_initialize(void);
/* Zeroed but for its gsp_object; or NULL. */
void *gsp_object_new(size_t size, gsp_object_kind kind, void *owner, void (*release)(void *));
bool gsp_object_is(const void *handle, gsp_object_kind kind);
/* Writes the handles of at most `most` to an array, and counts them all. */
unsigned gsp_object_list_owned(const gsp_object *object, void *handles, unsigned most);
void gsp_object_destroy_owned(gsp_object *object);
void gsp_object_destroy(gsp_object *object);
/* Returns `code`. The stand-in library prints the reason first. */
CUresult gsp_emu_explain(CUresult code, const char *format, ...) GSP_PRINTF(2, 3);
/* Likewise, and gpuspecEmulatorFault gives the reason until this thread's next call. */
CUresult gsp_emu_refuse(CUresult code, const char *reason);

/* device.c */
CUresult gsp_emu_check_device(CUdevice device);
/* context.c */
CUcontext gsp_emu_current_context(void);
/* checks.c: reads GPUSPEC_CHECK. */
CUresult gsp_emu_read_checks(gsp_checks *checks);

/* image.c: device code in memory or in a file. */
typedef struct gsp_image_source {
    const void *image;
    const char *path;
    size_t size;      /* 0 if the image itself must tell */
    const char *name; /* may be NULL */
} gsp_image_source;

CUresult gsp_emu_extract(gsp_image_source source, gsp_arena *arena, gsp_ptx_contents *contents,
                         gpuspec_error **err);
/* For an error of ptx/extract.h or ptx/link.h. */
CUresult gsp_emu_image_result(const gpuspec_error *error);
/* The PTX of an image that is one module. */
CUresult gsp_emu_find_ptx(gsp_image_source source, gsp_buffer *ptx, gpuspec_error **err);

/* link.c */
gsp_ptx_linker gsp_emu_new_linker(void);

/* module.c */
typedef struct gsp_jit_options {
    unsigned count;
    CUjit_option *names;
    void **values;
} gsp_jit_options;

/* The place of its value, or NULL. */
void **gsp_emu_find_option(gsp_jit_options options, CUjit_option name);
CUresult gsp_emu_load_module(CUcontext context, const gsp_buffer *ptx, CUmodule *result,
                             gpuspec_error **err);
/* Writes the logs, reports and clears the error, and returns `result`. */
CUresult gsp_emu_finish_loading(CUresult result, gsp_jit_options options, gpuspec_error **err);
CUresult gsp_emu_result_of(const gpuspec_error *error);

/* variables.c: gives memory and first values to the variables of a module that has been read. */
bool gsp_emu_place_variables(CUmodule module, gpuspec_error **err);

/* function.c: takes a CUfunction or a CUkernel, and gives a function that can run. */
CUresult gsp_emu_resolve_function(CUfunction *function);
int gsp_emu_most_threads(CUfunction function);
int gsp_emu_blocks_per_multiprocessor(CUfunction function, int threads, size_t dynamic_shared);

#endif
