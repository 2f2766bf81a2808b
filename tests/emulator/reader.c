/* src/ptx: declarations, bodies and errors. */
#include "emulator/support.h"
#include "ptx/body.h"

static gsp_ptx_module *read_text(const char *text) {
    gpuspec_error *err = NULL;
    gsp_ptx_module *module = gsp_ptx_read(text, strlen(text), &err);
    ASSERT_OK(err);
    return module;
}

TEST(reader_gives_a_kernels_signature) {
    gsp_ptx_module *module = read_text(
        "\xef\xbb\xbf/* a BOM, a comment and CRLF */\r\n.version 8.3\r\n.target sm_90a, debug\r\n"
        ".address_size 64\r\n"
        ".visible .entry k(.param .u64 .ptr .global .align 16 p, .param .align 8 .b8 s[24],\r\n"
        "    .param .f32 x) .maxntid 128, 2 .reqnctapercluster 4 { wgmma.fence.sync.aligned; }");
    ck_assert(module->version_major == 8 && module->version_minor == 3);
    ck_assert_str_eq(module->target, "sm_90a");
    ck_assert_uint_eq(module->target_number, 90);
    const gsp_ptx_function *kernel = gsp_ptx_find_function(module, "k");
    const gsp_ptx_variable *parameters = kernel->parameters;
    ck_assert(gsp_ptx_is_defined_kernel(kernel) && kernel->parameter_count == 3);
    ck_assert_uint_eq(kernel->place.line, 5);
    ck_assert(parameters[0].is_pointer && parameters[0].alignment == 8);
    ck_assert(parameters[1].is_array && parameters[1].size == 24 && parameters[1].alignment == 8);
    ck_assert_str_eq(parameters[2].type->name, "f32");
    ck_assert(memcmp(kernel->max_threads, (unsigned[]){128, 2, 1}, sizeof kernel->max_threads) ==
              0);
    ck_assert_uint_eq(kernel->required_cluster[0], 4);
    gsp_ptx_free(module);
}

static const struct {
    const char *declaration;
    size_t size;
    uint64_t first_bytes;
} initialisers[] = {
    {".u8 v[] = {1, 2, 3}", 3, 0x030201},
    {".u16 v[2][2] = {{1}, {2, 3}}", 8, 0x0003000200000001},
    {".s32 v = -(1 << 4) + 3 * 2", 4, 0xfffffff6},
    {".u32 v = 1 < 2 ? 0x10 | 0b11 : 017", 4, 0x13},
    {".f32 v = 0f3F800001", 4, 0x3f800001},
    {".f32 v = 1.5e1", 4, 0x41700000},
    {".f64 v = -0.5", 8, 0xbfe0000000000000},
    {".v2 .u32 v = {7, 8}", 8, 0x0000000800000007},
    {".u8 v[100] = {0xFF00(0x1234)}", 100, 0x12},
};

TEST_EACH(reader_evaluates_initialisers, initialisers) {
    gsp_ptx_module *module = read_text(
        gsp_arena_printf(&test_memory, PTX_HEADING ".global %s;", initialisers[row].declaration));
    const gsp_ptx_variable *variable = gsp_ptx_find_variable(module, "v");
    uint64_t bytes = 0;
    memcpy(&bytes, variable->initial_bytes, GSP_MIN(variable->initial_size, sizeof bytes));
    ck_assert_uint_eq(variable->size, initialisers[row].size);
    ck_assert_uint_eq(bytes, initialisers[row].first_bytes);
    gsp_ptx_free(module);
}

TEST(reader_finds_the_variables_that_a_kernel_reaches) {
    gsp_ptx_module *module = read_text(
        PTX_HEADING ".const .u32 named, called, pointed, indirect, hidden, unused;\n"
                    ".global .u64 pointer = generic(pointed) + 4;\n"
                    ".func callee() { ld.const.u32 %r, [called]; }\n"
                    ".func target() { ld.const.u32 %r, [indirect]; }\n"
                    ".entry other() { mov.u64 %a, target; ld.const.u32 %r, [unused]; }\n"
                    ".entry k() { ld.const.u32 %r, [named]; call callee; mov.u64 %a, pointer;\n"
                    "    { .reg .b32 hidden; mov.b32 hidden, 0; } call %a, (), like; }\n");
    bool reached[7], expected[] = {true, true, true, true, false, false, true};
    ck_assert_uint_eq(module->variable_count, GSP_COUNT(reached));
    ck_assert(
        gsp_ptx_reachable_variables(module, gsp_ptx_find_function(module, "k"), reached, NULL));
    ck_assert_mem_eq(reached, expected, sizeof reached);
    gsp_ptx_free(module);
}

TEST(reader_gives_statements_with_their_source_lines) {
    static const char text[] =
        PTX_HEADING ".entry k() {\n.loc 1 10 0\n.loc 2 20 0, function_name f, inlined_at 1 10 0\n"
                    "again: @!%p ld.global.L2::128B.v2.f32 {%x, %y}, [%a + -8];\n}\n"
                    ".file 1 \"outer.cu\"\n.file 2 \"inner.h\"\n";
    gsp_ptx_module *module = read_text(text);
    gsp_ptx_body body;
    ck_assert(gsp_ptx_read_body(module, module->functions, text, strlen(text), &test_memory, &body,
                                NULL));
    ck_assert(body.count == 4 && body.statements[1].kind == GSP_PTX_LABEL);
    const gsp_ptx_statement *load = &body.statements[2];
    ck_assert_str_eq(load->name, "ld.global.L2::128B.v2.f32");
    ck_assert(load->guard->negated && load->place.line == 7 && load->operand_count == 2);
    ck_assert(load->operands[0].kind == GSP_PTX_VECTOR && load->operands[0].item_count == 2);
    ck_assert_int_eq(load->operands[1].items[0].offset, -8);
    ck_assert(gsp_equal(load->source->file, "inner.h") && load->source->line == 20);
    ck_assert(gsp_equal(load->source->caller->file, "outer.cu") &&
              load->source->caller->line == 10);
    gsp_ptx_free(module);
}

static const struct {
    const char *text, *message;
} wrong_texts[] = {
    {"", "PTX line 1: expected `.version`"},
    {".version 8.0\n.target debug", "PTX line 2: .target names no architecture"},
    {PTX_HEADING ".global .u32 v;\n.global .u32 v;", "PTX line 5: v is defined twice"},
    {PTX_HEADING ".func f() {}\n.func f() {}", "PTX line 5: f is defined twice"},
    {PTX_HEADING ".global .u32 f; .func f();", "both a function and a variable"},
    {PTX_HEADING ".global .u8 v[2] = {1, 2, 3};", "more than 2 elements"},
    {PTX_HEADING ".global .u64 v[1 << 40][1 << 40];", "too large"},
    {PTX_HEADING ".func f() {} .entry k() {} .alias k, f;", "and no kernel"},
    {PTX_HEADING ".global .align 3 .u8 v;", "not a power of two"},
    {PTX_HEADING ".global .u32 v = 1 / 0;", "zero"},
    {PTX_HEADING ".entry k() { ret;", "no closing `}`"},
    {PTX_HEADING "/* open", "never ends"},
    {PTX_HEADING "#line 40 \"kernel.ptx.tpl\"\n\n\xc3\xa9", "kernel.ptx.tpl:41: PTX is ASCII"},
};

TEST_EACH(reader_names_what_is_wrong, wrong_texts) {
    gpuspec_error *err = NULL;
    ck_assert_ptr_null(gsp_ptx_read(wrong_texts[row].text, SIZE_MAX, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, wrong_texts[row].message);
}

TEST(reader_bounds_nesting) {
    gsp_buffer text = {0};
    gsp_buffer_puts(&text, PTX_HEADING ".global .u32 v = ");
    for (int i = 0; i < 1000000; i++)
        gsp_buffer_putc(&text, '(');
    gpuspec_error *err = NULL;
    ck_assert_ptr_null(gsp_ptx_read(text.data, text.size, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "nested");
    gsp_buffer_free(&text);
}
