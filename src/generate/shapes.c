/* Launch shapes from Lua: a template's launch{}. */
#include "generate/template.h"

int64_t gsp_check_whole(lua_State *lua, int index, const char *name, int64_t lowest) {
    int is_whole = 0;
    lua_Integer number =
        lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_whole) : 0;
    if (!is_whole || number < lowest || number > INT32_MAX)
        gsp_raise(lua, GPUSPEC_ERROR_CONFIG, "%s needs whole numbers from %d to %d, not %s", name,
                  (int)lowest, INT32_MAX,
                  lua_isnumber(lua, index) ? lua_tostring(lua, index) : luaL_typename(lua, index));
    return number;
}

void gsp_pop_extents(lua_State *lua, gsp_shape *shape, gsp_shape_part part) {
    const char *name = gsp_shape_part_name(part);
    bool is_list = lua_istable(lua, -1);
    size_t count = is_list ? lua_rawlen(lua, -1) : 1;
    if (count < 1 || count > 3)
        gsp_raise(lua, GPUSPEC_ERROR_CONFIG, "%s needs one to three extents, not %zu", name, count);
    for (size_t axis = 0; axis < 3; axis++) {
        if (axis >= count)
            lua_pushinteger(lua, 1);
        else if (is_list)
            lua_rawgeti(lua, -1, (lua_Integer)axis + 1);
        else
            lua_pushvalue(lua, -1);
        shape->extents[part][axis] = gsp_check_whole(lua, -1, name, 1);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

/* Pops the value of one entry of launch{}. */
static void pop_entry(lua_State *lua, gsp_shape *shape, const char *key) {
    for (gsp_shape_part part = 0; part < GSP_SHAPE_PARTS; part++)
        if (gsp_equal(key, gsp_shape_part_name(part))) {
            gsp_pop_extents(lua, shape, part);
            return;
        }
    if (gsp_equal(key, "shared"))
        shape->shared_bytes = gsp_check_whole(lua, -1, key, 0);
    else if (gsp_equal(key, "cooperative") && lua_isboolean(lua, -1))
        shape->cooperative = lua_toboolean(lua, -1);
    else if (gsp_equal(key, "kernel") && lua_type(lua, -1) == LUA_TSTRING)
        shape->kernel = lua_tostring(lua, -1);
    else
        gsp_raise(lua, GPUSPEC_ERROR_TEMPLATE,
                  "launch{} cannot take this %s: it takes block, tile, grid, cluster, shared, "
                  "kernel (a string) and cooperative (a boolean)",
                  key);
    lua_pop(lua, 1);
}

int gsp_lua_launch(lua_State *lua) {
    gsp_template_run *run = gsp_run_of(lua);
    gsp_shape shape = {0};
    luaL_checktype(lua, 1, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, 1);)
        pop_entry(lua, &shape,
                  lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "unnamed value");
    if (gsp_is_in_set(&run->has_shape, shape.kernel ? shape.kernel : ""))
        gsp_raise(lua, GPUSPEC_ERROR_TEMPLATE,
                  "launch{} is given twice; give each kernel its own with kernel = NAME");
    const char *kept = gsp_add_to_set(lua, &run->has_shape, shape.kernel ? shape.kernel : "");
    shape.kernel = shape.kernel ? kept : NULL;
    gsp_sandbox_charge(lua, sizeof shape);
    gsp_buffer_append(&run->writer->shapes, &shape, sizeof shape);
    return 0;
}
