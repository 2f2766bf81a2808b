/* Finding and running the compilers, and meeting drivers and GPUs of other ages. */
#include "compile/nvrtc_library.h"
#include "core/context.h"
#include "support/library.h"

#include <signal.h>
#include <sys/stat.h>

static void use_fake_nvcc(const char *script) {
    test_write_file("toolkit/bin/nvcc", script);
    chmod("toolkit/bin/nvcc", 0700);
    mkdir("tmp", 0700);
    setenv("TMPDIR", "tmp", 1);
    renew_context(
        GPUSPEC_CONTEXT(.nvcc = "toolkit/bin/nvcc", .compiler = "nvcc", .compile_seconds = 1));
}

TEST(missing_nvcc_names_the_remedy) {
    renew_context(GPUSPEC_CONTEXT(.nvcc = "/nowhere/nvcc", .compiler = "nvcc"));
    ASSERT_CONTAINS(ptx_of(PROGRAM(.source = ""), NULL), "/nowhere/nvcc");
    ASSERT_ERROR(err, GPUSPEC_ERROR_TOOLKIT, "set GPUSPEC_NVCC");
}

TEST(hung_nvcc_is_stopped_and_leaves_nothing) {
    use_fake_nvcc("#!/bin/sh\ntouch litter $TMPDIR/more; sleep 1000");
    ptx_of(PROGRAM(.source = ""), NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_LIMIT, "limit of 1 s");
    ck_assert_int_eq(test_count_files("tmp"), 0);
}

TEST(refused_host_compiler_is_explained_and_a_chosen_one_is_passed) {
    use_fake_nvcc("#!/bin/sh\necho \"host_config.h:1:2: error: #error -- unsupported GNU "
                  "version!\"; echo \"$@\"; exit 1");
    setenv("NVCC_CCBIN", "g++-99", 1);
    ptx_of(PROGRAM(.source = ""), NULL);
    ASSERT_CONTAINS(gpuspec_error_log(err), "-ccbin g++-99");
    ck_assert_ptr_null(strstr(gpuspec_error_log(err), "allow-unsupported"));
    ASSERT_ERROR(err, GPUSPEC_ERROR_TOOLKIT, "name it in NVCC_CCBIN");
}

TEST(nvcc_works_and_fails_when_sigchld_is_ignored) {
    signal(SIGCHLD, SIG_IGN);
    renew_context(GPUSPEC_CONTEXT(.compiler = "nvcc"));
    ASSERT_CONTAINS(ptx_of(PROGRAM(.source = STORES("1")), NULL), ".entry k");
    ptx_of(PROGRAM(.source = STORES("oops")), NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "oops");
    ptx_of(PROGRAM(.source = "__global__ void k() { asm volatile(\"nonsense;\"); }"), NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "nonsense");
}

static const char *const layouts[][2] = {
    {"lib64", "include"},
    {"lib", "include"},
    {"targets/x86_64-linux/lib", "targets/x86_64-linux/include"},
    {"lib/x86_64-linux-gnu", "include"}};

TEST_EACH(nvrtc_and_headers_come_from_the_toolkit_of_nvcc, layouts) {
#ifndef __x86_64__
    SKIP("these layouts are x86-64's");
#endif
    gsp_arena arena = {0};
    gsp_toolkit toolkit;
    const char *library = gsp_arena_printf(&arena, "kit/%s/libnvrtc.so.12", layouts[row][0]);
    test_write_file("kit/bin/nvcc", "");
    test_write_file(library, "");
    test_write_file(gsp_arena_printf(&arena, "kit/%s/cuda_fp16.h", layouts[row][1]), "");
    ck_assert_int_eq(shell("ln -s kit/bin/nvcc linked"), 0);
    ck_assert(gsp_toolkit_find(&toolkit, "./linked", &err));
    ASSERT_CONTAINS(toolkit.nvrtc, library);
    ASSERT_CONTAINS(toolkit.include_dirs[0], gsp_arena_printf(&arena, "kit/%s", layouts[row][1]));
    gsp_toolkit_destroy(&toolkit);
    gsp_arena_free(&arena);
}

TEST(nvrtc_before_12_4_is_known_as_old) {
    gsp_toolkit toolkit;
    test_write_file("kit/bin/nvcc", "");
    test_write_file("kit/lib/libnvrtc.so.12", "");
    test_write_file("kit/lib/libnvrtc-builtins.so.12.3", "");
    ck_assert(gsp_toolkit_find(&toolkit, "kit/bin/nvcc", &err));
    ck_assert(toolkit.nvrtc_is_old);
    gsp_toolkit_destroy(&toolkit);
}

TEST(nvrtc_is_used_only_where_a_source_allows_it) {
    need_nvrtc();
    renew_context(GPUSPEC_CONTEXT(.compiler = "auto", .log = "info"));
    ptx_of(TEMPLATE(STORES("1")), NULL);
    ASSERT_CONTAINS(logged, "with nvcc");
    ptx_of(TEMPLATE("$ allow_nvrtc()\n" STORES("1")), NULL);
    ASSERT_CONTAINS(logged, "with NVRTC");
}

static const char ptx_template[] =
    "/* .version 1.0 */ .version 7.0\n.target sm_75\n.address_size 64\n// caf\xc3\xa9\n"
    ".visible .entry k(.param .u64 out) {\n.reg .b64 %p;\nld.param.u64 %p, [out];\n"
    "$ for i = 1, 2 do\n${option('store', 'st')}.global.u32 [%p], ${10 * i};\n$ end\nret;\n}";

TEST(ptx_template_runs_with_no_toolkit_and_errors_name_its_line) {
    ptx_of(PROGRAM(.source = ptx_template, .name = "t.ptx.tpl"), "{\"store\": \"sto\"}");
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "t.ptx.tpl:9");
    renew_context(GPUSPEC_CONTEXT(.nvcc = "/nowhere/nvcc"));
    ck_assert_int_eq(
        result_of(kernel_of(PROGRAM(.source = ptx_template, .name = "t.ptx.tpl"), NULL, NULL)), 20);
}

TEST(dump_directory_gets_source_and_ptx) {
    renew_context(GPUSPEC_CONTEXT(.dump_dir = "dump/here"));
    ptx_of(TEMPLATE(STORES("${40 + 2}")), NULL);
    ck_assert_int_eq(shell("grep -q '= 42' dump/here/t-*.cu && grep -q .entry dump/here/t-*.ptx"),
                     0);
}

static void ignore_signal(int number, siginfo_t *details, void *state) {
    (void)number, (void)details, (void)state;
}

TEST(nvrtc_leaves_the_programs_signal_handlers_alone) {
    need_nvrtc();
    struct sigaction own = {.sa_sigaction = ignore_signal, .sa_flags = SA_SIGINFO}, now;
    sigaction(SIGTERM, &own, NULL);
    gpuspec_build *build =
        gpuspec_build_start(PROGRAM(.source = STORES("1"), .allow_nvrtc = true), NULL, &err);
    for (bool done = false; !done; usleep(200)) {
        done = gpuspec_build_done(build);
        sigaction(SIGTERM, NULL, &now);
        ck_assert(now.sa_sigaction == ignore_signal && now.sa_flags & SA_SIGINFO);
    }
    ck_assert_int_eq(result_of(gpuspec_build_finish(build, &err)), 1);
}

static int open_precompiled_headers(void) {
    return (int)context()->precompiled.count - (context()->precompiled.items[0].descriptor < 0);
}

TEST(precompiled_header_is_reused_and_never_stale) {
    need_nvrtc();
    mkdir("tmp", 0700);
    setenv("TMPDIR", "tmp", 1);
    renew_context(GPUSPEC_CONTEXT(.compiler = "nvrtc"));
    gsp_nvrtc nvrtc;
    ck_assert(gsp_nvrtc_open(gsp_context_toolkit(context(), &err), &nvrtc, &err));
    if (nvrtc.version < GSP_NVRTC_WITH_PCH)
        SKIP("this NVRTC has no precompiled headers");
    /* A copy of one of the toolkit's headers is precompiled as the original would be. */
    test_write_file("include/mma.h", "#include \"deep.h\"");
    test_write_file("include/deep.h", "#define DEEP 100");
    gpuspec_program *program = PROGRAM(.source = "#include <mma.h>\n" STORES("DEEP + N"),
                                       .include_dirs = (const char *[]){"include", NULL});
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"N\": 1}")), 101);
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"N\": 2}")), 102);
    ck_assert_int_eq(open_precompiled_headers(), 1);
    test_write_file("include/deep.h", "#define DEEP 200");
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"N\": 3}")), 203);
    ck_assert_int_eq(open_precompiled_headers(), 2);
    ck_assert_int_eq(test_count_files("tmp"), 0);
    ck_assert_str_eq(logged, "");
}

/* The emulator, made to look like a GPU of that architecture whose driver records what it gets. */
static char loaded_image[1 << 16];
static CUresult load_result;

static CUresult record_load(CUmodule *module, const void *image) {
    (void)module;
    snprintf(loaded_image, sizeof loaded_image, "%s", (const char *)image);
    return load_result;
}

static gpuspec_program *program_on_gpu(const char *arch, int driver_version, const char *image,
                                       CUresult result) {
    gsp_device *device =
        gsp_context_device(renew_context(GPUSPEC_CONTEXT(.device = "cpu", .image = image)), &err);
    ck_assert(gsp_target_parse(arch, &device->target, &err));
    device->info.emulated = false;
    device->driver.version = driver_version;
    device->driver.ModuleLoadData = record_load;
    load_result = result;
    return PROGRAM(.source = STORES("1"));
}

TEST(image_follows_from_gpu_and_toolkit) {
    kernel_of(program_on_gpu("sm_86", 99000, "cubin", CUDA_ERROR_UNKNOWN), "k", NULL);
    ASSERT_CONTAINS(loaded_image, "\177ELF");
    gpuspec_error_clear(&err);
    kernel_of(program_on_gpu("sm_86", 99000, "ptx", CUDA_ERROR_UNKNOWN), "k", NULL);
    ASSERT_CONTAINS(loaded_image, ".target sm_86");
    gpuspec_error_clear(&err);
    kernel_of(program_on_gpu("sm_85", 99000, "cubin", CUDA_ERROR_UNKNOWN), "k", NULL);
    ASSERT_CONTAINS(loaded_image, ".target sm_80");
    gpuspec_error_clear(&err);
    kernel_of(program_on_gpu("sm_20", 99000, "cubin", CUDA_ERROR_UNKNOWN), "k", NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_TOOLKIT, "but not for sm_20: install an older toolkit");
}

TEST(driver_older_than_the_toolkit_names_both_versions) {
    kernel_of(program_on_gpu("sm_80", 11040, "cubin", CUDA_ERROR_INVALID_IMAGE), "k", NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_TOOLKIT,
                 "the driver, for CUDA 11.4, cannot load code from CUDA 1");
}
