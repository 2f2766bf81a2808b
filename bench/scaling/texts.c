/* Templates, configs and PTX. */
#include "jobs.h"

#include <gpuspec/config.h>

static bool set_each_name(const char *names, size_t size, gpuspec_error **err) {
    gpuspec_config *config = gpuspec_config_new(err);
    gsp_arena arena = {0};
    char *rest = gsp_arena_copy(&arena, names, size);
    for (const char *name; (name = strsep(&rest, " ")) && *name;)
        gpuspec_config_set_int(config, name, 1, err);
    gsp_arena_free(&arena);
    gpuspec_config_free(config);
    return !*err;
}

#define KERNEL(body)                                                                               \
    PTX_START ".entry k(.param .u64 data) {\n.reg .b32 x; .reg .b64 a; .reg .pred p;\n"            \
              "ld.param.u64 a, [data]; ld.global.u32 x, [a]; setp.eq.u32 p, x, 0;\n" body "}\n"

const job text_jobs[] = {
    {"template: lines", 10000, read_template, .pattern = "`x[#] = ${# + 1};\n`"},
    {"template: values on one line", 10000, read_template, .pattern = "`'${#}',`"},
    {"template: options", 2000, read_template, .pattern = "`$ option('o#', 0)\n`"},
    {"template: options that the config sets", 1000, read_template,
     .pattern = "`$ option('o#')\n`\f{`\"o#\": 1,` \"o\": null}"},
    {"template: choices of an option", 5000, read_template,
     .pattern = "$ option('o', 0, {`#,` -1})\f{\"o\": -1}"},
    {"template: launch shapes", 2000, read_template,
     .pattern = "`$ launch{kernel = 'k#', block = 32}\n`"},
    {"template: keys through pairs", 5000, read_template,
     .pattern = "$ for _ in pairs{`k# = 1,`} do end"},
    {"template: keys through next", 1000, read_template,
     .pattern = "$ for _ in next, {`k# = 1,`} do end"},
    {"config: array length", 20000, read_json_config, .pattern = "{\"a\": [`#.5,` 0]}"},
    {"config: names", 5000, read_json_config, .pattern = "{`\"o#\": 1,` \"o\": 1}"},
    {"config: names set one by one", 1000, set_each_name, .pattern = "`o# `"},
    {"PTX: kernels", 1000, read_ptx, .pattern = PTX_START "`.entry k#() { ret; }\n`"},
    {"PTX: functions", 1000, read_ptx,
     .pattern = PTX_START "`.func f#() { ret; }\n`.entry k() {\n`call f#;\n`}"},
    {"PTX: calls through pointers", 1000, read_ptx,
     .pattern = PTX_START "`.func f#() { ret; }\n`.entry k() { .reg .b64 a;\n"
                          "`mov.u64 a, f#; call a, (), prototype;\n`}"},
    {"PTX: variables", 500, read_ptx, .pattern = PTX_START "`.global .u32 v# = #;\n`"},
    {"PTX: instructions", 10000, read_ptx, .pattern = KERNEL("`add.u32 x, x, #;\n`")},
    {"PTX: registers", 5000, read_ptx,
     .pattern = KERNEL("`.reg .b32 r#; ld.global.u32 r#, [a];\n``st.global.u32 [a], r#;\n`")},
    {"PTX: registers live across branches", 2000, read_ptx,
     .pattern = KERNEL("`.reg .b32 r#; @p ld.global.u32 r#, [a];\n``@p st.global.u32 [a], r#;\n`")},
    {"PTX: labels", 3000, read_ptx,
     .pattern = KERNEL("`@p bra L#;\n``L#: st.global.u32 [a], #; ret;\n`")},
    {"PTX: loops inside loops", 2000, read_ptx,
     .pattern = KERNEL("`L#: add.u32 x, x, 1;\n``@p bra L#;\n`")},
    {"PTX: source files", 3000, read_ptx,
     .pattern = KERNEL("`.loc # 1 1\nadd.u32 x, x, 1;\n`") "`.file # \"#.cu\"\n`"},
    {"PTX: linked units", 300, read_kernel,
     .pattern = PTX_START "`.extern .func f#();\n`"
                          "`\f" PTX_START ".func own#() {}\n.visible .func f#() { call own#; }\n`"},
    {0},
};
