#include "generate/template.h"

#include "base/embedded.h"
#include "base/file.h"
#include "generate/translate.h"

enum { DEEPEST_INCLUDE = 32 };

#define IMPORTED_TABLE "imported"

typedef struct lua_file {
    const char *name, *text;
    const char *directory; /* NULL for a file in memory */
} lua_file;

const char *gsp_add_to_set(lua_State *lua, gsp_map *set, const char *name) {
    gsp_sandbox_charge(lua, 4 * sizeof(gsp_map_slot));
    name = gsp_keep_text(lua, &gsp_run_of(lua)->writer->source->arena, name);
    gsp_need_memory(lua, gsp_map_put(set, name, strlen(name), set) ? set : NULL);
    return name;
}

static bool find_in_directory(lua_State *lua, const char *directory, lua_file *file) {
    gsp_arena *arena = &gsp_sandbox_of(lua)->arena;
    const char *path =
        gsp_need_memory(lua, gsp_arena_printf(arena, "%s/%s", directory, file->name));
    gsp_sandbox_charge(lua, 2 * strlen(path));
    if (!gsp_file_exists(path))
        return false;
    gpuspec_error *error = NULL;
    if (!(file->text = gsp_source_file_read(arena, path, &error)))
        gsp_raise_error(lua, error);
    gsp_sandbox_charge(lua, strlen(file->text));
    file->name = path;
    file->directory = gsp_need_memory(lua, gsp_path_directory(arena, path));
    return true;
}

/* The order is that of #include, with the shipped files last. */
static lua_file find_file(lua_State *lua, const char *name) {
    const gsp_template_run *run = gsp_run_of(lua);
    const gpuspec_program_options *options = &run->writer->source->origin->options;
    lua_file file = {.name = gsp_keep_text(lua, &gsp_sandbox_of(lua)->arena, name)};
    if ((run->directory && find_in_directory(lua, run->directory, &file)) ||
        (file.text = gsp_header_find(options->headers, name)))
        return file;
    GSP_EACH_TEXT(directory, options->include_dirs)
    if (find_in_directory(lua, *directory, &file))
        return file;
    if (!(file.text = gsp_header_find(gsp_shipped_templates, name)))
        gsp_raise(lua, GPUSPEC_ERROR_TEMPLATE,
                  "cannot find %s beside this file, in the program's headers or include "
                  "directories, or among the shipped files",
                  name);
    return file;
}

/* Pushes the chunk and its arguments, and returns their number. */
static int load_template(lua_State *lua, const lua_file *file) {
    gpuspec_error *error = NULL;
    gsp_buffer *chunk = gsp_scratch(lua);
    if (!gsp_translate_template(file->text, file->name, chunk, &error))
        gsp_raise_error(lua, error);
    gsp_sandbox_load(lua, file->name, chunk->data, chunk->size);
    lua_pushlightuserdata(lua, (void *)file->name);
    lua_pushcclosure(lua, gsp_lua_put_text, 1);
    lua_pushlightuserdata(lua, (void *)file->name);
    lua_pushcclosure(lua, gsp_lua_put_value, 1);
    return 2;
}

/* Runs the chunk on the stack and leaves its result. */
static void call_file(lua_State *lua, const lua_file *file, int argument_count) {
    gsp_template_run *run = gsp_run_of(lua);
    const char *outer_directory = run->directory;
    if (++run->depth > DEEPEST_INCLUDE)
        gsp_raise(lua, GPUSPEC_ERROR_LIMIT, "files nest more than %d deep; does %s use itself?",
                  DEEPEST_INCLUDE, file->name);
    gsp_texts_add(&run->texts, file->text);
    gsp_digest_add_text(&run->writer->source->files, file->text);
    run->directory = file->directory;
    lua_call(lua, argument_count, 1);
    run->directory = outer_directory;
    run->depth--;
}

/* import(name): the result of name.lua, which runs once. */
static int import(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    lua_file file =
        find_file(lua, gsp_has_ending(name, ".lua") ? name : lua_pushfstring(lua, "%s.lua", name));
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, IMPORTED_TABLE);
    if (lua_getfield(lua, -1, file.name) != LUA_TNIL)
        return 1;
    gsp_sandbox_load(lua, file.name, file.text, strlen(file.text));
    call_file(lua, &file, 0);
    if (lua_isnil(lua, -1)) {
        lua_pushboolean(lua, true);
        lua_remove(lua, -2);
    }
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -4, file.name);
    return 1;
}

/* include(name [, variables]): runs another template here, and gives what it returns. */
static int include(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    bool has_variables = !lua_isnoneornil(lua, 2);
    luaL_argcheck(lua, gsp_has_ending(name, ".tpl"), 1,
                  "not a *.tpl file; #include takes the others");
    luaL_argexpected(lua, !has_variables || lua_istable(lua, 2), 2, "table");
    lua_file file = find_file(lua, name);
    int argument_count = load_template(lua, &file);
    if (has_variables) {
        gsp_push_environment(lua, 2);
        lua_setupvalue(lua, -argument_count - 2, 1);
    }
    call_file(lua, &file, argument_count);
    return 1;
}

static int flags(lua_State *lua) {
    gpuspec_writer *writer = gsp_run_of(lua)->writer;
    luaL_checktype(lua, 1, LUA_TTABLE);
    for (lua_Integer i = 1; lua_geti(lua, 1, i) != LUA_TNIL; i++, lua_pop(lua, 1)) {
        luaL_argcheck(lua, lua_type(lua, -1) == LUA_TSTRING, 1, "each flag is a string");
        gsp_texts_add(&writer->flags,
                      gsp_keep_text(lua, &writer->source->arena, lua_tostring(lua, -1)));
    }
    return 0;
}

static int allow_nvrtc(lua_State *lua) {
    gsp_run_of(lua)->writer->source->allow_nvrtc = true;
    return 0;
}

static void set_target(lua_State *lua, const gsp_target *target) {
    lua_newtable(lua);
    lua_pushstring(lua, target->name);
    lua_setfield(lua, -2, "name");
    lua_pushinteger(lua, target->arch);
    lua_setfield(lua, -2, "arch");
    lua_pushinteger(lua, target->sm_count);
    lua_setfield(lua, -2, "sm_count");
    lua_pushinteger(lua, target->shared_per_block);
    lua_setfield(lua, -2, "shared_per_block");
    lua_setglobal(lua, "target");
}

static const luaL_Reg functions[] = {
    {"option", gsp_lua_option},
    {"tune", gsp_lua_tune},
    {"constrain", gsp_lua_constrain},
    {"launch", gsp_lua_launch},
    {"flags", flags},
    {"allow_nvrtc", allow_nvrtc},
    {"import", import},
    {"include", include},
    {"emit", gsp_lua_emit},
    {"lit", gsp_lua_lit},
    {"ctype", gsp_lua_ctype},
    {"sizeof", gsp_lua_sizeof},
    {NULL, NULL},
};

static int run_main_file(lua_State *lua) {
    const gpuspec_writer *writer = gsp_run_of(lua)->writer;
    const gpuspec_program_options *options = &writer->source->origin->options;
    lua_file file = {options->name, options->source,
                     options->path ? options->include_dirs[0] : NULL};
    lua_pushglobaltable(lua);
    luaL_setfuncs(lua, functions, 0);
    set_target(lua, writer->target);
    gsp_guard_globals(lua);
    call_file(lua, &file, load_template(lua, &file));
    gsp_declare_written_names(lua);
    return 0;
}

void gsp_run_template(gpuspec_writer *writer) {
    gsp_source *source = writer->source;
    gsp_template_run run = {.writer = writer};
    gsp_sandbox sandbox = {
        .name = source->origin->options.name, .limits = source->origin->limits, .user = &run};
    gsp_sandbox_run(&sandbox, run_main_file, &writer->error);
    size_t count = GSP_BUFFER_COUNT(&run.resolved, gsp_value);
    gsp_value *resolved = gsp_arena_take(&source->arena, &run.resolved);
    source->shapes.resolved = gsp_value_record(resolved, resolved ? count : 0);
    gsp_buffer_free(&run.texts.items);
    gsp_map_free(&run.is_declared);
    gsp_map_free(&run.has_shape);
    source->declared = gsp_texts_finish(&run.declared, &source->arena);
}
