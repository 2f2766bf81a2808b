/* Lua's standard library, less all that reaches outside, escapes a limit or varies between runs. */
#ifndef GSP_GENERATE_STABLE_LIBRARY_H
#define GSP_GENERATE_STABLE_LIBRARY_H

#include <lua.h>

void gsp_open_stable_library(lua_State *lua);

#endif
