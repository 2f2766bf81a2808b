/* Lua expressions over a config: a program's launch shape, and the tuner's conditions. */
#include "generate/template.h"

#include "base/neutral.h"
#include "generate/lua_value.h"

typedef struct evaluation {
    const gpuspec_program_options *options;
    const gsp_value *config, *resolved;
    gsp_shape shape;
    const char *const *conditions;
    bool holds;
} evaluation;

static int look_up_name(lua_State *lua) {
    const evaluation *task = gsp_sandbox_of(lua)->user;
    const char *name = luaL_checkstring(lua, 2);
    const gsp_value *value = gsp_value_find(task->resolved, name);
    if (!value && !(value = gsp_value_find(task->config, name)) &&
        lua_getglobal(lua, name) == LUA_TNIL)
        gsp_raise(lua, GPUSPEC_ERROR_CONFIG, "the config has no %s", name);
    if (value)
        gsp_push_value(lua, value);
    return 1;
}

static void push_environment(lua_State *lua) {
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushcfunction(lua, look_up_name);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, 1);
}

/* The environment is first on the stack. */
static void push_result(lua_State *lua, const char *name, const char *expression, bool as_list) {
    gsp_arena *arena = &gsp_sandbox_of(lua)->arena;
    const char *chunk = gsp_need_memory(
        lua, gsp_arena_printf(arena, as_list ? "return {%s}" : "return (%s)", expression));
    gsp_sandbox_load(lua,
                     gsp_need_memory(lua, gsp_arena_printf(arena, "%s \"%s\"", name, expression)),
                     chunk, strlen(chunk));
    lua_pushvalue(lua, 1);
    lua_setupvalue(lua, -2, 1);
    lua_call(lua, 0, 1);
}

static int evaluate(lua_State *lua) {
    evaluation *task = gsp_sandbox_of(lua)->user;
    const char *expressions[GSP_SHAPE_PARTS] = {[GSP_BLOCK] = task->options->block,
                                                [GSP_TILE] = task->options->tile,
                                                [GSP_GRID] = task->options->grid};
    push_environment(lua);
    for (gsp_shape_part part = 0; part < GSP_SHAPE_PARTS; part++)
        if (expressions[part]) {
            push_result(lua, gsp_shape_part_name(part), expressions[part], true);
            gsp_pop_extents(lua, &task->shape, part);
        }
    if (task->options->shared) {
        push_result(lua, "shared", task->options->shared, false);
        task->shape.shared_bytes = gsp_check_whole(lua, -1, "shared", 0);
    }
    return 0;
}

static int test_conditions(lua_State *lua) {
    evaluation *task = gsp_sandbox_of(lua)->user;
    push_environment(lua);
    for (const char *const *condition = task->conditions; task->holds && *condition; condition++) {
        push_result(lua, "the condition", *condition, false);
        /* In Lua 0 is true, which nobody who writes `n % 2` means. */
        if (!lua_isboolean(lua, -1))
            gsp_raise(lua, GPUSPEC_ERROR_CONFIG,
                      "the condition \"%s\" gives a %s, not true or false", *condition,
                      luaL_typename(lua, -1));
        task->holds = lua_toboolean(lua, -1);
        lua_pop(lua, 1);
    }
    return 0;
}

static bool run(const gsp_origin *origin, lua_CFunction body, evaluation *task,
                gpuspec_error **err) {
    gsp_sandbox sandbox = {.name = origin->options.name, .limits = origin->limits, .user = task};
    gsp_neutral outer = gsp_neutral_enter();
    bool ran = gsp_sandbox_run(&sandbox, body, err);
    gsp_neutral_leave(&outer);
    return ran;
}

bool gsp_evaluate_conditions(const gsp_origin *origin, const char *const *conditions,
                             const gsp_value *config, const gsp_value *resolved,
                             gpuspec_error **err) {
    evaluation task = {
        .config = config, .resolved = resolved, .conditions = conditions, .holds = true};
    return !conditions || !*conditions || (run(origin, test_conditions, &task, err) && task.holds);
}

bool gsp_evaluate_shape(const gsp_origin *origin, const gsp_value *config, const gsp_shapes *shapes,
                        gsp_shape *shape, gpuspec_error **err) {
    const gpuspec_program_options *options = &origin->options;
    if (!options->block && !options->tile && !options->grid && !options->shared)
        return true;
    evaluation task = {.options = options, .config = config, .resolved = &shapes->resolved};
    return run(origin, evaluate, &task, err) && gsp_shape_override(shape, &task.shape, err);
}
