/* Input past a limit, or that only claims to be large, under a cap on memory and a small stack. */
#include "base/file.h"
#include "fuzz/pattern.h"
#include "fuzz/readers.h"
#include "support/harness.h"

#include <gpuspec.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#if defined __has_feature
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__ ||                                 \
    HAS_FEATURE(address_sanitizer) || HAS_FEATURE(thread_sanitizer)
enum { IS_SANITIZED = true };
#else
enum { IS_SANITIZED = false };
#endif

enum { SPARE_BYTES = 256 << 20, STACK_BYTES = (IS_SANITIZED ? 8 : 1) << 20, MILLION = 1000000 };

/* Sanitizers map addresses as they please, so they go without. */
static void cap_memory(void) {
    gsp_buffer pages = {0};
    ck_assert(gsp_file_read("/proc/self/statm", &pages, NULL));
    rlim_t cap = strtoul(pages.data, NULL, 10) * (rlim_t)getpagesize() + SPARE_BYTES;
    gsp_buffer_free(&pages);
    ck_assert(IS_SANITIZED || setrlimit(RLIMIT_AS, &(struct rlimit){cap, cap}) == 0);
}

typedef struct reading {
    reader_function *read;
    const gsp_buffer *input;
    gpuspec_error *error;
} reading;

static void *read_input(void *argument) {
    reading *it = argument;
    it->read(it->input->data, it->input->size, &it->error);
    return NULL;
}

/* Frees the input. */
static gpuspec_error *read_in_little_room(reader_function *read, gsp_buffer *input) {
    reading it = {read, input, NULL};
    pthread_attr_t attributes;
    pthread_t thread;
    cap_memory();
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    ck_assert_int_eq(pthread_create(&thread, &attributes, read_input, &it), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    gsp_buffer_free(input);
    return it.error;
}

typedef struct text_case {
    reader_function *read;
    const char *pattern;
    size_t count;
    const char *message;
} text_case;

static gpuspec_error *read_case(const text_case *it) {
    gsp_buffer input = {0};
    expand(&input, it->pattern, it->count);
    return read_in_little_room(it->read, &input);
}

#define ENDLESS_LIST "setmetatable({}, {__len = function() return 1 << 60 end})"
#define LIST_WITH_HOLES "{[1] = 1, [2] = 1, [4] = 1, `[8 << #] = 1,`}"
#define MEMORY_LIMIT "limit of 16777216 bytes of memory"

static const text_case past_limits[] = {
    {read_json_config, "{\"a\": `[``]`}", 65, "nest more than 64 deep"},
    {read_json_config, "{\"a\": `[`", MILLION, "nest more than 64 deep"},
    {read_json_config, "`{\"a\":`", MILLION, "nest more than 64 deep"},
    {read_template, "${`(`1`)`}", MILLION, "limit of about 200 levels"},
    {read_template, "$ `do `", MILLION, "limit of about 200 levels"},
    {read_template, "$ local function f() return ('x'):gsub('x', f) end f()", 0,
     "limit of about 200 levels"},
    {read_template, "`$ local x#\n`", 200, "limit is 200"},
    {read_template, "$ table.insert(" ENDLESS_LIST ", 1, 0)", 0, "limit of 67108864 elements"},
    {read_template, "$ table.remove(" ENDLESS_LIST ", 1)", 0, "limit of 67108864 elements"},
    {read_template, "$ table.move({}, 1, 1 << 60, 2)", 0, "limit of 67108864 elements"},
    {read_template, "$ table.sort(" LIST_WITH_HOLES ", rawequal)", 58,
     "limit of 67108864 elements"},
    {read_template, "$ tune('n', " LIST_WITH_HOLES ")", 58, MEMORY_LIMIT},
    {read_template, "$ while true do emit() end", 0, MEMORY_LIMIT},
    {read_template, "$ while true do flags{'`x`'} end", 1000, MEMORY_LIMIT},
    {read_template, "$ while true do tune('n', {`#,`}) end", 1000, MEMORY_LIMIT},
    {read_template, "$ for i = 1, 1e9 do option('`x`' .. i, 0) end", 1000, MEMORY_LIMIT},
    {read_template, "$ for i = 1, 1e9 do launch{kernel = '`x`' .. i} end", 1000, MEMORY_LIMIT},
    {read_template, "$ __text(2147483647, '\\n\\n')", 0, "not a line number"},
    {read_ptx, PTX_START ".entry k() {`{``}`}", MILLION, "nested more than 200 deep"},
    {read_ptx, PTX_START ".entry k() { mov.b32 `[`; }", MILLION, "nested more than 200 deep"},
    {read_ptx, PTX_START ".global .u32 v = `1 ? `", MILLION, "nested more than 200 deep"},
    {read_ptx, PTX_START ".global .u8 v`[1]`;", 17, "at most 16 dimensions"},
    {read_ptx, PTX_START ".global .u8 v[(1 << 46) + 1];", 0, "the limit is 64 TiB"},
    {read_ptx, PTX_START ".global .u8 v[][1 << 46] = {`{},` {1}};", 1 << 18, "the limit is 64 TiB"},
    {read_ptx, PTX_START ".global .u8 v[][1 << 29] = {{1}, {1}};", 0, "limit of 64 MiB"},
    {read_ptx, PTX_START "`.global .u8 v#[][1 << 20] = {{1}, {1}};`", 1000, "limit of 64 MiB"},
    {read_ptx, PTX_START ".global .u8 v[1 << 46];", 0, "no memory for the 70368744177664 bytes"},
    {read_ptx, PTX_START ".const .u8 v[65537];", 0, "64 KiB of constant memory"},
    {read_ptx, PTX_START ".entry k() { .reg .b32 %r<4194305>; }", 0, "at most 4194304 registers"},
    {read_ptx, PTX_START ".entry k() { .local .u8 v[1 << 40]; }", 0, "512 KiB of local memory"},
    {read_ptx, PTX_START ".entry k(.param .u8 v[32765]) {}", 0, "more than 32764 bytes"},
    {read_ptx, PTX_START ".entry k() { .shared .u8 v[49153]; st.shared.u8 [v], 0; }", 0,
     "the limit is 49152"},
    {read_result, "`[`", MILLION, "maximum parsing depth"},
    {read_trials, "`[`", MILLION, "damaged line"},
};

TEST_EACH(text_past_a_limit_is_refused, past_limits) {
    limit_templates(600, 16 << 20, 64 << 20);
    gpuspec_error *err = read_case(&past_limits[row]);
    ASSERT_CONTAINS(gpuspec_error_message(err), past_limits[row].message);
    gpuspec_error_clear(&err);
}

static const text_case within_limits[] = {
    {read_json_config, "{\"a\": `[``]`}", .count = 64},
    {read_template, "${`(`1`)`}", .count = 150},
    {read_ptx, PTX_START ".entry k() {`{``}`}", .count = 199},
    {read_ptx, PTX_START ".global .u8 v`[1]`;", .count = 16},
    {read_ptx, PTX_START "`.entry k#() { .reg .b32 %r<4194304>; mov.b32 %r4194303, 1; }`",
     .count = 100},
    {read_ptx, PTX_START "`.entry k#() {}`", .count = 20000},
};

TEST_EACH(text_within_the_limits_needs_little_memory, within_limits) {
    gpuspec_error *err = read_case(&within_limits[row]);
    ASSERT_OK(err);
}

/* It takes no room on disk. */
static void make_hollow_file(const char *path, off_t size) {
    test_write_file(path, "");
    ck_assert_int_eq(truncate(path, size), 0);
}

TEST(files_past_their_limits_are_not_read) {
    gpuspec_error *err = NULL;
    gpuspec_context *context = gpuspec_context_new(GPUSPEC_CONTEXT(.tuning_dir = "tuning"), &err);
    gpuspec_config *config = gpuspec_config_new(&err);
    make_hollow_file("large.json", (64 << 20) + 1);
    make_hollow_file("large.tpl", (256 << 20) + 1);
    make_hollow_file("large.bundle", (1 << 30) + 1);
    test_write_file("outer.tpl", "$ include('large.tpl')");
    gpuspec_program *outer =
        gpuspec_program_new(context, GPUSPEC_PROGRAM(.path = "outer.tpl"), &err);
    cap_memory();
    gpuspec_config_add_file(config, "large.json", &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_LIMIT, "the limit for a config is 64 MiB");
    gpuspec_program_new(context, GPUSPEC_PROGRAM(.path = "large.tpl"), &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_LIMIT, "the limit for a source is 256 MiB");
    gpuspec_program_output(outer, GPUSPEC_VARIANT(.arch = "sm_80"), GPUSPEC_SOURCE, NULL, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_LIMIT, "the limit for a source is 256 MiB");
    gpuspec_context_new(GPUSPEC_CONTEXT(.bundle = "large.bundle"), &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, "large.bundle: it passes the limit of 1 GiB");
    gpuspec_program_free(outer);
    gpuspec_config_free(config);
    gpuspec_context_free(context);
}

TEST(a_dotted_name_adds_to_the_depth_of_its_value) {
    gpuspec_error *err = NULL;
    gpuspec_config *config = gpuspec_config_new(&err);
    gsp_buffer name = {0};
    expand(&name, "`a.`a", 63);
    ck_assert(gpuspec_config_set_text(config, name.data, "1", &err));
    gpuspec_config_set_text(config, name.data, "[1]", &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_LIMIT, "nest more than 64 deep");
    gsp_buffer_free(&name);
    gpuspec_config_free(config);
}

#define BYTES(text) text, sizeof(text) - 1
#define NO_CHECKSUM "0123456789abcdef"
#define ALL_ONES "\xff\xff\xff\xff"

static const struct {
    reader_function *read;
    const char *bytes;
    size_t size;
    const char *message;
} claims[] = {
    {read_npy, BYTES("\x93NUMPY\2\0" ALL_ONES), "the limit is 1 MiB"},
    {read_bundle, BYTES("GSPBUNDL" NO_CHECKSUM "\1\0\0\0" ALL_ONES), "cut short or damaged"},
    {read_bundle,
     BYTES("GSPBUNDL" NO_CHECKSUM "\1\0\0\0\1\0\0\0" ALL_ONES ALL_ONES "\0\0\0\0\0\0\0\0"),
     "cut short or damaged"},
    {read_cache_entry, BYTES("GSPCACHE" NO_CHECKSUM "\1\0\0\0" ALL_ONES), "a miss"},
    {read_container, BYTES("\x50\xed\x55\xba\1\0\x10\0" ALL_ONES "\0\0\0\0"), "damaged fat binary"},
    {read_container,
     BYTES("!<arch>\na.o/            0           0     0     644     9999999999`\n"),
     "damaged archive"},
};

TEST_EACH(a_size_that_a_header_claims_is_not_allocated, claims) {
    gsp_buffer input = {0};
    gsp_buffer_append(&input, claims[row].bytes, claims[row].size);
    gpuspec_error *err = read_in_little_room(claims[row].read, &input);
    ASSERT_CONTAINS(gpuspec_error_message(err), claims[row].message);
    gpuspec_error_clear(&err);
}

static const text_case npy_shapes[] = {
    {read_npy, "`1,`", 65, "limit of 64 axes"},
    {read_npy, "`4294967296,`", 2, "limit of 2^62 bytes"},
    {read_npy, "`1000000,`", 2, "promises 4000000000000 bytes"},
};

TEST_EACH(npy_shape_past_a_limit_is_refused, npy_shapes) {
    gsp_buffer input = {0};
    gsp_buffer_append(&input, BYTES("\x93NUMPY\1\0\0\0"));
    size_t start = input.size;
    gsp_buffer_puts(&input, "{'descr': '<f4', 'fortran_order': True, 'shape': (");
    expand(&input, npy_shapes[row].pattern, npy_shapes[row].count);
    gsp_buffer_puts(&input, ")}");
    input.data[start - 2] = (char)(input.size - start);
    gpuspec_error *err = read_in_little_room(read_npy, &input);
    ASSERT_CONTAINS(gpuspec_error_message(err), npy_shapes[row].message);
    gpuspec_error_clear(&err);
}
