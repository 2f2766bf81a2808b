/* Config to source, by template, by #define lines or by callback. */
#ifndef GSP_GENERATE_GENERATE_H
#define GSP_GENERATE_GENERATE_H

#include "config/shape.h"
#include "config/target.h"
#include "config/value.h"
#include "generate/origin.h"

/* What a source says about launching its kernels. */
typedef struct gsp_shapes {
    const gsp_shape *items;
    size_t count;
    gsp_value resolved; /* a record of what option() and tune() gave, except tables */
} gsp_shapes;

/* One variant's source. It owns its arena and borrows from its origin. */
typedef struct gsp_source {
    const gsp_origin *origin;
    const char *text;     /* for people */
    const char *marked;   /* for compilers: with #line directives that lead back to the template */
    const char *preamble; /* toolkit includes that may come first, whatever the config */
    const char *epilogue; /* checks that follow it, or NULL */
    const char *const *flags;
    gsp_digest files;            /* of the templates and Lua that were read */
    const char *const *declared; /* the names that it reads from a config */
    gsp_shapes shapes;
    bool allow_nvrtc;
    gsp_arena arena;
} gsp_source;

/* `config_struct` is for a callback, and may be NULL. Destroy the source after a failure too. */
bool gsp_generate(const gsp_origin *origin, const gsp_target *target, const gsp_value *config,
                  const void *config_struct, gsp_source *source, gpuspec_error **err);
void gsp_source_destroy(gsp_source *source);
/* Adds its text, flags and launch shapes. */
void gsp_source_add_to_digest(const gsp_source *source, gsp_digest *digest);

/* Stands between a template and its tune() calls, to learn or to test a space. */
typedef struct gsp_explorer {
    /* Returns the place of the value to take, or one of the two constants. */
    long (*choose)(struct gsp_explorer *self, const char *name, const gsp_value *choices,
                   size_t count);
    bool stops_at_text; /* which saves time, if no tune() comes later */
    bool met_text, chose_after_text;
} gsp_explorer;
enum { GSP_AS_CONFIGURED = -1, GSP_NO_CHOICE = -2 };

/* Runs a template for its choices alone. `resolved` goes into the arena. */
bool gsp_explore(const gsp_origin *origin, const gsp_target *target, const gsp_value *config,
                 gsp_explorer *explorer, gsp_arena *arena, gsp_value *resolved,
                 gpuspec_error **err);
/* Whether each of the Lua expressions is true. False with no error if one is not. */
bool gsp_evaluate_conditions(const gsp_origin *origin, const char *const *conditions,
                             const gsp_value *config, const gsp_value *resolved,
                             gpuspec_error **err);

/* Whether a config's name is meant for the toolkit's headers. */
bool gsp_configures_toolkit(const char *name);

/* Overrides `shape` with the origin's expressions. */
bool gsp_evaluate_shape(const gsp_origin *origin, const gsp_value *config, const gsp_shapes *shapes,
                        gsp_shape *shape, gpuspec_error **err);

#endif
