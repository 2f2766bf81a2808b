/* Which header an #include gets, however it was saved. */
#include "compile/both.h"

#define MARK "\xef\xbb\xbf"

static void write_wide(const char *path, const char *text) {
    test_write_file(path, "");
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    fputs("\xff\xfe", file);
    for (; *text; text++)
        fwrite((char[]){*text, 0}, 1, 2, file);
    ck_assert_int_eq(fclose(file), 0);
}

static gpuspec_program *program_of(const char *source, const gpuspec_header *headers) {
    test_write_file("source/k.cu", source);
    return PROGRAM(.path = "source/k.cu", .headers = headers,
                   .include_dirs = (const char *[]){"first", "second", NULL});
}

static int value_of(const char *source, const gpuspec_header *headers) {
    return result_of(kernel_of(program_of(source, headers), "k", NULL));
}

TEST_BOTH(a_marked_header_hides_no_earlier_namesake) {
    test_write_file("first/a.h", "#define A 1");
    test_write_file("second/a.h", MARK "#define A 2");
    test_write_file("first/b.h", "#define B 10");
    write_wide("second/b.h", "#define B 20");
    ck_assert_int_eq(value_of("#include \"a.h\"\n#include <b.h>\n" STORES("A + B"), NULL), 11);
}

TEST_BOTH(marked_namesakes_stay_with_their_own_neighbours) {
    test_write_file("first/x/api.h", "#include \"config.h\"");
    test_write_file("first/y/api.h", "#include \"config.h\"");
    test_write_file("first/z/api.h", "#include \"config.h\"");
    write_wide("first/x/config.h", "#define X 1");
    write_wide("first/y/config.h", "#define Y 20");
    test_write_file("first/z/config.h", MARK "#define Z 300");
    ck_assert_int_eq(
        value_of("#include <x/api.h>\n#include <y/api.h>\n#include <z/api.h>\n" STORES("X + Y + Z"),
                 NULL),
        321);
}

TEST_BOTH(a_wide_header_is_one_header_by_every_path) {
    write_wide("common/once.h", "#pragma once\n#include \"../first/sub/cycle.h\"\n"
                                "#if __has_include(\"plain.h\")\n#include \"plain.h\"\n#endif\n"
                                "constexpr int once = PLAIN + CYCLE;");
    test_write_file("common/plain.h", "#define PLAIN 4");
    test_write_file("source/plain.h", "#error this one is not beside it");
    test_write_file("first/sub/cycle.h",
                    "#pragma once\n#include \"../../common/once.h\"\n#define CYCLE 50");
    ck_assert_int_eq(shell("ln -s ../common source/link"), 0);
    test_write_file("source/k.cu",
                    "#include \"../common/once.h\"\n#include \"link/once.h\"\n" STORES("once"));
    gpuspec_program *program =
        PROGRAM(.path = "source/k.cu", .flags = (const char *[]){"-include common/once.h", NULL});
    ck_assert_int_eq(result_of(kernel_of(program, "k", NULL)), 54);
}

TEST_BOTH(headers_in_memory_come_after_neighbours) {
    test_write_file("first/api.h", "#include \"a.h\"");
    test_write_file("first/a.h", "#define A 1");
    test_write_file("source/limits.h", "#include <limits.h>\n#define B (CHAR_BIT * 10)");
    test_write_file("source/d.h", "#define D 9000");
    write_wide("second/e.h", "#define E 50000");
    const gpuspec_header headers[] = {
        {"a.h", "#define A 2"},       {"sub/api.h", "#include \"c.h\"\n#include <e.h>"},
        {"sub/c.h", "#define C 300"}, {"c.h", "#define C 400"},
        {"d.h", "#define D 4000"},    {NULL, NULL}};
    ck_assert_int_eq(value_of("#include <api.h>\n#include \"limits.h\"\n#include \"sub/api.h\"\n"
                              "#include \"d.h\"\n" STORES("A + B + C + D + E"),
                              headers),
                     54381);
}

TEST_BOTH(angle_brackets_skip_the_directory_of_the_source) {
    test_write_file("source/a.h", "#define A 1");
    test_write_file("second/a.h", "#define A 2");
    ck_assert_int_eq(value_of("#include <a.h>\n" STORES("A"), NULL), 2);
}

TEST_BOTH(text_that_names_a_wide_header_stays_text) {
    write_wide("source/a.h", "#define A 100\n#define TEXT(words) #words");
    ck_assert_int_eq(
        value_of("#include \"a.h\"\n" STORES("A + sizeof TEXT(include \"a.h\")"), NULL),
        100 + sizeof "include \"a.h\"");
}

TEST_BOTH(an_error_in_a_wide_header_names_its_own_line) {
    write_wide("first/a.h", "\r\n\r\nint broken = ;");
    ptx_of(program_of("#include <a.h>", NULL), NULL);
    ck_assert_ptr_null(strstr(gpuspec_error_message(err), "copies"));
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "/first/a.h:3: error");
}

TEST_BOTH(a_copy_that_depends_on_its_place_is_right_or_refused) {
    write_wide("first/a.h", "#include_next <a.h>");
    test_write_file("second/a.h", "");
    ptx_of(program_of("#include <a.h>", NULL), NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "first/a.h has an #include_next");

    write_wide("first/b.h", "#define NAME \"c.h\"\n#include NAME");
    test_write_file("first/c.h", "#define C 1");
    test_write_file("source/c.h", "#define C 2");
    gpuspec_kernel *kernel = kernel_of(program_of("#include <b.h>\n" STORES("C"), NULL), "k", NULL);
    if (with_nvrtc)
        ck_assert_int_eq(result_of(kernel), 1);
    else
        ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "first/b.h has an #include of a macro");
}
