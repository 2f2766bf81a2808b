#include "support/library.h"

#include <fenv.h>
#include <locale.h>

static const struct {
    const char *template, *config, *text;
} renderings[] = {
    {"a {{1,2}} {%0} $L__BB0: \"\\n\" $$ $${x}", NULL, "a {{1,2}} {%0} $L__BB0: \"\\n\" $$ ${x}\n"},
    {"  $ for i = 1, 2 do -- note\nx${i}\n$\n\t$ end", NULL, "x1\nx2\n"},
    {"${(\"}\"):rep(2)} ${#{1, 2}} ${true}", NULL, "}} 2 true\n"},
    {"x-${option('n')}", "{\"n\": -1}", "x- -1\n"},
    {"${math.mininteger}", NULL, "(-9223372036854775807LL - 1)\n"},
    {"$ local u = option('u')\n${u} ${u // 2} ${u - 1 < u} ${u > 0} ${'#' .. u}",
     "{\"u\": 18446744073709551615}",
     "18446744073709551615 9223372036854775807 true true #18446744073709551615\n"},
    {"${option('clamp', false)} ${option('n', 3)} ${lit(option('w', 1.0), 'f64')}",
     "{\"clamp\": 0, \"n\": 4.0, \"w\": 2}", "false 4 2.0\n"},
    {"${option('a', nil) == nil} ${option('b.c')} ${option('s', 'x', {'x', 'y'})}",
     "{\"b\": {\"c\": 1}, \"s\": \"y\"}", "true 1 y\n"},
    {"$ if false then option('e.' .. side) end\nok", "{\"e\": {\"any\": 1}}", "ok\n"},
    {"$ a = option('a', nil) b = 1 b = nil\n${a or b or rawget(_ENV, 'c') or 'none'}", NULL,
     "none\n"},
    {"${tune('a', {8, 4})} ${tune('b', {8, 4})}", "{\"b\": 2}", "8 2\n"},
    {"$ local t = {c = 1, a = 1, b = 1, d = 1}\n"
     "$ for k in next, t do t.c = nil for j in next, t, k do emit(k, j) end end\n"
     "$ t.bb = 1\n${(next(t, 'b'))} ${(next(t, 'c'))} ${next(t, 'd') == nil}",
     NULL, "ab\nad\nbd\nbb d true\n"},
    {"$ if false then option('unused') end\nok", "{\"unused\": 1}", "ok\n"},
    {"${lit(0.1, 'f32')} ${lit(-2, 'f64')} ${lit(-5, 'i8')} ${lit(5, 'u32')} ${lit(1, 'f16')} "
     "${lit(1/0, 'f32')}",
     NULL,
     "0.1f (-2.0) ((signed char)-5) 5U __ushort_as_half(0x3c00) __builtin_bit_cast(float, "
     "0x7f800000U)\n"},
    {"${lit(option('s'), 'string')}", "{\"s\": \"*/\\\"\\n\\u00e9\"}",
     "\"\\052/\\042\\012\\303\\251\"\n"},
    {"${ctype('u64')} ${sizeof('bf16')} ${target.name} ${target.arch} ${target.sm_count}", NULL,
     "unsigned long long 2 sm_80 80 108\n"},
    {"$ for k in pairs{z = 1, a = 1, [2] = 1, m = 1, [10] = 1} do emit(k, ';') end\n${(next{b = 1, "
     "a = 1})}",
     NULL, "2;\n10;\na;\nm;\nz;\na\n"},
    {"$ local t = {'b1', 'a1', 'b0', 'a0'}\n$ table.sort(t, function(x, y) return x:byte() < "
     "y:byte() end)\n${table.concat(t)}",
     NULL, "a1a0b1b0\n"},
};

TEST_EACH(template_renders, renderings) {
    ck_assert_str_eq(render(TEMPLATE(renderings[row].template), renderings[row].config),
                     renderings[row].text);
}

TEST(ptx_template_has_ptx_literals) {
    gpuspec_program *program =
        PROGRAM(.name = "t.ptx.tpl", .source = "${lit(1, 'f32')} ${lit(-0.0, 'f64')} ${lit(-3, "
                                               "'i32')} ${lit(-1, 'u64')} ${ctype('i16')}");
    ck_assert_str_eq(render(program, NULL),
                     "0f3F800000 0d8000000000000000 -3 0xFFFFFFFFFFFFFFFF s16\n");
}

static const struct {
    const char *template, *config;
    gpuspec_status code;
    const char *message;
} failures[] = {
    {"\n${8/2}", NULL, GPUSPEC_ERROR_TEMPLATE, "t.cu.tpl:2: cannot write the float 4.0: use lit"},
    {"${nil}", NULL, GPUSPEC_ERROR_TEMPLATE, "t.cu.tpl:1: cannot write a nil"},
    {"$ local BLOCK = 64\n$ launch{block = BLOK}", NULL, GPUSPEC_ERROR_TEMPLATE,
     "t.cu.tpl:2: BLOK is not defined"},
    {"$ clamp = true\n$ if clmap then end", NULL, GPUSPEC_ERROR_TEMPLATE,
     "t.cu.tpl:2: clmap is not defined"},
    {"${{}}", NULL, GPUSPEC_ERROR_TEMPLATE, "cannot write a table"},
    {"\n\n${1", NULL, GPUSPEC_ERROR_TEMPLATE, "t.cu.tpl:3: ${ has no closing"},
    {"a\n$ for do", NULL, GPUSPEC_ERROR_TEMPLATE, "t.cu.tpl:2:"},
    {"a\nb\n$ local x = nil + 1", NULL, GPUSPEC_ERROR_TEMPLATE,
     "t.cu.tpl:3: attempt to perform arithmetic"},
    {"$ error({})", NULL, GPUSPEC_ERROR_TEMPLATE, "t.cu.tpl:1: error() needs a string"},
    {"$ option('taps')", "{\"tap\": 1}", GPUSPEC_ERROR_CONFIG, "must set taps; it has tap"},
    {"$ option('clamp', false)", "{\"clmap\": 1}", GPUSPEC_ERROR_CONFIG,
     "has no option clmap; did you mean clamp?"},
    {"$ option('edge.left', 0)", "{\"edge\": {\"lfet\": 1}}", GPUSPEC_ERROR_CONFIG,
     "has no option edge.lfet; did you mean edge.left?"},
    {"$ option('edge.left', 0)", "{\"edge\": 1}", GPUSPEC_ERROR_CONFIG, "has no option edge"},
    {"${table.concat(option('t'))}", "{\"t\": [1, 0.1]}", GPUSPEC_ERROR_TEMPLATE,
     "cannot join the float 0.1"},
    {"$ option('n', 1)", "{\"n\": 2.5}", GPUSPEC_ERROR_CONFIG, "n is 2.5, but must be an integer"},
    {"$ option('b', true)", "{\"b\": 2}", GPUSPEC_ERROR_CONFIG, "b is 2, but must be a bool"},
    {"$ option('w', 0.5)", "{\"w\": 9007199254740993}", GPUSPEC_ERROR_CONFIG, "must be a float"},
    {"$ option('s', 'x', {'x', 'y'})", "{\"s\": \"z\"}", GPUSPEC_ERROR_CONFIG,
     "s is \"z\", but must be one of x, y"},
    {"\n$ constrain(1 > 2)", NULL, GPUSPEC_ERROR_CONFIG,
     "t.cu.tpl:2: the config breaks this constraint"},
    {"${lit(256, 'u8')}", NULL, GPUSPEC_ERROR_CONFIG, "256 does not fit in u8"},
    {"${lit(1e39, 'f32')}", NULL, GPUSPEC_ERROR_CONFIG, "does not fit in f32"},
    {"${lit(1, 'float')}", NULL, GPUSPEC_ERROR_TEMPLATE, "\"float\" is not a type"},
    {"$ launch{blocks = 1}", NULL, GPUSPEC_ERROR_TEMPLATE, "cannot take this blocks"},
    {"$ launch{block = {32, 0}}", NULL, GPUSPEC_ERROR_CONFIG, "block needs whole numbers from 1"},
    {"$ launch{} launch{}", NULL, GPUSPEC_ERROR_TEMPLATE, "given twice"},
    {"$ import('nowhere')", NULL, GPUSPEC_ERROR_TEMPLATE, "cannot find nowhere.lua"},
    {"$ include('notes.txt')", NULL, GPUSPEC_ERROR_TEMPLATE, "not a *.tpl file"},
    {"${tostring({})}", NULL, GPUSPEC_ERROR_TEMPLATE, "its address differs"},
    {"${('%s'):format(emit)}", NULL, GPUSPEC_ERROR_TEMPLATE, "its address differs"},
    {"${('%5p'):format('')}", NULL, GPUSPEC_ERROR_TEMPLATE, "prints an address"},
    {"$ for _ in pairs{[{}] = 1, [{}] = 2} do end", NULL, GPUSPEC_ERROR_TEMPLATE,
     "same in every run"},
    {"$ setmetatable({}, {__gc = emit})", NULL, GPUSPEC_ERROR_TEMPLATE, "cannot use __gc"},
};

TEST_EACH(template_error_names_line_and_cause, failures) {
    render(TEMPLATE(failures[row].template), failures[row].config);
    ASSERT_ERROR(err, failures[row].code, failures[row].message);
}

TEST(a_string_option_keeps_its_spelling_or_is_refused) {
    static const char *const spellings[] = {"-44", "\"007\"", "007", "0x10", "+44", "4u"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        gpuspec_config *config = gpuspec_config_new(&err);
        gpuspec_config_set_text(config, "id", spellings[i], &err);
        char *text = gpuspec_program_output(TEMPLATE("${option('id', '')}"),
                                            GPUSPEC_VARIANT(.values = config, .arch = "sm_80"),
                                            GPUSPEC_SOURCE, NULL, &err);
        if (i < 2)
            ck_assert_str_eq(text, i ? "007\n" : "-44\n");
        else
            ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "id must be a string");
        free(text);
        gpuspec_config_free(config);
    }
}

TEST(templates_have_no_way_out) {
    ck_assert_str_eq(
        render(TEMPLATE("$ for name in ('io os debug package require load dofile loadfile pcall "
                        "coroutine print emit'):gmatch('%a+') do\n"
                        "$ if rawget(_G, name) then emit(name) end end\n${math.random == nil}"),
               NULL),
        "emit\ntrue\n");
}

static const struct {
    const char *template, *message;
} runaways[] = {
    {"\n$ while true do end", "t.cu.tpl:2: the template passed its limit of 0.3 s"},
    {"$ local s = ('x'):rep(1 << 21) while true do local t = s .. 'y' end", "limit of 0.3 s"},
    {"$ local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(100):rep(100) .. i end",
     "limit of 20000000 bytes of memory"},
    {"$ for i = 1, 1e9 do\nsome text\n$ end",
     "t.cu.tpl:2: the generated source passed its limit of 10000 bytes"},
    {"$ while true do table.move({}, 1, 1 << 24, 2) end", "limit of 0.3 s"},
    {"$ include('self.tpl')", "nest more than 32 deep"},
    {"$ while true do local s = (''):rep(1 << 60) end", "limit of 0.3 s"},
};

TEST_EACH(runaway_template_stops_at_its_limit, runaways) {
    renew_context(GPUSPEC_CONTEXT(.template_seconds = 0.3, .template_memory = 20000000,
                                  .source_bytes = 10000));
    render(
        PROGRAM(.source = runaways[row].template, .name = "t.cu.tpl",
                .headers = (gpuspec_header[]){{"self.tpl", "$ include('self.tpl')"}, {NULL, NULL}}),
        NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_LIMIT, runaways[row].message);
}

TEST(helpers_come_from_beside_the_file_memory_and_directories) {
    test_write_file("main/t.cu.tpl",
                    "${import('near').word} ${import('near') == import('near.lua')} "
                    "${import('far')}\n${include('part.tpl', {n = 2})} ${rawget(_G, 'n') == nil}");
    test_write_file("main/near.lua", "return {word = 'near'}");
    test_write_file("other/far.lua", "return 'far'");
    gpuspec_header headers[] = {{"part.tpl", "$ unset = nil\npart ${unset or n}\n$ return n + 1"},
                                {NULL, NULL}};
    gpuspec_program *program = PROGRAM(.path = "main/t.cu.tpl", .headers = headers,
                                       .include_dirs = (const char *[]){"other", NULL});
    ck_assert_str_eq(render(program, NULL), "near true far\npart 2\n3 true\n");
    test_write_file("other/far.lua", "\nerror('broken')");
    render(program, NULL);
    ASSERT_CONTAINS(gpuspec_error_message(err), "/other/far.lua:2: broken (from main/t.cu.tpl:1)");
}

static const struct {
    const char *bytes;
    size_t size;
} saved_files[] = {
#define SAVED(text)                                                                                \
    { text, sizeof(text) - 1 }
    SAVED("\xef\xbb\xbf$ x=1\r\na${x}\r\n${y}"),
    SAVED("$ x=1\ra${x}\r${y}\r"),
    SAVED("\xff\xfe$\0 \0x\0=\0001\0\r\0\n\0a\0$\0{\0x\0}\0\r\0\n\0$\0{\0y\0}\0"),
};

TEST_EACH(editors_change_neither_text_nor_line_numbers, saved_files) {
    FILE *file = fopen("t.cu.tpl", "w");
    fwrite(saved_files[row].bytes, 1, saved_files[row].size, file);
    fclose(file);
    ASSERT_CONTAINS(render(PROGRAM(.path = "t.cu.tpl"), NULL), "t.cu.tpl:3: y is not defined");
    gpuspec_error_clear(&err);
    test_write_file("outer.tpl", "$ include('t.cu.tpl', {y = 2})");
    ck_assert_str_eq(render(PROGRAM(.path = "outer.tpl"), NULL), "a1\n2\n");
}

TEST(locale_and_rounding_mode_change_nothing_and_are_kept) {
    static const char text[] =
        "${lit(option('x'), 'f64')} ${lit(1 / 3, 'f64')} ${('%.1f'):format(0.5)} ${'a' < 'B'}";
    use_german_locale();
    fesetround(FE_UPWARD);
    ck_assert_str_eq(render(TEMPLATE(text), "{\"x\": 0.3}"), "0.3 0.3333333333333333 0.5 false\n");
    char *json = gpuspec_config_to_json(config_of("{\"x\": 1.5}"), &err);
    ck_assert_str_eq(json, "{\"x\":1.5}");
    free(json);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    ck_assert_int_eq(fegetround(), FE_UPWARD);
}
