#include "generate/sandbox.h"

#include "base/clock.h"
#include "generate/stable_library.h"

#include <stdio.h>
#include <stdlib.h>

enum { INSTRUCTIONS_PER_CHECK = 1000, SLOW_ALLOCATION = 1 << 20 };

/* Lua cuts long chunk names, so chunks get numbers that messages later swap for the names. */
#define CHUNK_LABEL "\001%zu\002"

gsp_sandbox *gsp_sandbox_of(lua_State *lua) {
    void *sandbox;
    lua_getallocf(lua, &sandbox);
    return sandbox;
}

/* The wall clock is the cheaper one to read, and never behind. */
static bool out_of_time(const gsp_sandbox *sandbox) {
    return gsp_now() - sandbox->wall_start > sandbox->limits.seconds &&
           gsp_thread_seconds() - sandbox->processor_start > sandbox->limits.seconds;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    gsp_sandbox *sandbox = context;
    size_t others = sandbox->memory_used - (block ? old_size : 0);
    void *moved = NULL;
    if (size == 0) {
        free(block);
    } else if (size > sandbox->limits.memory - others ||
               (size > SLOW_ALLOCATION && out_of_time(sandbox))) {
        sandbox->memory_refused = true;
        return NULL;
    } else if (!(moved = realloc(block, size))) {
        return NULL;
    }
    sandbox->memory_used = others + size;
    return moved;
}

#define TIME_MESSAGE                                                                               \
    "the template passed its limit of %g s (template_seconds in the context's options); is a "     \
    "loop endless?"

#define MEMORY_MESSAGE                                                                             \
    "the template passed its limit of %zu bytes of memory (template_memory in the context's "      \
    "options)"

void gsp_sandbox_check_time(lua_State *lua) {
    if (out_of_time(gsp_sandbox_of(lua)))
        gsp_raise(lua, GPUSPEC_ERROR_LIMIT, TIME_MESSAGE, gsp_sandbox_of(lua)->limits.seconds);
}

static void check_time(lua_State *lua, lua_Debug *event) {
    (void)event;
    gsp_sandbox_check_time(lua);
}

void gsp_sandbox_charge(lua_State *lua, size_t size) {
    gsp_sandbox *sandbox = gsp_sandbox_of(lua);
    if (size > sandbox->limits.memory - sandbox->memory_used)
        lua_gc(lua, LUA_GCCOLLECT);
    if (size > sandbox->limits.memory - sandbox->memory_used)
        gsp_raise(lua, GPUSPEC_ERROR_LIMIT, MEMORY_MESSAGE, sandbox->limits.memory);
    sandbox->memory_used += size;
}

const char *gsp_keep_text(lua_State *lua, gsp_arena *arena, const char *text) {
    enum { OVERHEAD = 32 };
    gsp_sandbox_charge(lua, strlen(text) + OVERHEAD);
    return gsp_need_memory(lua, gsp_arena_text(arena, text));
}

static bool position_from(lua_State *lua, int level, const char *ending, const char **name,
                          int *line) {
    const gsp_sandbox *sandbox = gsp_sandbox_of(lua);
    for (lua_Debug frame; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.currentline < 0)
            continue;
        size_t chunk = strtoul(frame.source + strlen("=\001"), NULL, 10);
        *name = gsp_texts_at(&sandbox->chunk_names, chunk);
        *line = frame.currentline;
        if (chunk == 0 || gsp_ends_with(*name, ending))
            return true;
    }
    return false;
}

bool gsp_sandbox_position(lua_State *lua, const char *ending, const char **name, int *line) {
    return position_from(lua, 0, ending, name, line);
}

gsp_buffer *gsp_scratch(lua_State *lua) {
    gsp_buffer *scratch = &gsp_sandbox_of(lua)->scratch;
    gsp_buffer_truncate(scratch, 0);
    return scratch;
}

void *gsp_need_memory(lua_State *lua, void *pointer) {
    if (!pointer) {
        gsp_sandbox_of(lua)->code = GPUSPEC_ERROR_MEMORY;
        lua_pushliteral(lua, "out of host memory");
        lua_error(lua);
        __builtin_unreachable();
    }
    return pointer;
}

void gsp_push_scratch(lua_State *lua) {
    gsp_buffer *scratch = &gsp_sandbox_of(lua)->scratch;
    gsp_need_memory(lua, scratch->failed ? NULL : scratch);
    lua_pushlstring(lua, gsp_buffer_text(scratch), scratch->size);
}

/* Raises what the scratch buffer holds. */
static _Noreturn void raise_scratch(lua_State *lua, gpuspec_status code) {
    gsp_sandbox_of(lua)->code = code;
    gsp_push_scratch(lua);
    lua_error(lua);
    __builtin_unreachable();
}

void gsp_raise(lua_State *lua, gpuspec_status code, const char *format, ...) {
    GSP_BUFFER_FORMAT_REST(gsp_scratch(lua), format);
    raise_scratch(lua, code);
}

void gsp_raise_error(lua_State *lua, gpuspec_error *error) {
    gpuspec_status code = gpuspec_error_code(error);
    gsp_buffer_puts(gsp_scratch(lua), gpuspec_error_message(error));
    gpuspec_error_clear(&error);
    raise_scratch(lua, code);
}

void gsp_sandbox_load(lua_State *lua, const char *name, const char *chunk, size_t size) {
    gsp_texts *names = &gsp_sandbox_of(lua)->chunk_names;
    char label[32];
    snprintf(label, sizeof label, "=" CHUNK_LABEL, gsp_texts_count(names));
    gsp_texts_add(names, name);
    gsp_need_memory(lua, names->items.failed ? NULL : names);
    if (luaL_loadbufferx(lua, chunk, size, label, "t") != LUA_OK)
        lua_error(lua);
}

/* Every message starts with a line, and one from a helper also names the template's. */
static int add_positions(lua_State *lua) {
    const char *message = lua_isstring(lua, 1) ? lua_tostring(lua, 1) : "error() needs a string";
    const char *inner = NULL, *outer = NULL;
    int inner_line = 0, outer_line = 0;
    gsp_buffer *text = gsp_scratch(lua);
    if (!position_from(lua, 1, "", &inner, &inner_line))
        return 1;
    if (*message != '\001')
        gsp_buffer_printf(text, "%s:%d: ", inner, inner_line);
    gsp_buffer_puts(text, message);
    if (position_from(lua, 1, ".tpl", &outer, &outer_line) && outer != inner)
        gsp_buffer_printf(text, " (from %s:%d)", outer, outer_line);
    gsp_push_scratch(lua);
    return 1;
}

static int open_and_run(lua_State *lua) {
    gsp_open_stable_library(lua);
    lua_call(lua, 0, 0);
    return 0;
}

static void report(gsp_sandbox *sandbox, int status, const char *message, gpuspec_error **err) {
    if (status != LUA_ERRMEM) {
        gsp_buffer *text = &sandbox->scratch;
        gsp_buffer_truncate(text, 0);
        gsp_buffer_puts(text, message);
        for (size_t i = 0; i < gsp_texts_count(&sandbox->chunk_names); i++) {
            char label[32];
            snprintf(label, sizeof label, CHUNK_LABEL, i);
            gsp_text_replace(text, label, gsp_texts_at(&sandbox->chunk_names, i));
        }
        if (strstr(message, "C stack overflow")) {
            gsp_buffer_puts(text, "; the template nests past Lua's limit of about 200 levels");
            sandbox->code = GPUSPEC_ERROR_LIMIT;
        }
        if (gsp_buffer_ok(text, err))
            gpuspec_error_set(err, sandbox->code, "%s", gsp_buffer_text(text));
    } else if (out_of_time(sandbox)) {
        gpuspec_error_set(err, GPUSPEC_ERROR_LIMIT, "%s: " TIME_MESSAGE, sandbox->name,
                          sandbox->limits.seconds);
    } else if (sandbox->memory_refused) {
        gpuspec_error_set(err, GPUSPEC_ERROR_LIMIT, "%s: " MEMORY_MESSAGE, sandbox->name,
                          sandbox->limits.memory);
    } else {
        gsp_error_set_no_memory(err);
    }
}

bool gsp_sandbox_run(gsp_sandbox *sandbox, lua_CFunction body, gpuspec_error **err) {
    sandbox->code = GPUSPEC_ERROR_TEMPLATE;
    sandbox->wall_start = gsp_now();
    sandbox->processor_start = gsp_thread_seconds();
    lua_State *lua = lua_newstate(allocate, sandbox);
    if (!lua) {
        report(sandbox, LUA_ERRMEM, NULL, err);
        return false;
    }
    lua_sethook(lua, check_time, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
    lua_pushcfunction(lua, add_positions);
    lua_pushcfunction(lua, open_and_run);
    lua_pushcfunction(lua, body);
    int status = lua_pcall(lua, 1, 0, 1);
    if (status != LUA_OK)
        report(sandbox, status, lua_tostring(lua, -1), err);
    lua_close(lua);
    gsp_buffer_free(&sandbox->chunk_names.items);
    gsp_buffer_free(&sandbox->scratch);
    gsp_arena_free(&sandbox->arena);
    return status == LUA_OK;
}
