#include "generate/stable_library.h"

#include "generate/sandbox.h"

#include <lualib.h>

enum { LONGEST_LIST = 1 << 26, SLOW_LIST = 1 << 12 };

#define WALKS_TABLE "walks"

/* Each guard has the function that it replaces as its upvalue. */
static int call_original(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static void refuse_address(lua_State *lua, int index) {
    int type = lua_type(lua, index);
    if (type <= LUA_TSTRING)
        return;
    if (luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL)
        luaL_error(lua, "a %s has no text: its address differs between runs",
                   lua_typename(lua, type));
    lua_pop(lua, 1);
}

static int guard_tostring(lua_State *lua) {
    refuse_address(lua, 1);
    return call_original(lua);
}

static int guard_format(lua_State *lua) {
    for (const char *at = luaL_checkstring(lua, 1); (at = strchr(at, '%')) && at[1];
         at += *at != '\0') {
        at += 1 + strspn(at + 1, "-+ #.0123456789");
        if (*at == 'p')
            return luaL_error(lua, "%%p prints an address, which differs between runs");
    }
    for (int index = 2; index <= lua_gettop(lua); index++)
        refuse_address(lua, index);
    return call_original(lua);
}

/* No time limit reaches into a finaliser, and weak tables show when the collector ran. */
static int guard_setmetatable(lua_State *lua) {
    lua_settop(lua, 2);
    if (lua_istable(lua, 2) &&
        (lua_getfield(lua, 2, "__gc") != LUA_TNIL || lua_getfield(lua, 2, "__mode") != LUA_TNIL))
        return luaL_error(lua, "templates cannot use __gc or __mode");
    lua_settop(lua, 2);
    return call_original(lua);
}

/* These could loop for ever inside one call, without allocating. */
static int guard_rep(lua_State *lua) {
    if (!*luaL_checkstring(lua, 1) && lua_rawlen(lua, 1) + lua_rawlen(lua, 3) == 0 &&
        !lua_isnumber(lua, 3)) {
        lua_pushliteral(lua, "");
        return 1;
    }
    return call_original(lua);
}

/* A table with holes, or with __len, can have any length and take no memory. */
static void check_length(lua_State *lua, lua_Number length) {
    if (!(length <= LONGEST_LIST))
        gsp_raise(lua, GPUSPEC_ERROR_LIMIT, "a list passed its limit of %d elements", LONGEST_LIST);
    if (length > SLOW_LIST)
        gsp_sandbox_check_time(lua);
}

static int guard_move(lua_State *lua) {
    check_length(lua, luaL_checknumber(lua, 3) - luaL_checknumber(lua, 2));
    return call_original(lua);
}

static int guard_shift(lua_State *lua) {
    if (lua_istable(lua, 1))
        check_length(lua, (lua_Number)luaL_len(lua, 1));
    return call_original(lua);
}

/* Lua would keep 14 digits of a float. */
static int guard_concat(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Integer last = luaL_opt(lua, luaL_checkinteger, 4, luaL_len(lua, 1));
    for (lua_Integer i = luaL_optinteger(lua, 3, 1); i <= last && i < LUA_MAXINTEGER; i++) {
        int type = lua_geti(lua, 1, i);
        if (type == LUA_TNUMBER && !lua_isinteger(lua, -1))
            return luaL_error(lua, "cannot join the float %s: use lit(value, \"f32\")",
                              lua_tostring(lua, -1));
        lua_pop(lua, 1);
        if (type == LUA_TNIL)
            break;
    }
    return call_original(lua);
}

/* Booleans, then numbers, then strings. */
static bool key_precedes(lua_State *lua, int a, int b) {
    int a_type = lua_type(lua, a), b_type = lua_type(lua, b);
    if (a_type > LUA_TSTRING || b_type > LUA_TSTRING)
        luaL_error(
            lua,
            "only boolean, number and string keys have an order that is the same in every run");
    if (a_type != b_type)
        return a_type < b_type;
    return a_type == LUA_TBOOLEAN ? lua_toboolean(lua, a) < lua_toboolean(lua, b)
                                  : lua_compare(lua, a, b, LUA_OPLT);
}

static int compare_keys(lua_State *lua) {
    lua_pushboolean(lua, key_precedes(lua, 1, 2));
    return 1;
}

/* The stack of a sort. */
enum { LIST = 1, ORDER, SPARE };

static bool sorts_before(lua_State *lua, int a, int b) {
    if (lua_isnil(lua, ORDER))
        return lua_compare(lua, a, b, LUA_OPLT);
    lua_pushvalue(lua, ORDER);
    lua_pushvalue(lua, a);
    lua_pushvalue(lua, b);
    lua_call(lua, 2, 1);
    bool before = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return before;
}

static void merge_sort(lua_State *lua, lua_Integer first, lua_Integer end) {
    if (end - first < 2)
        return;
    lua_Integer middle = first + (end - first) / 2, left = first, right = middle;
    merge_sort(lua, first, middle);
    merge_sort(lua, middle, end);
    check_length(lua, (lua_Number)(end - first));
    for (lua_Integer i = first; i < middle; i++) {
        lua_geti(lua, LIST, i);
        lua_rawseti(lua, SPARE, i);
    }
    for (lua_Integer to = first; left < middle; to++) {
        lua_rawgeti(lua, SPARE, left);
        lua_geti(lua, LIST, GSP_MIN(right, end - 1));
        bool from_right = right < end && sorts_before(lua, SPARE + 2, SPARE + 1);
        lua_remove(lua, from_right ? SPARE + 1 : SPARE + 2);
        lua_seti(lua, LIST, to);
        ++*(from_right ? &right : &left);
    }
}

/* Lua's own sort picks pivots by the clock, so ties would move between runs. */
static int stable_sort(lua_State *lua) {
    luaL_checktype(lua, LIST, LUA_TTABLE);
    lua_settop(lua, ORDER);
    lua_newtable(lua);
    check_length(lua, (lua_Number)lua_rawlen(lua, LIST));
    merge_sort(lua, 1, (lua_Integer)lua_rawlen(lua, LIST) + 1);
    return 0;
}

/* A walk is a table's keys in order, with the number that were visited at index 0. The table is
 * first on the stack. */
static void push_walk(lua_State *lua) {
    lua_newtable(lua);
    int walk = lua_gettop(lua);
    lua_pushnil(lua);
    for (lua_Integer count = 1; lua_next(lua, 1); count++) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, walk, count);
    }
    lua_pushcfunction(lua, stable_sort);
    lua_pushvalue(lua, walk);
    lua_pushcfunction(lua, compare_keys);
    lua_call(lua, 2, 0);
}

static lua_Integer count_visited(lua_State *lua, int walk) {
    lua_rawgeti(lua, walk, 0);
    lua_Integer visited = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return visited;
}

/* Pushes the next key that is still in the table and its value, or else nil. Returns how many. */
static int walk_on(lua_State *lua, int table, int walk) {
    for (lua_Integer visited = count_visited(lua, walk);; lua_pop(lua, 2)) {
        if (lua_rawgeti(lua, walk, ++visited) == LUA_TNIL)
            return 1;
        lua_pushinteger(lua, visited);
        lua_rawseti(lua, walk, 0);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table) != LUA_TNIL)
            return 2;
    }
}

static int visit_next_key(lua_State *lua) {
    return walk_on(lua, lua_upvalueindex(1), lua_upvalueindex(2));
}

static int sorted_pairs(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    push_walk(lua);
    lua_pushcclosure(lua, visit_next_key, 2);
    return 1;
}

/* The stack of next(). WALKS has each table's latest walk, so that a step need not sort again. */
enum { TABLE = 1, PREVIOUS, WALKS, WALK };

static void push_walks(lua_State *lua) {
    if (luaL_getsubtable(lua, LUA_REGISTRYINDEX, WALKS_TABLE))
        return;
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
}

static void remember_walk(lua_State *lua) {
    lua_pushvalue(lua, TABLE);
    lua_pushvalue(lua, WALK);
    lua_rawset(lua, WALKS);
}

/* next(t) alone often just asks whether there is a key, which needs no sort. */
static int first_entry(lua_State *lua) {
    enum { BEST = WALK, KEY };
    lua_settop(lua, KEY);
    remember_walk(lua); /* as none */
    while (lua_next(lua, TABLE)) {
        lua_pop(lua, 1);
        if (key_precedes(lua, PREVIOUS, KEY) &&
            (lua_isnil(lua, BEST) || key_precedes(lua, KEY, BEST)))
            lua_copy(lua, KEY, BEST);
    }
    lua_pushvalue(lua, BEST);
    lua_rawget(lua, TABLE);
    return 2;
}

static bool resume_walk(lua_State *lua) {
    lua_pushvalue(lua, TABLE);
    if (lua_rawget(lua, WALKS) == LUA_TNIL)
        return false;
    lua_rawgeti(lua, WALK, count_visited(lua, WALK));
    return lua_rawequal(lua, -1, PREVIOUS);
}

static int sorted_next(lua_State *lua) {
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, PREVIOUS);
    push_walks(lua);
    if (lua_isnil(lua, PREVIOUS))
        return first_entry(lua);
    if (resume_walk(lua))
        return walk_on(lua, TABLE, WALK);
    lua_settop(lua, WALKS);
    push_walk(lua);
    remember_walk(lua);
    int count;
    while ((count = walk_on(lua, TABLE, WALK)) == 2 && !key_precedes(lua, PREVIOUS, WALK + 1))
        lua_pop(lua, 2);
    return count;
}

static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                     {LUA_STRLIBNAME, luaopen_string},
                                     {LUA_TABLIBNAME, luaopen_table},
                                     {LUA_MATHLIBNAME, luaopen_math},
                                     {LUA_UTF8LIBNAME, luaopen_utf8}};

/* A function with no replacement is removed. pcall would catch the error that enforces a limit. */
static const struct change {
    const char *library, *name;
    lua_CFunction replacement;
} changes[] = {
    {LUA_GNAME, "collectgarbage", NULL},
    {LUA_GNAME, "dofile", NULL},
    {LUA_GNAME, "load", NULL},
    {LUA_GNAME, "loadfile", NULL},
    {LUA_GNAME, "next", sorted_next},
    {LUA_GNAME, "pairs", sorted_pairs},
    {LUA_GNAME, "pcall", NULL},
    {LUA_GNAME, "print", NULL},
    {LUA_GNAME, "setmetatable", guard_setmetatable},
    {LUA_GNAME, "tostring", guard_tostring},
    {LUA_GNAME, "warn", NULL},
    {LUA_GNAME, "xpcall", NULL},
    {LUA_MATHLIBNAME, "random", NULL},
    {LUA_MATHLIBNAME, "randomseed", NULL},
    {LUA_STRLIBNAME, "dump", NULL},
    {LUA_STRLIBNAME, "format", guard_format},
    {LUA_STRLIBNAME, "rep", guard_rep},
    {LUA_TABLIBNAME, "concat", guard_concat},
    {LUA_TABLIBNAME, "insert", guard_shift},
    {LUA_TABLIBNAME, "move", guard_move},
    {LUA_TABLIBNAME, "remove", guard_shift},
    {LUA_TABLIBNAME, "sort", stable_sort},
};

void gsp_open_stable_library(lua_State *lua) {
    for (size_t i = 0; i < GSP_COUNT(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    for (const struct change *change = changes; change < changes + GSP_COUNT(changes); change++) {
        lua_getglobal(lua, change->library);
        if (change->replacement) {
            lua_getfield(lua, -1, change->name);
            lua_pushcclosure(lua, change->replacement, 1);
        } else {
            lua_pushnil(lua);
        }
        lua_setfield(lua, -2, change->name);
        lua_pop(lua, 1);
    }
}
