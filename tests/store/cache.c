#include "base/file.h"
#include "core/context.h"
#include "store/lease.h"
#include "support/library.h"

#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534 };

/* As a new process would see it. */
static int fresh_result(const gpuspec_program_options *options, uint64_t expected_compiles) {
    int result =
        result_of(kernel_of(gpuspec_program_new(renew_context(NULL), options, &err), "k", NULL));
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), expected_compiles);
    ck_assert_uint_eq(count(GPUSPEC_DISK_HITS), 1 - expected_compiles);
    return result;
}

static const gpuspec_program_options simple = {
    .struct_size = sizeof simple, .source = STORES("1"), .allow_nvrtc = true};

static size_t count_matches(const char *pattern) {
    glob_t found;
    size_t matches = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return matches;
}

TEST_ROWS(header_two_includes_deep_is_in_the_key, 2) {
    const gpuspec_program_options *options =
        GPUSPEC_PROGRAM(.path = "src/k.cu", .allow_nvrtc = row,
                        .include_dirs = (const char *[]){"first", "second", NULL});
    test_write_file("src/k.cu", "#include \"a.h\"\n" STORES("VALUE"));
    test_write_file("src/a.h", "  #  include <sub/b.h>");
    test_write_file("second/sub/b.h", "#pragma once\n#include \"../sub/b.h\"\n#define VALUE 1");
    ck_assert_int_eq(fresh_result(options, 1), 1);
    ck_assert_int_eq(shell("touch second/sub/b.h src/unrelated.h"), 0);
    ck_assert_int_eq(fresh_result(options, 0), 1);
    ck_assert_int_eq(shell("sed -i s/1/2/ second/sub/b.h && touch -r src/a.h second/sub/b.h"), 0);
    ck_assert_int_eq(fresh_result(options, 1), 2);
    test_write_file("first/sub/b.h", "#define VALUE 3");
    ck_assert_int_eq(fresh_result(options, 1), 3);
}

TEST(include_of_a_macro_is_never_stale) {
    const gpuspec_program_options *options = GPUSPEC_PROGRAM(.path = "k.cu", .allow_nvrtc = true);
    test_write_file("k.cu", "#define QUOTE(name) #name\n#include QUOTE(v.h)\n" STORES("VALUE"));
    test_write_file("v.h", "#define VALUE 1");
    ck_assert_int_eq(fresh_result(options, 1), 1);
    test_write_file("v.h", "#define VALUE 2");
    ck_assert_int_eq(fresh_result(options, 1), 2);
}

static void write_nvcc_wrapper(const char *lines) {
    gsp_arena arena = {0};
    test_write_file("bin/nvcc",
                    gsp_arena_printf(&arena, "#!/bin/sh\n%s\nexec \"$NVCC\" \"$@\" $EXTRA", lines));
    chmod("bin/nvcc", 0700);
    setenv("GPUSPEC_NVCC", "bin/nvcc", 1);
    setenv("GPUSPEC_COMPILER", "nvcc", 1);
    gsp_arena_free(&arena);
}

TEST(compiler_its_environment_flags_and_target_are_in_the_key) {
    gpuspec_program_options options = {.struct_size = sizeof options,
                                       .source =
                                           "#ifndef B\n#define B 0\n#endif\n" STORES("A + B")};
    write_nvcc_wrapper("EXTRA=-DA=1");
    ck_assert_int_eq(fresh_result(&options, 1), 1);
    write_nvcc_wrapper("EXTRA=-DA=2");
    ck_assert_int_eq(fresh_result(&options, 1), 2);
    setenv("NVCC_APPEND_FLAGS", "-DB=10", 1);
    ck_assert_int_eq(fresh_result(&options, 1), 12);
    unsetenv("NVCC_APPEND_FLAGS");
    chmod("bin/nvcc", 0600); /* a hit starts no compiler */
    ck_assert_int_eq(fresh_result(&options, 0), 2);
    chmod("bin/nvcc", 0700);
    options.flags = (const char *[]){"-DB=20", NULL};
    ck_assert_int_eq(fresh_result(&options, 1), 22);
    gpuspec_program *program = gpuspec_program_new(context(), &options, &err);
    ASSERT_CONTAINS(ptx_of(program, NULL), "sm_80");
    char *other =
        gpuspec_program_output(program, GPUSPEC_VARIANT(.arch = "sm_86"), GPUSPEC_PTX, NULL, &err);
    ASSERT_CONTAINS(other, "sm_86");
    free(other);
}

TEST(header_that_changes_during_the_compile_is_not_stored) {
    test_write_file("k.cu", "#include \"v.h\"\n" STORES("VALUE"));
    test_write_file("v.h", "#define VALUE 1");
    setenv("HEADER", gsp_path_absolute(&context()->settings.arena, "v.h"), 1);
    write_nvcc_wrapper("echo '#define VALUE 2' >\"$HEADER\"");
    ck_assert_int_eq(fresh_result(GPUSPEC_PROGRAM(.path = "k.cu"), 1), 2);
    ck_assert_uint_eq(count_matches("cache/*.entry"), 0);
}

static const char *const damages[] = {
    ": >$entry", "truncate -s -20 $entry", "printf X | dd of=$entry bs=1 seek=300 conv=notrunc",
    "printf '\\011' | dd of=$entry bs=1 seek=24 conv=notrunc", /* the format's version */
};

TEST_EACH(damaged_entry_is_a_miss_and_gets_repaired, damages) {
    char command[256];
    fresh_result(&simple, 1);
    snprintf(command, sizeof command, "entry=$(ls cache/*.entry) && %s", damages[row]);
    ck_assert_int_eq(shell(command), 0);
    ck_assert_int_eq(fresh_result(&simple, 1), 1);
    ck_assert_int_eq(fresh_result(&simple, 0), 1);
}

static gsp_digest key_of_only_entry(void) {
    glob_t found;
    gsp_digest key;
    ck_assert(glob("cache/*.entry", 0, NULL, &found) == 0 && found.gl_pathc == 1);
    for (size_t i = 0; i < sizeof key; i++) {
        const char *digits = found.gl_pathv[0] + strlen("cache/") + 2 * i;
        key.bytes[i] = (unsigned char)strtoul((char[]){digits[0], digits[1], 0}, NULL, 16);
    }
    globfree(&found);
    return key;
}

TEST(entry_that_the_driver_rejects_gets_repaired) {
    fresh_result(&simple, 1);
    gsp_digest key = key_of_only_entry();
    gsp_code code = {0};
    ck_assert(gsp_cache_get(&context()->cache, &key, &code));
    gsp_text_replace(&code.ptx, "st.global", "nonsense.global");
    gsp_buffer_free(&code.cubin);
    gsp_cache_put(&context()->cache, &key, &code);
    gsp_code_free(&code);
    ck_assert_int_eq(
        result_of(kernel_of(gpuspec_program_new(renew_context(NULL), &simple, &err), "k", NULL)),
        1);
    ck_assert_uint_eq(count(GPUSPEC_COMPILES), 1);
    ck_assert_int_eq(fresh_result(&simple, 0), 1);
}

struct padded {
    char A;
    double B;
};

TEST(many_processes_compile_one_config_about_once) {
    static const gpuspec_field fields[] = {GPUSPEC_FIELD(struct padded, A),
                                           GPUSPEC_FIELD(struct padded, B), GPUSPEC_END};
    enum { PROCESSES = 64, RIGHT = 40 };
    for (int i = 0; i < PROCESSES; i++) {
        if (fork() != 0)
            continue;
        struct padded config;
        memset(&config, i, sizeof config);
        config.A = 30, config.B = 10;
        renew_context(GPUSPEC_CONTEXT(.device = "cpu"));
        _exit(result_of(gpuspec_kernel_get(PROGRAM(.source = STORES("A + B"), .fields = fields),
                                           "k", &config, &err)) +
              (int)count(GPUSPEC_COMPILES));
    }
    int compiles = 0;
    for (int status; wait(&status) > 0; compiles += WEXITSTATUS(status) - RIGHT)
        ck_assert(WEXITSTATUS(status) == RIGHT || WEXITSTATUS(status) == RIGHT + 1);
    ck_assert_int_eq(compiles, 1);
    ck_assert_uint_eq(count_matches("cache/*.entry"), 1);
    ck_assert_uint_eq(count_matches("cache/*.*"), 1);
}

static const int stop_signals[] = {SIGKILL, SIGSTOP};

TEST_EACH(stopped_builder_holds_nobody_up_for_good, stop_signals) {
    write_nvcc_wrapper("[ -z \"$STALL\" ] || exec sleep 5");
    pid_t builder = fork();
    if (builder == 0) {
        setenv("STALL", "yes", 1);
        setenv("TMPDIR", ".", 1);
        ptx_of(PROGRAM(.source = STORES("1")), NULL);
        _exit(0);
    }
    while (!count_matches("gpuspec-*/*.cu"))
        poll(NULL, 0, 5);
    ck_assert_uint_eq(count_matches("cache/*.lease"), 1);
    kill(builder, stop_signals[row]);
    ASSERT_CONTAINS(ptx_of(PROGRAM(.source = STORES("1")), NULL), ".entry");
    ck_assert_uint_eq(count_matches("cache/*.lease"), 0);
    kill(builder, SIGKILL);
}

static void assert_works_with_one_warning(gpuspec_context *used, const char *cause) {
    gpuspec_program *program = gpuspec_program_new(
        used, GPUSPEC_PROGRAM(.source = STORES("N"), .allow_nvrtc = true), &err);
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"N\": 5}")), 5);
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"N\": 6}")), 6);
    ASSERT_CONTAINS(logged, cause);
    ck_assert_ptr_eq(strchr(logged, '\n'), strrchr(logged, '\n'));
}

TEST(no_home_costs_one_warning) {
    unsetenv("HOME");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("GPUSPEC_CACHE_DIR");
    assert_works_with_one_warning(renew_context(GPUSPEC_CONTEXT(.cache_dir = "")),
                                  "neither XDG_CACHE_HOME nor HOME");
}

TEST(full_disk_costs_one_warning_and_leaves_no_part) {
    need_nvrtc();
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    gpuspec_program *program =
        gpuspec_program_new(renew_context(GPUSPEC_CONTEXT(.compiler = "nvrtc")), &simple, &err);
    gpuspec_context_device(context(), &err);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, limit.rlim_max});
    gpuspec_kernel *kernel = gpuspec_kernel_get(program, "k", NULL, &err);
    setrlimit(RLIMIT_FSIZE, &limit);
    ck_assert_int_eq(result_of(kernel), 1);
    ASSERT_CONTAINS(logged, "File too large");
    ck_assert_int_eq(test_count_files("cache"), 0);
}

/* LeakSanitizer cannot inspect a process that runs as another user. */
static void regain_own_user(void) {
    if (seteuid(getuid()) != 0)
        abort();
}

TEST(read_only_cache_still_hits) {
    need_nvrtc();
    setenv("GPUSPEC_COMPILER", "nvrtc", 1);
    setenv("GPUSPEC_DEVICE", "cpu", 1);
    fresh_result(&simple, 1);
    ck_assert_int_eq(shell("chmod -R a+rX . && chmod a-w cache"), 0);
    atexit(regain_own_user);
    if (geteuid() == 0 &&
        (seteuid(NOBODY) != 0 || !gsp_file_exists(context()->toolkit.nvrtc) ||
         !gsp_file_exists(gsp_arena_printf(&context()->settings.arena, "%s/gpuspec-ledger",
                                           context()->cache.directory))))
        SKIP("no other user can reach the toolkit and this directory");
    ck_assert_int_eq(fresh_result(&simple, 0), 1);
    assert_works_with_one_warning(context(), "Permission denied");
    chmod("cache", 0700);
}

TEST(cache_is_private_and_one_that_others_can_write_is_not_trusted) {
    struct stat status;
    fresh_result(&simple, 1);
    ck_assert(stat("cache", &status) == 0 && (status.st_mode & 077) == 0);
    chmod("cache", 0777);
    fresh_result(&simple, 1);
    assert_works_with_one_warning(context(), "can be written by other users");
    ck_assert_uint_eq(count_matches("cache/*.entry"), 1);
}

static bool store(int number, bool put) {
    gsp_digest key = {{(unsigned char)number}};
    gsp_code code = {0};
    gsp_buffer_printf(&code.ptx, "%900d", number);
    if (put)
        gsp_cache_put(&context()->cache, &key, &code);
    bool there = gsp_cache_get(&context()->cache, &key, &code);
    gsp_code_free(&code);
    poll(NULL, 0, 15); /* past the file system's tick */
    return there;
}

TEST_ROWS(least_recently_used_entries_go_at_either_cap, 2) {
    renew_context(row ? GPUSPEC_CONTEXT(.cache_files = 10) : GPUSPEC_CONTEXT(.cache_bytes = 10500));
    test_write_file("cache/notes.txt", "not the cache's");
    for (int number = 0; number < 25; number++) {
        ck_assert(store(number, true) && store(0, false));
        ck_assert_uint_le(count_matches("cache/*.entry"), 10);
    }
    ck_assert(!store(1, false) && store(20, false));
    test_write_file("cache/00000000000000000000000000000000.entry.partial-abcdef", "");
    ck_assert_int_eq(shell("touch -d '1 hour ago' cache/*partial*"), 0);
    gpuspec_cache_stats stats = {.struct_size = sizeof stats};
    ck_assert(gpuspec_cache_manage(context(), GPUSPEC_CACHE_CLEAR, &stats, &err));
    ck_assert(stats.files == 0 && stats.removed_files >= 9);
    ck_assert_int_eq(test_count_files("cache"), 1);
}
