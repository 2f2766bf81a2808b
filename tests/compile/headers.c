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

TEST_BOTH(the_current_directory_is_not_searched) {
    test_write_file("a.h", "#error");
    test_write_file("b.h", "#error");
    test_write_file("cuda_fp16.h", "#error");
    test_write_file("source/a.h", "#define A 1");
    test_write_file("first/b.h", "#define B 20");
    const gpuspec_header headers[] = {{"m.h", "#include \"b.h\"\n#include \"cuda_fp16.h\""},
                                      {NULL, NULL}};
    ck_assert_int_eq(value_of("#include \"a.h\"\n#include \"m.h\"\n" STORES("A + B"), headers), 21);
    ptx_of(PROGRAM(.source = "#include \"b.h\""), NULL);
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, with_nvrtc ? "open source file" : "No such file");
}

TEST_BOTH(dots_and_standard_names_lead_where_they_do_for_nvcc) {
    test_write_file("source/b.h", "#error");
    test_write_file("source/only.h", "");
    test_write_file("source/own.h", "#define OWN 4000");
    test_write_file("first/float.h", "#include <own_name.h>");
    test_write_file("first/own_name.h", "#include \"own.h\"");
    const gpuspec_header headers[] = {{"b.h", "#define B 1"},
                                      {"c.h", "#define C 20"},
                                      {"sub/a.h", "#include \"../c.h\""},
                                      {NULL, NULL}};
    ck_assert_int_eq(value_of("#include \"./b.h\"\n#include \"sub/a.h\"\n#include \"float.h\"\n"
                              "#if __has_include(<only.h>)\n#error\n#endif\n" STORES("B + C + OWN"),
                              headers),
                     4021);
}

TEST_BOTH(a_header_with_a_name_like_the_toolkits_sees_the_config) {
    test_write_file("first/cuda_utils.h",
                    "#ifndef GAIN\n#define GAIN 1\n#endif\nconstexpr int gain = GAIN;");
    gpuspec_program *program =
        program_of("#include <cuda_fp16.h>\n#include <cuda_utils.h>\n" STORES("gain + T"), NULL);
    ck_assert_int_eq(result_of(kernel_of(program, "k", "{\"GAIN\": 5, \"T\": 10}")), 15);
}

TEST_BOTH(the_key_knows_which_directory_is_the_sources) {
    static const char source[] = "#include \"v.h\"\n" STORES("V");
    test_write_file("a/v.h", "#define V 1");
    test_write_file("b/v.h", "#define V 2");
    test_write_file("b/k.cu", source);
    test_write_file("c/k.cu", source);
    gpuspec_program *beside = PROGRAM(.path = "b/k.cu", .name = "k.cu",
                                      .include_dirs = (const char *[]){"a", NULL}),
                    *apart = PROGRAM(.path = "c/k.cu", .name = "k.cu",
                                     .include_dirs = (const char *[]){"a", "b", NULL});
    ck_assert_int_eq(result_of(kernel_of(beside, "k", NULL)), 2);
    ck_assert_int_eq(result_of(kernel_of(apart, "k", NULL)), 1);
}

TEST_BOTH(a_header_that_a_macro_names_is_never_stale) {
    static const char asks[] =
        "#define H \"new.h\"\n#if __has_include(H)\n" STORES("2") "#else\n" STORES("1") "#endif",
                      reads[] = "#define H \"v.h\"\n/* a comment */ #include H\n" STORES("V");
    test_write_file("source/v.h", "#define V 1");
    ck_assert_int_eq(value_of(asks, NULL) + value_of(reads, NULL), 2);
    test_write_file("source/new.h", "");
    test_write_file("source/v.h", "#define V 20");
    ck_assert_int_eq(value_of(asks, NULL) + value_of(reads, NULL), 22);
}

TEST_BOTH(a_wrapper_of_has_include_leaves_the_cache_on) {
    static const char source[] = "#define HAS(x) __has_include(x)\n" STORES("1");
    ck_assert_int_eq(value_of(source, NULL) + value_of(source, NULL), 2);
    ck_assert_uint_eq(count(GPUSPEC_DISK_HITS), 1);
}

TEST_BOTH(a_header_that_only_a_wrapper_asks_for_is_never_stale) {
    static const char source[] = "#define HAS(x) __has_include(x)\n#define NAME \"b.h\"\n"
                                 "#if HAS(NAME)\n#define V 3\n#elif 0 || \\\n  HAS(<a>)\n"
                                 "#define V 2\n#else\n#define V 1\n#endif\n" STORES("V");
    ck_assert_int_eq(value_of(source, NULL), 1);
    test_write_file("second/a", "");
    ck_assert_int_eq(value_of(source, NULL), 2);
    test_write_file("source/b.h", "");
    ck_assert_int_eq(value_of(source, NULL), 3);
}
