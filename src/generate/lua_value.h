/* Config values in Lua. An integer past INT64_MAX is a userdata that compares, prints and
 * computes as unsigned, since Lua's own would turn negative. */
#ifndef GSP_GENERATE_LUA_VALUE_H
#define GSP_GENERATE_LUA_VALUE_H

#include "config/value.h"

#include <lua.h>

void gsp_push_value(lua_State *lua, const gsp_value *value);
/* Reads a boolean, number or string; a text is borrowed from Lua. False for anything else. */
bool gsp_to_scalar(lua_State *lua, int index, gsp_value *value);

#endif
