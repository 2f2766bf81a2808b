/* What a PTX text declares, for any architecture. Function bodies are only skimmed for the symbols
 * that they mention; ptx/body.h reads their instructions.
 * A module owns all that it points to, never changes, and may be read from any thread. */
#ifndef GSP_PTX_MODULE_H
#define GSP_PTX_MODULE_H

#include "base/arena.h"
#include "base/map.h"
#include "ptx/type.h"

/* A line of the PTX text, as `#line` directives name it. */
typedef struct gsp_ptx_place {
    const char *file; /* NULL unless a `#line` gave one */
    unsigned line;
} gsp_ptx_place;

typedef enum gsp_ptx_linkage {
    GSP_PTX_INTERNAL,
    GSP_PTX_VISIBLE,
    GSP_PTX_WEAK, /* also .common */
    GSP_PTX_EXTERN
} gsp_ptx_linkage;

/* An address in an initialiser: `size` bytes of (symbol + addend) >> shift go at `offset`. */
typedef struct gsp_ptx_relocation {
    const char *symbol;
    int64_t addend;
    size_t offset;
    unsigned size, shift;
    bool generic;
} gsp_ptx_relocation;

/* A variable, parameter or register. */
typedef struct gsp_ptx_variable {
    const char *name;
    gsp_ptx_place place;
    gsp_ptx_space space;
    gsp_ptx_linkage linkage;
    const gsp_ptx_type *type; /* of one element */
    size_t size;              /* of the whole, in bytes; 0 for `name[]` with no initialiser */
    size_t alignment;
    unsigned vector; /* 1, or the N of .vN */
    unsigned range;  /* 0, or the N of `name<N>` */
    bool is_array;
    bool is_pointer; /* marked .ptr */
    bool is_managed;
    bool has_initializer;
    const unsigned char *initial_bytes; /* the bytes after these are zero */
    size_t initial_size;
    const gsp_ptx_relocation *relocations;
    size_t relocation_count;
} gsp_ptx_variable;

/* A place in one of a module's two lists. */
typedef struct gsp_ptx_symbol {
    bool is_function;
    size_t index;
} gsp_ptx_symbol;

typedef struct gsp_ptx_function {
    const char *name;
    gsp_ptx_place place;
    gsp_ptx_linkage linkage;
    unsigned target_number; /* the module's, unless that was linked from units with several */
    bool is_kernel;
    bool is_defined;      /* has a body */
    const char *alias_of; /* NULL, or the function that .alias names */
    const gsp_ptx_variable *parameters, *results;
    size_t parameter_count, result_count;
    /* Each is all zero if absent; an extent that the directive leaves out is 1. */
    unsigned max_threads[3];      /* .maxntid */
    unsigned required_threads[3]; /* .reqntid */
    unsigned required_cluster[3]; /* .reqnctapercluster */
    bool calls_indirectly, address_taken;
    const gsp_ptx_symbol *mentions; /* in its body, each once */
    size_t mention_count;
    size_t body_start; /* the offset of its `{` in the text */
    gsp_ptx_place body_place;
} gsp_ptx_function;

typedef struct gsp_ptx_file {
    unsigned number;
    const char *name;
} gsp_ptx_file;

typedef struct gsp_ptx_module {
    unsigned version_major, version_minor;
    const char *target;     /* such as "sm_90a" */
    unsigned target_number; /* such as 90 */
    unsigned address_bits;
    /* In the order of first declaration; declarations of one name are merged. */
    const gsp_ptx_function *functions;
    const gsp_ptx_variable *variables;
    const gsp_ptx_file *files; /* from .file */
    size_t function_count, variable_count, file_count;
    gsp_map symbols;
    gsp_map file_names; /* by number */
    gsp_arena arena;
} gsp_ptx_module;

/* The text need not outlive the call. Wrong PTX is a GPUSPEC_ERROR_COMPILE that names the line. */
gsp_ptx_module *gsp_ptx_read(const char *text, size_t size, gpuspec_error **err);
void gsp_ptx_free(gsp_ptx_module *module);

/* Each returns NULL if there is none. */
const gsp_ptx_symbol *gsp_ptx_find(const gsp_ptx_module *module, const char *name);
const gsp_ptx_function *gsp_ptx_find_function(const gsp_ptx_module *module, const char *name);
const gsp_ptx_variable *gsp_ptx_find_variable(const gsp_ptx_module *module, const char *name);

static inline bool gsp_ptx_is_defined_kernel(const gsp_ptx_function *function) {
    return function->is_kernel && function->is_defined;
}

/* Counts through the results, and then the parameters. */
static inline const gsp_ptx_variable *gsp_ptx_result_or_parameter(const gsp_ptx_function *function,
                                                                  size_t index) {
    return index < function->result_count ? &function->results[index]
                                          : &function->parameters[index - function->result_count];
}

/* Sets reached[i], for each of the module's variables, to whether the kernel can get at it: by
 * name, through calls, or through the addresses in initialisers. A call through a pointer counts
 * as a call of every function whose address the module takes. */
bool gsp_ptx_reachable_variables(const gsp_ptx_module *module, const gsp_ptx_function *kernel,
                                 bool *reached, gpuspec_error **err);

/* Sets a GPUSPEC_ERROR_COMPILE whose message starts with the place. */
void gsp_ptx_error(gpuspec_error **err, gsp_ptx_place place, const char *format, ...)
    GSP_PRINTF(3, 4);

#endif
