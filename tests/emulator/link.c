/* cuLink on PTX. tests/emulator/containers.c has objects and archives. */
#include "emulator/link.h"

#define FUNCTION(linkage, name, value)                                                             \
    linkage " .func (.param .b32 r) " name "() { st.param.b32 [r], " value "; ret; }\n"
#define DECLARED(name) ".extern .func (.param .b32 r) " name "();\n"
/* Leaves the result in %r0. */
#define CALL(name) "{ .param .b32 r; call (r), " name ", (); ld.param.b32 %r0, [r]; }\n"
#define KERNEL(body)                                                                               \
    ".visible .entry kernel(.param .u64 out) { .reg .b32 %r<2>; .reg .b64 %a;\n" body              \
    "ld.param.u64 %a, [out]; st.global.u32 [%a], %r0; }\n"

void linker_open(linker *self) {
    error_log_open(&self->log);
    SUCCEEDS(
        cuLinkCreate(GSP_COUNT(self->log.names), self->log.names, self->log.values, &self->state));
}

const char *linker_finish(linker *self) {
    void *image;
    size_t size;
    bool linked = cuLinkComplete(self->state, &image, &size) == CUDA_SUCCESS;
    const char *copy = linked ? gsp_arena_copy(&test_memory, image, size) : NULL;
    SUCCEEDS(cuLinkDestroy(self->state));
    return copy;
}

uint32_t linker_run(linker *self) {
    const char *image = linker_finish(self);
    ck_assert_msg(image, "%s", self->log.text);
    CUdeviceptr out = allocate_zeroed(sizeof(uint32_t));
    SUCCEEDS(run_on(find_kernel(load_image(image), "kernel"), 1, 1, out));
    return read_word(out);
}

static CUresult add_text(linker *self, const char *name, char *text) {
    return cuLinkAddData(self->state, CU_JIT_INPUT_PTX, text, strlen(text), name, 0, NULL, NULL);
}

static void add_units(linker *self, const char *const units[3]) {
    static const char *const names[] = {"first", "second", "third"};
    start_emulator();
    linker_open(self);
    for (size_t i = 0; i < GSP_COUNT(names) && units[i]; i++)
        SUCCEEDS(
            add_text(self, names[i], gsp_arena_printf(&test_memory, PTX_HEADING "%s", units[i])));
}

static const struct {
    const char *units[3];
    uint32_t result;
} good_links[] = {
    {{DECLARED("f") KERNEL(CALL("f")), FUNCTION(".visible", "f", "5")}, 5},
    {{FUNCTION(".visible", "f", "5"), DECLARED("f") KERNEL(CALL("f"))}, 5},
    /* A strong definition wins wherever it is, and else the first weak one. */
    {{FUNCTION(".weak", "f", "1") KERNEL(CALL("f")), FUNCTION(".visible", "f", "2"),
      FUNCTION(".weak", "f", "3")},
     2},
    {{FUNCTION(".weak", "f", "1"), FUNCTION(".weak", "f", "2") KERNEL(CALL("f"))}, 1},
    /* Private names stay apart, from each other, from shared ones and from opcodes. */
    {{FUNCTION("", "f", "1"), FUNCTION("", "f", "2") KERNEL(CALL("f")),
      FUNCTION(".visible", "f", "3")},
     2},
    {{FUNCTION("", "f", "1"), DECLARED("f") KERNEL(CALL("f")), FUNCTION(".visible", "f", "3")}, 3},
    {{FUNCTION("", "add", "1"),
      FUNCTION("", "add", "2") KERNEL(CALL("add") "add.u32 %r0, %r0, 10;")},
     12},
    {{".global .u32 v = 1;", ".global .u32 v = 2; .global .u64 p = v;" KERNEL(
                                 "ld.global.u64 %a, [p]; ld.global.u32 %r0, [%a];")},
     2},
    {{".extern .global .u32 v; .extern .const .u32 c[];" KERNEL(
          "ld.global.u32 %r0, [v]; ld.const.u32 %r1, [c + 4]; add.u32 %r0, %r0, %r1;"),
      ".visible .global .u32 v = 7;", ".visible .const .u32 c[2] = {100, 200};"},
     207},
    {{".common .global .u32 v[1];" KERNEL(
          "st.global.u32 [v + 12], 4; ld.global.u32 %r0, [v + 12];"),
      ".common .global .u32 v[4];"},
     4},
    /* A pointer to a function of another unit. */
    {{".extern .global .u64 p;" KERNEL("ld.global.u64 %a, [p]; { .param .b32 r;"
                                       "like: .callprototype (.param .b32 _) _ ();"
                                       "call (r), %a, (), like; ld.param.b32 %r0, [r]; }"),
      DECLARED("f") ".visible .global .u64 p = f;", FUNCTION(".visible", "f", "9")},
     9},
    /* As with nvlink, what no kernel reaches needs no definition. */
    {{DECLARED("absent") ".visible .func unused() { .reg .b32 %r0;" CALL("absent") "}",
      ".extern .shared .b8 dynamic[];" KERNEL("mov.u32 %r0, dynamic; mov.u32 %r0, 6;")},
     6},
};

TEST_EACH(link_resolves_symbols, good_links) {
    linker self;
    add_units(&self, good_links[row].units);
    ck_assert_uint_eq(linker_run(&self), good_links[row].result);
}

static const struct {
    const char *units[3], *log;
} bad_links[] = {
    {{"", DECLARED("_Z4areav") KERNEL(CALL("_Z4areav"))},
     "area() is undefined, and wanted by second"},
    {{DECLARED("f") KERNEL(CALL("f")), FUNCTION("", "f", "1")},
     "f is undefined, and wanted by first"},
    {{".extern .global .u32 _ZN2ns1vE;" KERNEL("ld.global.u32 %r0, [_ZN2ns1vE];")},
     "ns::v is undefined, and wanted by first"},
    {{FUNCTION(".visible", "_Z4areav", "1"), "", FUNCTION(".visible", "_Z4areav", "2")},
     "area() is defined twice: in first and in third"},
    {{".visible .global .u32 a; .visible .global .u32 b;",
      ".visible .global .u32 a; .visible .global .u32 b;"},
     "a is defined twice: in first and in second\nb is defined twice: in first and in second"},
    {{DECLARED("f") KERNEL(CALL("f")), ".visible .func (.param .b64 r) f() {}"},
     "f has different types in second and in first"},
    {{".extern .global .u32 v;" KERNEL("ld.global.u32 %r0, [v];"), ".visible .const .u32 v;"},
     "v has different types in second and in first"},
};

TEST_EACH(link_names_symbol_and_unit, bad_links) {
    linker self;
    add_units(&self, bad_links[row].units);
    ck_assert_ptr_null(linker_finish(&self));
    ck_assert_str_eq(self.log.text, bad_links[row].log);
}

TEST(link_refuses_wrong_and_too_new_ptx) {
    char too_new[] = ".version 8.0\n.target sm_90\n.address_size 64\n";
    char wrong[] = PTX_HEADING "nonsense";
    linker self;
    add_units(&self, (const char *[3]){NULL});
    ASSERT_RESULT(add_text(&self, "new.ptx", too_new), CUDA_ERROR_NO_BINARY_FOR_GPU);
    ck_assert_str_eq(self.log.text, "new.ptx is PTX for sm_90; compile it with -gencode "
                                    "arch=compute_80,code=compute_80");
    ASSERT_RESULT(add_text(&self, NULL, wrong), CUDA_ERROR_INVALID_PTX);
    ASSERT_CONTAINS(self.log.text, "input 2: PTX line 4: expected");
    SUCCEEDS(cuLinkDestroy(self.state));
    ASSERT_RESULT(cuLinkDestroy(self.state), CUDA_ERROR_INVALID_HANDLE);
}

/* CUB chooses its code by this number. */
TEST(link_keeps_each_units_target) {
    char older[] = ".version 8.0\n.target sm_75\n.address_size 64\n" KERNEL("");
    linker self;
    int version;
    add_units(&self, (const char *[3]){""});
    SUCCEEDS(add_text(&self, "older", older));
    CUfunction kernel = find_kernel(load_image(linker_finish(&self)), "kernel");
    SUCCEEDS(cuFuncGetAttribute(&version, CU_FUNC_ATTRIBUTE_PTX_VERSION, kernel));
    ck_assert_int_eq(version, 75);
}

TEST(link_keeps_each_units_source_lines) {
    linker self;
    add_units(&self, (const char *[3]){
                         ".file 1 \"caller.cu\"\n" DECLARED("f") KERNEL(".loc 1 11 0\n" CALL("f")),
                         ".visible .func (.param .b32 r) f() {\n.loc 1 22 0\ntrap; }\n"
                         ".file 1 \"callee.cu\"\n"});
    CUmodule module = load_image(linker_finish(&self));
    ASSERT_RESULT(run_on(find_kernel(module, "kernel"), 1, 1, 0), CUDA_ERROR_LAUNCH_FAILED);
    ASSERT_CONTAINS(gpuspecEmulatorFault(), "at callee.cu:22 (trap, PTX of second:6)");
    ASSERT_CONTAINS(gpuspecEmulatorFault(), "in f, called at caller.cu:11");
}
