#include "support/harness.h"

#include "base/file.h"
#include "base/scratch_dir.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Long enough for many nvcc runs on a busy two-core machine. */
enum { TIMEOUT_SECONDS = 600, LONGEST_MESSAGE = 1 << 16 };

typedef struct registration {
    const TTest *test;
    int repeats;
} registration;

static gsp_buffer registrations;
static gsp_arena paths;

void test_register(const TTest *test, int repeats) {
    gsp_buffer_append(&registrations, &(registration){test, repeats}, sizeof(registration));
}

void test_assert_contains(const char *text, const char *part, const char *file, int line) {
    ck_assert_msg(text && strstr(text, part), "%s:%d: no \"%s\" in: %.4000s", file, line, part,
                  text ? text : "NULL");
}

void test_assert_error(gpuspec_error **err, gpuspec_status code, const char *part, const char *file,
                       int line) {
    const char *message = gpuspec_error_message(*err);
    ck_assert_msg(gpuspec_error_code(*err) == code, "%s:%d: code %d, not %d: %s", file, line,
                  gpuspec_error_code(*err), code, message);
    test_assert_contains(message, part, file, line);
    gpuspec_error_clear(err);
}

void test_write_file(const char *path, const char *text) {
    gpuspec_error *err = NULL;
    gsp_directory_make(gsp_path_directory(&paths, path), &err);
    gsp_file_write(path, text, strlen(text), &err);
    ASSERT_OK(err);
}

int test_count_files(const char *directory) {
    DIR *listing = opendir(directory);
    ck_assert_msg(listing, "cannot list %s", directory);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += !gsp_equal(entry->d_name, ".") && !gsp_equal(entry->d_name, "..");
    closedir(listing);
    return count;
}

const char *test_path(const char *variable, const char *relative) {
    const char *root = getenv(variable);
    ck_assert_msg(root, "%s is not set: run the tests through make check", variable);
    return gsp_arena_printf(&paths, "%s/%s", root, relative);
}

static bool is_chosen(const char *name, char **parts) {
    for (char **part = parts; *part; part++)
        if (strstr(name, *part))
            return true;
    return !*parts;
}

static bool report(TestResult *result, const char *name, int row) {
    const char *message = tr_msg(result);
    bool passed = tr_rtype(result) == CK_PASS, skipped = gsp_starts_with(message, SKIP_MARK);
    printf("%s - %s", passed || skipped ? "ok" : "not ok", name);
    if (row >= 0)
        printf("[%d]", row);
    if (skipped)
        printf(" # %s", message);
    printf("\n");
    fflush(stdout);
    if (!passed && !skipped)
        fprintf(stderr, "%s:%d: %s\n", tr_lfile(result), tr_lno(result), message);
    return passed || skipped;
}

static bool run_alone(const registration *entry, int row) {
    char *directory = gsp_scratch_dir_make(&paths, NULL);
    if (!directory || chdir(directory) != 0) {
        printf("not ok - %s has no working directory\n", entry->test->name);
        return false;
    }
    TCase *cases = tcase_create(entry->test->name);
    tcase_set_timeout(cases, TIMEOUT_SECONDS);
    tcase_add_loop_test(cases, entry->test, row, row + 1);
    Suite *suite = suite_create(entry->test->file);
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    TestResult **results = srunner_results(runner);
    bool passed = report(results[0], entry->test->name, entry->repeats > 1 ? row : -1);
    free(results);
    srunner_free(runner);
    gsp_scratch_dir_remove(directory);
    return passed;
}

/* With TEST_SHARE=I/N only every N-th case runs, so that N processes can split a program. */
static bool is_in_share(int number) {
    char *share = getenv("TEST_SHARE"), *rest;
    if (!share)
        return true;
    long own = strtol(share, &rest, 10), shares = *rest ? strtol(rest + 1, NULL, 10) : 0;
    return shares < 1 || number % shares == own;
}

int main(int argc, char **argv) {
    (void)argc;
    check_set_max_msg_size(LONGEST_MESSAGE);
    const registration *entries = (const registration *)registrations.data;
    int number = 0, count = 0, failures = 0;
    for (size_t i = 0; i < GSP_BUFFER_COUNT(&registrations, registration); i++) {
        if (!is_chosen(entries[i].test->name, argv + 1))
            continue;
        for (int row = 0; row < entries[i].repeats; row++) {
            if (!is_in_share(number++))
                continue;
            count++;
            failures += !run_alone(&entries[i], row);
        }
    }
    printf("1..%d\n", count);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
