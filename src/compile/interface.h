/* What a compiled module offers: its kernels and variables, by the names that its source uses. */
#ifndef GSP_COMPILE_INTERFACE_H
#define GSP_COMPILE_INTERFACE_H

#include "base/text.h"
#include "compile/parameter.h"

typedef struct gsp_variable {
    const char *symbol, *name;
    size_t size;
    gpuspec_type type; /* of its elements; GPUSPEC_VOID if that is not known */
    bool needs_value;  /* a __constant__ with no initialiser */
} gsp_variable;

typedef struct gsp_entry {
    const char *symbol;
    const char *name;      /* "ns::k<float, 4>" */
    const char *signature; /* with its parameter types, if those are in the symbol */
    gsp_parameter *parameters;
    size_t parameter_count;
    bool typed; /* the parameters' C++ types are known */
    unsigned required_block[3], required_cluster[3];
    const bool *reaches; /* for each variable */
} gsp_entry;

typedef struct gsp_alias {
    const char *name;
    const gsp_entry *entry;
} gsp_alias;

typedef struct gsp_interface {
    gsp_entry *entries;
    gsp_variable *variables;
    gsp_alias *aliases;
    size_t entry_count, variable_count, alias_count;
    gsp_arena arena;
} gsp_interface;

/* Destroy the interface after a failure too. */
bool gsp_interface_read(gsp_interface *interface, const char *ptx, size_t size,
                        gpuspec_error **err);
void gsp_interface_destroy(gsp_interface *interface);

/* A NULL name asks for the only kernel. The error lists those that exist. */
const gsp_entry *gsp_interface_find_entry(const gsp_interface *interface, const char *name,
                                          gpuspec_error **err);
/* Whether `name` is one way to write the entry's. */
bool gsp_entry_answers_to(const gsp_entry *entry, const char *name);
const gsp_variable *gsp_interface_find_variable(const gsp_interface *interface, const char *name,
                                                gpuspec_error **err);

#endif
