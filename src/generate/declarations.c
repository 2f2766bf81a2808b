/* The template functions that read the config. */
#include "generate/template.h"

#include "config/number.h"
#include "generate/lua_value.h"

/* The arguments of option() and tune(). */
enum { NAME = 1, DEFAULT, CHOICES };

static const gsp_value *config_of(lua_State *lua) {
    return &gsp_run_of(lua)->writer->config.record;
}

static bool convert_to_float(const gsp_value *given, gsp_value *result) {
    uint64_t round_trip = 0;
    *result = (gsp_value){.kind = GSP_FLOAT};
    return gsp_number_store(given, GPUSPEC_F64, &result->real) &&
           gsp_number_store(result, given->kind == GSP_UNSIGNED ? GPUSPEC_U64 : GPUSPEC_I64,
                            &round_trip) &&
           round_trip == (uint64_t)given->integer;
}

/* Pushes `given` as the kind of `model`, unless that would lose something. */
static bool push_converted(lua_State *lua, const gsp_value *given, const gsp_value *model) {
    gsp_value result = {.kind = model->kind};
    bool converted = true;
    if (given->kind == model->kind || (given->kind == GSP_UNSIGNED && model->kind == GSP_INTEGER) ||
        (given->kind == GSP_ENUMERATOR && model->kind == GSP_TEXT)) {
        result = *given;
    } else if (model->kind == GSP_TEXT && given->kind == GSP_INTEGER) {
        if (given->is_respelt)
            gsp_raise(lua, GPUSPEC_ERROR_CONFIG,
                      "%s must be a string, but reads as a number: put it in double quotes",
                      lua_tostring(lua, NAME));
        lua_pushfstring(lua, "%I", (lua_Integer)given->integer);
        return true;
    } else if (model->kind == GSP_FLOAT) {
        converted = convert_to_float(given, &result);
    } else {
        converted = model->kind != GSP_TEXT &&
                    gsp_number_store(given, model->kind == GSP_BOOLEAN ? GPUSPEC_BOOL : GPUSPEC_I64,
                                     &result.integer);
    }
    if (converted)
        gsp_push_value(lua, &result);
    return converted;
}

static _Noreturn void refuse_value(lua_State *lua, const gsp_value *given, const char *wanted) {
    gsp_push_value(lua, given);
    const char *shown =
        gsp_value_has_items(given) ? gsp_value_kind_name(given) : luaL_tolstring(lua, -1, NULL);
    const char *quote = gsp_value_has_text(given) ? "\"" : "";
    gsp_raise(lua, GPUSPEC_ERROR_CONFIG, "%s is %s%s%s, but must be %s", lua_tostring(lua, NAME),
              quote, shown, quote, wanted);
}

static void push_as_default_type(lua_State *lua, const gsp_value *given) {
    gsp_value model;
    if (gsp_to_scalar(lua, DEFAULT, &model)) {
        if (!push_converted(lua, given, &model))
            refuse_value(lua, given, gsp_value_kind_name(&model));
    } else if (lua_istable(lua, DEFAULT) && !gsp_value_has_items(given)) {
        refuse_value(lua, given, "a list or a record");
    } else {
        gsp_push_value(lua, given);
    }
}

static _Noreturn void refuse_choice(lua_State *lua, const gsp_value *given, lua_Integer count) {
    luaL_Buffer wanted;
    luaL_buffinit(lua, &wanted);
    luaL_addstring(&wanted, "one of");
    for (lua_Integer i = 1; i <= count; i++) {
        luaL_addstring(&wanted, i > 1 ? ", " : " ");
        lua_rawgeti(lua, CHOICES, i);
        luaL_tolstring(lua, -1, NULL);
        lua_remove(lua, -2);
        luaL_addvalue(&wanted);
    }
    luaL_pushresult(&wanted);
    refuse_value(lua, given, lua_tostring(lua, -1));
}

/* The value is on top of the stack. */
static void check_choice(lua_State *lua, const gsp_value *given) {
    luaL_checktype(lua, CHOICES, LUA_TTABLE);
    lua_Integer count = 0;
    for (; lua_rawgeti(lua, CHOICES, count + 1) != LUA_TNIL; count++) {
        bool is_chosen = lua_compare(lua, -2, -1, LUA_OPEQ);
        lua_pop(lua, 1);
        if (is_chosen)
            return;
    }
    refuse_choice(lua, given, count);
}

/* Notes the name, and the value on top of the stack for shape expressions and bundles. */
static void declare(lua_State *lua, const char *name) {
    gsp_template_run *run = gsp_run_of(lua);
    if (gsp_is_in_set(&run->is_declared, name))
        return;
    name = gsp_add_to_set(lua, &run->is_declared, name);
    gsp_texts_add(&run->declared, name);
    gsp_value value;
    if (!gsp_is_identifier(name) || !gsp_to_scalar(lua, -1, &value))
        return;
    if (value.kind == GSP_TEXT)
        value.text = gsp_keep_text(lua, &run->writer->source->arena, value.text);
    value.name = name;
    gsp_buffer_append(&run->resolved, &value, sizeof value);
}

static _Noreturn void refuse_missing(lua_State *lua, const char *name) {
    const gsp_value *config = config_of(lua);
    gsp_suggestion near = {.wanted = name};
    for (size_t i = 0; i < config->count; i++)
        if (!gsp_is_in_set(&gsp_run_of(lua)->is_declared, config->items[i].name))
            gsp_suggestion_offer(&near, config->items[i].name);
    if (near.best)
        gsp_raise(lua, GPUSPEC_ERROR_CONFIG, "the config must set %s; it has %s", name, near.best);
    gsp_raise(lua, GPUSPEC_ERROR_CONFIG, "the config must set %s", name);
}

/* option(name [, default [, choices]]) */
int gsp_lua_option(lua_State *lua) {
    const char *name = luaL_checkstring(lua, NAME);
    const gsp_value *given = gsp_value_find(config_of(lua), name);
    if (!given && lua_gettop(lua) < DEFAULT)
        refuse_missing(lua, name);
    lua_settop(lua, CHOICES);
    if (given)
        push_as_default_type(lua, given);
    else
        lua_pushvalue(lua, DEFAULT);
    if (given && !lua_isnil(lua, CHOICES))
        check_choice(lua, given);
    declare(lua, name);
    return 1;
}

static const gsp_value *read_choices(lua_State *lua, size_t count) {
    gsp_sandbox_charge(lua, GSP_MIN(count, SIZE_MAX / sizeof(gsp_value)) * sizeof(gsp_value));
    gsp_value *choices =
        gsp_need_memory(lua, gsp_arena_alloc(&gsp_sandbox_of(lua)->arena, count, sizeof *choices));
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, DEFAULT, (lua_Integer)i + 1);
        luaL_argcheck(lua, gsp_to_scalar(lua, -1, &choices[i]), DEFAULT,
                      "each value is a number, a bool or a string");
    }
    return choices;
}

/* tune(name, values) */
int gsp_lua_tune(lua_State *lua) {
    const char *name = luaL_checkstring(lua, NAME);
    luaL_checktype(lua, DEFAULT, LUA_TTABLE);
    size_t count = lua_rawlen(lua, DEFAULT);
    luaL_argcheck(lua, count > 0, DEFAULT, "the list is empty");
    const gsp_value *choices = read_choices(lua, count),
                    *given = gsp_value_find(config_of(lua), name);
    gsp_explorer *explorer = gsp_run_of(lua)->writer->explorer;
    long chosen = explorer ? explorer->choose(explorer, name, choices, count) : GSP_AS_CONFIGURED;
    if (explorer)
        explorer->chose_after_text |= explorer->met_text;
    if (chosen == GSP_NO_CHOICE)
        gsp_raise(lua, GPUSPEC_ERROR_CONFIG, "%s does not take that value here", name);
    for (size_t i = 0; chosen < 0 && given && i < count; i++)
        if (choices[i].kind == given->kind && gsp_value_matches(&choices[i], given))
            chosen = (long)i;
    lua_rawgeti(lua, DEFAULT, GSP_MAX(chosen, 0) + 1);
    lua_replace(lua, DEFAULT);
    lua_settop(lua, DEFAULT);
    if (chosen < 0)
        return gsp_lua_option(lua);
    declare(lua, name);
    return 1;
}

/* constrain(condition [, message]) */
int gsp_lua_constrain(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (!lua_toboolean(lua, 1))
        gsp_raise(lua, GPUSPEC_ERROR_CONFIG, "%s",
                  luaL_optstring(lua, 2, "the config breaks this constraint"));
    return 0;
}

static size_t dotted_length(const char *name) {
    size_t length = gsp_word_length(name);
    while (name[length] == '.' && gsp_is_word_char(name[length + 1]))
        length += 1 + gsp_word_length(name + length + 1);
    return length;
}

/* A declaration counts even in a branch that this config does not take. */
static void declare_written_names(lua_State *lua, const char *text, const char *function) {
    for (const char *at = text; (at = gsp_text_find_word(text, at, function));) {
        at += strlen(function);
        at += strspn(at, " \t(");
        if (*at == '"' || *at == '\'')
            gsp_texts_add(
                &gsp_run_of(lua)->declared,
                gsp_need_memory(lua, gsp_arena_copy(&gsp_run_of(lua)->writer->source->arena, at + 1,
                                                    dotted_length(at + 1))));
    }
}

void gsp_declare_written_names(lua_State *lua) {
    gsp_template_run *run = gsp_run_of(lua);
    for (size_t i = 0; i < gsp_texts_count(&run->texts); i++) {
        declare_written_names(lua, gsp_texts_at(&run->texts, i), "option");
        declare_written_names(lua, gsp_texts_at(&run->texts, i), "tune");
    }
    gsp_need_memory(lua, run->texts.items.failed ? NULL : run);
}
