/* Runs a template. Its functions are spread over this folder by topic. */
#ifndef GSP_GENERATE_TEMPLATE_H
#define GSP_GENERATE_TEMPLATE_H

#include "base/map.h"
#include "generate/sandbox.h"
#include "generate/writer.h"

typedef struct gsp_template_run {
    gpuspec_writer *writer;
    gsp_texts texts;                /* of every file that was loaded */
    gsp_texts declared;             /* the names given to option() and tune() */
    gsp_map is_declared, has_shape; /* sets of those names, and of kernels' */
    gsp_buffer resolved;            /* of gsp_value */
    const char *directory;          /* of the file that is being loaded, or NULL */
    int depth;
} gsp_template_run;

static inline gsp_template_run *gsp_run_of(lua_State *lua) {
    return gsp_sandbox_of(lua)->user;
}

/* Adds a copy of the name that lives as long as the source, and returns it. */
const char *gsp_add_to_set(lua_State *lua, gsp_map *set, const char *name);

static inline bool gsp_is_in_set(const gsp_map *set, const char *name) {
    return gsp_map_get(set, name, strlen(name));
}

/* A failure is left in the writer. */
void gsp_run_template(gpuspec_writer *writer);

/* declarations.c */
int gsp_lua_option(lua_State *lua);
int gsp_lua_tune(lua_State *lua);
int gsp_lua_constrain(lua_State *lua);
void gsp_declare_written_names(lua_State *lua);

/* emitting.c. The first two have the file's name as their upvalue. */
int gsp_lua_put_text(lua_State *lua);
int gsp_lua_put_value(lua_State *lua);
int gsp_lua_emit(lua_State *lua);
int gsp_lua_lit(lua_State *lua);
int gsp_lua_ctype(lua_State *lua);
int gsp_lua_sizeof(lua_State *lua);

/* globals.c */
/* From here on, to read a global that was never assigned is an error. */
void gsp_guard_globals(lua_State *lua);
/* Pushes an environment that holds the table at `index` and falls back on the globals. */
void gsp_push_environment(lua_State *lua, int index);

/* shapes.c */
int gsp_lua_launch(lua_State *lua);
int64_t gsp_check_whole(lua_State *lua, int index, const char *name, int64_t lowest);
/* Pops a number, or a list of one to three. */
void gsp_pop_extents(lua_State *lua, gsp_shape *shape, gsp_shape_part part);

#endif
