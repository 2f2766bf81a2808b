#include "generate/lua_value.h"

#include "config/number.h"
#include "generate/sandbox.h"

#define UNSIGNED_TYPE "u64"

/* Lua's own operators are right for unsigned bits, except these. */
enum { DIVIDE = -1, REMAINDER = -2 };

bool gsp_to_scalar(lua_State *lua, int index, gsp_value *value) {
    const uint64_t *huge = luaL_testudata(lua, index, UNSIGNED_TYPE);
    if (huge)
        *value = gsp_number_load(GPUSPEC_U64, huge);
    else if (lua_isinteger(lua, index))
        *value = (gsp_value){.kind = GSP_INTEGER, .integer = lua_tointeger(lua, index)};
    else if (lua_type(lua, index) == LUA_TNUMBER)
        *value = (gsp_value){.kind = GSP_FLOAT, .real = lua_tonumber(lua, index)};
    else if (lua_isboolean(lua, index))
        *value = (gsp_value){.kind = GSP_BOOLEAN, .integer = lua_toboolean(lua, index)};
    else if (lua_isstring(lua, index))
        *value = (gsp_value){.kind = GSP_TEXT, .text = lua_tostring(lua, index)};
    else
        return false;
    return true;
}

static gsp_value integer_operand(lua_State *lua, int index) {
    gsp_value value;
    if (!gsp_to_scalar(lua, index, &value) ||
        (value.kind != GSP_INTEGER && value.kind != GSP_UNSIGNED))
        gsp_raise(lua, GPUSPEC_ERROR_TEMPLATE, "a u64 past 2^63 mixes only with integers");
    return value;
}

static int compute(lua_State *lua) {
    int operation = (int)lua_tointeger(lua, lua_upvalueindex(1));
    uint64_t a = (uint64_t)integer_operand(lua, 1).integer,
             b = (uint64_t)integer_operand(lua, 2).integer, result;
    if (operation >= 0) {
        lua_pushinteger(lua, (lua_Integer)a);
        lua_pushinteger(lua, (lua_Integer)b);
        lua_arith(lua, operation);
        result = (uint64_t)lua_tointeger(lua, -1);
    } else if (b == 0) {
        gsp_raise(lua, GPUSPEC_ERROR_TEMPLATE, "division by zero");
    } else {
        result = operation == DIVIDE ? a / b : a % b;
    }
    gsp_value value = gsp_number_load(GPUSPEC_U64, &result);
    gsp_push_value(lua, &value);
    return 1;
}

static int compare(lua_State *lua) {
    gsp_value a = integer_operand(lua, 1), b = integer_operand(lua, 2);
    bool less = a.kind == b.kind ? a.integer < b.integer : b.kind == GSP_UNSIGNED;
    bool equal = a.kind == b.kind && a.integer == b.integer;
    lua_Integer operation = lua_tointeger(lua, lua_upvalueindex(1));
    lua_pushboolean(lua, (less && operation != LUA_OPEQ) || (equal && operation != LUA_OPLT));
    return 1;
}

static int to_text(lua_State *lua) {
    gsp_value value = integer_operand(lua, 1);
    gsp_number_print(gsp_scratch(lua), &value);
    gsp_push_scratch(lua);
    return 1;
}

static int concatenate(lua_State *lua) {
    for (int index = 1; index <= 2; index++)
        if (lua_isuserdata(lua, index))
            luaL_tolstring(lua, index, NULL);
        else
            lua_pushvalue(lua, index);
    lua_concat(lua, 2);
    return 1;
}

static const struct method {
    const char *name;
    lua_CFunction function;
    int operation;
} methods[] = {
    {"__add", compute, LUA_OPADD}, {"__sub", compute, LUA_OPSUB},   {"__mul", compute, LUA_OPMUL},
    {"__idiv", compute, DIVIDE},   {"__mod", compute, REMAINDER},   {"__band", compute, LUA_OPBAND},
    {"__bor", compute, LUA_OPBOR}, {"__bxor", compute, LUA_OPBXOR}, {"__bnot", compute, LUA_OPBNOT},
    {"__shl", compute, LUA_OPSHL}, {"__shr", compute, LUA_OPSHR},   {"__eq", compare, LUA_OPEQ},
    {"__lt", compare, LUA_OPLT},   {"__le", compare, LUA_OPLE},     {"__tostring", to_text, 0},
    {"__concat", concatenate, 0},
};

static void push_unsigned(lua_State *lua, int64_t bits) {
    memcpy(lua_newuserdatauv(lua, sizeof bits, 0), &bits, sizeof bits);
    bool first_use = luaL_newmetatable(lua, UNSIGNED_TYPE);
    for (size_t i = 0; first_use && i < GSP_COUNT(methods); i++) {
        lua_pushinteger(lua, methods[i].operation);
        lua_pushcclosure(lua, methods[i].function, 1);
        lua_setfield(lua, -2, methods[i].name);
    }
    lua_setmetatable(lua, -2);
}

static void push_items(lua_State *lua, const gsp_value *value) {
    bool is_list = value->kind == GSP_LIST;
    lua_createtable(lua, is_list ? (int)value->count : 0, is_list ? 0 : (int)value->count);
    for (size_t i = 0; i < value->count; i++) {
        gsp_push_value(lua, &value->items[i]);
        if (is_list)
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        else
            lua_setfield(lua, -2, value->items[i].name);
    }
}

void gsp_push_value(lua_State *lua, const gsp_value *value) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    switch (value->kind) {
    case GSP_RECORD:
    case GSP_LIST: push_items(lua, value); break;
    case GSP_BOOLEAN: lua_pushboolean(lua, value->integer != 0); break;
    case GSP_INTEGER: lua_pushinteger(lua, value->integer); break;
    case GSP_UNSIGNED: push_unsigned(lua, value->integer); break;
    case GSP_FLOAT: lua_pushnumber(lua, value->real); break;
    default: lua_pushstring(lua, value->text); break;
    }
}
