/* The template functions that write text and literals. */
#include "generate/template.h"

#include "config/number.h"
#include "generate/literal.h"
#include "generate/lua_value.h"

static void put(lua_State *lua, const char *file, int line, const char *text, size_t size) {
    gpuspec_writer *writer = gsp_run_of(lua)->writer;
    if (writer->explorer && (writer->explorer->met_text |= *gsp_skip_spaces(text) != '\0') &&
        writer->explorer->stops_at_text)
        gsp_raise(lua, GPUSPEC_ERROR_CANCELLED, "the choices are made");
    size_t directive_bytes = writer->marked.size - writer->text.size;
    gsp_writer_put(writer, file, line, text, size);
    if (!gsp_writer_ok(writer)) {
        gpuspec_error *error = writer->error;
        writer->error = NULL;
        gsp_raise_error(lua, error);
    }
    /* The #line directives of short lines can far outgrow the text, which has its own limit. */
    gsp_sandbox_charge(lua, writer->marked.size - writer->text.size - directive_bytes);
}

static gsp_language language_of(lua_State *lua) {
    return gsp_run_of(lua)->writer->source->origin->language;
}

/* Returns the text of a value, which lives on the stack. */
static const char *text_of(lua_State *lua, int index, size_t *size) {
    gsp_value value;
    if (!gsp_to_scalar(lua, index, &value))
        gsp_raise(lua, GPUSPEC_ERROR_TEMPLATE,
                  "cannot write a %s: only integers, strings, booleans and lit(value, type)%s",
                  luaL_typename(lua, index), lua_isnil(lua, index) ? "; is a name misspelt?" : "");
    if (value.kind == GSP_FLOAT)
        gsp_raise(lua, GPUSPEC_ERROR_TEMPLATE,
                  "cannot write the float %s: use lit(value, \"f32\") for a literal, or // to "
                  "divide integers",
                  luaL_tolstring(lua, index, NULL));
    bool has_no_digits = value.kind == GSP_INTEGER && value.integer == INT64_MIN;
    if (has_no_digits || value.kind == GSP_BOOLEAN) {
        gsp_append_literal(gsp_scratch(lua), language_of(lua),
                           has_no_digits ? GPUSPEC_I64 : GPUSPEC_BOOL, &value.integer);
        gsp_push_scratch(lua);
        return lua_tolstring(lua, -1, size);
    }
    return luaL_tolstring(lua, index, size);
}

static void put_value(lua_State *lua, const char *file, int line, int index) {
    const gsp_buffer *written = &gsp_run_of(lua)->writer->text;
    size_t size;
    const char *text = text_of(lua, index, &size);
    if (*text == '-' && lua_type(lua, index) != LUA_TSTRING && written->size &&
        written->data[written->size - 1] == '-')
        put(lua, file, line, " ", 1);
    put(lua, file, line, text, size);
    lua_pop(lua, 1);
}

/* A template can call these two itself, with any number. */
static int line_argument(lua_State *lua) {
    lua_Integer line = lua_tointeger(lua, 1);
    luaL_argcheck(lua, line > 0 && line <= GSP_LARGEST_SOURCE, 1, "not a line number");
    return (int)line;
}

int gsp_lua_put_text(lua_State *lua) {
    size_t size;
    const char *text = luaL_checklstring(lua, 2, &size);
    put(lua, lua_touserdata(lua, lua_upvalueindex(1)), line_argument(lua), text, size);
    return 0;
}

int gsp_lua_put_value(lua_State *lua) {
    put_value(lua, lua_touserdata(lua, lua_upvalueindex(1)), line_argument(lua), 2);
    return 0;
}

/* emit(...): one line, credited to the template line that led here. */
int gsp_lua_emit(lua_State *lua) {
    const char *file = NULL;
    int line = 0;
    gsp_sandbox_position(lua, ".tpl", &file, &line);
    for (int index = 1; index <= lua_gettop(lua); index++)
        put_value(lua, file, line, index);
    put(lua, file, line, "\n", 1);
    return 0;
}

static gpuspec_type check_type(lua_State *lua, int index) {
    const char *name = luaL_checkstring(lua, index);
    gpuspec_type type = gpuspec_type_named(name);
    if (type == GPUSPEC_VOID)
        gsp_raise(
            lua, GPUSPEC_ERROR_TEMPLATE,
            "\"%s\" is not a type: use i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64 or bool",
            name);
    return type;
}

static void append_number(lua_State *lua, gsp_buffer *text, gpuspec_type type) {
    gsp_value value;
    uint64_t bits;
    if (!gsp_to_scalar(lua, 1, &value) || value.kind == GSP_TEXT)
        gsp_raise(lua, GPUSPEC_ERROR_TEMPLATE, "lit needs a number for %s, not a %s",
                  gpuspec_type_name(type), luaL_typename(lua, 1));
    /* Lua writes the bits 0xffffffffffffffff as -1. */
    if (type == GPUSPEC_U64 && value.kind == GSP_INTEGER)
        value = gsp_number_load(type, &value.integer);
    if (!gsp_number_store(&value, type, &bits))
        gsp_raise(lua, GPUSPEC_ERROR_CONFIG, "%s does not fit in %s", luaL_tolstring(lua, 1, NULL),
                  gpuspec_type_name(type));
    gsp_append_literal(text, language_of(lua), type, &bits);
}

int gsp_lua_lit(lua_State *lua) {
    if (gsp_equal(luaL_checkstring(lua, 2), "string")) {
        size_t size;
        const char *string = luaL_checklstring(lua, 1, &size);
        gsp_append_string_literal(gsp_scratch(lua), string, size);
    } else {
        append_number(lua, gsp_scratch(lua), check_type(lua, 2));
    }
    gsp_push_scratch(lua);
    return 1;
}

int gsp_lua_ctype(lua_State *lua) {
    gpuspec_type type = check_type(lua, 1);
    const char *ptx_name = type == GPUSPEC_BOOL ? "pred" : gpuspec_type_name(type);
    if (language_of(lua) == GSP_CUDA_C)
        lua_pushstring(lua, gpuspec_type_c_name(type));
    else
        lua_pushfstring(lua, "%c%s", *ptx_name == 'i' ? 's' : *ptx_name, ptx_name + 1);
    return 1;
}

int gsp_lua_sizeof(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)gpuspec_type_size(check_type(lua, 1)));
    return 1;
}
