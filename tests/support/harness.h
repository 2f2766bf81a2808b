/* Tests run under Check, each in its own process and its own empty working directory.
 * harness.c has main(), which prints TAP. Its arguments, if any, choose tests by part of a name. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include <check.h>
#include <gpuspec/error.h>
#include <stddef.h>

void test_register(const TTest *test, int repeats);

/* Defines a test that runs `count` times, with `row` from 0. */
#define TEST_ROWS(name, count)                                                                     \
    static void name(int row);                                                                     \
    __attribute__((constructor)) static void register_##name(void) {                               \
        static const TTest test = {#name, name, __FILE__, __LINE__};                               \
        test_register(&test, (int)(count));                                                        \
    }                                                                                              \
    static void name(int row __attribute__((unused)))

#define TEST(name) TEST_ROWS(name, 1)
#define TEST_EACH(name, table) TEST_ROWS(name, sizeof(table) / sizeof((table)[0]))

/* Ends the test, which is then counted as skipped. */
#define SKIP_MARK "SKIP "
#define SKIP(reason) ck_abort_msg(SKIP_MARK "%s", reason)

#define ASSERT_OK(error)                                                                           \
    ck_assert_msg(!(error), "%s\n%s", gpuspec_error_message(error), gpuspec_error_log(error))

#define ASSERT_CONTAINS(text, part) test_assert_contains(text, part, __FILE__, __LINE__)
void test_assert_contains(const char *text, const char *part, const char *file, int line);

/* Checks the code and a part of the message, then clears the error. */
#define ASSERT_ERROR(error, code, part) test_assert_error(&(error), code, part, __FILE__, __LINE__)
void test_assert_error(gpuspec_error **err, gpuspec_status code, const char *part, const char *file,
                       int line);

/* Writes a file, and the directories above it. */
void test_write_file(const char *path, const char *text);
/* The number of names in a directory. */
int test_count_files(const char *directory);
/* A path below the directory that the environment variable names: SOURCE_DIR or BUILD_DIR.
 * It lives until the test ends. */
const char *test_path(const char *variable, const char *relative);

#endif
