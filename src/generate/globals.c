/* A template's globals. Lua would read a misspelt one as nil, and so quietly drop a launch{} entry
 * or take the other branch. */
#include "generate/template.h"

#define ASSIGNED_TABLE "assigned"

enum { ENVIRONMENT = 1, NAME, VALUE };

/* A global that was set to nil is not in its table, so the names are kept apart. */
static int assign(lua_State *lua) {
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, ASSIGNED_TABLE);
    lua_pushvalue(lua, NAME);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -3);
    lua_settop(lua, VALUE);
    lua_rawset(lua, ENVIRONMENT);
    return 0;
}

static int read_absent(lua_State *lua) {
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, ASSIGNED_TABLE);
    lua_pushvalue(lua, NAME);
    if (lua_rawget(lua, -2) == LUA_TNIL)
        gsp_raise(lua, GPUSPEC_ERROR_TEMPLATE, "%s is not defined", luaL_checkstring(lua, NAME));
    return 0;
}

/* Pops what the environment below it falls back on. */
static void set_fallback(lua_State *lua) {
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, assign);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, -2);
}

void gsp_guard_globals(lua_State *lua) {
    lua_pushglobaltable(lua);
    lua_pushcfunction(lua, read_absent);
    set_fallback(lua);
    lua_pop(lua, 1);
}

void gsp_push_environment(lua_State *lua, int index) {
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, index); lua_rawset(lua, -4)) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
    }
    lua_pushglobaltable(lua);
    set_fallback(lua);
}
