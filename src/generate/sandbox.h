/* A Lua state with limits on time and memory and no way out. Lua raises errors by longjmp, so
 * code that runs inside keeps what it allocates in `arena` or `scratch`. */
#ifndef GSP_GENERATE_SANDBOX_H
#define GSP_GENERATE_SANDBOX_H

#include "base/text.h"
#include "generate/origin.h"

#include <lauxlib.h>
#include <lua.h>

typedef struct gsp_sandbox {
    const char *name; /* for errors that have no line */
    gsp_limits limits;
    void *user;
    gsp_arena arena;
    gsp_buffer scratch;
    gsp_texts chunk_names;
    gpuspec_status code; /* of the error being raised */
    size_t memory_used;
    bool memory_refused;
    double wall_start, processor_start;
} gsp_sandbox;

/* Calls `body` in a new state. Set name, limits and user; leave the rest zero. */
bool gsp_sandbox_run(gsp_sandbox *sandbox, lua_CFunction body, gpuspec_error **err);
gsp_sandbox *gsp_sandbox_of(lua_State *lua);

/* Pushes the compiled chunk. `name` must outlive the sandbox. */
void gsp_sandbox_load(lua_State *lua, const char *name, const char *chunk, size_t size);
/* The innermost line that is running in a file with this ending. False if there is none. */
bool gsp_sandbox_position(lua_State *lua, const char *ending, const char **name, int *line);

/* Each raises an error at the calling line. */
_Noreturn void gsp_raise(lua_State *lua, gpuspec_status code, const char *format, ...)
    GSP_PRINTF(3, 4);
/* Takes the error over. */
_Noreturn void gsp_raise_error(lua_State *lua, gpuspec_error *error);
/* Returns `pointer`, and raises an error if it is NULL. */
void *gsp_need_memory(lua_State *lua, void *pointer);

/* Raises an error if the time is up. For C code that may run long between Lua's instructions. */
void gsp_sandbox_check_time(lua_State *lua);
/* Counts memory that is kept outside Lua against the limit, and raises an error past it. */
void gsp_sandbox_charge(lua_State *lua, size_t size);
/* A copy that is charged for. */
const char *gsp_keep_text(lua_State *lua, gsp_arena *arena, const char *text);

/* Empties and returns the buffer for short-lived text. */
gsp_buffer *gsp_scratch(lua_State *lua);
void gsp_push_scratch(lua_State *lua);

#endif
