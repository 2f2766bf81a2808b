#include "support/harness.h"

#include "base/file.h"
#include "base/process.h"
#include "base/scratch_dir.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static gsp_buffer output;
static gpuspec_error *err;

static int run_script(const char *script, double timeout_seconds) {
    gsp_process process = {.argv = (const char *[]){"/bin/sh", "-c", script, NULL},
                           .variables = (const char *[]){"HOME=elsewhere", NULL},
                           .directory = "/",
                           .timeout_seconds = timeout_seconds};
    int status = 0;
    gsp_process_run(&process, &output, &status, &err);
    return status;
}

TEST(process_gives_both_streams_and_its_status) {
    ck_assert_int_eq(run_script("echo $HOME; pwd >&2; exit 3", 60), 3);
    ASSERT_OK(err);
    ck_assert_str_eq(output.data, "elsewhere\n/\n");
}

TEST(process_is_stopped_at_its_timeout) {
    run_script("sleep 1000 & exec >&- 2>&-; wait", 0.2);
    ASSERT_ERROR(err, GPUSPEC_ERROR_LIMIT, "0.2 s");
}

TEST(process_runs_when_sigchld_is_ignored) {
    signal(SIGCHLD, SIG_IGN);
    ck_assert_int_eq(run_script("echo done", 60), GSP_EXIT_UNKNOWN);
    ASSERT_OK(err);
    ck_assert_str_eq(output.data, "done\n");
}

TEST(scratch_directory_goes_whole_and_spares_what_it_links_to) {
    gsp_arena arena = {0};
    test_write_file("kept/file", "text");
    setenv("TMPDIR", ".", 1);
    const char *scratch = gsp_scratch_dir_make(&arena, &err);
    ASSERT_OK(err);
    test_write_file(gsp_arena_printf(&arena, "%s/a/b", scratch), "text");
    ck_assert_int_eq(symlink("../kept", gsp_arena_printf(&arena, "%s/link", scratch)), 0);
    gsp_scratch_dir_remove(scratch);
    ck_assert_int_eq(test_count_files("."), 1);
    ck_assert(gsp_file_exists("kept/file"));
    gsp_arena_free(&arena);
}

TEST(failed_replace_leaves_no_partial_file) {
    test_write_file("taken/file", "text");
    ck_assert(!gsp_file_replace("taken", "new", 3, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, "cannot write taken: Is a directory");
    ck_assert_int_eq(test_count_files("."), 1);
}
